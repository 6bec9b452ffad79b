"""The image's CUDA toolkit has the major and minor version of the recipe's `cuda`."""

from __future__ import annotations

from pinbot.core.config.recipes import Recipe
from pinbot.core.cuda import parse_version
from pinbot.core.validation.gates.gate import Facts, Findings, Problem

REVISION = 1


def settings(recipe: Recipe, platform: str) -> object:
    return recipe.cuda


def judge(facts: Facts) -> Findings:
    wanted = facts.recipe.cuda
    if wanted and parse_version(facts.toolkit) != parse_version(wanted)[:2]:
        has = f"CUDA {facts.toolkit}" if facts.toolkit else "no CUDA toolkit"
        yield Problem(f"it has {has}, and its recipe says {wanted}")
