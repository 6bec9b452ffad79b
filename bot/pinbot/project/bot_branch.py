"""Reads what the bot's branch and its pull request hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pinbot.core.trailers import Move, is_untouched, moves_in
from pinbot.errors import UsageError
from pinbot.project.project import Project
from pinbot.util.parallel import together

if TYPE_CHECKING:
    from pinbot.services.github.client import Pull


@dataclass
class Proposal:
    branch: str
    tip: str = ""
    base: str = ""
    base_tip: str = ""
    pull: Pull | None = None  # the open one
    past_pulls: list[Pull] = field(default_factory=list)  # the latest that are closed
    moves: list[Move] = field(default_factory=list)  # those that are waiting
    has_manual_commits: bool = False  # a person's commits are waiting with them
    has_leftovers: bool = False  # a person's commits are there from a pull request that was closed
    is_in_checkout: bool = False  # HEAD holds its latest pins
    is_ahead: bool = False  # it is based on commits of the base that HEAD lacks


def read_proposal(project: Project, branch: str = "") -> Proposal:
    """The bump of the run's base, whatever is checked out. Before changing it, call `require_current`."""
    branch = branch or project.settings.branch
    proposal, git = Proposal(branch), project.git
    if project.address:
        together(lambda: _read_pulls(project, proposal), lambda: _read_tips(project, proposal))
    else:
        proposal.tip = git.find(f"refs/heads/{branch}") or ""
    if not proposal.tip:
        return proposal
    last = None if proposal.pull else next(iter(proposal.past_pulls), None)
    if last and last.is_merged and last.head == proposal.tip:
        return proposal

    project.remote.fetch(proposal.tip, proposal.base_tip)
    head = git.head.id
    if git.log("-1", proposal.tip)[0].parents != [head]:
        project.remote.unshallow()
    on_branch = git.log("--topo-order", proposal.tip, f"^{proposal.base_tip or head}")
    commits = git.log("--topo-order", proposal.tip, f"^{head}", f"^{proposal.base_tip or head}")
    latest = next((commit for commit in on_branch if moves_in(commit.message)), None)
    has_manual_commits = not all(is_untouched(commit.message, commit.tree) for commit in commits)
    # Pins that were in a pull request when it closed are not waiting, whatever was pushed since.
    if last and git.find(last.head) and git.is_ancestor(latest.id if latest else proposal.tip, last.head):
        proposal.has_leftovers = has_manual_commits
        return proposal

    proposal.is_in_checkout = bool(latest and latest not in commits)
    if proposal.base_tip:
        proposal.is_ahead = not git.is_ancestor(git.text("merge-base", proposal.tip, proposal.base_tip), head)
    proposal.moves, proposal.has_manual_commits = moves_in(latest.message) if latest else [], has_manual_commits
    return proposal


def require_current(proposal: Proposal) -> None:
    """Refuse a checkout from which the proposal cannot be brought up to date."""
    if proposal.is_in_checkout:
        raise UsageError(f"this checkout already holds {proposal.branch}", f"run pinbot from {proposal.base}")
    if proposal.is_ahead:
        raise UsageError(
            f"{proposal.branch} is based on a newer {proposal.base} than this checkout",
            f"pull {proposal.base} first, so that newer pins are not undone",
        )


def _read_pulls(project: Project, proposal: Proposal) -> None:
    pulls = project.github.pulls(proposal.branch) if project.github else []
    proposal.pull = next((pull for pull in pulls if pull.is_open), None)
    proposal.past_pulls = [pull for pull in pulls if not pull.is_open]


def _read_tips(project: Project, proposal: Proposal) -> None:
    default, tips = project.remote.branches(proposal.branch, project.base if project.bases.listed else "")
    project.bases.note_default(default)
    proposal.base = project.base
    if proposal.base not in tips:
        raise UsageError(
            f"the remote has no branch '{proposal.base or 'HEAD'}' to propose against",
            "push it, or name another as 'base' under [pinbot]",
        )
    if default in (proposal.branch, project.settings.staging_branch):
        raise UsageError(f"'{default}' is the default branch", "pinbot rewrites its branches; give each its own")
    proposal.tip, proposal.base_tip = tips.get(proposal.branch, ""), tips[proposal.base]
