"""The key `follow`, for an image that others publish."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from pinbot.core.config.fields import Fields
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.oci.tags import NEWEST
from pinbot.errors import UsageError

if TYPE_CHECKING:
    from pinbot.core.config.recipes import Recipe

_SWITCHES = ("yes", "no", "true", "false", "on", "off")


def read_follow(fields: Fields) -> str:
    text = fields.text("follow")
    if not text:
        return ""
    if not re.fullmatch(TAG, text) or text.lower() in _SWITCHES:
        help = "write 'newest', or a moving tag such as 'main'; the repository is the pin's"
        raise fields.error("follow", f"cannot use '{text}'", help)
    for key in ("dockerfile", "aliases"):
        if fields.raw(key):
            help = f"delete '{key}', or 'follow': pinbot writes nothing to a repository that it follows"
            raise fields.error("follow", f"an image that others publish cannot have '{key}'", help)
    return NEWEST if text.lower() == NEWEST else text


def require_followable(
    recipes: Mapping[str, Recipe], pinned: Mapping[str, Reference], groups: Iterable[list[str]]
) -> None:
    for recipe in recipes.values():
        pin = pinned.get(recipe.name)
        if recipe.follow and recipe.staging and pin and pin.repository == Reference(recipe.staging).repository:
            raise UsageError(
                f"{recipe.name} follows {pin.name}, which is also its staging repository",
                "give staging a repository of its own: the evidence is written there",
                recipe.at("follow"),
            )
    for group in groups:
        follower = next((recipes[name] for name in group if recipes[name].follow), None)
        others = [name for name in group if follower and _way(recipes[name]) != _way(follower)]
        if follower and others:
            raise UsageError(
                f"{follower.name} shares its tag with {others[0]}, which does not follow {follower.follow}",
                "give them the same 'follow', through a template, or write one of the pins out in full",
                follower.at("follow"),
            )


def _way(recipe: Recipe) -> tuple[bool, bool]:
    """The members' moving tags may differ, by the text around the variable."""
    return bool(recipe.follow), bool(recipe.moving_tag)
