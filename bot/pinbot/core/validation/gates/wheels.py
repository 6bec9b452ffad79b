"""A CUDA image's packages are for its major version of CUDA, and none has lost its CUDA build.

Either fault is silent where there is no GPU, and often where there is one: tests skip, or run on the CPU.
"""

import re
from collections import Counter
from typing import NamedTuple

from pinbot.core.validation.gates.gate import Doubt, Facts, Findings
from pinbot.core.validation.inventory import CONDA, CUDA, PIP, Inventory, backend_of, builds_of, family_of
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few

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


def judge_wheels(facts: Facts) -> Findings:
    """Fail if a CUDA image has wheels for another major version of CUDA, or packages that lost their CUDA builds."""
    toolkit = facts.recipe.cuda or facts.toolkit
    if toolkit:
        yield from _other_major_versions(facts, toolkit)
    if toolkit or any(name in facts.image.env for name in _CUDA_VARIABLES):
        yield from _lost_builds(facts)


def _other_major_versions(facts: Facts, toolkit: str) -> Findings:
    """Yield a problem if wheels are built for another major version of CUDA than the toolkit's."""
    major = toolkit.split(".")[0]
    foreign = []
    for family in _families(facts.probe.inventory, PIP).values():
        has_own_backend = any(_cuda_major(wheel) == major for wheel in family)
        for wheel in family:
            # Backends such as `nixl-cu12` and `nixl-cu13` stand side by side. CuPy's overwrite each other.
            is_spare = has_own_backend and family_of(wheel.name) != "cupy"
            if _cuda_major(wheel) not in (None, major) and not is_spare:
                foreign.append(str(wheel))
    if foreign:
        names = first_few(sorted(foreign), 5)
        yield f"it is a CUDA {toolkit} image with wheels for another major version: {names}"


def _cuda_major(wheel: _Package) -> str | None:
    """Return CUDA's major version, from `2.9.0+cu130`, `cupy-cuda12x` or `nvidia-cuda-runtime 13.0`."""
    in_version = re.search(r"\+.*?cu(?:da)?(\d\d)", wheel.version)
    mark = in_version or re.search(r"-cu(?:da)?(\d\d)[\dx]?(?:-|$)", wheel.name)
    if mark:
        return mark[1]
    return wheel.version.split(".")[0] if wheel.name in ("nvidia-cuda-runtime", "cuda-toolkit") else None


def _lost_builds(facts: Facts) -> Findings:
    """Yield findings for packages that were CUDA builds in the pinned image and may no longer be."""
    lost, doubtful, born_without = [], [], []
    for source in (PIP, CONDA):
        pinned = _families(facts.pinned.inventory, source)
        for name, now in _families(facts.probe.inventory, source).items():
            before = pinned.get(name, [])
            change = f"{_names_not_in(before, now)} became {_names_not_in(now, before)}"
            if _has_lost_cuda(source, before, now):
                lost.append(change)
            elif _no_longer_says_cuda(before, now) and not name.startswith("nvidia-"):
                doubtful.append(change)
            elif not before:
                born_without += [str(package) for package in now if "+cpu" in package.version]
    if lost:
        yield f"it is a CUDA image whose packages lost their CUDA builds: {first_few(lost, 5)}"
    if doubtful:
        remedy = "If they are, write 'waive: wheels' until this image is pinned"
        yield f"cannot tell whether these are still CUDA builds: {first_few(doubtful, 5)}. {remedy}"
    if born_without:
        yield Doubt(f"it is a CUDA image with wheels for the CPU alone: {first_few(born_without, 5)}")


def _has_lost_cuda(source: str, before: list[_Package], now: list[_Package]) -> bool:
    """Return whether a package surely went from a CUDA build to another."""
    had, has = (Counter(package.backend for package in packages) for packages in (before, now))
    if has.total() - has[CUDA] - has[""] > had.total() - had[CUDA] - had[""]:  # more are for other hardware
        # Where a wheel has a CPU build, its plain one is for CUDA: so with torch, tensorflow and xgboost.
        replaced_plain_wheel = source == PIP and has[""] < had[""]
        return replaced_plain_wheel or has[CUDA] < had[CUDA]
    if not _no_longer_says_cuda(before, now):
        return False
    if source == CONDA:  # one version has both builds, so the plain one is the other
        return {old.version for old in before} == {new.version for new in now}
    # As onnxruntime-gpu has onnxruntime. But tensorflow took in tensorflow-gpu.
    return any(old.name.endswith("-gpu") and old.name != "tensorflow-gpu" for old in before)


def _no_longer_says_cuda(before: list[_Package], now: list[_Package]) -> bool:
    """Return whether a package's name or version said CUDA before, and no longer does."""
    return any(old.backend == CUDA for old in before) and not any(new.backend == CUDA for new in now)


def _names_not_in(packages: list[_Package], others: list[_Package]) -> str:
    """Name the packages that are not among the others or, if there are none, all of them."""
    return " and ".join(map(str, [package for package in packages if package not in others] or packages))


def _families(inventory: Inventory, source: str) -> dict[str, list[_Package]]:
    """Return the builds of each package, whichever names they go by."""
    return grouped(
        (family_of(name), _Package(name, version, build))
        for name, version in sorted(inventory.get(source, {}).items())
        for build in builds_of(inventory, source, name) or [""]
    )
