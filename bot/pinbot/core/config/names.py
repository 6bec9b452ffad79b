"""The images' names for `get` and `list`, which read no data file and so load no library."""

from __future__ import annotations

import fnmatch
from collections.abc import Mapping

from pinbot.core.config.catalogue import could_name, outline_recipes, uses_files
from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Section
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest


def image_names(pins: Pins, environ: Mapping[str, str]) -> tuple[list[str], list[Section]]:
    """Also the sections of which no image is listed: their axes are in data files, and they have no pin yet."""
    if not uses_files(pins.ini):
        return list(dict.fromkeys([*pins.names, *Config(pins.ini, environ).recipes])), []
    recipes, unread = outline_recipes(pins.ini, pins, environ)
    return list(recipes), [each for each in unread if not any(could_name(each, name) for name in recipes)]


def one_image(pins: Pins, environ: Mapping[str, str], wanted: str) -> str:
    """For a glob, or a name that has no line among the pins."""
    if not uses_files(pins.ini):
        return Config(pins.ini, environ).select_one(wanted)
    recipes, unread = outline_recipes(pins.ini, pins, environ)
    pattern = wanted.lower()
    ids = {name: value.id for name, value in pins.values.items()}
    matches = [name for name in recipes if fnmatch.filter((name, ids.get(name, name)), pattern)]
    if len(matches) > 1:
        raise UsageError(f"'{wanted}' names several images", suggest("", matches))
    if not matches and not any(could_name(section, pattern) for section in unread):
        raise UsageError(f"there is no image named '{wanted}'", suggest(pattern, recipes), Place(pins.ini.file))
    return matches[0] if matches else pattern
