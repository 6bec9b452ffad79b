"""Puts a commit that pins the candidates on the staging branch.

The project's CI is set to run on that one name, so all bases, INIs and branches share it, and take turns.
"""

from __future__ import annotations

import contextlib
import time
from typing import TYPE_CHECKING

from pinbot.core.formats import STAGING_CI, TRIAL_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import is_untouched
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.ci_wait import time_to_start, wait_for_ci
from pinbot.project import commits
from pinbot.report import progress
from pinbot.services.git.remote import BranchMoved
from pinbot.services.git.repository import Commit
from pinbot.util.text import duration, some

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub


def push_trial(run: Run, github: GitHub, pins: dict[str, Reference]) -> str:
    """Returns the commit, which may be one that an earlier run pushed."""
    project, branch = run.project, run.project.settings.staging_branch
    edits = project.pin_files(run.snapshot.id).edits(pins, in_full=True)
    tree = project.git.edit(run.snapshot.id, edits)
    deadline = time.monotonic() + project.settings.staging_timeout
    while True:
        last = _tip(run)
        # Where pins are bare tags, the tree does not tell which digests CI ran on. The message does.
        if last and last.tree == tree and all(str(pin) in last.message for pin in pins.values()):
            _push_again_if_ignored(run, github, last)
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


def take_back(run: Run, sha: str) -> None:
    with contextlib.suppress(BranchMoved):  # another run has replaced it already
        commits.push(run.project, run.project.settings.staging_branch, "", sha)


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
    branch = run.plan.stem or ("" if project.is_on_base else project.branch)
    return f"{TRIAL_TRAILER}: {project.scope.base} {project.scope.ini or '-'} {branch or '-'}"


def _is_of_another_run(run: Run, commit: Commit) -> bool:
    return f"\n{TRIAL_TRAILER}: " in commit.message and _trailer(run) not in commit.message.splitlines()


def _let_finish(run: Run, github: GitHub, commit: Commit) -> None:
    """A push would cancel the CI that the other run is waiting for. Its verdict outlives the branch."""
    timeout = run.project.settings.staging_timeout
    age = max(time.time() - commit.time, 0)
    if age >= timeout or (age >= time_to_start(timeout) and not github.checks(commit.id)):
        return
    with contextlib.suppress(Refusal), progress.task(f"{STAGING_CI} of another run") as task:
        wait_for_ci(github, commit.id, [], timeout - age, task)


def _push_again_if_ignored(run: Run, github: GitHub, commit: Commit) -> None:
    """It started no CI, perhaps because of the token that pushed it. Only another push can."""
    project, settings = run.project, run.project.settings
    if time.time() - commit.time >= time_to_start(settings.staging_timeout) and not github.checks(commit.id):
        commits.push(project, settings.staging_branch, "", commit.id)
        commits.push(project, settings.staging_branch, commit.id, "")


def _replace(run: Run, last: Commit | None, tree: str, pins: dict[str, Reference]) -> str:
    project, branch = run.project, run.project.settings.staging_branch
    if last and not is_untouched(last.message, last.tree) and not project.git.is_ancestor(last.id, run.plan.commit):
        commits.set_aside(project, branch, last.id)
    parents = list(filter(None, (run.plan.commit, run.plan.branch_commit)))
    text = f"Try staging images of {some(sorted(pins))}\n\n" + "\n".join(map(str, pins.values()))
    commit = commits.commit(project, tree, parents, text, [_trailer(run)])
    commits.push(project, branch, commit, last.id if last else "")
    return commit
