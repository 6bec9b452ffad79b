"""A CUDA image's packages are for its major version of CUDA, and none has lost its CUDA build.

Either fault is silent where there is no GPU, and often where there is one: tests skip, or run on the CPU.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.validation.backends import CUDA, backend_of, family_of
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings, Problem
from pinbot.core.validation.inventory import CONDA, PIP, Inventory, builds_of
from pinbot.util.text import first_few

REVISION = 2

_CUDA_VARIABLES = "CUDA_VERSION", "NVIDIA_REQUIRE_CUDA", "NVIDIA_VISIBLE_DEVICES"


class _Package(NamedTuple):
    name: str
    version: str
    build: str = ""  # conda's

    @property
    def backend(self) -> str:
        return backend_of(self.name, f"{self.version} {self.build}")

    def __str__(self) -> str:
        return " ".join(self).strip()


def settings(recipe: Recipe, platform: str) -> object:
    return recipe.cuda


def judge(facts: Facts) -> Findings:
    toolkit = facts.recipe.cuda or facts.toolkit
    if toolkit:
        yield from _other_major_versions(facts, toolkit)
    if toolkit or any(name in facts.image.env for name in _CUDA_VARIABLES):
        yield from _lost_builds(facts)


def _other_major_versions(facts: Facts, toolkit: str) -> Findings:
    major = toolkit.split(".")[0]
    foreign = []
    for family in _families(facts.probe.inventory, PIP).values():
        has_own_backend = any(_cuda_major(wheel) == major for wheel in family)
        for wheel in family:
            is_spare = has_own_backend and _can_lie_unused(wheel)
            if _cuda_major(wheel) not in (None, major) and not is_spare:
                foreign.append(str(wheel))
    if foreign:
        names = first_few(sorted(foreign), 5)
        yield Problem(f"it is a CUDA {toolkit} image with wheels for another major version: {names}")


def _cuda_major(wheel: _Package) -> str | None:
    """From `2.9.0+cu130`, `nvidia-cudnn-cu12`, `cupy-cuda12x` or `nvidia-cuda-runtime 13.0`."""
    in_version = re.search(r"\+.*?cu(?:da)?(\d\d)", wheel.version)
    mark = in_version or re.search(r"-cu(?:da)?(\d\d)[\dx]?(?:-|$)", wheel.name)
    if mark:
        return mark[1]
    return wheel.version.split(".")[0] if wheel.name in ("nvidia-cuda-runtime", "cuda-toolkit") else None


def _can_lie_unused(wheel: _Package) -> bool:
    """Backends such as `nixl-cu12` and `nixl-cu13` stand side by side. CuPy's overwrite each other."""
    return family_of(wheel.name) != "cupy"


def _lost_builds(facts: Facts) -> Findings:
    lost, doubtful, born_without = [], [], []
    for source in (PIP, CONDA):
        pinned = _families(facts.pinned.inventory, source)
        for name, now in _families(facts.probe.inventory, source).items():
            before = pinned.get(name, [])
            change = f"{_went(before, now)} became {_went(now, before)}"
            if _has_lost_cuda(source, before, now):
                lost.append(change)
            elif _dropped_its_mark(before, now) and not name.startswith("nvidia-"):
                doubtful.append(change)
            elif not before:
                born_without += [str(each) for each in now if "+cpu" in each.version]
    if lost:
        yield Problem(f"it is a CUDA image whose packages lost their CUDA builds: {first_few(lost, 5)}")
    if doubtful:
        remedy = "If they are, write 'waive: wheels' until this image is pinned"
        yield Problem(f"cannot tell whether these are still CUDA builds: {first_few(doubtful, 5)}. {remedy}")
    if born_without:
        yield Doubt(f"it is a CUDA image with wheels for the CPU alone: {first_few(born_without, 5)}")


def _has_lost_cuda(source: str, before: list[_Package], now: list[_Package]) -> bool:
    if _count_without_cuda(now) > _count_without_cuda(before):
        # Where a wheel has a CPU build, its plain one is for CUDA: so with torch, tensorflow and xgboost.
        replaced_plain_wheel = source == PIP and _count(now, "") < _count(before, "")
        return replaced_plain_wheel or _count(now, CUDA) < _count(before, CUDA)
    if not _dropped_its_mark(before, now):
        return False
    if source == CONDA:  # one version has both builds, so the plain one is the other
        return {each.version for each in before} == {each.version for each in now}
    # As onnxruntime-gpu has onnxruntime. But tensorflow took in tensorflow-gpu.
    return any(each.name.endswith("-gpu") and each.name != "tensorflow-gpu" for each in before)


def _dropped_its_mark(before: list[_Package], now: list[_Package]) -> bool:
    return _count(before, CUDA) > 0 and _count(now, CUDA) == 0


def _count(packages: list[_Package], backend: str) -> int:
    return sum(package.backend == backend for package in packages)


def _count_without_cuda(packages: list[_Package]) -> int:
    return sum(package.backend not in (CUDA, "") for package in packages)


def _went(packages: list[_Package], others: list[_Package]) -> str:
    """Those that the others lack, if any."""
    return " and ".join(map(str, [each for each in packages if each not in others] or packages))


def _families(inventory: Inventory, source: str) -> dict[str, list[_Package]]:
    """The builds of each package, whichever names they go by."""
    families = defaultdict(list)
    for name, version in sorted(inventory.get(source, {}).items()):
        for build in builds_of(inventory, source, name) or [""]:
            families[family_of(name)].append(_Package(name, version, build))
    return families
