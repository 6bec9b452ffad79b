"""Compares the checkout with the base branch as the remote has it."""

from collections.abc import Collection

from pinbot.errors import UsageError
from pinbot.project.clone import Clone
from pinbot.proposal.bot_branch import Proposal, require_current
from pinbot.util.text import first_few


def base_tip_now(clone: Clone) -> str:
    """Return the tip of the base branch as the remote has it now, and fetch its history."""
    _, tips = clone.remote.branches(clone.base)
    if clone.base not in tips:
        raise UsageError(f"the remote no longer has the branch '{clone.base}'", "name another as 'base'")
    clone.remote.fetch(tips[clone.base])
    clone.remote.unshallow()
    return tips[clone.base]


def fork_point(clone: Clone, proposal: Proposal) -> str:
    """Return the latest commit of the base branch that HEAD holds, if any, and fetch the history between the two."""
    head = clone.git.head.id
    tip = proposal.base_tip or clone.git.find(f"refs/heads/{proposal.base}")
    if not tip or tip == head:
        return tip or ""
    if proposal.base_tip:
        clone.remote.fetch(tip)
        clone.remote.unshallow()
    return clone.git.merge_base(head, tip)


def require_proposable(clone: Clone, proposal: Proposal, names: Collection[str]) -> None:
    """Refuse a checkout that is too old to move these pins, or whose commits a pull request should not carry."""
    require_current(proposal)
    lost = proposal.lost_base
    if lost and clone.is_on_base and clone.git.is_ancestor(lost, clone.git.head.id):
        help = f"reset or rebase it to the remote's {proposal.base} first"
        raise UsageError(f"this checkout holds {lost[:9]}, which was forced off {proposal.base}", help)
    if proposal.base_tip and fork_point(clone, proposal) != clone.git.head.id:
        require_pushed(clone)
        if not clone.branch:
            help = "name the branch that holds it with '--base BRANCH', or switch to that branch"
            raise UsageError(f"HEAD is detached at a commit that {proposal.base} does not hold", help)
    require_newest_pins(clone, proposal, names)


def require_pushed(clone: Clone) -> None:
    """Refuse to publish commits that their author has not. pinbot's commits on top of HEAD would carry them along."""
    if clone.bases.checkout.target:  # a pull request's merge commit is GitHub's own, and on no branch
        return
    if commits := [commit[:9] for commit in unpushed_commits(clone)]:
        raise UsageError(
            f"no branch on {'GitHub' if clone.address else 'the remote'} has {first_few(commits)}, "
            "which pinbot's push would publish",
            "run 'git push' first; or put the pins on this branch with 'pinbot bump --here', which --push publishes",
        )


def unpushed_commits(clone: Clone, *paths: str) -> dict[str, bool]:
    """Return HEAD's commits that the remote lacks, all or those that change `paths`, and whether each is signed."""
    refs = clone.remote.refs()
    clone.remote.fetch(*(refs.get(f"refs/heads/{branch}", "") for branch in (clone.branch, clone.base)))
    if clone.git.head.id not in refs.values():
        clone.remote.unshallow()
    return clone.git.unmerged(clone.git.head.id, refs.values(), *paths)


def require_newest_pins(clone: Clone, proposal: Proposal, names: Collection[str]) -> None:
    """Refuse to move pins that the base branch has moved since this checkout. Its other commits do no harm."""
    fork = fork_point(clone, proposal) if proposal.base_tip and names else ""
    if not fork or fork == proposal.base_tip:
        return
    later = clone.git.log("--first-parent", f"{fork}..{proposal.base_tip}", "--", clone.ini.location.in_repository)
    pin_at = clone.history.readable_pin_at
    moved = [name for name in sorted(names) if any(pin_at(name, commit.id) != pin_at(name, fork) for commit in later)]
    if moved:
        help = f"pull {proposal.base} first, so that newer pins are not undone"
        raise UsageError(f"{proposal.base} has moved the pin of {first_few(moved)} since this checkout", help)
