"""What a run of `prune` found and did."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.errors import Refusal
from pinbot.features.prune.rules import Hold
from pinbot.report import progress
from pinbot.util.text import size

LISTED, DELETED, REFUSED, SPARED = "listed", "deleted", "refused", "spared"


class JudgedImage(NamedTuple):
    """A bundle of a registry, or an image of the engine."""

    name: str
    store: str  # "staging", "production" or "local"
    repository: str
    label: str
    tags: list[str]
    digests: list[str]  # in the order of deleting
    created: int
    state: str
    bytes: int = 0  # that deleting it frees
    reason: str = ""  # why it stays
    where: str = ""

    def spared(self, hold: Hold) -> JudgedImage:
        return self._replace(state=SPARED, bytes=0, reason=hold.reason, where=hold.where)


@dataclass
class Pruned:
    entries: list[JudgedImage] = field(default_factory=list)

    @property
    def unneeded(self) -> list[JudgedImage]:
        return [entry for entry in self.entries if entry.state != SPARED]

    @property
    def spared(self) -> list[JudgedImage]:
        return [entry for entry in self.entries if entry.state == SPARED]

    @property
    def bytes(self) -> int:
        return sum(entry.bytes for entry in self.entries)


def attempt(remove: Callable[[], None], entry: JudgedImage) -> JudgedImage:
    """One that may not be deleted does not hold up the others."""
    try:
        remove()
    except Refusal as error:
        progress.show_error(error)
        return entry._replace(state=REFUSED, reason=error.message, bytes=0)
    progress.say(f"deleted {entry.repository}:{entry.label} ({size(entry.bytes)})")
    return entry
