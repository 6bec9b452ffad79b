"""Makes the commit that the bot's branch should be at."""

from __future__ import annotations

from pinbot.core.formats import CHECKOUT_TRAILER
from pinbot.core.trailers import PinsOrigin, move_trailer, origin_trailer
from pinbot.errors import Refusal
from pinbot.pipeline.propose.change import Change, Obstacle
from pinbot.project import commits
from pinbot.project.merges import merge
from pinbot.project.project import Project
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.commit_signing import asked_by, signed
from pinbot.util.text import first_few


def next_tip(project: Project, proposal: Proposal, change: Change, *, catch_up: bool) -> str:
    """The tip as it is, if nothing has to change. To `catch_up` is to take in what the base has gained since HEAD."""
    if proposal.has_manual_commits:
        return _on_top(project, proposal, change, catch_up)
    return _anew(project, proposal, change, catch_up)


def merged_tree(project: Project, proposal: Proposal) -> str:
    """HEAD, with a person's commits on the branch."""
    lost = proposal.contents.lost_base
    if lost:
        raise Obstacle(
            f"it is built on {lost[:9]}, which was forced off {proposal.base}",
            f"run 'git rebase --onto {proposal.base} {lost[:9]}'",
        )
    tree, conflicts = merge(project, project.git.head.id, proposal.tip)
    if conflicts:
        raise Obstacle(f"it conflicts with its base in {first_few(conflicts)}", "resolve the conflict")
    return tree


def _anew(project: Project, proposal: Proposal, change: Change, catch_up: bool) -> str:
    """One commit on top of HEAD, unless the branch would already merge to the same tree."""
    git, head = project.git, project.git.head
    parent = _with_base(project, proposal, head.id) if catch_up else head.id
    if catch_up and change.parent:  # its edits are whole files, which fit only HEAD
        on_head = commits.commit(project, _tree_on(project, head.id, change), [head.id], "The change, on HEAD")
        tree = _tree_with_base(project, proposal, on_head)
    else:
        tree = _tree_on(project, parent, change)
    if change.moves == proposal.moves and not proposal.contents.lost_base and not change.has_new_evidence:
        # Companion commits, which are on neither the base nor the branch, belong in the pull request.
        has_head = git.is_ancestor(head.id, proposal.base_tip or head.id) or git.is_ancestor(head.id, proposal.tip)
        if has_head and git.merge(parent, proposal.tip) == (tree, []):
            return proposal.tip
    if change.parent:
        parent = _with_edits(project, proposal, change.parent, parent, catch_up)
    return _commit(project, proposal, change, tree, parent, catch_up)


def _with_edits(project: Project, proposal: Proposal, edits: str, parent: str, catch_up: bool) -> str:
    """An upgrade's commit of edits, which was made on HEAD."""
    if not catch_up:
        return signed(project, edits, proposal.branch, proposal.base)
    if not asked_by(project, proposal.branch, proposal.base):
        return _with_base(project, proposal, edits)
    # GitHub signs only what it lets us push, so the edits move onto the base's workflows.
    message = project.git.commits([edits])[0].message
    moved = project.git.commit(_tree_with_base(project, proposal, edits), [parent], message, project.author)
    return signed(project, moved, proposal.branch, proposal.base)


def _on_top(project: Project, proposal: Proposal, change: Change, catch_up: bool) -> str:
    merged = merged_tree(project, proposal)
    _, conflicts_on_github = project.git.merge(project.git.head.id, proposal.tip)  # which merges by lines
    if change.moves == proposal.moves and not conflicts_on_github:
        return proposal.tip
    parent = proposal.tip
    if not project.git.is_ancestor(project.git.head.id, parent):
        parent = _merge(project, proposal, merged, parent, project.git.head.id)
    if catch_up:
        parent = _with_base(project, proposal, parent)
    return _commit(project, proposal, change, _tree_on(project, parent, change), parent, catch_up)


def _with_base(project: Project, proposal: Proposal, commit: str) -> str:
    git, base_tip = project.git, proposal.base_tip
    if git.is_ancestor(commit, base_tip):
        return base_tip
    if git.is_ancestor(base_tip, commit):
        return commit
    return _merge(project, proposal, _tree_with_base(project, proposal, commit), commit, base_tip)


def _tree_with_base(project: Project, proposal: Proposal, commit: str) -> str:
    tree, conflicts = merge(project, commit, proposal.base_tip)
    if conflicts:
        raise Refusal(
            f"{proposal.base} has changed a workflow, and now conflicts with this change in {first_few(conflicts)}",
            f"pull {proposal.base} and run again; what was built and validated is kept",
        )
    return tree


def _merge(project: Project, proposal: Proposal, tree: str, ours: str, theirs: str) -> str:
    commit = commits.merge_commit(project, tree, proposal.branch, ours, theirs)
    return signed(project, commit, proposal.branch, proposal.base)


def _tree_on(project: Project, parent: str, change: Change) -> str:
    tree = project.git.commits([parent])[0].tree
    return project.git.edit(tree, change.edits(tree))


def _commit(project: Project, proposal: Proposal, change: Change, tree: str, parent: str, catch_up: bool) -> str:
    text = change.text()
    trailers = [text.trailer] if text.trailer else []
    trailers += map(move_trailer, change.moves)
    fork = proposal.base_tip if catch_up else fork_point(project, proposal)
    trailers.append(origin_trailer(PinsOrigin(project.scope, fork)))
    if catch_up:
        trailers.append(f"{CHECKOUT_TRAILER}: {project.git.head.id}")
    commit = commits.commit(project, tree, [parent], f"{text.title}\n\n{text.commit_body}", trailers)
    return signed(project, commit, proposal.branch, proposal.base)
