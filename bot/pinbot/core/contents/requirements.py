"""Which requirements of Python packages are not met, as `pip check` would say in each environment."""

import contextlib
from collections.abc import Iterator

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pinbot.core.contents.table import PIP, Contents, Package
from pinbot.util.grouping import grouped

_MACHINES = {"amd64": "x86_64", "arm64": "aarch64", "386": "i686", "arm": "armv7l"}
_LINUX = {"os_name": "posix", "sys_platform": "linux", "platform_system": "Linux", "extra": ""}


def unmet_requirements(contents: Contents, architecture: str) -> dict[tuple[str, str], str]:
    """Return a complaint for each requirement that is not met, by the names of the two packages."""
    packages = [package for package in contents.packages if package.source == PIP and not package.damage]
    by_name = grouped((package.name, package) for package in packages)
    unmet = {}
    for package in packages:
        home = package.environment
        is_isolated = b"include-system-site-packages = false" in contents.files.read(f"{home}/pyvenv.cfg")
        for needed in _requirements(package, _MACHINES.get(architecture, architecture)):
            name: str = canonicalize_name(needed.name)
            anywhere = by_name.get(name, [])
            found = [other for other in anywhere if other.environment == home] or ([] if is_isolated else anywhere)
            if not any(_satisfies(other, needed) for other in found):
                has = f"has {found[0]}" if found else "lacks it"
                unmet[package.name, name] = f"{package} requires {name}{needed.specifier}, and {home} {has}"
    return unmet


def _requirements(package: Package, machine: str) -> Iterator[Requirement]:
    """Yield the requirements that surely hold where a package is installed."""
    python = {"python_version": package.python, "python_full_version": f"{package.python}.99"}
    for line in package.requires:
        if not package.python and "python_" in line.partition(";")[2]:
            continue
        with contextlib.suppress(ValueError, RecursionError):  # older releases of pip took what is now malformed
            needed = Requirement(line)
            if not needed.marker or needed.marker.evaluate(_LINUX | python | {"platform_machine": machine}):
                yield needed


def _satisfies(package: Package, needed: Requirement) -> bool:
    try:
        return needed.specifier.contains(package.version, prereleases=True)
    except ValueError:
        return not needed.specifier
