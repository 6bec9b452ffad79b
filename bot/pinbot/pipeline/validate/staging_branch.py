"""Puts a commit that pins the candidates on the staging branch.

The project's CI is set to run on that one name, so all bases, INIs and branches share it, and take turns.
"""

from __future__ import annotations

import contextlib
import re
import time
from typing import TYPE_CHECKING

from pinbot.core.formats import AWAITS_TRAILER, STAGING_CI, TRIAL_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import is_untouched
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.ci_wait import time_to_start, wait_for_ci
from pinbot.project import commits
from pinbot.proposal.base_tip import base_tip_now
from pinbot.proposal.commit_signing import signed
from pinbot.report import progress
from pinbot.services.git.outgoing import with_folder
from pinbot.services.git.remote import BranchMoved, Remote, WorkflowRefused
from pinbot.services.git.repository import Commit
from pinbot.services.github.address import WORKFLOWS
from pinbot.util.text import duration, first_few

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub


def push_trial(run: Run, github: GitHub, pins: dict[str, Reference]) -> str:
    """Returns the commit, which may be one that an earlier run pushed."""
    project, branch = run.project, run.project.settings.staging_branch
    tree = _pinning(run, run.snapshot.id, pins)
    deadline = time.monotonic() + project.settings.staging_timeout
    while True:
        last = _tip(run)
        if last and _is_trial_of(run, last, tree, pins) and not _was_ignored(run, github, last):
            return last.id
        if last and _is_of_another_run(run, last):
            _let_finish(run, github, last)
        try:
            return _replace(run, last, tree, pins)
        except BranchMoved:  # one that was waiting too came first
            if time.monotonic() > deadline:
                raise Refusal(
                    f"other runs have kept {branch} busy for {duration(project.settings.staging_timeout)}",
                    "run again, or give this base or INI a staging_branch of its own",
                ) from None


def await_turn(run: Run) -> None:
    """Wait until no other run's trial is on the branch, so that a token that lasts an hour can be made afterwards."""
    github = run.project.github
    if not github or not run.project.settings.staging_branch or not any(item.is_new for item in run.remaining_images()):
        return
    finished = None
    while (last := _tip(run)) and last != finished and _is_of_another_run(run, last):
        _let_finish(run, github, last)
        finished = last


def trial_title(names: list[str]) -> str:
    return f"Try staging images of {first_few(names)}"


def take_back(run: Run, github: GitHub, sha: str) -> None:
    """Delete the branch, unless another run has replaced this commit already."""
    project, branch = run.project, run.project.settings.staging_branch
    with contextlib.suppress(BranchMoved):
        try:
            commits.push(project, branch, "", sha)
        except ServiceError:  # the push token may have run out during the wait, which the API's has outlasted
            remote = Remote(project.git)
            remote.authorize(github.address.server, project.token)
            remote.push(branch, "", sha)


def _tip(run: Run) -> Commit | None:
    project, branch = run.project, run.project.settings.staging_branch
    _, tips = project.remote.branches(branch)
    if branch not in tips:
        return None
    project.remote.fetch(tips[branch])
    return project.git.commits([tips[branch]])[0]


def _trailer(run: Run) -> str:
    """Says whose trial a commit is. A run may replace its own earlier one at once."""
    project = run.project
    branch = run.destination.stem or ("" if project.is_on_base else project.branch)
    return f"{TRIAL_TRAILER}: {project.scope.base} {project.scope.ini or '-'} {branch or '-'}"


def _is_of_another_run(run: Run, commit: Commit) -> bool:
    return f"\n{TRIAL_TRAILER}: " in commit.message and _trailer(run) not in commit.message.splitlines()


def _let_finish(run: Run, github: GitHub, commit: Commit) -> None:
    """A push would cancel the CI that the other run is waiting for. Its verdict outlives the branch."""
    timeout = run.project.settings.staging_timeout
    age = max(time.time() - commit.time, 0)
    if age >= timeout or (age >= time_to_start(timeout) and not github.checks(commit.id)):
        return
    awaited = re.findall(f"^{AWAITS_TRAILER}: (.+)$", commit.message, re.MULTILINE)
    with contextlib.suppress(Refusal), progress.task(f"{STAGING_CI} of another run") as task:
        wait_for_ci(github, commit.id, awaited or run.project.settings.required_checks, timeout - age, task)


def _pinning(run: Run, tree: str, pins: dict[str, Reference]) -> str:
    return run.project.git.edit(tree, run.project.pin_files(tree).edits(pins, in_full=True))


def _is_trial_of(run: Run, commit: Commit, tree: str, pins: dict[str, Reference]) -> bool:
    # Where pins are bare tags, the tree does not tell which digests CI ran on. The message does.
    if not all(str(pin) in commit.message for pin in pins.values()):
        return False
    if commit.tree != tree and commit.parents == run.source.parents and is_untouched(commit.message, commit.tree):
        tree = _with_workflows_of(run, commit.tree, pins)
    return commit.tree == tree


def _with_workflows_of(run: Run, source: str, pins: dict[str, Reference]) -> str:
    return _pinning(run, with_folder(run.project.git, run.snapshot.id, WORKFLOWS, source), pins)


def _was_ignored(run: Run, github: GitHub, commit: Commit) -> bool:
    """It started no CI, perhaps because of the token that pushed it. Only another push can."""
    age = time.time() - commit.time
    return age >= time_to_start(run.project.settings.staging_timeout) and not github.checks(commit.id)


def _replace(run: Run, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
    project, branch = run.project, run.project.settings.staging_branch
    if last and not is_untouched(last.message, last.tree) and not project.git.is_ancestor(last.id, run.plan.commit):
        commits.set_aside(project, branch, last.id)
    try:
        return _push(run, last, tree, pins)
    except WorkflowRefused:
        # If the base has changed a workflow since the plan, no branch holds the plan's any more.
        base_tip = base_tip_now(project)
        merged, conflicts = project.git.merge(run.source.commit, base_tip)
        newer = _with_workflows_of(run, merged, pins)
        if newer == tree or any(path.startswith(f"{WORKFLOWS}/") for path in conflicts):
            raise
        progress.say(f"{project.base} has changed a workflow since this checkout, so {branch} gets its workflows")
        return _push(run, last, newer, pins)


def _push(run: Run, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
    project, branch = run.project, run.project.settings.staging_branch
    text = f"{trial_title(sorted(pins))}\n\n" + "\n".join(map(str, pins.values()))
    trailers = [_trailer(run), *(f"{AWAITS_TRAILER}: {name}" for name in project.settings.required_checks)]
    commit = signed(project, commits.commit(project, tree, run.source.parents, text, trailers), branch)
    commits.push(project, branch, commit, last.id if last else "")
    return commit
