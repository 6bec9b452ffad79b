"""Reads which upgrades are proposed, and which were declined."""

from __future__ import annotations

from pinbot.core import formats
from pinbot.core.upgrade import Record, Upgrade, marker_keys, parse_id, trailers_in
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.declines import closed_pulls

_WITH_TRAILER = f"--grep=^{formats.UPGRADE_TRAILER}: "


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
