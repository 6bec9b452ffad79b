"""A CUDA image's packages are for its major version of CUDA, and none has lost its CUDA build.

Either fault is silent where there is no GPU, and often where there is one: tests skip, or run on the CPU.
"""

import re
from collections import Counter
from typing import NamedTuple

from pinbot.core.contents.table import CONDA, PIP, Contents
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings
from pinbot.core.validation.inventory import CUDA, backend_of, family_of
from pinbot.util.grouping import grouped
from pinbot.util.text import one_line

_CUDA_VARIABLES = "CUDA_VERSION", "NVIDIA_REQUIRE_CUDA", "NVIDIA_VISIBLE_DEVICES"
_NVIDIAS_WHEEL = re.compile(r"nvidia-.+-cu\d\d")  # with CUDA 13 they dropped the suffix


class _Package(NamedTuple):
    name: str
    version: str
    build: str = ""  # conda's

    @property
    def backend(self) -> str:
        return backend_of(self.name, f"{self.version} {self.build}")

    def __str__(self) -> str:
        return one_line(" ".join(self))


_Families = dict[tuple[str, str], list[_Package]]  # by environment and name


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
    families = _families(facts.contents, PIP)
    for (environment, _), family in families.items():
        # Backends such as `nixl-cu12` and `nixl-cu13` stand side by side.
        if not any(_cuda_major(wheel) == major for wheel in family):
            foreign += [f"{wheel}{_where(environment, families)}" for wheel in family if _cuda_major(wheel)]
    if foreign:
        names = facts.first_few(sorted(foreign))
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
    lost, born_without = [], []
    for source in (PIP, CONDA):
        families = _families(facts.contents, source)
        pinned = _families(facts.pinned_contents, source) if facts.pinned_contents else {}
        moved = {name: packages for (home, name), packages in pinned.items() if (home, name) not in families}
        for (environment, name), now in families.items():
            before, where = pinned.get((environment, name)) or moved.get(name, []), _where(environment, families)
            if _may_have_lost_cuda(source, before, now):
                lost.append(f"{_names_not_in(before, now)} became {_names_not_in(now, before)}{where}")
            elif not before:
                born_without += [f"{package}{where}" for package in now if "+cpu" in package.version]
    if lost:
        yield f"it is a CUDA image whose packages may have lost their CUDA builds: {facts.first_few(lost)}"
    if born_without:
        yield Doubt(f"it is a CUDA image with wheels for the CPU alone: {facts.first_few(born_without)}")


def _may_have_lost_cuda(source: str, before: list[_Package], now: list[_Package]) -> bool:
    """Return whether a package no longer says that it is for CUDA, or a build for other hardware took its place."""
    had, has = (Counter(package.backend for package in packages) for packages in (before, now))
    if has.total() - has[CUDA] - has[""] > had.total() - had[CUDA] - had[""]:  # more are for other hardware
        # Where a wheel has a CPU build, its plain one is for CUDA: so with torch, tensorflow and xgboost.
        replaced_plain_wheel = source == PIP and has[""] < had[""]
        return replaced_plain_wheel or has[CUDA] < had[CUDA]
    said_cuda = [old.name for old in before if old.backend == CUDA]
    return not has[CUDA] and any(source == CONDA or not _NVIDIAS_WHEEL.fullmatch(name) for name in said_cuda)


def _names_not_in(packages: list[_Package], others: list[_Package]) -> str:
    """Name the packages that are not among the others or, if there are none, all of them."""
    return " and ".join(map(str, [package for package in packages if package not in others] or packages))


def _families(contents: Contents, source: str) -> _Families:
    """Return the builds of each package in each environment, whichever names they go by."""
    packages = [package for package in contents.packages if package.source == source and not package.damage]
    return grouped(
        ((package.environment, family_of(package.name)), _Package(package.name, package.version, package.build))
        for package in sorted(packages, key=lambda package: package.key)
    )


def _where(environment: str, families: _Families) -> str:
    """Return the words that name an environment, or none if it is the only one."""
    return f" in {one_line(environment)}" if any(other != environment for other, _ in families) else ""
