"""The versions of an image's packages, compilers and CUDA, as evidence stores them, and how two images differ."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.contents.table import CONDA, PIP, Contents
from pinbot.util.grouping import grouped
from pinbot.util.text import one_line

TOOLCHAIN = "toolchain"  # a source, and like the next four a kind of notable change
BACKEND, MAJOR, LOWER, REMOVED = "other builds", "new major versions", "lower versions", "removed"
_CONDA_BUILDS = "conda builds"  # a source of its own, with builds in place of versions
# By origin, then name, to version. An origin is a source and any environment: "dpkg", "pip /opt/venv".
# Earlier releases stored no environments.
Inventory = dict[str, dict[str, str]]

# What a project imports matters more to it than what the distribution ships.
_RANKS = {TOOLCHAIN: 0, PIP: 1, CONDA: 2}

CUDA = "CUDA"
_MARK_IN_NAME = re.compile(r"-(cu(?:da)?\d\d[\dx]?|gpu|cpu|rocm)(?=-|$)")
_BACKENDS = {  # in this order: "nocuda" holds "cuda"
    "CPU": r"cpu|no_?cuda|no_?gpu|cuda_?none",
    "ROCm": r"rocm",
    "XPU": r"xpu",
    CUDA: r"cuda|gpu|cu\d\d",
}
_EARLY, _END, _WORD, _NUMBER = range(4)  # so 1.0~rc1 < 1.0 < 1.0a < 1.0.1
_Part = tuple[int, int | str]
TOOLS = "gcc", "g++", "clang", "nvcc", "hipcc", "rustc", "cmake", "ninja", "python3"


class PackageChange(NamedTuple):
    source: str
    name: str
    old: str
    new: str
    environment: str = ""
    has_namesake: bool = False  # in another environment

    @property
    def origin(self) -> str:
        return _origin(self.source, self.environment)

    @property
    def label(self) -> str:
        """Its name, with its environment if the name alone would not tell which package is meant."""
        return f"{self.name} in {self.environment}" if self.has_namesake else self.name

    @property
    def kind(self) -> str:
        """What makes it notable, or "" if nothing does."""
        if self.source == TOOLCHAIN:
            return TOOLCHAIN
        if not self.old or not self.new:
            return "" if self.new else REMOVED
        if self.source in (PIP, CONDA) and backend_of("", self.old) != backend_of("", self.new):
            return BACKEND
        if self.is_lower:
            return LOWER
        return MAJOR if _major(self.old) != _major(self.new) else ""

    @property
    def is_notable(self) -> bool:
        return bool(self.kind)

    @property
    def is_lower(self) -> bool:
        from packaging.version import InvalidVersion, Version  # offline commands load only the standard library

        old, new = (re.split("[ ,]", text)[0] for text in (self.old, self.new))  # a build or lower versions may follow
        with contextlib.suppress(InvalidVersion):  # as conda's 1.1.1w is
            if self.source in (PIP, CONDA):
                return Version(new) < Version(old)
        return _system_order(new) < _system_order(old)


def inventory_of(contents: Contents, tools: Mapping[str, str]) -> Inventory:
    """Return an image's inventory. `tools` are the versions that only running it tells."""
    rows = [(TOOLCHAIN, *tool) for tool in {**library_versions(contents), **tools}.items()]
    for package in contents.packages:
        rows.append((_origin(package.source, package.environment), package.name, package.version))
        rows.append((_origin(_CONDA_BUILDS, package.environment), package.name, package.build))
    return _tabulate([(origin, one_line(name), one_line(version)) for origin, name, version in rows if version])


def packages_of(inventory: Inventory) -> Inventory:
    """Return the inventory with only the origins that list versions."""
    return {origin: packages for origin, packages in inventory.items() if _split(origin)[0] != _CONDA_BUILDS}


def by_source(inventory: Inventory) -> Inventory:
    """Return the packages of all environments together."""
    listed = packages_of(inventory).items()
    return _tabulate([(_split(origin)[0], *package) for origin, packages in listed for package in packages.items()])


def _tabulate(rows: list[tuple[str, str, str]]) -> Inventory:
    """Return an inventory of origins, names and versions. Several versions of one name are joined by commas."""
    inventory: Inventory = {}
    for (origin, name), versions in grouped((row[:2], row[2]) for row in rows).items():
        inventory.setdefault(origin, {})[name] = ", ".join(sorted(set(versions), key=_system_order, reverse=True))
    return inventory


def _origin(source: str, environment: str) -> str:
    return one_line(f"{source} {environment}", 1000)


def _split(origin: str) -> tuple[str, str]:
    """Return an origin's source and environment."""
    source, slash, rest = origin.partition("/")
    return source.strip(), slash + rest


def compare(old: Inventory, new: Inventory) -> list[PackageChange]:
    """Return the packages that differ: the toolchain first, then the other notable changes, then the rest."""
    changes = []
    for was, now in _pair_origins(packages_of(old), packages_of(new)):
        before, after = old.get(was, {}), new.get(now, {})
        source, environment = _split(now)
        for name in {*before, *after}:
            change = PackageChange(source, name, before.get(name, ""), after.get(name, ""), environment)
            changes.append(_with_builds(change, _build(old, was, name), _build(new, now, name)))
    homes = Counter((change.source, change.name) for change in changes)

    def rank(change: PackageChange) -> tuple[bool, int, PackageChange]:
        return not change.is_notable, _RANKS.get(change.source, len(_RANKS)), change

    changed = (c._replace(has_namesake=homes[c.source, c.name] > 1) for c in changes if c.old != c.new)
    return sorted(changed, key=rank)


