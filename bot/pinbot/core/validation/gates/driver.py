"""NVIDIA's runtime would start the image on the drivers of its runners, and of its checks'."""

from __future__ import annotations

from pinbot.core import cuda
from pinbot.core.config.checks import Runner
from pinbot.core.config.recipes import Recipe
from pinbot.core.validation.gates.gate import Facts, Findings, Problem

REVISION = 3


def settings(recipe: Recipe, platform: str) -> object:
    return [(runner.driver, runner.brand) for runner in runners_with_drivers(recipe, platform)]


def judge(facts: Facts) -> Findings:
    for runner in runners_with_drivers(facts.recipe, facts.platform):
        for requirement in cuda.requirements_of(facts.image.env):
            meets = cuda.meets_requirement(requirement, runner.driver, runner.brand)
            said = f"it needs {cuda.driver_needed(requirement)}; runner {runner.name} has driver {runner.driver}"
            if meets is None:
                yield Problem(f"cannot tell whether it starts: {said}. If you know that it does, write 'waive: driver'")
            elif not meets:
                yield Problem(said + _details(requirement, runner))


def runners_with_drivers(recipe: Recipe, platform: str) -> list[Runner]:
    """Those that state a driver, each once."""
    runners = [recipe.runner_for(platform)]
    runners += [recipe.runner_for(platform, check) for check in recipe.checks_for(platform)]
    return list({runner.name: runner for runner in runners if runner and runner.driver}.values())


def _details(requirement: str, runner: Runner) -> str:
    gives = cuda.cuda_of_driver(runner.driver)
    said = f" (CUDA {cuda.dotted(gives)})" if any(gives) else ""
    brands = cuda.brands_that_meet(requirement, runner.driver)
    if brands and not runner.brand:
        said += f", which would do if its 'brand' were {' or '.join(brands)}"
    return said
