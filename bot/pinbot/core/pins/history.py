"""What a pin's past values say: which were undone, and which came before."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pinbot.core.oci.reference import Reference


def is_same(one: Reference, other: Reference) -> bool:
    """Whether two pins, perhaps in different forms, name the same version."""
    if one.repository != other.repository:
        return False
    pairs = [pair for pair in ((one.tag, other.tag), (one.digest, other.digest)) if all(pair)]
    return all(ours == theirs for ours, theirs in pairs) if pairs else one.version == other.version


def undone(values: Sequence[Reference | None]) -> list[Reference]:
    """Of a pin's values, oldest first and None where it was emptied, those that it has come back from."""
    pins = [value for value in values if value]
    if not pins:
        return []
    first = _position(pins, pins[-1])
    if not values[-1]:  # emptying a pin reverts its first bump; from any later value, it is a fresh start
        return [] if first else list(dict.fromkeys(pins))
    return [pin for pin in dict.fromkeys(pins[first:]) if _position(pins, pin) > first]


def previous(values: Sequence[Reference | None]) -> Reference | None:
    """What the pin was before it first took its present value, so never one that was undone."""
    first = _position(values, values[-1]) if values and values[-1] else 0
    return values[first - 1] if first else None


def all_previous(values: Sequence[Reference | None]) -> Iterator[Reference]:
    """Where one rollback after another would take the pin."""
    while found := previous(values):
        yield found
        values = values[: _position(values, found) + 1]


def _position(values: Sequence[Reference | None], wanted: Reference) -> int:
    return next((index for index, value in enumerate(values) if value and is_same(value, wanted)), len(values))
