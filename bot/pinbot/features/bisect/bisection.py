"""A binary search over a pin's past, some of which cannot be tried."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same


class Boundary(NamedTuple):
    """Positions. Any between the two could not be tried."""

    last_good: int
    first_bad: int


def without_detours(pins: Sequence[Reference]) -> list[int]:
    """The positions that lead to the last pin, less those that a rollback or a revert undid."""
    kept: list[int] = []
    for position, pin in enumerate(pins):
        earlier = next((index for index, each in enumerate(kept) if is_same(pins[each], pin)), None)
        kept = [*kept, position] if earlier is None else kept[: earlier + 1]
    return kept


def find_boundary(good: int, bad: int, is_good: Callable[[int], bool | None]) -> Boundary:
    """`is_good` gives None for what cannot be tried. It is asked at most once for each position between the two."""
    untried = list(range(good + 1, bad))
    while untried:
        index = len(untried) // 2
        position = untried.pop(index)
        answer = is_good(position)
        if answer:
            good, untried = position, untried[index:]
        elif answer is not None:
            bad, untried = position, untried[:index]
    return Boundary(good, bad)
