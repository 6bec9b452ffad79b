"""Refuses what a valid INI says, but its writer cannot mean. An INI from the past is not held to this."""

import re

from pinbot.core.config.config import Config
from pinbot.errors import UsageError

_NEARLY_A_FILE = re.compile(r"\$\{file:(?![-?=+])|\{\s+file:|\{[\w./-]{1,200}\.(?:ya?ml|json|toml)#", re.IGNORECASE)


def require_checks_listed(config: Config) -> None:
    """Refuse a [check] that no image lists: images would be promoted without it."""
    listed = {check.name for recipe in config.recipes.values() for check in recipe.checks}
    for section in config.ini.of_kind("check"):
        if section.name not in listed:
            help = f"add 'checks: {section.name}' to an [image], or delete the section"
            raise UsageError(f"no image lists [{section.title}], so it would never run", help, section.place)


def refuse_misspelt_files(config: Config) -> None:
    """Refuse what is nearly a `{file:...}`: its very characters would reach an image."""
    for section in (*config.ini.of_kind("image"), *config.ini.of_kind("template")):
        for key, entry in section.entries.items():
            if found := _NEARLY_A_FILE.search(entry.value):
                problem = f"[{section.title}] {key}: '{found[0]}' would be taken as plain text"
                raise UsageError(problem, "a value from a file is written {file:PATH#QUERY}", entry.place)
