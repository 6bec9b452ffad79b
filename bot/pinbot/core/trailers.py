"""What pinbot writes into its commits and pull requests so that a later run can read them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.formats import MOVE_TRAILER, ROLLBACK_TRAILER, TREE_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError

_NONE = "-"
_MARKER = re.compile("^" + formats.MARKER.format(json=r"(\{.*\})") + r"\s*$", re.MULTILINE)


class Move(NamedTuple):
    name: str
    old: str  # the pin, as it is written on the base branch
    new: Reference  # with tag and digest, whatever form the pin has
    # What closing the pull request declines: a fingerprint, the digest of an image built elsewhere,
    # or nothing for an image that only follows its group's tag.
    key: str

    @property
    def pin(self) -> Reference:
        return self.new.in_form_of(Reference.parse(self.old) if self.old else None)


def trailers(moves: Iterable[Move], tree: str) -> list[str]:
    lines = [f"{MOVE_TRAILER}: {move.name} {move.old or _NONE} {move.new} {move.key or _NONE}" for move in moves]
    return [*lines, f"{TREE_TRAILER}: {tree}"]


def is_untouched(message: str, tree: str) -> bool:
    """Whether a commit is pinbot's own. One that a person amended or rebased has another tree."""
    return f"{TREE_TRAILER}: {tree}" in message.splitlines()


def moves_in(message: str) -> list[Move]:
    moves = []
    for name, old, new, key in re.findall(rf"^{MOVE_TRAILER}: (\S+) (\S+) (\S+) (\S+)\r?$", message, re.MULTILINE):
        try:
            moves.append(Move(name, old.strip(_NONE) and old, Reference.parse(new), key.strip(_NONE)))
        except UsageError:
            continue  # a person reworded it
    return moves


def undoes_on_purpose(message: str) -> bool:
    """A squashed pull request may keep only its title."""
    signs = 'Revert "', "This reverts commit ", r"Reverts \S+#", "Roll back ", f"{ROLLBACK_TRAILER}: "
    return any(re.search(f"^{sign}", message, re.MULTILINE) for sign in signs)


class Marker(NamedTuple):
    """Hidden in a pull request's text."""

    keys: dict[str, str]  # by image: what closing it declines
    state: str = ""  # a hash of the moves that the text describes
    unfinished: bool = False  # its labels and reviewers are still to be added

    def __str__(self) -> str:
        fields = {"version": formats.MARKER_VERSION} | formats.to_json(self, formats.MARKER_FIELDS)
        return formats.MARKER.format(json=json.dumps(fields, separators=(",", ":")))

    @staticmethod
    def without(body: str) -> str:
        return _MARKER.sub("", body).rstrip()

    @classmethod
    def of(cls, body: str) -> Marker:
        try:
            fields = json.loads(_MARKER.findall(body)[-1])
            return cls(dict(fields["keys"]), str(fields["state"]), bool(fields["unfinished"]))
        except (IndexError, ValueError, KeyError, TypeError):
            return cls({})


def short_key(key: str) -> str:
    """Enough of a fingerprint or digest to tell it from an image's others, and short enough for hundreds."""
    return key.rpartition(":")[2][:16]
