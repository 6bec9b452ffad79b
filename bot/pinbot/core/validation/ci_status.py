"""Reads a commit's check runs, check suites and statuses as one verdict."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from pinbot.util.text import one_line, some


class CiState(Enum):
    PASSED = auto()
    FAILED = auto()
    RUNNING = auto()
    HELD = auto()  # until someone approves it
    SKIPPED = auto()


class CiCheck(NamedTuple):
    name: str
    state: CiState
    url: str
    is_suite: bool = False  # it has no verdict of its own, but tells of jobs that have not appeared yet
    workflow: CiState | None = None  # for a job of Actions, that of the run which it is part of

    @property
    def may_fail(self) -> bool:
        """A job with `continue-on-error` fails like any other. Only its workflow's end tells the two apart."""
        return self.workflow in (CiState.PASSED, CiState.RUNNING, CiState.HELD)


def state_of(status: str, conclusion: str | None = None) -> CiState:
    """From a check run's or suite's status and conclusion, or from a commit status's state."""
    outcome = conclusion or status
    if outcome in ("action_required", "waiting"):
        return CiState.HELD
    if outcome in ("queued", "in_progress", "requested", "pending"):
        return CiState.RUNNING
    return {"success": CiState.PASSED, "neutral": CiState.SKIPPED, "skipped": CiState.SKIPPED}.get(
        outcome, CiState.FAILED
    )


def overall(checks: Sequence[CiCheck], required: Sequence[str]) -> tuple[CiState, str]:
    """The state of them all, and the names behind it. SKIPPED means that nothing has run."""
    absent = [name for name in required if not any(check.name == name for check in checks)]
    # Suites matter until every required check has appeared; a held workflow shows as nothing else.
    counted = [
        c for c in checks if not required or c.name in required or (absent and c.is_suite and c.state is CiState.HELD)
    ]
    if not required:
        counted = [check for check in counted if not (check.state is CiState.FAILED and check.may_fail)]

    def having(state: CiState) -> list[str]:
        matching = [check for check in counted if check.state is state]
        telling = [check for check in matching if not check.is_suite] or matching
        return list(dict.fromkeys(one_line(check.name) for check in telling))

    if failed := having(CiState.FAILED):
        return CiState.FAILED, f"{some(failed)} failed"
    # Two workflows may each have a job of that name, of which one runs.
    if skipped := [name for name in required if {c.state for c in checks if c.name == name} == {CiState.SKIPPED}]:
        return CiState.FAILED, f"{some(skipped)} is required and was skipped"
    if held := having(CiState.HELD):
        return CiState.HELD, some(held)
    if running := having(CiState.RUNNING):
        return CiState.RUNNING, some(running)
    if absent:
        return (CiState.RUNNING if checks else CiState.SKIPPED), f"{some(absent)}, which has not started"
    passed = any(check.state is CiState.PASSED and not check.is_suite for check in counted)
    return (CiState.PASSED if passed else CiState.SKIPPED), ""
