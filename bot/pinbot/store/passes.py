"""Whether an image has passed today's checks and gates, by the summary that was left for it."""

from __future__ import annotations

import contextlib

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import Summary
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken
from pinbot.store import summaries
from pinbot.store.followed import FollowedSummaries

NOT_PASSED = "has not passed today's checks and gates"


def summary_of(project: Project, config: Config, move: Move) -> Summary | None:
    """Return the latest summary of a move's new image."""
    if config.recipes[move.name].follow:  # one that stands beside it is of its publisher's checks
        return FollowedSummaries(project).read(move.name, move.new.digest)
    pinned = None
    with contextlib.suppress(Broken):
        pinned = project.image(Reference.parse(move.old)) if move.old else None
    return summaries.latest(project.registry, move.new, pinned.digest if pinned else "")


def has_passes(project: Project, config: Config, move: Move) -> bool:
    summary = summary_of(project, config, move)
    return bool(
        summary and summary.rules and set(keys.of_rules(config, move.name, summary.gates)) <= set(summary.rules)
    )


def is_unproven(project: Project, config: Config, move: Move) -> bool:
    """Return whether a move that waits in the proposal lacks passes. One to a new tag alone needs none."""
    return bool(move.key) and move.name in config.recipes and not has_passes(project, config, move)
