"""Reads a commit's check runs, check suites and statuses as one verdict."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from pinbot.util.text import first_few, one_line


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


def state_of(status: str, conclusion: str | None = None) -> CiState:
    """Return the state for a check run's or suite's status and conclusion, or for a commit status's state."""
    outcome = conclusion or status
    if outcome in ("action_required", "waiting"):
        return CiState.HELD
    if outcome in ("queued", "in_progress", "requested", "pending"):
        return CiState.RUNNING
    if outcome in ("neutral", "skipped"):
        return CiState.SKIPPED
    return CiState.PASSED if outcome == "success" else CiState.FAILED


def overall(checks: Sequence[CiCheck], required: Sequence[str]) -> tuple[CiState, str]:
    """Return the state of the required checks, and the names behind it. SKIPPED means that nothing has started."""
    counted = [check for check in checks if check.name in required and not check.is_suite]
    absent = [name for name in required if not any(check.name == name for check in counted)]

    def having(state: CiState) -> list[str]:
        return list(dict.fromkeys(one_line(check.name) for check in counted if check.state is state))

    if failed := having(CiState.FAILED):
        return CiState.FAILED, f"{first_few(failed)} failed"
    # Two workflows may each have a job of that name, of which one runs.
    if skipped := [name for name in required if {c.state for c in counted if c.name == name} == {CiState.SKIPPED}]:
        return CiState.FAILED, f"{first_few(skipped)} is required and was skipped"
    if held := having(CiState.HELD):
        return CiState.HELD, first_few(held)
    # A workflow that awaits approval has no jobs yet.
    if absent and any(check.is_suite and check.state is CiState.HELD for check in checks):
        return CiState.HELD, "a workflow"
    if running := having(CiState.RUNNING):
        return CiState.RUNNING, first_few(running)
    if absent:
        return (CiState.RUNNING if checks else CiState.SKIPPED), f"{first_few(absent)}, which has not started"
    return CiState.PASSED, ""
