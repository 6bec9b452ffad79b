"""The gates of a CUDA image's toolkit, and of the driver that it needs."""

from pinbot.core import cuda
from pinbot.core.config.checks import Runner
from pinbot.core.config.recipes import Recipe
from pinbot.core.cuda import parse_version
from pinbot.core.validation.gates.gate import Facts, Findings, only_new
from pinbot.core.validation.gates.kernels import lost_kernels


def stated_drivers(recipe: Recipe, platform: str) -> list[tuple[str, str]]:
    """Return the driver and GPU brand of each runner that states a driver."""
    return [(runner.driver, runner.brand) for runner in runners_with_drivers(recipe, platform)]


def judge_driver(facts: Facts) -> Findings:
    """Fail if NVIDIA's runtime would not start the image on the drivers of its runners, and of its checks'."""
    for runner in runners_with_drivers(facts.recipe, facts.platform):
        for requirement in cuda.requirements_of(facts.image.env):
            meets = cuda.meets_requirement(requirement, runner.driver, runner.brand)
            said = f"it needs {cuda.driver_needed(requirement)}; runner {runner.name} has driver {runner.driver}"
            if meets is None:
                yield f"cannot tell whether it starts: {said}. If you know that it does, write 'waive: driver'"
            elif not meets:
                yield said + _driver_details(requirement, runner)


def runners_with_drivers(recipe: Recipe, platform: str) -> list[Runner]:
    """Return the runners of an image and of its checks that state a driver, each once."""
    runners = [recipe.runner_for(platform)]
    runners += [recipe.runner_for(platform, check) for check in recipe.checks_for(platform)]
    return list({runner.name: runner for runner in runners if runner and runner.driver}.values())


def _driver_details(requirement: str, runner: Runner) -> str:
    """Return the driver's version of CUDA, and any brand of GPU with which it would do, for a message."""
    gives = cuda.cuda_of_driver(runner.driver)
    said = f" (CUDA {cuda.dotted(gives)})" if any(gives) else ""
    brands = cuda.brands_that_meet(requirement, runner.driver)
    if brands and not runner.brand:
        said += f", which would do if its 'brand' were {' or '.join(brands)}"
    return said


def judge_toolkit(facts: Facts) -> Findings:
    """Fail if the image's CUDA toolkit has another major or minor version than the recipe's `cuda`."""
    wanted = facts.recipe.cuda
    if wanted and parse_version(facts.toolkit) != parse_version(wanted)[:2]:
        has = f"CUDA {facts.toolkit}" if facts.toolkit else "no CUDA toolkit"
        yield f"it has {has}, and its recipe says {wanted}"


def judge_cuda_archs(facts: Facts) -> Findings:
    """Fail if the image's own nvcc cannot compile for each of the recipe's `cuda_archs`, or a library has lost one."""
    archs = facts.recipe.cuda_archs_for(facts.platform)
    for arch in archs:
        complaint = facts.probe.archs.get(arch, "there is no nvcc")
        if complaint:
            yield f"it cannot compile for {arch}: {complaint}"
    if archs and facts.pinned_contents:
        yield from only_new(facts, "GPU code is lost", lost_kernels(facts.pinned_contents, facts.contents, archs), ())
