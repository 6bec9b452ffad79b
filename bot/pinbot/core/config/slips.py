"""What a valid INI says, but its writer is unlikely to mean."""

import re
from collections.abc import Iterator

from pinbot.core.config.checks import CHECK_KEYS
from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.errors import Place, UsageError

_NEARLY_A_FILE = re.compile(r"\$\{file:(?![-?=+])|\{\s+file:|\{[\w./-]{1,200}\.(?:ya?ml|json|toml)#", re.IGNORECASE)
_INDENTED_KEY = re.compile(r"\n(\w+): ")


def config_warnings(config: Config) -> dict[str, Place]:
    """Return warnings of likely mistakes in the INI, with their lines. Raise for one that would reach an image."""
    _refuse_misspelt_files(config)
    of_recipes = [warning for recipe in config.recipes.values() for warning in recipe.warnings]
    return dict([*of_recipes, *_indented_key_warnings(config), *_unfollowed_repository_warnings(config)])


def require_checks_listed(config: Config) -> None:
    """Refuse a [check] that no image lists: images would be promoted without it."""
    listed = {check.name for recipe in config.recipes.values() for check in recipe.checks}
    for section in config.ini.of_kind("check"):
        if section.name not in listed:
            help = f"add 'checks: {section.name}' to an [image], or delete the section"
            raise UsageError(f"no image lists [{section.title}], so it would never run", help, section.place)


def _indented_key_warnings(config: Config) -> Iterator[tuple[str, Place]]:
    for section in config.ini.of_kind("check"):
        run = section.entries["run"]
        for key in _INDENTED_KEY.findall(run.value):
            if key in CHECK_KEYS:
                yield f"[{section.title}] run: the line '{key}:' is indented, and so part of the script", run.place


def _refuse_misspelt_files(config: Config) -> None:
    for section in (*config.ini.of_kind("image"), *config.ini.of_kind("template")):
        for key, entry in section.entries.items():
            if found := _NEARLY_A_FILE.search(entry.value):
                problem = f"[{section.title}] {key}: '{found[0]}' would be taken as plain text"
                raise UsageError(problem, "a value from a file is written {file:PATH#QUERY}", entry.place)


def _unfollowed_repository_warnings(config: Config) -> Iterator[tuple[str, Place]]:
    defaults = [entry.place for section in config.ini.of_kind("pinbot") for entry in section.entries.values()]
    for name, pin in config.pinned.items():
        recipe = config.recipes[name]
        is_own = recipe.follow and recipe.production and recipe.at("production") not in defaults
        if is_own and Reference(recipe.production).repository != pin.repository:
            message = f"{name} follows its pin's repository, {pin.name}; to follow {recipe.production}, empty the pin"
            yield message, recipe.at("production")
