"""Opening the pull request, and all that the settings add to it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from pinbot.features.doctor.diagnosis import UNKNOWN, WARNING, Diagnosis, tried
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal
from pinbot.services.github import permissions
from pinbot.services.github.client import GitHub
from pinbot.util.text import first_few


def findings(project: Project, github: GitHub, proposal: Proposal) -> Iterator[Diagnosis]:
    settings = project.settings
    yield tried("pull request", partial(_opening, github, proposal))
    if settings.labels:
        yield tried("labels", partial(_labels, github, settings.labels))
    for reviewer in settings.reviewers:
        yield tried("reviewers", partial(_reviewer, github, reviewer))
    if settings.automerge:
        yield tried("auto-merge", partial(_auto_merge, github, settings.automerge))
    if settings.alerts:
        yield tried("alerts", partial(_alerts, github))


def _opening(github: GitHub, proposal: Proposal) -> str | Diagnosis:
    github.require_pull_access(proposal.base)
    help = "see 'Allow GitHub Actions to create and approve pull requests' under Settings > Actions > General"
    if permissions.actions_may_open_pulls(github) is False:
        return Diagnosis(WARNING, "pull request", "this token can open one, but a job's own token may not", help)
    if os.environ.get("PINBOT_ACTIONS_TOKEN") == "true" and not proposal.pull:
        message = "the token has the permission, but GitHub may not tell whether Actions is allowed to use it"
        return Diagnosis(UNKNOWN, "pull request", message, help)
    return f"one can be opened against {proposal.base}"


def _labels(github: GitHub, labels: list[str]) -> str | Diagnosis:
    missing = permissions.missing_labels(github, labels)
    if missing is None:
        return Diagnosis(UNKNOWN, "labels", "GitHub does not list them for this token")
    if missing:
        help = "create them, or give the token 'issues: write' so that a bump can"
        return Diagnosis(WARNING, "labels", f"the repository does not have {first_few(missing)}", help)
    return f"the repository has {first_few(labels)}"


def _reviewer(github: GitHub, reviewer: str) -> str | Diagnosis:
    can_review = permissions.can_review(github, reviewer)
    if can_review is None:
        help = "asking a team takes an App's token with 'members: read'" if "/" in reviewer else ""
        return Diagnosis(UNKNOWN, "reviewers", f"GitHub does not tell this token whether {reviewer} can review", help)
    if not can_review:
        help = "add them as a collaborator, or take them out of 'reviewers'"
        return Diagnosis(WARNING, "reviewers", f"{reviewer} has no access to the repository", help)
    return f"{reviewer} can be asked"


def _auto_merge(github: GitHub, method: str) -> str | Diagnosis:
    of_method = "allow_merge_commit" if method == "merge" else f"allow_{method}_merge"
    allowed = [permissions.is_on(github, setting) for setting in ("allow_auto_merge", of_method)]
    if False in allowed:
        help = "allow both under Settings > General, or change 'automerge'"
        return Diagnosis(WARNING, "auto-merge", f"the repository does not allow auto-merge with {method}", help)
    if None in allowed:
        return Diagnosis(UNKNOWN, "auto-merge", "GitHub does not show this token the settings for merging")
    return f"the repository allows it, with {method}"


def _alerts(github: GitHub) -> Diagnosis:
    if permissions.is_on(github, "has_issues") is False:
        return Diagnosis(WARNING, "alerts", "the repository has no issues", "turn them on under Settings > General")
    return Diagnosis(UNKNOWN, "alerts", "only opening an issue would show that the token has 'issues: write'")
