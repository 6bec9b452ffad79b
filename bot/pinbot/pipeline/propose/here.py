"""`--here`: commits the pins on the checked-out branch, so that they merge with the change that needs them."""

from __future__ import annotations

import os
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.bases import is_merge_queue
from pinbot.core.plan import Plan
from pinbot.core.trailers import Move, PinsOrigin, is_made_here, move_trailer, moves_in, origin_trailer
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.propose.here_comment import keep_evidence_comment
from pinbot.pipeline.propose.text import text_for
from pinbot.pipeline.run import Destination, Run
from pinbot.project import commits
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.commit_signing import signed
from pinbot.services.git import checkout
from pinbot.services.git.repository import Commit, Git
from pinbot.util.text import first_few

_CHECK_OUT = "in a workflow, give actions/checkout the branch as its 'ref'"


class CheckedOutBranch(Destination):
    def __init__(self, project: Project, *, push: bool) -> None:
        super().__init__(project)
        self._push = push

    @property
    def waiting(self) -> list[Move]:
        """None: the branch needs for itself even the pins that the bot has proposed."""
        return []

    def recorded_in(self, plan: Plan) -> Plan:
        return replace(super().recorded_in(plan), here=True, branch=self.project.branch)


def resume(file: str | None) -> None:
    """Finish a commit that a killed run was making. This comes first, since the INI may be half way there."""
    checkout.resume(Git(Location(file).root))


def is_committed(run: Run) -> bool:
    """Whether an earlier run of this plan got as far as its commit."""
    return run.plan.here and run.project.git.head.id != run.plan.commit


def require_branch(project: Project) -> None:
    if not project.branch:
        raise UsageError("--here needs a branch, and HEAD is detached", f"switch to one; {_CHECK_OUT}")
    if is_merge_queue(project.branch) or _is_trial_merge(project):
        raise UsageError("--here needs a branch, and HEAD is a merge that GitHub made for CI", _CHECK_OUT)


def require_committable(run: Run) -> None:
    """Find what would stop the commit."""
    project, branch = run.project, run.project.branch
    require_branch(project)
    if branch in (run.proposal.branch, project.settings.branch, project.settings.staging_branch):
        raise UsageError(f"{branch} is pinbot's own branch", f"run 'pinbot bump' on {project.base} to update it")
    if checkout.is_merging(project.git):
        raise UsageError("git is in the middle of a merge, a cherry-pick or a revert", "finish or abort that first")

    copies = project.pin_files(run.plan.tree).with_copies_of({item.name for item in run.remaining_images()})
    dirty = project.git.uncommitted(*copies) if copies else []
    if dirty:
        raise UsageError(
            f"not committed: {first_few(dirty, 5)}", "commit or stash first: --here moves the pins in there"
        )


def require_pushable(run: Run) -> None:
    """Find what would stop the push."""
    pushed = _pushed_commit(run)
    head = run.project.git.head.id
    newest = pushed.id if pushed and _is_pins_on(pushed, head) else head
    run.project.remote.fast_forward(run.project.branch, newest, dry_run=True)


def commit_here(run: Run, moves: list[Move], *, push: bool) -> Published:
    project, branch = run.project, run.project.branch
    require_committable(run)
    pushed = _pushed_commit(run) if push else None

    tip, outcome = project.git.head.id, "none"
    if moves:
        tip, outcome = _commit(run, moves, pushed, push), "committed"
    elif is_committed(run):
        _fail_those_left_out(run)
        outcome = "unchanged"
    (commit,) = project.git.commits([tip])
    published = Published(outcome, branch, title=commit.subject if outcome != "none" else "")
    if not push:
        return published

    if _has_pins_to_push(run, tip, pushed):
        project.remote.fast_forward(branch, tip)
        published = published._replace(outcome="pushed")
    return keep_evidence_comment(project, run.proposal, tip, published)


def _commit(run: Run, moves: list[Move], pushed: Commit | None, push: bool) -> str:
    project, git, head = run.project, run.project.git, run.project.git.head
    if git.find("HEAD") != head.id or git.text("branch", "--show-current") not in ("", project.branch):
        raise Refusal("HEAD has moved during this run", "run again; what was built and validated is kept")

    tree = git.edit(head.tree, project.pin_files(head.tree).edits({move.name: move.new for move in moves}))
    if pushed and _is_pins_on(pushed, head.id):  # by an earlier run, in another clone
        if pushed.tree != tree:
            raise _behind(project.branch)
        commit = pushed.id
    else:
        text = text_for(project, moves)
        trailers = [move_trailer(move) for move in moves]
        trailers.append(origin_trailer(PinsOrigin(project.scope, fork_point(project, run.proposal))))
        trailers.append(f"{formats.HERE_TRAILER}: {project.branch}")
        commit = commits.commit_as_author(project, tree, [head.id], f"{text.title}\n\n{text.commit_body}", trailers)
        commit = signed(project, commit, project.branch, run.proposal.base, may_upload=push)
    checkout.advance(git, commit)
    return commit


def _fail_those_left_out(run: Run) -> None:
    pinned = {move.name for move in moves_in(run.project.git.head.message)}
    for item in run.unfailed():
        if item.name not in pinned:
            run.fail(item, Refusal("the commit that was made from this plan does not pin it", "plan again"))


def _pushed_commit(run: Run) -> Commit | None:
    """The branch's tip on the remote. Refuses one that could be replaced only by force."""
    project, branch, head = run.project, run.project.branch, run.project.git.head
    if not project.remote.name:
        raise UsageError("--push needs a remote", "add one named 'origin', or leave --push out")
    _, tips = project.remote.branches(branch)
    project.remote.fetch(tips.get(branch, ""))
    pushed = project.git.commits([tips[branch]])[0] if branch in tips else None
    if pushed and (pushed.id == head.id or _is_pins_on(pushed, head.id) or _is_pins_on(head, pushed.id)):
        return pushed

    if project.bases.checkout.target:  # a fork's branch may have the name of one of ours
        raise UsageError(
            f"this pull request's commit is not the tip of {branch} on {project.remote.name}",
            "--push cannot write to a fork; for a branch of this repository, run again on its latest commit",
        )
    if pushed:
        project.remote.unshallow()
        if not project.git.is_ancestor(pushed.id, head.id):
            raise _behind(branch)
    return pushed


def _has_pins_to_push(run: Run, tip: str, pushed: Commit | None) -> bool:
    """A branch with no commit of pins is the user's to push."""
    known = [pushed.id] if pushed else []
    if run.proposal.base_tip:
        known.append(fork_point(run.project, run.proposal))
    unpushed = run.project.git.log(tip, "--not", *filter(None, known))
    return any(is_made_here(commit.message) for commit in unpushed)


def _is_trial_merge(project: Project) -> bool:
    """What actions/checkout gives a pull request by default: its branch, merged into its base."""
    bases = project.bases
    is_of_event = os.environ.get("GITHUB_SHA") == project.git.head.id
    return bool(bases.checkout.target) and bases.is_detached and is_of_event


def _is_pins_on(commit: Commit, parent: str) -> bool:
    return is_made_here(commit.message) and commit.parents == [parent]


def _behind(branch: str) -> UsageError:
    return UsageError(f"the remote's {branch} has commits that this checkout lacks", "pull first; --push never forces")
