"""Gives a new recipe the moving tags that the repository's scripts push for it."""

from __future__ import annotations

from collections.abc import Mapping

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Repository
from pinbot.features.init.moving_tags import PushedTag
from pinbot.features.init.notes import Notes


def aliases_for(config: Config, new: list[str], published: list[PushedTag], notes: Notes) -> dict[str, list[str]]:
    """For the `new` recipes. An alias lets pinbot move a tag, so one is written only where a script spells it out."""
    homes = _homes(config)
    taken = {tag for recipe in config.recipes.values() for tag in recipe.aliases}
    aliases: dict[str, list[str]] = {}
    unsure = []
    for file, tag, repository in published if new else []:
        owners = [name for name, home in homes.items() if repository and home == repository.repository]
        pin = config.pinned.get(owners[0]) if owners else None
        if len(owners) == 1 and owners[0] in new and not (pin and tag in (pin.tag, pin.version)):
            if tag not in aliases.setdefault(owners[0], []):
                aliases[owners[0]].append(tag)
                notes.say(f"{owners[0]}: the alias {tag}, which {file} pushes")
        else:
            unsure.append((file, tag))
    taken |= set.intersection(*(set(aliases.get(name, ())) for name in new)) if new else set()
    for file, tag in unsure:
        if tag not in taken:
            notes.unsure(file, f"it seems to push the tag {tag}; to have that follow a pin, add 'aliases: {tag}'")
    return aliases


def _homes(config: Config) -> Mapping[str, Repository]:
    names = [name for name, recipe in config.recipes.items() if recipe.production or name in config.pinned]
    return {name: config.production(name).repository for name in names}
