"""Makes the commit that the bot's branch should be at."""

from __future__ import annotations

from pinbot.core.trailers import Origin, move_trailer, origin_trailer
from pinbot.pipeline.propose.change import Change, Obstacle
from pinbot.project import commits
from pinbot.project.base_tip import fork_point
from pinbot.project.bot_branch import Proposal
from pinbot.project.project import Project
from pinbot.util.text import some


def next_tip(project: Project, proposal: Proposal, change: Change) -> str:
    """The tip as it is, if nothing has to change."""
    if proposal.has_manual_commits:
        return _on_top(project, proposal, change)
    return _anew(project, proposal, change)


def merged_tree(project: Project, proposal: Proposal) -> str:
    """HEAD, with a person's commits on the branch."""
    lost = proposal.contents.lost_base
    if lost:
        raise Obstacle(
            f"it is built on {lost[:9]}, which was forced off {proposal.base}",
            f"run 'git rebase --onto {proposal.base} {lost[:9]}'",
        )
    tree, conflicts = project.git.merge(project.git.head.id, proposal.tip)
    if conflicts:
        raise Obstacle(f"it conflicts with its base in {some(conflicts)}", "resolve the conflict")
    return tree


def _anew(project: Project, proposal: Proposal, change: Change) -> str:
    """One commit on top of HEAD, unless the branch would already merge to the same tree."""
    git, head = project.git, project.git.head
    tree = git.edit(head.tree, change.edits(head.tree))
    if change.moves == proposal.moves and not proposal.contents.lost_base:
        # Companion commits, which are on neither the base nor the branch, belong in the pull request.
        has_head = git.is_ancestor(head.id, proposal.base_tip or head.id) or git.is_ancestor(head.id, proposal.tip)
        if has_head and git.merge(head.id, proposal.tip) == (tree, []):
            return proposal.tip
    return _commit(project, proposal, change, tree, change.parent or head.id)


def _on_top(project: Project, proposal: Proposal, change: Change) -> str:
    git, head = project.git, project.git.head
    merged = merged_tree(project, proposal)
    if change.moves == proposal.moves:
        return proposal.tip
    tree = git.edit(merged, change.edits(merged))
    parent = proposal.tip
    if not git.is_ancestor(head.id, parent):
        parent = commits.merge_commit(project, merged, proposal.branch, proposal.tip, head.id)
    return _commit(project, proposal, change, tree, parent)


def _commit(project: Project, proposal: Proposal, change: Change, tree: str, parent: str) -> str:
    text = change.text()
    trailers = [text.trailer] if text.trailer else []
    trailers += map(move_trailer, change.moves)
    trailers.append(origin_trailer(Origin(project.scope, fork_point(project, proposal))))
    return commits.commit(project, tree, [parent], f"{text.title}\n\n{text.commit_body}", trailers)
