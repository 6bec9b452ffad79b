"""Waits for the project's own CI to judge a commit."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pinbot.core.formats import STAGING_CI
from pinbot.core.validation.ci_status import CiCheck, CiState, overall
from pinbot.errors import Refusal
from pinbot.report import progress
from pinbot.util.retry import retry
from pinbot.util.text import duration

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub

_FIRST_CHECK = 15 * 60  # CI that has not started by then will not
_LONGEST_PAUSE = 60


class CiVerdict(NamedTuple):
    state: CiState  # passed or failed
    names: str  # of the checks behind it
    checks: list[CiCheck]


def wait_for_ci(github: GitHub, sha: str, required: Sequence[str], timeout: float, task: progress.Task) -> CiVerdict:
    """Raises a Refusal if no verdict comes in time."""
    started, url = time.monotonic(), github.commit_url(sha)
    pause, shown = 0.5, ""
    checks = github.checks(sha)
    while True:
        state, names = overall(checks, required)
        if state in (CiState.PASSED, CiState.FAILED):
            return CiVerdict(state, names, checks)

        patience = time_to_start(timeout) if state is CiState.SKIPPED else timeout
        left = started + patience - time.monotonic()
        if left <= 0:
            raise _no_verdict(state, names, f"{url} after {duration(patience)}")

        awaited = f"someone to approve {names}" if state is CiState.HELD else names
        if awaited != shown:
            task.update(f"waiting for {awaited} on {url}", is_step=True)
            shown = awaited
        pause = min(pause * 1.5, _LONGEST_PAUSE)
        checks = _look_again(github, sha, min(pause, left), started + timeout)


def time_to_start(timeout: float) -> float:
    return min(timeout, _FIRST_CHECK)


def _look_again(github: GitHub, sha: str, pause: float, deadline: float) -> list[CiCheck]:
    """A wait of hours outlasts an outage, but not a refusal."""
    from pinbot.services.github.api import GitHubError

    doubling = [min(pause * 2**times, _LONGEST_PAUSE) for times in range(1, 8)]
    time.sleep(pause)
    return retry(
        lambda: github.checks(sha),
        GitHubError,
        doubling,
        can_help=lambda error: error.status not in (401, 403, 404),
        deadline=deadline,
        notify=lambda error: progress.warn(f"{error.message}; still waiting"),
    )


def _no_verdict(state: CiState, names: str, where: str) -> Refusal:
    if state is CiState.HELD:
        return Refusal(f"{names} awaits approval on {where}", "approve it and run again; an App's pushes are not held")
    if state is CiState.RUNNING:
        return Refusal(
            f"{STAGING_CI} is still waiting for {names} on {where}",
            "a rerun resumes the wait; raise staging_timeout, or check the names in required_checks",
        )
    return Refusal(
        f"no check has started on {where}",
        "a push made with Actions' own token starts no workflow: use an App's token. "
        "Else check that CI runs on pushes to the staging branch",
    )
