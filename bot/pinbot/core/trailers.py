"""What pinbot writes into its commits so that a later run can read them."""

import re
from typing import NamedTuple

from pinbot.core.bases import Scope
from pinbot.core.formats import BASE_TRAILER, CHANGE_TRAILER, HERE_TRAILER, MOVE_TRAILER, ROLLBACK_TRAILER, TREE_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError

_NONE = "-"


class Move(NamedTuple):
    """One pin's change from an old image to a new one."""

    name: str
    old: str  # the pin, as it is written on the base branch
    new: Reference  # with tag and digest, whatever form the pin has
    key: str  # a fingerprint, the digest of an image built elsewhere, or nothing if it only follows its group's tag
    change: str = ""  # the hash of its own inputs, if they are not the old pin's

    @property
    def pin(self) -> Reference:
        """The new pin, in the form (tag, digest or both) of the old one."""
        return self.new.in_form_of(Reference.parse(self.old) if self.old else None)

    @property
    def is_copy(self) -> bool:
        """Whether the pin keeps its image, and moves to another repository."""
        return bool(self.old) and not self.key and Reference.parse(self.old).repository != self.new.repository

    @property
    def labels(self) -> tuple[str, str]:
        """The old and the new version, for a person. Where the tags are the same, their digests or repositories."""
        old = Reference.parse(self.old) if self.old else None
        if old and old.tag and old.digest and old.tag == self.new.tag and old.digest != self.new.digest:
            return f"{old.tag}@{old.digest[:19]}", f"{self.new.tag}@{self.new.digest[:19]}"
        if old and old.repository != self.new.repository and old.label == self.new.label:
            return str(old.repository), str(self.new.repository)
        return old.label if old else "", self.new.label


class PinsOrigin(NamedTuple):
    """What a commit of pins was made for."""

    scope: Scope
    fork: str  # the latest commit of the base branch that it was made on


def move_trailer(move: Move) -> str:
    trailer = f"{MOVE_TRAILER}: {move.name} {move.old or _NONE} {move.new} {move.key or _NONE}"
    return f"{trailer}\n{CHANGE_TRAILER}: {move.name} {move.key} {move.change}" if move.change else trailer


def origin_trailer(origin: PinsOrigin) -> str:
    fields = origin.scope.base, origin.fork, origin.scope.ini
    return f"{BASE_TRAILER}: " + " ".join(field or _NONE for field in fields)


def find_trailers(message: str, name: str, fields: int) -> list[tuple[str, ...]]:
    """Return the values of each commit trailer `name` that has exactly this number of `fields`."""
    return re.findall(f"^{name}:" + r" (\S+)" * fields + r"\r?$", message, re.MULTILINE)


def origin_in(message: str) -> PinsOrigin | None:
    """Return what a commit of pins was made for. None if it lacks the trailer, as a person's commit does."""
    found = find_trailers(message, BASE_TRAILER, 3)
    if not found:
        return None
    base, fork, ini = map(_no_dash, found[-1])
    return PinsOrigin(Scope(base, ini), fork)


def is_made_here(message: str) -> bool:
    """Return whether `bump --here` made a commit. Its pins are part of a person's branch, and wait for nothing."""
    return bool(re.search(f"^{HERE_TRAILER}: ", message, re.MULTILINE))


def is_untouched(message: str, tree: str) -> bool:
    """Return whether a commit is as pinbot made it. One that a person amended or rebased has another tree."""
    return f"{TREE_TRAILER}: {tree}" in message.splitlines()


def moves_in(message: str) -> list[Move]:
    """Return the pin moves in a commit message's trailers, skipping any whose new image does not parse."""
    moves = []
    changes = {(name, key): change for name, key, change in find_trailers(message, CHANGE_TRAILER, 3)}
    for name, old, new, key in find_trailers(message, MOVE_TRAILER, 4):
        try:
            moves.append(Move(name, _no_dash(old), Reference.parse(new), _no_dash(key), changes.get((name, key), "")))
        except UsageError:
            continue  # a person reworded it
    return moves


def undoes_on_purpose(message: str) -> bool:
    """Return whether a commit message is a revert's or a rollback's, even if a squash kept only its title."""
    signs = 'Revert "', "This reverts commit ", r"Reverts \S+#", "Roll back ", f"{ROLLBACK_TRAILER}: "
    return any(re.search(f"^{sign}", message, re.MULTILINE) for sign in signs)


def _no_dash(field: str) -> str:
    """Return a trailer's field, in which a dash stands for nothing."""
    return "" if field == _NONE else field
