"""Compares the checkout with the base branch as the remote has it."""

from __future__ import annotations

import contextlib
from collections.abc import Collection

from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, require_current
from pinbot.services.git import outgoing
from pinbot.util.text import first_few


def base_tip_now(project: Project) -> str:
    """Return the tip of the base branch as the remote has it now, and fetch its history."""
    _, tips = project.remote.branches(project.base)
    if project.base not in tips:
        raise UsageError(f"the remote no longer has the branch '{project.base}'", "name another as 'base'")
    project.remote.fetch(tips[project.base])
    project.remote.unshallow()
    return tips[project.base]


def fork_point(project: Project, proposal: Proposal) -> str:
    """Return the latest commit of the base branch that HEAD holds, if any, and fetch the history between the two."""
    head = project.git.head.id
    tip = proposal.base_tip or project.git.find(f"refs/heads/{proposal.base}")
    if not tip or tip == head:
        return tip or ""
    if proposal.base_tip:
        project.remote.fetch(tip)
        project.remote.unshallow()
    return project.git.merge_base(head, tip)


def require_proposable(project: Project, proposal: Proposal, names: Collection[str]) -> None:
    """Refuse a checkout that is too old to move these pins, or whose commits a pull request should not carry."""
    require_current(proposal)
    lost = proposal.lost_base
    if lost and project.is_on_base and project.git.is_ancestor(lost, project.git.head.id):
        raise UsageError(
            f"this checkout holds {lost[:9]}, which was forced off {proposal.base}",
            f"reset or rebase it to the remote's {proposal.base} first",
        )
    if proposal.base_tip and fork_point(project, proposal) != project.git.head.id:
        require_pushed(project)
        if not project.branch:
            raise UsageError(
                f"HEAD is detached at a commit that {proposal.base} does not hold",
                "name the branch that holds it with '--base BRANCH', or switch to that branch",
            )
    require_newest_pins(project, proposal, names)


def require_pushed(project: Project) -> None:
    """Refuse to publish commits that their author has not. pinbot's commits on top of HEAD would carry them along."""
    if project.bases.checkout.target:  # a pull request's merge commit is GitHub's own, and on no branch
        return
    refs = project.remote.refs()
    project.remote.fetch(*(refs.get(f"refs/heads/{branch}", "") for branch in (project.branch, project.base)))
    if project.git.head.id not in refs.values():
        project.remote.unshallow()
    commits = [commit[:9] for commit in outgoing.absent(project.git, project.git.head.id, list(refs.values()))]
    if commits:
        raise UsageError(
            f"no branch on GitHub has {first_few(commits)}, which pinbot's push would publish",
            "run 'git push' first; or put the pins on this branch with 'pinbot bump --here', which --push publishes",
        )


def require_newest_pins(project: Project, proposal: Proposal, names: Collection[str]) -> None:
    """Refuse to move pins that the base branch has moved since this checkout. Its other commits do no harm."""
    fork = fork_point(project, proposal) if proposal.base_tip and names else ""
    if not fork or fork == proposal.base_tip:
        return
    later = project.git.log("--first-parent", f"{fork}..{proposal.base_tip}", "--", project.location.in_repository)
    moved = [
        name
        for name in sorted(names)
        if any(_pin_at(project.history, commit.id, name) != _pin_at(project.history, fork, name) for commit in later)
    ]
    if moved:
        raise UsageError(
            f"{proposal.base} has moved the pin of {first_few(moved)} since this checkout",
            f"pull {proposal.base} first, so that newer pins are not undone",
        )


def _pin_at(history: History, revision: str, name: str) -> Reference | None:
    with contextlib.suppress(UsageError):
        return history.lookup(history.pins_at(revision), name)
    return None
