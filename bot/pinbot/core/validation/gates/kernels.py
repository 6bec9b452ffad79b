"""Finds the libraries that have lost their GPU code for an architecture since the pinned image."""

import posixpath
from collections.abc import Iterator, Sequence

from pinbot.core.contents.contents import Contents
from pinbot.core.contents.names import without_versions
from pinbot.core.cuda import parse_version, runs_on
from pinbot.util.grouping import grouped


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
    return any(runs_on(code, arch) for code in kernels)


def _listed(kernels: set[str]) -> str:
    return " ".join(sorted(kernels, key=lambda code: (parse_version(code), code))) or "no GPU code"
