"""Runs the project's own CI on the candidates, by pushing a commit that pins them to the staging branch.

That CI is set to run on one name, so all base branches, INIs and branches share it, and take turns.
"""

import contextlib
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pinbot.core.formats import AWAITS_TRAILER, FAILED, PASSED, STAGING_CI, TRIAL_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import is_untouched
from pinbot.core.validation.ci_status import CiCheck, CiState, overall
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.carry_over import reasons_to_drop
from pinbot.pipeline.run import Run
from pinbot.project.clone import Clone
from pinbot.proposal.base_tip import base_tip_now
from pinbot.proposal.commit_signing import signed
from pinbot.report import progress
from pinbot.services.git.remote import BranchMoved, Remote, WorkflowRefused
from pinbot.services.git.repository import Commit
from pinbot.services.github.address import WORKFLOWS
from pinbot.services.github.api import GitHubError
from pinbot.services.github.client import GitHub
from pinbot.store.evidence_store import Unproven
from pinbot.util.parallel import parallel_map
from pinbot.util.text import duration, first_few, one_line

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
                    problem = f"other runs have kept {self._name} busy for {duration(self._timeout)}"
                    raise Refusal(problem, "run again, or give this base or INI a staging_branch of its own") from None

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
        return self._tree_with_pins(self._git.with_folder(self._run.snapshot.id, WORKFLOWS, other), pins)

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
            progress.say(f"{clone.base} has changed a workflow since this checkout, so {self._name} gets its workflows")
            return self._commit_and_push(last, newer, pins)

    def _commit_and_push(self, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
        clone = self._clone
        text = f"Try staging images of {first_few(sorted(pins))}\n\n" + "\n".join(map(str, pins.values()))
        trailers = [self._trailer(), *(f"{AWAITS_TRAILER}: {name}" for name in self._required)]
        commit = signed(clone, clone.commit(tree, self._run.source.parents, text, trailers), self._name)
        clone.push(self._name, commit, last.id if last else "")
        return commit


def require_github(clone: Clone) -> None:
    """Refuse `staging_branch` in a clone that has no remote on GitHub."""
    if clone.settings.staging_branch and not clone.github:
        raise UsageError("staging_branch needs a remote on GitHub", "add the remote, or delete the setting")


def validate_on_staging_branch(run: Run) -> None:
    """Give the candidates their tags, and try those that passed their own checks on the staging branch."""
    unproven: list[str] = []

    def require(item: ImagePlan) -> None:
        try:
            run.evidence.require(item)
        except Unproven as error:
            unproven.append(item.name)
            progress.warn(f"{item.name} cannot be promoted yet: {error.message}")

    run.attempt([item for item in run.unfailed() if item.is_new], require)
    is_pulled_by_tag = bool(run.project.settings.staging_branch)
    run.attempt(run.remaining_images(), partial(run.candidates.publish, with_tag=is_pulled_by_tag))
    left_out = {*unproven, *run.stopped_by(unproven)}
    items = [item for item in run.remaining_images() if item.name not in left_out]
    new = [item for item in items if item.is_new]
    if not run.project.settings.staging_branch or not run.clone.github or not new:
        return

    images = trial_digests(run, items)
    earlier = parallel_map(lambda item: run.evidence.read(item, run.evidence.ci_slot(item, images)), new)
    if all(found.result == PASSED for found in earlier):
        progress.say(f"{STAGING_CI}: passed, earlier")
        return
    try:
        found = _run_trial(run, run.clone.github, items)
        run.attempt(new, lambda item: run.evidence.write(item, run.evidence.ci_slot(item, images), replace(found)))
        if found.result == FAILED:
            _, url = found.links[:2][-1]  # of the first check that failed, or else of the commit
            help = f"see {url}; if it is flaky, run it again there, and then 'pinbot validate'"
            raise Refusal(f"{STAGING_CI} failed: {found.problems[0]}", help)
    except (Refusal, ServiceError) as error:
        for item in new:
            run.fail(item, error)


def await_turn(run: Run) -> None:
    """Wait for the staging branch, if this run needs it, so that a token that lasts an hour can be made afterwards."""
    github = run.clone.github
    if github and run.project.settings.staging_branch and any(item.is_new for item in run.remaining_images()):
        StagingBranch(run, github).await_turn()


def trial_digests(run: Run, items: list[ImagePlan]) -> dict[str, str]:
    """Return the digests that the pull request would pin: these candidates', and those that wait in it."""
    waiting = {name: pin.digest for name, pin in _staying_pins(run, items).items()}
    return waiting | {item.name: run.candidates.image(item).digest for item in items}


def _staying_pins(run: Run, moving: list[ImagePlan]) -> dict[str, Reference]:
    """Return the new pins that stay in the open proposal, once the `moving` images get theirs."""
    waiting = run.destination.waiting
    dropped = reasons_to_drop(run, run.proposal, moving) if waiting else {}
    return {move.name: move.new for move in waiting if move.name not in dropped}


def _run_trial(run: Run, github: GitHub, items: list[ImagePlan]) -> Evidence:
    """Push a trial of these images, and return CI's verdict."""
    settings, candidates = run.project.settings, run.candidates
    pins = _staying_pins(run, items)
    for item in items:
        if item.is_new:
            tag = Reference.parse(item.proposed).tag if item.action == Action.VALIDATE else candidates.tag(item)
            pins[item.name] = Reference(candidates.source(item).name, tag, candidates.image(item).digest)

    branch = StagingBranch(run, github)
    _require_unmoved(run, branch, pins)
    sha = branch.push_trial(pins)
    try:
        with progress.task(STAGING_CI) as task:
            checks = wait_for_ci(github, sha, settings.required_checks, settings.staging_timeout, task)
    except Refusal:
        _require_unmoved(run, branch, pins, sha)
        raise
    _require_unmoved(run, branch, pins, sha)

    state, names = overall(checks, settings.required_checks)
    counted = [check for check in checks if check.name in settings.required_checks]
    deciding = [check for check in counted if check.url and check.state is state]
    links = [[f"{settings.staging_branch} at {sha[:9]}", github.commit_url(sha)]]
    links += [[one_line(check.name), check.url] for check in deciding]
    if state is CiState.PASSED:
        progress.say(f"{STAGING_CI}: passed, in {task.elapsed}", "green")
        return Evidence(STAGING_CI, result=PASSED, links=links)
    return Evidence(STAGING_CI, result=FAILED, problems=[names], links=links)


def _require_unmoved(run: Run, branch: StagingBranch, pins: dict[str, Reference], pushed: str = "") -> None:
    """Refuse if a pin's tag names another digest now. CI may pull by tag, and would have judged that one."""
    pins = {name: pin for name, pin in pins.items() if not run.config.recipes[name].moving_tag}  # those have digests
    digests = parallel_map(lambda pin: run.project.registry.digest(pin.tagged(pin.tag)), pins.values())
    moved = [str(pin.tagged(pin.tag)) for pin, now in zip(pins.values(), digests, strict=True) if now != pin.digest]
    if not moved:
        return
    if pushed:  # or the next run would put the tag back, find this commit, and take its checks for a verdict
        branch.delete_if_at(pushed)
    problem = f"{first_few(moved)} was moved to another image, so CI's verdict would not be about the candidate"
    raise Refusal(problem, "find what else pushes to staging, and run again")


def wait_for_ci(github: GitHub, sha: str, required: Sequence[str], limit: float, task: progress.Task) -> list[CiCheck]:
    """Return a commit's checks once the required ones have passed or failed. Refuse if that takes too long."""
    started, url = time.monotonic(), github.commit_url(sha)
    pause = 0.5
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
        task.update(f"waiting for {awaited} on {url}", is_step=True)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
        time.sleep(min(pause, left))
        try:
            checks = github.checks(sha)
        except GitHubError as error:  # an outage is waited out, and a denial is not
            if error.status in (401, 403, 404) or time.monotonic() >= started + patience:
                raise
            progress.warn(f"{error.message}; still waiting")


def _no_verdict_error(state: CiState, names: str, where: str) -> Refusal:
    if state is CiState.HELD:
        return Refusal(f"{names} awaits approval on {where}", "approve it and run again; an App's pushes are not held")
    if state is CiState.RUNNING:
        help = "a rerun resumes the wait; raise staging_timeout, or check the names in required_checks"
        return Refusal(f"{STAGING_CI} is still waiting for {names} on {where}", help)
    return Refusal(
        f"no check has started on {where}",
        "a push made with Actions' own token starts no workflow: use an App's token. "
        "Else check that CI runs on pushes to the staging branch",
    )
