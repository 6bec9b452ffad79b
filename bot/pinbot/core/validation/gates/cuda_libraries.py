"""The gate of the CUDA libraries that would stand in the driver's way, or in each other's."""

import re
from collections.abc import Iterator

from pinbot.core.contents.linking import load_all
from pinbot.core.contents.loader import Loader, configured_folders, glibc_folders
from pinbot.core.contents.table import Contents, Elf, FileTable
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings, only_new
from pinbot.util.grouping import grouped

_DRIVER = "libcuda.so.1", "libcuda.so"  # programs that open it themselves ask for either
_STUB, _COMPAT = "stub", "compat"
_LARGEST_STUB = 1_000_000  # a driver is many times that
_LIBRARY = re.compile(r"(lib(?:cudart|cublas|cudnn|cufft|curand|cusolver|cusparse|nccl|nvrtc|nvJitLink))\.so\.(\d+)")


def judge_cuda_libraries(facts: Facts) -> Findings:
    """Fail if the loader would newly take a stub libcuda. Warn of a new compat driver, and of new mixed versions."""
    contents, pinned = facts.contents, facts.pinned_contents
    drivers = _drivers(contents)
    before = _drivers(pinned) if pinned and drivers else {}
    for kind, heading in (_STUB, "a stub would hide the driver"), (_COMPAT, "a compat driver would hide the host's"):
        found = {key: text for key, text in drivers.items() if key[0] == kind}
        findings = only_new(facts, heading, found, before if pinned else None)
        yield from findings if kind == _STUB else map(Doubt, findings)
    heading = "it has several major versions of a CUDA library"
    known = _mixed_versions(pinned) if pinned else None
    yield from map(Doubt, only_new(facts, heading, _mixed_versions(contents), known))


def _drivers(contents: Contents) -> dict[tuple[str, str, bool], str]:
    """Return a text for each stub or compat libcuda that is taken, by its kind, its name and whether all take it."""
    found: dict[tuple[str, str, bool], str] = {}
    if any(path.endswith(_DRIVER) for path in contents.files.entries):
        for name, path, taker in _taken_drivers(contents):
            text = f"{contents.describe(taker) if taker else 'the loader'} takes {contents.describe(path)}"
            found.setdefault((_kind(contents.files, path), name, not taker), text)
    return found


def _taken_drivers(contents: Contents) -> Iterator[tuple[str, str, str]]:
    """Yield the name and the path of each libcuda that is taken from the image, and who takes it, unless all do."""
    files, program = contents.files, Elf(contents.image.config.get("architecture", ""))
    # NVIDIA's runtime runs ldconfig when it starts a container, so ld.so.conf counts whatever the cache says.
    folders = Loader(contents).library_path() + configured_folders(files) + glibc_folders(files, program)
    for name in _DRIVER:
        if path := next(filter(files.get, (f"{folder}/{name}" for folder in folders)), None):
            yield name, path, ""
    for taker, process in load_all(contents).items():
        yield from ((name, process.loaded[name].path, taker) for name in _DRIVER if name in process.loaded)


def _kind(files: FileTable, path: str) -> str:
    real = files.resolve(path) or path
    if "/stubs/" in path + real:
        return _STUB
    if "/compat" in path + real:
        return _COMPAT
    return _STUB if files.entries[real].elf and files.entries[real].size < _LARGEST_STUB else ""


def _mixed_versions(contents: Contents) -> dict[tuple[str, ...], str]:
    """Return a text for each CUDA library that has several major versions, by its name and those versions."""
    copies = grouped(
        (match[1], (match[2], path))
        for path, entry in contents.files.entries.items()
        if entry.elf and (match := _LIBRARY.match(entry.elf.soname)) and "/stubs/" not in path
    )
    majors = {library: dict(sorted(found)) for library, found in copies.items()}
    return {
        (library, *paths): " and ".join(map(contents.describe, paths.values()))
        for library, paths in majors.items()
        if len(paths) > 1
    }
