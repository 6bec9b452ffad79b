"""The images' names for `get` and `list`, which read no data file, run no bake and so load no library."""

from collections.abc import Mapping

from pinbot.core.config.catalogue import RecipeReader, could_name, recipes_by_pin
from pinbot.core.config.config import Config, matching_names
from pinbot.core.config.fields import FILE_START
from pinbot.core.config.recipe_fields import NeedsDataFile
from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.ini import Section
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest


def image_names(pins: Pins, environ: Mapping[str, str]) -> tuple[list[str], list[Section]]:
    """Return the images' names, and the sections that give none: their axes are in files, and they have no pin yet."""
    names, unread = _read_names(pins, environ)
    return names, [section for section in unread if not any(could_name(section, name) for name in names)]


def one_image(pins: Pins, environ: Mapping[str, str], wanted: str) -> str:
    """Return the image that a glob stands for, or a name that has no line among the pins."""
    names, unread = _read_names(pins, environ)
    pattern = wanted.lower()
    matches = matching_names(pattern, names, pins)
    if len(matches) > 1:
        raise UsageError(f"'{wanted}' names several images", suggest("", matches))
    if not matches and not any(could_name(section, pattern) for section in unread):
        raise UsageError(f"there is no image named '{wanted}'", suggest(pattern, names), Place(pins.ini.file))
    return matches[0] if matches else pattern


def _read_names(pins: Pins, environ: Mapping[str, str]) -> tuple[list[str], list[Section]]:
    """Return the names that the INI alone gives, and the sections whose names depend on data files."""
    entries = [item for section in pins.ini.sections for item in section.entries.items()]
    if not any(key == "bake" or FILE_START.search(entry.value) for key, entry in entries):
        return list(dict.fromkeys([*pins.names, *Config(pins.ini, environ).recipes])), []
    reader = RecipeReader(pins.ini, environ, None)
    unread = []

    def outline(section: Section) -> list[Recipe]:
        try:
            return [Recipe(name, section.place) for name in reader.names(section)]
        except NeedsDataFile:
            if "{" not in section.name:
                return [Recipe(section.name, section.place)]
            unread.append(section)
            return []

    return list(recipes_by_pin(pins.ini, pins, outline)), unread
