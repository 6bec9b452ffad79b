"""The image's own nvcc compiles for each of the recipe's `cuda_archs`."""

from __future__ import annotations

from pinbot.core.config.recipes import Recipe
from pinbot.core.validation.gates.gate import Facts, Findings, Problem

REVISION = 1


def settings(recipe: Recipe, platform: str) -> object:
    return recipe.cuda_archs_for(platform)


def judge(facts: Facts) -> Findings:
    for arch in facts.recipe.cuda_archs_for(facts.platform):
        complaint = facts.probe.archs.get(arch, "there is no nvcc")
        if complaint:
            yield Problem(f"it cannot compile for {arch}: {complaint}")
