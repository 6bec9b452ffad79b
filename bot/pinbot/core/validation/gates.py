"""The checks that every image gets. They need no GPU, and no configuration beyond the recipe."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping

from pinbot.core import cuda
from pinbot.core.config.checks import Runner
from pinbot.core.config.recipes import Recipe
from pinbot.core.formats import FAILED, GATES, PASSED
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.oci.platforms import architecture
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import TOOLCHAIN, Probe
from pinbot.util.text import one_line, size, some

_ALSO_RUNS = {"amd64": "386", "arm64": "arm"}
_DISTRIBUTION_FOLDERS = "/bin", "/sbin", "/usr/bin", "/usr/sbin"


def definition(recipe: Recipe, platform: str) -> object:
    """All of a recipe that the gates read, for their evidence's key."""
    drivers = [(runner.driver, runner.brand) for runner in _runners_with_drivers(recipe, platform)]
    return [recipe.cuda, recipe.cuda_archs, recipe.max_size, drivers]


def programs_to_read(image: PlatformImage) -> list[str]:
    """Paths whose architecture tells: the base's own programs, and what the image starts."""
    paths = ["/bin/sh", "/usr/bin/env"]
    for program in (*(image.settings.get("Entrypoint") or [])[:1], *(image.settings.get("Cmd") or [])[:1]):
        folders = [image.settings.get("WorkingDir") or "/"] if "/" in program else image.env.get("PATH", "").split(":")
        paths += [posixpath.normpath(posixpath.join("/", folder, program)) for folder in folders]
    return list(dict.fromkeys(paths))


def folders_to_read(image: PlatformImage) -> list[str]:
    """Where on the PATH downloaded programs land. Under emulation, one for the host would pass every check."""
    folders = dict.fromkeys(posixpath.normpath(folder) for folder in image.env.get("PATH", "").split(":"))
    return [each for each in folders if re.fullmatch(r"/.*/s?bin", each) and each not in _DISTRIBUTION_FOLDERS]


def wrong_architecture(platform: str, binaries: Mapping[str, str]) -> Evidence | None:
    """The verdict on an image that is not what it claims to be; nothing else about it counts."""
    own = architecture(platform)
    for path, found in binaries.items():
        if found != own and (path == "/bin/sh" or found != _ALSO_RUNS.get(own)):
            problem = f"it is labelled {platform}, but its binaries are {found} ({one_line(path)})"
            return Evidence(GATES, result=FAILED, problems=[problem])
    return None


def judge_gates(recipe: Recipe, platform: str, image: PlatformImage, probe: Probe, pinned: Probe) -> Evidence:
    found = Evidence(GATES, inventory=probe.inventory, pinned_inventory=pinned.inventory)
    if not probe.is_complete:
        found.warnings.append("it has no working /bin/sh, so its packages are unknown")
    if recipe.max_size and image.size > recipe.max_size:
        excess = size(image.size - recipe.max_size)
        found.problems.append(f"it is {size(image.size)} compressed, {excess} over max_size ({size(recipe.max_size)})")
    found.problems += _toolkit_problems(recipe, probe)
    if image.env.get("NVIDIA_DISABLE_REQUIRE", "").lower() not in ("1", "t", "true"):
        for runner in _runners_with_drivers(recipe, platform):
            _judge_driver(image.env.get("NVIDIA_REQUIRE_CUDA", ""), runner, found)
    known = {_without_versions(line) for line in pinned.broken}
    if broken := [line for line in probe.broken if _without_versions(line) not in known]:
        found.warnings.append(f"newly broken Python dependencies: {some(broken, 5)}")
    found.result = FAILED if found.problems else PASSED
    return found


def _runners_with_drivers(recipe: Recipe, platform: str) -> list[Runner]:
    runners = [recipe.runner_for(platform, check) for check in (None, *recipe.checks)]
    return list({runner.name: runner for runner in runners if runner and runner.driver}.values())


def _judge_driver(requirement: str, runner: Runner, found: Evidence) -> None:
    meets = cuda.meets_requirement(requirement, runner.driver, runner.brand)
    said = f"it needs {cuda.driver_needed(requirement)}; runner {runner.name} has driver {runner.driver}"
    if meets is None:
        found.warnings.append(f"cannot tell whether it starts: {said}")
    elif not meets:
        if any(gives := cuda.cuda_of_driver(runner.driver)):
            said += f" (CUDA {cuda.dotted(gives)})"
        if not runner.brand and (brands := cuda.brands_that_meet(requirement, runner.driver)):
            said += f", which would do if its 'brand' were {' or '.join(brands)}"
        found.problems.append(said)


def _toolkit_problems(recipe: Recipe, probe: Probe) -> Iterator[str]:
    toolkit = probe.inventory.get(TOOLCHAIN, {}).get("CUDA", "")
    if recipe.cuda and cuda.parse_version(toolkit) != cuda.parse_version(recipe.cuda)[:2]:
        has = f"CUDA {toolkit}" if toolkit else "no CUDA toolkit"
        yield f"it has {has}, and its recipe says {recipe.cuda}"
    if wanted := recipe.cuda or toolkit:
        foreign = [
            f"{name} {version}"
            for name, version in sorted(probe.inventory.get("pip", {}).items())
            if _cuda_of_wheel(name, version) not in (None, wanted.split(".")[0])
        ]
        if foreign:
            yield f"it is a CUDA {wanted} image with wheels for another major version: {some(foreign, 5)}"
    for arch in recipe.cuda_archs:
        if complaint := probe.archs.get(arch, "there is no nvcc"):
            yield f"it cannot compile for {arch}: {complaint}"


def _cuda_of_wheel(name: str, version: str) -> str | None:
    """From `2.9.0+cu130`, `nvidia-cudnn-cu12`, `cupy-cuda12x` or `nvidia-cuda-runtime 13.0`."""
    mark = re.search(r"\+.*?cu(?:da)?(\d\d)", version) or re.search(r"-cu(?:da)?(\d\d)[\dx]?(?:-|$)", name)
    if mark:
        return mark[1]
    return version.split(".")[0] if name in ("nvidia-cuda-runtime", "cuda-toolkit") else None


def _without_versions(complaint: str) -> str:
    return re.sub(r"(?<= )\d\S*", "", complaint)
