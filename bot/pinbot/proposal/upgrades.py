"""Upgrades in git: the tree and the commit that their edits make, and those that are proposed or were declined."""

from __future__ import annotations

from pinbot.core import formats
from pinbot.core.upgrade import Record, Upgrade, by_file, edits_of, in_effect, marker_keys, parse_id, trailers_in
from pinbot.project.project import Project
from pinbot.proposal import commits
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.declines import closed_pulls
from pinbot.util.text import splice

_WITH_TRAILER = f"--grep=^{formats.UPGRADE_TRAILER}: "


def edited_files(project: Project, upgrades: list[Upgrade]) -> dict[str, bytes]:
    """HEAD's files that the upgrades change."""
    contents = {}
    for path, spans in by_file(edits_of(upgrades)).items():
        text = (project.git.read(project.git.head.id, path) or b"").decode(errors="surrogateescape")
        contents[path] = splice(text, spans).encode(errors="surrogateescape")
    return contents


def edited_tree(project: Project, upgrades: list[Upgrade]) -> str:
    return project.git.edit(project.git.head.tree, edited_files(project, upgrades))


def edit_commit(project: Project, upgrades: list[Upgrade], tree: str) -> str:
    """It is the same commit whenever it is made, so an image can name it before it is pushed."""
    head = project.git.head
    lines = sorted(
        f"{each.subject} {each.old} to {each.new}, in {', '.join(each.places)}" for each in in_effect(upgrades)
    )
    return commits.commit(project, tree, [head.id], "\n".join(["Write newer versions", "", *lines]), time=head.time)


def proposed(project: Project, proposal: Proposal) -> list[Upgrade]:
    """As the branch's trailers have them, without edits."""
    latest = project.git.log("-1", _WITH_TRAILER, proposal.tip) if proposal.contents.stated else []
    return trailers_in(latest[0].message) if latest else []


def declined(project: Project, proposal: Proposal) -> dict[Record, str]:
    """With the reason. One that was merged can be on offer again only because a person went back from it."""
    reasons = {}
    project.remote.unshallow()
    for commit in project.git.log(_WITH_TRAILER):
        for key in marker_keys(trailers_in(commit.message)):
            reasons[key] = f"it was declined by going back from {commit.id[:9]}"
    for pull, marker in reversed(closed_pulls(project, proposal, formats.UPGRADE_BRANCH)):
        how = "going back from" if pull.is_merged else "closing"
        reasons |= dict.fromkeys(marker.keys, f"it was declined by {how} {pull.url}")
    return {record: reason for key, reason in reasons.items() if (record := parse_id(key))}
