"""What a valid INI says, but its writer is unlikely to mean."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.errors import Place

_NEARLY_A_FILE = re.compile(r"\$\{file:(?![-?=+])|\{\s+file:|\{[\w./-]{1,200}\.(?:ya?ml|json|toml)#", re.IGNORECASE)


def slips(config: Config) -> dict[str, Place]:
    """Each warning once."""
    recipes = config.recipes.values()
    of_recipes = [warning for recipe in recipes for warning in recipe.warnings]
    of_checks = [warning for recipe in recipes for check in recipe.checks for warning in check.warnings]
    others = [*_unused_checks(config), *_misspelt_files(config), *_unfollowed_repositories(config)]
    return dict([*of_recipes, *of_checks, *others])


def _unused_checks(config: Config) -> Iterator[tuple[str, Place]]:
    used = {check.name for recipe in config.recipes.values() for check in recipe.checks}
    for section in config.ini.of_kind("check"):
        if section.name not in used:
            yield f"[{section.title}] never runs; add it to an image's 'checks'", section.place


def _misspelt_files(config: Config) -> Iterator[tuple[str, Place]]:
    for section in (*config.ini.of_kind("image"), *config.ini.of_kind("template")):
        for key, entry in section.entries.items():
            if found := _NEARLY_A_FILE.search(entry.value):
                remedy = "a value from a file is written {file:PATH#QUERY}"
                yield f"[{section.title}] {key}: '{found[0]}' is taken as plain text; {remedy}", entry.place


def _unfollowed_repositories(config: Config) -> Iterator[tuple[str, Place]]:
    defaults = [entry.place for section in config.ini.of_kind("pinbot") for entry in section.entries.values()]
    for name, pin in config.pinned.items():
        recipe = config.recipes[name]
        is_own = recipe.follow and recipe.production and recipe.at("production") not in defaults
        if is_own and Reference(recipe.production).repository != pin.repository:
            message = f"{name} follows its pin's repository, {pin.name}; to follow {recipe.production}, empty the pin"
            yield message, recipe.at("production")
