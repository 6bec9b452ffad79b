"""What is handed to publishing, and what comes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pinbot.core.trailers import Move


class Text(NamedTuple):
    title: str
    commit_body: str
    body: Callable[[int], str]  # given how many characters to leave free
    trailer: str = ""


class Change(NamedTuple):
    moves: list[Move]
    edits: Callable[[str], Mapping[str, bytes]]  # given the tree that they go on: new contents, by path
    text: Callable[[], Text]  # called only if something is to be written, since it takes look-ups
    parent: str = ""  # a commit on HEAD that is to come before that of the pins
    keys: Mapping[str, str] = {}  # what closing the pull request declines, besides the moves
    objections: Callable[[], list[str]] | None = None  # to auto-merge, for a change that may have it
    has_new_evidence: bool = False  # for a move that was there, so its commit, text and auto-merge are renewed


class Obstacle(Exception):
    """Why the change cannot go on top of a person's commits."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.remedy = remedy


class Published(NamedTuple):
    # "opened", "updated", "unchanged", "closed" or "none"; with --here also "committed" and "pushed"
    outcome: str
    branch: str
    url: str = ""  # none without a GitHub remote
    title: str = ""
    body: str = ""

    @property
    def changed(self) -> bool:
        return self.outcome not in ("unchanged", "none")
