"""A change of pins as it is handed to publishing, the words that describe it, and what comes of it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Summary
from pinbot.errors import ServiceError
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.report import markdown as md
from pinbot.report import pull_request
from pinbot.report.pull_request import Proposed
from pinbot.store.summaries import Summaries
from pinbot.tree.source import Source
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line

_LONGEST_LINE = 2000


class Text(NamedTuple):
    title: str
    commit_body: str
    body: Callable[[int], str]  # given how many characters to leave free
    trailer: str = ""


class Change(NamedTuple):
    moves: list[Move]
    text: Callable[[], Text]  # called only if something is to be written, since it takes look-ups
    edited: Source | None = None  # HEAD with edits whose commit is to come before that of the pins
    keys: Mapping[str, str] = {}  # what closing the pull request declines, besides the moves
    objections: Callable[[], list[str]] | None = None  # to auto-merge, for a change that may have it
    has_new_evidence: bool = False  # for a move that was there, so its commit, text and auto-merge are renewed
    unvouched: Sequence[str] = ()  # followed images whose passes only a ref tells of, which others can push


class Published(NamedTuple):
    # "opened", "updated", "unchanged", "closed" or "none"; with --here also "committed" and "pushed"
    outcome: str
    branch: str
    url: str = ""  # of the pull request or merge request
    title: str = ""
    body: str = ""
    next_step: str = ""  # for a person, if there is neither

    @property
    def changed(self) -> bool:
        return self.outcome not in ("unchanged", "none")


def describe(clone: Clone, images: ImageReader, moves: list[Move]) -> Text:
    """Return the title, commit message and pull request text for these moves."""
    entries = with_summaries(clone, images, moves)
    body = partial(pull_request.body, entries, footer=bool(clone.address))
    return Text(pull_request.title(moves), commit_body(entries), body)


def commit_body(entries: list[Proposed]) -> str:
    """Return one line for each image. A line break in the name of a changed file must not start a trailer."""
    return "\n".join(one_line(md.unlinked(f"{entry.move.name}: {entry.why}"), _LONGEST_LINE) for entry in entries)


def with_summaries(clone: Clone, images: ImageReader, moves: list[Move]) -> list[Proposed]:
    """Return each move with the summary of its evidence. One that only takes its group's tag has none."""
    return parallel_map(partial(_with_summary, clone, images), moves)


def _with_summary(clone: Clone, images: ImageReader, move: Move) -> Proposed:
    if not move.key:
        return Proposed(move, None)
    summaries = Summaries(clone, images)
    summary, pinned = summaries.of_move(move), summaries.pinned_digest(move)
    recipe = clone.ini.config.recipes.get(move.name)
    if not summary and recipe and recipe.follow:  # `--here` without `--push` leaves it on its machine
        reason = f"its evidence is not stored; 'pinbot bump {move.name} --force' validates it again"
        summary = Summary(move.name, move.new.digest, "", [reason], pinned, [])
    if not summary:
        help = "rebuild it with --force, and keep the registry's clean-up away from summary-* tags"
        raise ServiceError(f"{move.name}: the summary of {move.new} is gone", help)
    return Proposed(move, summary, is_outdated=summary.pinned_digest != pinned)
