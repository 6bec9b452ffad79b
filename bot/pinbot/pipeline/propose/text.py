"""The words for a set of moves, from the summaries that promotion left beside their images."""

from __future__ import annotations

from functools import partial

from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Summary
from pinbot.errors import ServiceError
from pinbot.pipeline.propose.change import Text
from pinbot.project.project import Project
from pinbot.report import pull_request
from pinbot.report.pull_request import Proposed
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line

_LONGEST_LINE = 2000


def text_for(project: Project, moves: list[Move]) -> Text:
    entries = entries_for(project, moves)
    body = partial(pull_request.body, entries, footer=bool(project.address))
    return Text(pull_request.title(moves), commit_body(entries), body)


def commit_body(entries: list[Proposed]) -> str:
    """A reason may name a file, and a line break in that name must not start a trailer."""
    return "\n".join(one_line(pull_request.commit_body([entry]), _LONGEST_LINE) for entry in entries)


def entries_for(project: Project, moves: list[Move]) -> list[Proposed]:
    return parallel_map(partial(_entry, project), moves)


def _lost(move: Move, pinned_digest: str) -> Summary:
    """A followed image's may have been left on another machine, by `--here` without `--push`."""
    reason = f"its evidence is not stored; 'pinbot bump {move.name} --force' validates it again"
    return Summary(move.name, move.new.digest, "", [reason], pinned_digest, [])


def _entry(project: Project, move: Move) -> Proposed:
    if not move.key:
        return Proposed(move, None)
    pinned = project.registry.digest(Reference.parse(move.old)) if move.old else None
    summary = Summaries(project).latest(move.name, move.new, pinned or "")
    recipe = project.config.recipes.get(move.name)
    if recipe and recipe.follow:
        summary = summary or _lost(move, pinned or "")
    if not summary:
        raise ServiceError(
            f"{move.name}: the summary of {move.new} is gone",
            "rebuild it with --force, and keep the registry's clean-up away from summary-* tags",
        )
    return Proposed(move, summary, is_outdated=summary.pinned_digest != (pinned or ""))
