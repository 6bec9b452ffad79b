"""What is installed in an image, read from the output of data/probe.sh, and how two images differ."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.util.grouping import grouped
from pinbot.util.text import one_line

TOOLCHAIN, PIP, CONDA = "toolchain", "pip", "conda"
# A source of its own, which older inventories lack. In place of a version, it has each environment's build.
_CONDA_BUILDS = "conda builds"
Inventory = dict[str, dict[str, str]]  # source ("toolchain", "dpkg", "pip", ...), then name, to version

_PACKAGES = {
    "dpkg": r"^(\S+) (\S+) \S+ ok installed$",
    "rpm": r"^(\S+) (\S+)$",
    "apk": r"^P:(\S+)\nV:(\S+)$",
    PIP: r"^(\S+)==(\S+)$",
    CONDA: r"^(\S+)-([^-\s]+)-[^-\s]+\.json$",
}
_CONDA_BUILD = r"^(\S+)-[^-\s]+-([^-\s]+)\.json$"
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


@dataclass
class Probe:
    """What data/probe.sh found inside an image."""

    inventory: Inventory = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)  # what `pip check` complains of
    archs: dict[str, str] = field(default_factory=dict)  # nvcc's complaint about each, or ""
    is_complete: bool = False


class PackageChange(NamedTuple):
    source: str
    name: str
    old: str
    new: str

    @property
    def is_notable(self) -> bool:
        """Whether it is of the toolchain, a removal, a lower version, or another major version or backend."""
        if self.source == TOOLCHAIN or not self.new:
            return True
        return bool(self.old) and (_major(self.old) != _major(self.new) or self.changes_backend or self.is_lower)

    @property
    def is_lower(self) -> bool:
        order = python_order if self.source in (PIP, CONDA) else system_order
        return bool(self.old and self.new) and order(self.new) < order(self.old)

    @property
    def changes_backend(self) -> bool:
        """Whether it goes to a build for other hardware, as from CUDA to the CPU."""
        if self.source not in (PIP, CONDA) or not self.old or not self.new:
            return False
        return backend_of("", self.old) != backend_of("", self.new)


def read_probe(output: str) -> Probe:
    """Parse the output of data/probe.sh."""
    _, *parts = re.split(r"^@@pinbot (.*)\n", output, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    inventory = {source: _parse_packages(source, sections.get(source, "")) for source in _PACKAGES}
    inventory[TOOLCHAIN] = _toolchain(sections)
    inventory[_CONDA_BUILDS] = _conda_builds(sections.get(CONDA, ""))
    complaints = sections.get("broken", "").splitlines()
    return Probe(
        inventory={source: packages for source, packages in inventory.items() if packages},
        broken=[one_line(line) for line in complaints if re.match(r"\S+ \d", line)],
        archs=_nvcc_complaints(sections),
        is_complete="end" in sections,
    )


def builds_of(inventory: Inventory, source: str, name: str) -> list[str]:
    """Return a conda package's build strings. Packages of other sources have none."""
    builds = inventory.get(_CONDA_BUILDS, {}).get(name) if source == CONDA else None
    return builds.split(",") if builds else []


def packages_of(inventory: Inventory) -> Inventory:
    """Return the inventory with only the sources that list versions."""
    return {source: packages for source, packages in inventory.items() if source != _CONDA_BUILDS}


def lacks_builds(inventory: Inventory) -> bool:
    """Return whether an inventory has conda packages, and was stored before their builds were listed."""
    return CONDA in inventory and _CONDA_BUILDS not in inventory


def compare(old: Inventory, new: Inventory) -> list[PackageChange]:
    """Return the packages that differ: the toolchain first, then the other notable changes, then the rest."""
    changes = []
    for source in {*old, *new} - {_CONDA_BUILDS}:
        before, after = old.get(source, {}), new.get(source, {})
        for name in {*before, *after}:
            change = PackageChange(source, name, before.get(name, ""), after.get(name, ""))
            changes.append(_with_builds(change, old, new))

    def rank(change: PackageChange) -> tuple[bool, int, PackageChange]:
        return not change.is_notable, _RANKS.get(change.source, len(_RANKS)), change

    return sorted((change for change in changes if change.old != change.new), key=rank)


def _with_builds(change: PackageChange, old: Inventory, new: Inventory) -> PackageChange:
    """Add conda's builds to a change, where both sides have them and they tell more than the versions."""
    before = ",".join(builds_of(old, change.source, change.name))
    after = ",".join(builds_of(new, change.source, change.name))
    if not before or not after:
        return change
    full = change._replace(old=f"{change.old} {before}", new=f"{change.new} {after}")
    return full if change.old == change.new or full.changes_backend else change


