"""The gates of a CUDA image's toolkit, its libraries' GPU code, and the driver that it needs."""

import posixpath
from collections.abc import Iterator, Sequence

from pinbot.core import cuda
from pinbot.core.config.checks import Runner
from pinbot.core.config.recipes import Recipe
from pinbot.core.contents.table import Contents
from pinbot.core.validation.gates.gate import Facts, Findings, only_new, without_versions
from pinbot.util.grouping import grouped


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
    if wanted and cuda.parse_version(facts.toolkit) != cuda.parse_version(wanted)[:2]:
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


def lost_kernels(pinned: Contents, candidate: Contents, archs: Sequence[str]) -> dict[str, str]:
    """Return a description of each library that ran on one of `archs` and no longer does. One that is gone has none."""
    old, new = _kernels(pinned), _kernels(candidate)
    # Some packages ship a library once for each version of CUDA, and choose among them.
    siblings = grouped((_family(path), path) for path in new)
    lost = {}
    for before, after in _successors(list(old), list(new)):
        if before != after:
            after = [sibling for family in dict.fromkeys(map(_family, after)) for sibling in siblings[family]]
        had, has = {code for path in before for code in old[path]}, {code for path in after for code in new[path]}
        if gone := [arch for arch in archs if _runs(had, arch) and not _runs(has, arch)]:
            said = f"has none for {', '.join(gone)}: it had {_listed(had)}, and has {_listed(has)}"
            lost[after[0]] = f"{candidate.describe(after[0])} {said}"
    return lost


def _kernels(contents: Contents) -> dict[str, tuple[str, ...]]:
    """Return the GPU code of each program and library, less the toolkit's stubs."""
    entries = contents.files.entries
    return {path: entry.elf.kernels for path, entry in entries.items() if entry.elf and "/stubs/" not in path}


def _successors(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the old and new paths of each library, matched by path, else by that less versions, else by name."""
    for key in (str, without_versions, _name):
        before, after = grouped((key(path), path) for path in old), grouped((key(path), path) for path in new)
        yield from ((paths, after[name]) for name, paths in before.items() if name in after)
        old = [path for name, paths in before.items() if name not in after for path in paths]
        new = [path for name, paths in after.items() if name not in before for path in paths]


def _name(path: str) -> str:
    """Return a library's name. A module's, such as `_C.so`, means little without its folder."""
    folder, name = map(without_versions, path.split("/")[-2:])
    return name if name.startswith("lib") else f"{folder}/{name}"


def _family(path: str) -> tuple[str, str]:
    folder, name = posixpath.split(path)
    return folder, without_versions(name)


def _runs(kernels: set[str], arch: str) -> bool:
    return any(cuda.runs_on(code, arch) for code in kernels)


def _listed(kernels: set[str]) -> str:
    return " ".join(sorted(kernels, key=lambda code: (cuda.parse_version(code), code))) or "no GPU code"
