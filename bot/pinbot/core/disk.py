"""How much disk an image takes. A registry knows only its compressed size."""

from __future__ import annotations

GB = 1_000_000_000

_UNPACKED = 4  # up to three times its compressed size, beside the download itself
_SPARE = 2 * GB  # for the tree's copy, and what a check writes


def room_for(compressed: int) -> int:
    """The free bytes that it takes to pull and run that much."""
    return compressed * _UNPACKED + _SPARE