def _parse_packages(source: str, text: str) -> dict[str, str]:
    packages: dict[str, str] = {}
    for name, version in re.findall(_PACKAGES[source], text, re.MULTILINE):
        usual_name = re.sub(r"[-_.]+", "-", name).lower() if source == PIP else name
        # Of two versions the first stays: it is the one that Python would import.
        packages.setdefault(one_line(usual_name), one_line(version))
    return packages


def _conda_builds(text: str) -> dict[str, str]:
    """Return each conda package's build strings, joined by commas."""
    builds = grouped((one_line(name), one_line(build)) for name, build in re.findall(_CONDA_BUILD, text, re.MULTILINE))
    return {name: ",".join(sorted(set(found))) for name, found in builds.items()}


def _nvcc_complaints(sections: dict[str, str]) -> dict[str, str]:
    """Return nvcc's complaint about each GPU architecture, or "" for one that it accepted."""
    complaints = {}
    for title, text in sections.items():
        if title.startswith("arch "):
            is_accepted = text.split()[-1:] == ["accepted"]
            complaints[title.removeprefix("arch ")] = "" if is_accepted else one_line(text) or "it failed"
    return complaints


def _major(version: str) -> list[str]:
    """Return the major version, which below 1.0 takes in the minor one. A date, as tzdata's 2026a, has none."""
    numbers = re.findall(r"\d+", version.split(":", 1)[-1])
    if numbers and re.fullmatch(r"20\d\d(\d{4,})?", numbers[0]):
        return []
    return numbers[: 2 if numbers[:1] == ["0"] else 1]


def _toolchain(sections: dict[str, str]) -> dict[str, str]:
    """Return the versions of the compilers, CUDA and cuDNN that the probe found."""
    tools = {}
    for title, text in sections.items():
        if title.startswith("tool ") and "error while loading" not in text:  # or it would be a missing library's
            # A vendor's own numbers stand in brackets: "gcc (Debian 12.2.0-14) 12.2.0".
            plain = re.sub(r"\(.*?\)", "", text)
            tools[title.removeprefix("tool ")] = _first_group(r"(\d+\.\d+(?:\.\d+)?)", plain)

    nvcc, libraries = sections.get("tool nvcc", ""), sections.get("libraries", "")
    tools["nvcc"] = _first_group(r"\bV(\d+\.\d+\.\d+)", nvcc) or tools.get("nvcc", "")
    tools["CUDA"] = _first_group(r"release (\d+\.\d+)", nvcc) or _first_group(r"libcudart\.so\.(\d+\.\d+)", libraries)
    header = dict(re.findall(r"CUDNN_(MAJOR|MINOR|PATCHLEVEL)\s+(\d+)", sections.get("cudnn", "")))
    if header:
        tools["cuDNN"] = ".".join(header.get(part, "0") for part in ("MAJOR", "MINOR", "PATCHLEVEL"))
    else:  # a runtime image has no headers
        tools["cuDNN"] = _first_group(r"libcudnn\.so\.(\d+\.\d+\.\d+)", libraries)
    return {name: version for name, version in tools.items() if version}


def _first_group(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


def backend_of(name: str, version: str) -> str:
    """Return what a package computes on, such as CUDA for `torch 2.8.0+cu128`, or "" if nothing says."""
    marks = " ".join([*_MARK_IN_NAME.findall(name), version.lower()])
    return next((backend for backend, sign in _BACKENDS.items() if re.search(sign, marks)), "")


def family_of(name: str) -> str:
    """Return the name that a package's builds share, such as `nixl` for `nixl-cu12` and `nixl-cu13`."""
    return _MARK_IN_NAME.sub("", name)


def system_order(version: str) -> list[list[_Part]]:
    """Return a sort key for a version of dpkg, rpm or apk: its epoch, upstream version and revision."""
    version = re.sub(r"_(?=alpha|beta|pre|rc)", "~", version)  # apk's pre-releases
    epoch, _, rest = version.rpartition(":")
    return [_version_parts(text) for text in (epoch or "0", *rest.rsplit("-", 1))]


def python_order(version: str) -> list[list[_Part]]:
    """Return a sort key for a version of pip or conda, in which any word but `post` marks a pre-release."""
    epoch, _, rest = version.lower().partition(" ")[0].rpartition("!")  # conda's build may follow
    public, _, local = rest.partition("+")
    public = re.sub(r"(\.0)+(?!\.?\d)", "", public)  # 2.0.0 is 2
    public = re.sub(r"(?<![a-z])(?!post)(?=[a-z])", "~", public).replace("~dev", "~~")
    return [_version_parts(text) for text in (epoch or "0", public, local)]


def _version_parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    for early, word, number in re.findall(r"(~)|([A-Za-z]+)|([0-9]{1,100})", text):
        parts.append((_NUMBER, int(number)) if number else (_EARLY if early else _WORD, word))
    return [*parts, (_END, "")]
