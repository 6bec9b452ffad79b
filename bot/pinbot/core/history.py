"""What a pin's past values say: which were undone, and which came before."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core.reference import Reference


def is_same(one: Reference, other: Reference) -> bool:
    """Whether two pins, perhaps in different forms, name the same version."""
    if one.repository != other.repository:
        return False
    pairs = [pair for pair in ((one.tag, other.tag), (one.digest, other.digest)) if all(pair)]
    return all(ours == theirs for ours, theirs in pairs) if pairs else one.version == other.version


def undone(values: Sequence[Reference]) -> list[Reference]:
    """Of a pin's values, oldest first, those that it went on to and has come back from."""
    distinct = _by_first_use(values)
    return distinct[_position(distinct, values[-1]) + 1 :] if values else []


def previous(values: Sequence[Reference]) -> Reference | None:
    """What the pin was before it first took its present value, so never one that was undone."""
    first = _position(values, values[-1]) if values else 0
    return values[first - 1] if first else None


def _by_first_use(values: Sequence[Reference]) -> list[Reference]:
    return [value for index, value in enumerate(values) if _position(values, value) == index]


def _position(values: Sequence[Reference], wanted: Reference) -> int:
    return next((index for index, value in enumerate(values) if is_same(value, wanted)), len(values))
