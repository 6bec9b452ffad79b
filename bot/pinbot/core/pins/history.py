"""A pin's past values: reading them from the INI's versions, and telling which were undone or came before."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError


class Stretch(NamedTuple):
    """A run of the INI's versions in which a pin stayed the same."""

    first: int  # versions are numbered from 0
    name: str  # what the pin was then called
    id: str  # its `section.key`, which stays when another section's key makes the name ambiguous
    pin: Reference | None  # None once it was emptied or removed
    earlier: Stretch | None


class Timeline(NamedTuple):
    """Each pin's past, up to some version of the INI. It is immutable, so branches can share one."""

    versions: int = 0
    latest: Mapping[str, Stretch] = {}  # by name

    def followed_by(self, pins: Pins) -> Timeline:
        """Return the timeline with the INI's next version. A pin takes over the past of a key that it renames."""
        changes = self._changes(pins)
        emptied = [self.latest[name] for name, pin in changes.items() if not pin]
        by_id = {stretch.id: stretch for stretch in emptied}
        by_pin = {stretch.pin: stretch for stretch in emptied}

        latest = dict(self.latest)
        for name, pin in changes.items():
            id = pins.values[name].id if name in pins.values else ""
            renamed = None if self._pin(name) else by_id.get(id) or by_pin.get(pin)
            latest[name] = Stretch(self.versions, name, id, pin, renamed or self.latest.get(name))
        return Timeline(self.versions + 1, latest)

    def lineage(self, name: str) -> Iterator[Stretch]:
        """Yield a pin's values, newest first, through renames of its key."""
        stretch = self.latest.get(name)
        while stretch:
            yield stretch
            stretch = stretch.earlier

    def _changes(self, pins: Pins) -> dict[str, Reference | None]:
        """Return the pins that the next version changes."""
        changes = {}
        for name in dict.fromkeys([*self.latest, *pins.values]):
            with contextlib.suppress(UsageError):  # a typo does not empty a pin
                if (pin := pins.reference(name)) != self._pin(name):
                    changes[name] = pin
        return changes

    def _pin(self, name: str) -> Reference | None:
        return self.latest[name].pin if name in self.latest else None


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
    at_home = {pin: pin._replace(name=pins[-1].name) for pin in pins}  # a move to another registry keeps the image
    versions = list(at_home.values())
    first = _first_index_of(versions, pins[-1])
    if not values[-1]:  # emptying a pin reverts its first bump; from any later value, it is a fresh start
        return [] if first else list(at_home)
    return [pin for pin, version in at_home.items() if _first_index_of(versions, version) > first]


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