def _pair_origins(old: Inventory, new: Inventory) -> Iterator[tuple[str, str]]:
    """Yield each origin's names in the two images. An environment may have moved, as when its folder has a version."""
    gone = sorted(old.keys() - new.keys())
    for now in sorted(new):
        shared = {was: len(old[was].keys() & new[now].keys()) for was in gone if _split(was)[0] == _split(now)[0]}
        if now in old or not any(shared.values()):
            yield now, now
        else:
            gone.remove(was := max(shared, key=shared.__getitem__))
            yield was, now
    yield from zip(gone, gone, strict=True)


def _build(inventory: Inventory, origin: str, name: str) -> str:
    """Return a conda package's build string. Packages of other sources have none."""
    return inventory.get(_CONDA_BUILDS + origin.removeprefix(CONDA), {}).get(name, "")


def _with_builds(change: PackageChange, before: str, after: str) -> PackageChange:
    """Add conda's builds to a change, where both sides have them and they tell more than the versions."""
    if not before or not after:
        return change
    full = change._replace(old=f"{change.old} {before}", new=f"{change.new} {after}")
    return full if change.old == change.new or full.kind == BACKEND else change


def _major(version: str) -> list[str]:
    """Return the major version, which below 1.0 takes in the minor one. A date, as tzdata's 2026a, has none."""
    numbers = re.findall(r"\d+", version.split(":", 1)[-1])
    if numbers and re.fullmatch(r"20\d\d(\d{4,})?", numbers[0]):
        return []
    return numbers[: 2 if numbers[:1] == ["0"] else 1]


def backend_of(name: str, version: str) -> str:
    """Return what a package computes on, such as CUDA for `torch 2.8.0+cu128`, or "" if nothing says."""
    marks = " ".join([*_MARK_IN_NAME.findall(name), version.lower()])
    return next((backend for backend, sign in _BACKENDS.items() if re.search(sign, marks)), "")


def family_of(name: str) -> str:
    """Return the name that a package's builds share, such as `nixl` for `nixl-cu12` and `nixl-cu13`."""
    return _MARK_IN_NAME.sub("", name)


def _system_order(version: str) -> list[list[_Part]]:
    """Return a sort key for a version of dpkg, rpm or apk: its epoch, upstream version and revision."""
    version = re.sub(r"_(?=alpha|beta|pre|rc)", "~", version)  # apk's pre-releases
    epoch, _, rest = version.rpartition(":")
    return [_version_parts(text) for text in (epoch or "0", *rest.rsplit("-", 1))]


def _version_parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    for early, word, number in re.findall(r"(~)|([A-Za-z]+)|([0-9]{1,100})", text):
        parts.append((_NUMBER, int(number)) if number else (_EARLY if early else _WORD, word))
    return [*parts, (_END, "")]


@dataclass
class Probe:
    """What data/probe.sh found inside an image."""

    tools: dict[str, str] = field(default_factory=dict)  # the version of each that ran
    archs: dict[str, str] = field(default_factory=dict)  # nvcc's complaint about each, or ""
    is_complete: bool = False


def read_probe(output: str) -> Probe:
    """Parse the output of data/probe.sh."""
    _, *parts = re.split(r"^@@pinbot (.*)\n", output, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    tools, archs = {}, {}
    for title, text in sections.items():
        kind, _, name = title.partition(" ")
        if kind == "tool":
            # A vendor's own numbers stand in brackets: "gcc (Debian 12.2.0-14) 12.2.0".
            tools[name] = _first_group(r"(\d+\.\d+(?:\.\d+)?)", re.sub(r"\(.*?\)", "", text))
        elif kind == "arch":
            archs[name] = "" if text.split()[-1:] == ["accepted"] else one_line(text) or "it failed"
    nvcc = sections.get("tool nvcc", "")
    tools["nvcc"] = _first_group(r"\bV(\d+\.\d+\.\d+)", nvcc) or tools.get("nvcc", "")
    tools["CUDA"] = _first_group(r"release (\d+\.\d+)", nvcc)
    return Probe({name: version for name, version in tools.items() if version}, archs, "end" in sections)


def has_tools(contents: Contents) -> bool:
    """Return whether running the probe in an image could tell any version."""
    return any(path.rpartition("/")[2] in TOOLS for path in contents.files.entries)


def library_versions(contents: Contents) -> dict[str, str]:
    """Return the versions of CUDA's runtime and of cuDNN in the system's folders and conda's. Wheels' do not count."""
    files = contents.files
    prefixes = sorted({package.environment for package in contents.packages if package.source == CONDA})
    folders = ["/usr/local/cuda/lib64", *files.children("/usr/lib"), "/usr/lib64"]
    folders += ["/usr/include", *files.children("/usr/include"), "/usr/local/cuda/include"]
    folders += [f"{prefix}/{name}" for prefix in prefixes for name in ("lib", "include")]
    paths = [path for folder in folders for path in files.children(folder) if "cud" in path and files.get(path)]
    names = "\n".join(paths)
    headers = b"".join(files.read(path) for path in paths).decode(errors="replace")
    defined = dict(re.findall(r"define CUDNN_(MAJOR|MINOR|PATCHLEVEL)\s+(\d+)", headers))
    cudnn = ".".join(defined.get(part, "0") for part in ("MAJOR", "MINOR", "PATCHLEVEL")) if defined else ""
    found = {
        "CUDA": _first_group(r"/libcudart\.so\.(\d+\.\d+)\.", names),
        "cuDNN": cudnn or _first_group(r"/libcudnn\.so\.(\d+\.\d+\.\d+)", names),  # a runtime image has no headers
    }
    return {name: version for name, version in found.items() if version}


def _first_group(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""
