"""A pin's past values: reading them from the INI's versions, and telling which were undone or came before."""

from __future__ import annotations

import bisect
import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError


class Stretch(NamedTuple):
    """A run of the INI's versions in which a pin stayed the same."""

    first: int
    name: str  # what it was then called
    pin: Reference | None


class _Change(NamedTuple):
    version: int
    text: str | None  # None where the key was removed


class Timeline:
    """Each value's changes through the INI's versions, numbered from 0. A value's id is `section.key`."""

    def __init__(self) -> None:
        self._changes: dict[str, list[_Change]] = {}  # by id, oldest first
        self._ids: dict[str, list[str]] = {}  # by key
        self._emptied: list[list[str]] = []  # for each version, the ids that lost their value in it
        self._latest: dict[str, str] = {}

    def add(self, pins: Pins) -> None:
        """Record the INI's next version."""
        version, texts = len(self._emptied), {}
        for name, value in pins.values.items():
            with contextlib.suppress(UsageError):  # a variable in [DEFAULT] may have no value of its own
                texts[value.id] = pins.text(name)
            if value.id not in self._changes:
                self._changes[value.id] = []
                self._ids.setdefault(value.key, []).append(value.id)
        changed = sorted({id for id, _ in texts.items() ^ self._latest.items()})
        for id in changed:
            self._changes[id].append(_Change(version, texts.get(id)))
        self._emptied.append([id for id in changed if self._latest.get(id) and not texts.get(id)])
        self._latest = texts

    def __len__(self) -> int:
        return len(self._emptied)

    def before(self, version: int) -> Timeline:
        """Return a copy with only the earlier versions, for a branch that forks from this one there."""
        fork = Timeline()
        fork._changes = {id: [each for each in past if each.version < version] for id, past in self._changes.items()}
        fork._ids = {key: list(ids) for key, ids in self._ids.items()}
        fork._emptied = self._emptied[:version]
        fork._latest = {id: text for id in self._changes if (text := self._text_at(id, version - 1)) is not None}
        return fork

    def lineage(self, name: str, id: str) -> Iterator[Stretch]:
        """Yield a pin's values, newest first, through renames of its key. Versions with a typo are left out."""
        version = len(self._emptied) - 1
        later: Stretch | None = None
        while version >= 0:
            if later and later.pin and not self._pin_if_readable(name, id, version):
                name, id = self._renamed_from(later, version) or (name, id)
            first = max(self._last_change(each, version).version for each in (id, name, *self._ids.get(name, [])))
            with contextlib.suppress(UsageError):  # a typo does not empty a pin
                later = Stretch(first, name, self._read(name, id, version))
                yield later
            version = first - 1

    def _renamed_from(self, later: Stretch, version: int) -> tuple[str, str] | None:
        """Return the name and id that a pin had in `version`, if the `later` stretch began by renaming its key."""
        for id in self._emptied[later.first]:
            if self._text_at(id, version) == str(later.pin):
                key = next(key for key, ids in self._ids.items() if id in ids)
                return key if self._ids_with_value(key, version) == [id] else id, id
        return None

    def _read(self, name: str, id: str, version: int) -> Reference | None:
        """Return a pin's value in a version, where its key may have been in another section."""
        text = self._text_at(id, version)
        if text is None:
            ids = self._ids_with_value(name, version) or [name]
            if len(ids) > 1:
                raise UsageError(f"several sections had a pin named '{name}'")
            text = self._text_at(ids[0], version)
        return Reference.parse(text) if text else None

    def _pin_if_readable(self, name: str, id: str, version: int) -> Reference | None:
        with contextlib.suppress(UsageError):
            return self._read(name, id, version)
        return None

    def _ids_with_value(self, key: str, version: int) -> list[str]:
        return [id for id in self._ids.get(key, []) if self._text_at(id, version) is not None]

    def _text_at(self, id: str, version: int) -> str | None:
        return self._last_change(id, version).text

    def _last_change(self, id: str, version: int) -> _Change:
        """Return a value's last change up to and in a version. Before its first, it has been absent from the start."""
        changes = self._changes.get(id, [])
        count = bisect.bisect(changes, version, key=lambda change: change.version)
        return changes[count - 1] if count else _Change(0, None)


def is_same(one: Reference, other: Reference) -> bool:
    """Return whether two pins, perhaps in different forms, name the same version."""
    if one.repository != other.repository:
        return False
    pairs = [pair for pair in ((one.tag, other.tag), (one.digest, other.digest)) if all(pair)]
    return all(ours == theirs for ours, theirs in pairs) if pairs else one.version == other.version


def undone(values: Sequence[Reference | None]) -> list[Reference]:
    """Return the values that a pin has come back from. `values` is oldest first, with None where it was emptied."""
    pins = [value for value in values if value]
    if not pins:
        return []
    first = _first_index_of(pins, pins[-1])
    if not values[-1]:  # emptying a pin reverts its first bump; from any later value, it is a fresh start
        return [] if first else list(dict.fromkeys(pins))
    return [pin for pin in dict.fromkeys(pins[first:]) if _first_index_of(pins, pin) > first]


def previous(values: Sequence[Reference | None]) -> Reference | None:
    """Return what a pin was before it first took its present value. `values` is its history, oldest first."""
    first = _first_index_of(values, values[-1]) if values and values[-1] else 0
    return values[first - 1] if first else None


def all_previous(values: Sequence[Reference | None]) -> Iterator[Reference]:
    """Yield the values that one rollback after another would give the pin."""
    while found := previous(values):
        yield found
        values = values[: _first_index_of(values, found) + 1]


def _first_index_of(values: Sequence[Reference | None], wanted: Reference) -> int:
    return next((index for index, value in enumerate(values) if value and is_same(value, wanted)), len(values))
