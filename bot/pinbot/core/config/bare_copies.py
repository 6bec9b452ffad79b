"""The keys `copies.NAME`: where a file holds a pin's tag or digest without its repository."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core.config.fields import Fields
from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.mentions.bare import BareKey
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, suggest

_ONE_PIN = "a value can be a copy of only one pin: give each image a key of its own, or call 'pinbot get NAME'"


class BareCopy(NamedTuple):
    pattern: str  # a path, as in `copies`
    key: BareKey
    place: Place


def read_bare_copies(
    fields: Fields, pins: Pins, images: Mapping[str, Recipe], shared_tags: Mapping[str, SharedTag]
) -> list[BareCopy]:
    """`fields` is the [pinbot] section."""
    first_members = {tag.variable: name for name, tag in reversed(list(shared_tags.items()))}
    found: dict[tuple[str, str], BareCopy] = {}
    for written in fields.family("copies"):
        setting, name = f"copies.{written}", pins.find(written) or written
        if name not in images and name not in first_members:
            help = suggest(written, [*images, *first_members])
            raise fields.error(setting, f"there is no pin or tag variable named '{written}'", help)
        pin = first_members.get(name, name)
        variable = shared_tags[pin] if name in first_members else None

        for item in fields.items(setting):
            path, _, key = item.rpartition("#")
            if not path.strip() or path != path.rstrip() or not re.fullmatch(r"[\w.-]+", key):
                raise fields.error(setting, f"cannot use '{item}'", "write PATH#KEY, as in ci/run.sh#IMAGE_TAG")
            pattern = posixpath.normpath(path.replace("\\", "/"))
            if (pattern, key) in found:
                raise fields.error(setting, f"{item} is named twice", _ONE_PIN)
            bare = BareKey(key, pin, variable, images[pin].moving_tag)
            found[pattern, key] = BareCopy(pattern, bare, fields.place(setting))
    return list(found.values())
