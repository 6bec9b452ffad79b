"""The image has every platform that its recipe lists or, with none listed, that the pinned image has."""

from __future__ import annotations

from collections.abc import Collection

from pinbot.core.config.recipes import Recipe
from pinbot.core.validation.gates.gate import Facts, Findings, Problem

REVISION = 1


def settings(recipe: Recipe, platform: str) -> object:
    return recipe.platforms


def judge(facts: Facts) -> Findings:
    if facts.lacking_platforms:
        yield Problem(f"it lacks {', '.join(facts.lacking_platforms)}")


def lacking(recipe: Recipe, offered: Collection[str], pinned: Collection[str]) -> list[str]:
    return [platform for platform in recipe.platforms or sorted(pinned) if platform not in offered]
