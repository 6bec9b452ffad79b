"""The image's compressed layers fit in the recipe's `max_size`."""

from __future__ import annotations

from pinbot.core.config.recipes import Recipe
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings, Problem
from pinbot.util.text import size

REVISION = 1


def settings(recipe: Recipe, platform: str) -> object:
    return recipe.max_size


def judge(facts: Facts) -> Findings:
    actual, most = facts.image.size, facts.recipe.max_size
    if not most or actual <= most:
        return
    if facts.is_local:
        yield Doubt(
            f"max_size ({size(most)} compressed) cannot be judged here: "
            f"it is {size(actual)} on disk, and only a push compresses it"
        )
    else:
        yield Problem(f"it is {size(actual)} compressed, {size(actual - most)} over max_size ({size(most)})")
