"""A variant that has no pin yet joins the tag that its siblings share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.values import Pins


def tag_to_join(new: Recipe, pinned: Sequence[Recipe], pins: Pins, shared: Mapping[str, SharedTag]) -> SharedTag | None:
    """None unless all its `pinned` siblings use one variable, in a way that says how this one would."""
    ways = {_as_in(new, sibling, shared[sibling.name]) if sibling.name in shared else None for sibling in pinned}
    tag = ways.pop() if len(ways) == 1 else None
    line = pins.values.get(new.name)
    if tag and line and pins.values[tag.variable].section not in (line.section, "default"):
        return None  # the variable cannot be seen from there
    return tag


def _as_in(new: Recipe, sibling: Recipe, tag: SharedTag) -> SharedTag | None:
    """Under `tag: cuda{cuda}-{stamp}`, cuda12.9-%(tag)s gives cuda13.0-%(tag)s."""
    if new.tag == sibling.tag:
        return tag
    before, inner, after = new.tag.partition(tag.value(sibling.tag))
    return SharedTag(tag.variable, before, after) if inner and tag.tag(inner) == sibling.tag else None
