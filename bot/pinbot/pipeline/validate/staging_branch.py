"""Puts a commit that pins the candidates on the staging branch, and waits for the project's CI to judge it.

The project's CI is set to run on that one name, so all base branches, INIs and branches share it, and take turns.
"""

import contextlib
import re
import time
from collections.abc import Sequence

from pinbot.core.formats import AWAITS_TRAILER, STAGING_CI, TRIAL_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import is_untouched
from pinbot.core.validation.ci_status import CiCheck, CiState, overall
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.proposal.base_tip import base_tip_now
from pinbot.proposal.commit_signing import signed
from pinbot.report import progress
from pinbot.services.git.outgoing import with_folder
from pinbot.services.git.remote import BranchMoved, Remote, WorkflowRefused
from pinbot.services.git.repository import Commit
from pinbot.services.github.address import WORKFLOWS
from pinbot.services.github.api import GitHubError
from pinbot.services.github.client import GitHub
from pinbot.util.retry import retry
from pinbot.util.text import duration, first_few

_FIRST_CHECK = 15 * 60  # CI that has not started by then will not
_LONGEST_PAUSE = 60


class StagingBranch:
    """A trial is a commit on it that pins some candidates."""

    def __init__(self, run: Run, github: GitHub) -> None:
        self._run = run
        self._github = github
        self._clone = run.clone
        self._git = run.project.git
        self._name = run.project.settings.staging_branch
        self._timeout = run.project.settings.staging_timeout
        self._required = run.project.settings.required_checks

    def push_trial(self, pins: dict[str, Reference]) -> str:
        """Push a trial of these pins, once other runs have had their verdicts. Return it, or an earlier run's."""
        tree = self._tree_with_pins(self._run.snapshot.id, pins)
        deadline = time.monotonic() + self._timeout
        while True:
            last = self._clone.fetch_tip(self._name)
            if last and self._is_trial_of(last, tree, pins) and not self._was_ignored(last):
                return last.id
            if last and self._is_of_another_run(last):
                self._let_finish(last)
            try:
                return self._replace(last, tree, pins)
            except BranchMoved:  # one that was waiting too came first
                if time.monotonic() > deadline:
                    raise Refusal(
                        f"other runs have kept {self._name} busy for {duration(self._timeout)}",
                        "run again, or give this base or INI a staging_branch of its own",
                    ) from None

    def await_turn(self) -> None:
        """Wait until no other run's trial is on the branch."""
        finished = None
        while (last := self._clone.fetch_tip(self._name)) and last != finished and self._is_of_another_run(last):
            self._let_finish(last)
            finished = last

    def delete_if_at(self, sha: str) -> None:
        """Delete the staging branch, unless another run has replaced the trial commit `sha` already."""
        with contextlib.suppress(BranchMoved):
            try:
                self._clone.push(self._name, "", sha)
            except ServiceError:  # the push token may have run out during the wait, which the API's has outlasted
                remote = Remote(self._git)
                remote.authorize(self._github.address.server, self._clone.token)
                remote.push(self._name, "", sha)

    def _trailer(self) -> str:
        """Return the line that marks this run's trials. A run may replace its own earlier one at once."""
        clone = self._clone
        branch = self._run.destination.stem or ("" if clone.is_on_base else clone.branch)
        return f"{TRIAL_TRAILER}: {clone.scope.base} {clone.scope.ini or '-'} {branch or '-'}"

    def _is_of_another_run(self, commit: Commit) -> bool:
        return f"\n{TRIAL_TRAILER}: " in commit.message and self._trailer() not in commit.message.splitlines()

    def _let_finish(self, commit: Commit) -> None:
        """Wait for CI to judge another run's trial, since a push would cancel it. Its verdict outlives the branch."""
        left = self._timeout - max(time.time() - commit.time, 0)
        if left > 0 and not self._was_ignored(commit):
            awaited = re.findall(f"^{AWAITS_TRAILER}: (.+)$", commit.message, re.MULTILINE)
            with contextlib.suppress(Refusal), progress.task(f"{STAGING_CI} of another run") as task:
                wait_for_ci(self._github, commit.id, awaited or self._required, left, task)

    def _was_ignored(self, commit: Commit) -> bool:
        """Return whether a trial started no CI, perhaps because of the token that pushed it. Only a new push can."""
        return time.time() - commit.time >= min(self._timeout, _FIRST_CHECK) and not self._github.checks(commit.id)

    def _is_trial_of(self, commit: Commit, tree: str, pins: dict[str, Reference]) -> bool:
        # Where pins are bare tags, the tree does not tell which digests CI ran on. The message does.
        if not all(str(pin) in commit.message for pin in pins.values()):
            return False
        is_ours = commit.parents == self._run.source.parents and is_untouched(commit.message, commit.tree)
        return commit.tree == tree or (is_ours and commit.tree == self._tree_with_workflows_of(commit.tree, pins))

    def _tree_with_pins(self, tree: str, pins: dict[str, Reference]) -> str:
        return self._git.edit(tree, self._clone.ini.pin_files(tree).edits(pins, in_full=True))

    def _tree_with_workflows_of(self, other: str, pins: dict[str, Reference]) -> str:
        return self._tree_with_pins(with_folder(self._git, self._run.snapshot.id, WORKFLOWS, other), pins)

    def _replace(self, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
        """Push a trial over the branch's tip, which is set aside if a person made it."""
        clone, source = self._clone, self._run.source
        if last and not is_untouched(last.message, last.tree) and not self._git.is_ancestor(last.id, source.head):
            clone.set_aside(self._name, last.id)
        try:
            return self._commit_and_push(last, tree, pins)
        except WorkflowRefused:
            # If the base branch has changed a workflow since the plan, no branch holds the plan's any more.
            merged, conflicts = self._git.merge(source.commit, base_tip_now(clone))
            newer = self._tree_with_workflows_of(merged, pins)
            if newer == tree or any(path.startswith(f"{WORKFLOWS}/") for path in conflicts):
                raise
            changed = f"{clone.base} has changed a workflow since this checkout"
            progress.say(f"{changed}, so {self._name} gets its workflows")
            return self._commit_and_push(last, newer, pins)

    def _commit_and_push(self, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
        clone = self._clone
        text = f"{trial_title(sorted(pins))}\n\n" + "\n".join(map(str, pins.values()))
        trailers = [self._trailer(), *(f"{AWAITS_TRAILER}: {name}" for name in self._required)]
        commit = signed(clone, clone.commit(tree, self._run.source.parents, text, trailers), self._name)
        clone.push(self._name, commit, last.id if last else "")
        return commit


def trial_title(names: list[str]) -> str:
    return f"Try staging images of {first_few(names)}"


def wait_for_ci(github: GitHub, sha: str, required: Sequence[str], limit: float, task: progress.Task) -> list[CiCheck]:
    """Return a commit's checks once the required ones have passed or failed. Refuse if that takes too long."""
    started, url = time.monotonic(), github.commit_url(sha)
    pause, shown = 0.5, ""
    checks = github.checks(sha)
    while True:
        state, names = overall(checks, required)
        if state in (CiState.PASSED, CiState.FAILED):
            return checks

        patience = min(limit, _FIRST_CHECK) if state is CiState.SKIPPED else limit
        left = started + patience - time.monotonic()
        if left <= 0:
            raise _no_verdict_error(state, names, f"{url} after {duration(patience)}")

        awaited = f"someone to approve {names}" if state is CiState.HELD else names
        if awaited != shown:
            task.update(f"waiting for {awaited} on {url}", is_step=True)
            shown = awaited
        pause = min(pause * 1.5, _LONGEST_PAUSE)
        checks = _poll_checks(github, sha, min(pause, left), started + limit)


def _poll_checks(github: GitHub, sha: str, pause: float, deadline: float) -> list[CiCheck]:
    """Pause, and return the commit's checks. An outage is retried until the deadline; a denial is raised."""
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


def _no_verdict_error(state: CiState, names: str, where: str) -> Refusal:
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
