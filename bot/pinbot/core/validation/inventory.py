"""What is installed in an image, read from the output of data/probe.sh, and how two images differ."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.util.text import one_line

TOOLCHAIN = "toolchain"
Inventory = dict[str, dict[str, str]]  # source ("toolchain", "dpkg", "pip", ...), then name, to version

_PACKAGES = {
    "dpkg": r"^(\S+) (\S+) \S+ ok installed$",
    "rpm": r"^(\S+) (\S+)$",
    "apk": r"^P:(\S+)\nV:(\S+)$",
    "pip": r"^(\S+)==(\S+)$",
    "conda": r"^(\S+)-([^-\s]+)-[^-\s]+\.json$",
}
# What a project imports matters more to it than what the distribution ships.
_RANKS = {TOOLCHAIN: 0, "pip": 1, "conda": 2}


@dataclass
class Probe:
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
        """A toolchain change, a new major version, or a Python package that is gone."""
        if not self.new:
            return self.source in (TOOLCHAIN, "pip")
        return self.source == TOOLCHAIN or (bool(self.old) and _major(self.old) != _major(self.new))


def read_probe(output: str) -> Probe:
    _, *parts = re.split(r"^@@pinbot (.*)\n", output, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    probe = Probe({TOOLCHAIN: _toolchain(sections)}, is_complete="end" in sections)
    for source, pattern in _PACKAGES.items():
        # Reversed, so that of two versions the first stays: it is the one that Python would import.
        found = reversed(re.findall(pattern, sections.get(source, ""), re.MULTILINE))
        probe.inventory[source] = {
            one_line(re.sub(r"[-_.]+", "-", name).lower() if source == "pip" else name): one_line(version)
            for name, version in found
        }
    probe.inventory = {source: packages for source, packages in probe.inventory.items() if packages}
    probe.broken = [one_line(x) for x in sections.get("broken", "").splitlines() if re.match(r"\S+ \d", x)]
    for title, text in sections.items():
        if title.startswith("arch "):
            complaint = "" if text.split()[-1:] == ["accepted"] else one_line(text) or "it failed"
            probe.archs[title.removeprefix("arch ")] = complaint
    return probe


def compare(old: Inventory, new: Inventory) -> list[PackageChange]:
    """Toolchain first, then the other notable changes, then the rest."""
    changes = [
        PackageChange(source, name, before.get(name, ""), after.get(name, ""))
        for source in {*old, *new}
        for before, after in [(old.get(source, {}), new.get(source, {}))]
        for name in {*before, *after}
        if before.get(name) != after.get(name)
    ]
    return sorted(changes, key=lambda change: (not change.is_notable, _RANKS.get(change.source, len(_RANKS)), change))


def _major(version: str) -> list[str]:
    """Without an epoch; below 1.0, the minor version is the major one. A date, as in tzdata's 2026a, has none."""
    numbers = re.findall(r"\d+", version.split(":", 1)[-1])
    if numbers and re.fullmatch(r"20\d\d(\d{4,})?", numbers[0]):
        return []
    return numbers[: 2 if numbers[:1] == ["0"] else 1]


def _toolchain(sections: dict[str, str]) -> dict[str, str]:
    tools = {}
    for title, text in sections.items():
        # A vendor's own numbers stand in brackets: "gcc (Debian 12.2.0-14) 12.2.0".
        version = re.search(r"\d+\.\d+(?:\.\d+)?", re.sub(r"\(.*?\)", "", text)) if "tool " in title else None
        if version and "error while loading" not in text:  # or it would be a missing library's
            tools[title.removeprefix("tool ")] = version[0]
    toolkit = re.search(r"release (\d+\.\d+)", sections.get("tool nvcc", ""))
    if toolkit := toolkit or re.search(r"libcudart\.so\.(\d+\.\d+)", sections.get("libraries", "")):
        tools["CUDA"] = toolkit[1]
    if nvcc := re.search(r"\bV(\d+\.\d+\.\d+)", sections.get("tool nvcc", "")):
        tools["nvcc"] = nvcc[1]
    cudnn = dict(re.findall(r"CUDNN_(MAJOR|MINOR|PATCHLEVEL)\s+(\d+)", sections.get("cudnn", "")))
    if cudnn:
        tools["cuDNN"] = ".".join(cudnn.get(part, "0") for part in ("MAJOR", "MINOR", "PATCHLEVEL"))
    elif library := re.search(r"libcudnn\.so\.(\d+\.\d+\.\d+)", sections.get("libraries", "")):
        tools["cuDNN"] = library[1]  # a runtime image has no headers
    return tools
