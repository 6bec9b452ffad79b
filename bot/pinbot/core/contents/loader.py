"""A model of the dynamic loaders of glibc and musl: where they look, what a file gets, and what it lacks."""

import fnmatch
import functools
import posixpath
import re
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import Template
from typing import NamedTuple

from pinbot.core.contents.table import Contents, Elf, FileTable
from pinbot.errors import Refusal
from pinbot.util import limits
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property

# The container runtime mounts these from the host.
_DRIVERS = re.compile(r"lib(cuda|cudadebugger|nvcuvid|nvoptix|nvidia-.+|\w+_nvidia|nv(dla|rm|sci)\w*|dxcore)\.so")
_PART_OF_MUSL = re.compile(r"lib(c|pthread|rt|m|dl|util|xnet)\.")
_NOT_ELF = Elf(damage="it is not an ELF file")

Preloaded = Mapping[str, Sequence[str]]  # the paths of libraries that may be loaded already, by name
_CACHE_MAGIC = b"glibc-ld.so.cache1.1"
_CACHE_HEADER_SIZE, _CACHE_ENTRY_SIZE = 48, 24
_LONGEST_NAME = 255
_LONGEST_STRING = 512


class Fault(NamedTuple):
    """Why a file does not load: a library is missing or damaged, or lacks a symbol version."""

    needer: str
    library: str  # as the needer names it
    taken: str = ""  # the file that the loader takes for it
    version: str = ""
    damage: str = ""


class _Object(NamedTuple):
    path: str  # the real one
    origin: str  # the folder in which it was found
    elf: Elf


@dataclass
class Process:
    """What loading one file gives."""

    program: _Object  # the file itself, unless that is a module
    loaded: dict[str, _Object] = field(default_factory=dict)  # by real path, and by each name that it is known by
    faults: list[Fault] = field(default_factory=list)

    @once_property
    def is_musl(self) -> bool:
        return any("musl" in name for name in (self.program.elf.interpreter, *self.program.elf.needed))


class Loader:
    def __init__(self, contents: Contents) -> None:
        self._files, self._env = contents.files, contents.image.env
        self._working_dir = contents.image.settings.get("WorkingDir") or "/"
        self._cache = cached_libraries(self._files)
        self._configured = [] if self._cache else configured_folders(self._files)
        self._musl_folders = musl_folders(self._files)
        self._glibc_folders = functools.cache(functools.partial(glibc_folders, self._files))
        self._lib = self._glibc_folders(Elf(contents.image.config.get("architecture", "")))[0][1:]
        self._open = functools.cache(self._read)
        self._steps = 0

    def load(self, path: str, host: Process | None = None, preloaded: Preloaded | None = None) -> Process:
        """Load an ELF file and all that it needs: as a program, or as a module into `host`."""
        first = self._open(self._files.resolve(path) or path) or _Object(path, "", _NOT_ELF)
        process = Process(host.program, dict(host.loaded)) if host else Process(first)
        process.loaded[first.path] = first
        if first.elf.damage:
            process.faults.append(Fault(first.path, "", first.path, damage=first.elf.damage))
            return process
        preloaded = preloaded or {}
        early = [] if host else self._loaded_at_start(process)
        queue = [(first, early + list(first.elf.needed), self._rpath(process, host.program) if host else [])]
        for needer, names, inherited in queue:  # breadth first, as it grows
            rpath = list(dict.fromkeys(self._rpath(process, needer) + inherited))
            for name in names:
                if added := self._add(process, needer, name, rpath, preloaded.get(name, ())):
                    queue.append((added, list(added.elf.needed), rpath))
            if not process.is_musl:  # which ignores symbol versions
                process.faults += self._missing_versions(process, needer, preloaded)
        return process

    def library_path(self, origin: str = "") -> list[str]:
        """Return the folders of LD_LIBRARY_PATH, for a program in the folder `origin`."""
        written = self._env.get("LD_LIBRARY_PATH")
        return self._expand(re.split("[:;]", written), origin) if written else []

    def _loaded_at_start(self, process: Process) -> list[str]:
        """Return the program's interpreter, and the files of LD_PRELOAD. One of those that is missing is no fault."""
        interpreter = process.program.elf.interpreter
        preloads = re.findall(r"[^:\s]+", self._env.get("LD_PRELOAD", ""))
        return [interpreter, *filter(self._open, preloads)] if interpreter else []

    def _add(
        self, process: Process, needer: _Object, name: str, rpath: list[str], preloaded: Sequence[str]
    ) -> _Object | None:
        """Give a process one library, or a fault. Return the library if its own needs are yet to be loaded."""
        self._count_step()
        if name in process.loaded or (process.is_musl and _PART_OF_MUSL.match(name)):
            return None
        found = self._first(process, [*self._places(process, needer, name, rpath), *preloaded])
        if _DRIVERS.match(name):
            process.loaded |= {name: found} if found else {}
        elif not found:
            process.faults.append(Fault(needer.path, name))
        elif found.elf.damage:
            process.faults.append(Fault(needer.path, name, found.path, damage=found.elf.damage))
        else:
            is_new = found.path not in process.loaded
            for alias in (found.path, name, name if process.is_musl else found.elf.soname):
                process.loaded.setdefault(alias, found)
            return found if is_new else None
        return None

    def _places(self, process: Process, needer: _Object, name: str, rpath: list[str]) -> list[str]:
        """Return the paths that the loader tries for a library, in order."""
        if "/" in name:
            return self._expand([name], needer.origin)
        variable, system = self.library_path(process.program.origin), []
        if process.is_musl:
            folders = variable + rpath + self._musl_folders
        else:
            runpath = self._expand(needer.elf.runpath, needer.origin)
            folders = (variable + runpath if runpath else rpath + variable) + self._configured
            defaults = self._glibc_folders(process.program.elf)
            system = self._cache.get(name, []) + [f"{folder}/{name}" for folder in defaults]
        return [f"{folder}/{name}" for folder in folders] + system

    def _first(self, process: Process, paths: Iterable[str]) -> _Object | None:
        """Return the first of some paths that exists, and is not for another architecture."""
        for path in paths:
            self._count_step()
            found = self._open(path)
            if found and found.elf.architecture in ("", process.program.elf.architecture):
                return found
        return None

    def _missing_versions(self, process: Process, needer: _Object, preloaded: Preloaded) -> Iterable[Fault]:
        for name, version in needer.elf.needed_versions:
            taken = process.loaded.get(name)
            if not taken or not taken.elf.defined_versions or version in taken.elf.defined_versions:
                continue  # for a library with no versions at all, glibc only warns
            others = filter(None, map(self._open, preloaded.get(name, ())))
            if not _DRIVERS.match(name) and not any(version in other.elf.defined_versions for other in others):
                yield Fault(needer.path, name, taken.path, version)

    def _rpath(self, process: Process, needer: _Object) -> list[str]:
        """Return the folders that a file hands down to its libraries. In glibc, a RUNPATH is not, and voids RPATH."""
        if needer.elf.runpath:
            return self._expand(needer.elf.runpath, needer.origin) if process.is_musl else []
        return self._expand(needer.elf.rpath, needer.origin)

    def _expand(self, paths: Iterable[str], origin: str) -> list[str]:
        filled = (Template(path).safe_substitute(ORIGIN=origin, LIB=self._lib) for path in paths)
        return [path if path.startswith("/") else f"{self._working_dir}/{path}" for path in filled]

    def _read(self, path: str) -> _Object | None:
        real = self._files.resolve(path)
        entry = self._files.entries.get(real or "")
        return _Object(real, path.rpartition("/")[0] or "/", entry.elf or _NOT_ELF) if real and entry else None

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.LOADER_STEPS:
            raise Refusal(f"following the image's libraries takes over {limits.LOADER_STEPS:,} steps")


def cached_libraries(files: FileTable) -> dict[str, list[str]]:
    """Return the paths in ld.so.cache by name, less those for special CPUs. Empty if there is no readable cache."""
    cache = b"".join(files.read("/etc/ld.so.cache").partition(_CACHE_MAGIC)[1:])  # an older format may come first
    order = ">" if cache[28:29] == b"\3" else "<"

    def string(offset: int) -> str:
        return cache[offset : offset + _LONGEST_STRING].partition(b"\0")[0].decode(errors="surrogateescape")

    try:
        (number,) = struct.unpack_from(f"{order}I", cache, len(_CACHE_MAGIC))
        entries = struct.iter_unpack(f"{order}4xII4xQ", cache[_CACHE_HEADER_SIZE:][: number * _CACHE_ENTRY_SIZE])
    except struct.error:
        return {}
    return grouped((string(name), string(path)) for name, path, cpu_features in entries if not cpu_features)


def configured_folders(files: FileTable) -> list[str]:
    """Return the folders that ld.so.conf and the files that it includes name, in order."""
    folders, lines = [], ["include ld.so.conf"]
    seen: set[str] = set()
    while lines:
        line = lines.pop().partition("#")[0].strip()
        if line.startswith("/"):
            folders.append(line)
        elif line.startswith("include"):
            paths = [path for pattern in line.split()[1:] for path in _glob(files, posixpath.join("/etc", pattern))]
            text = b"\n".join(files.read(path) for path in dict.fromkeys(paths) if path not in seen)
            seen.update(paths)
            lines += reversed(text.decode(errors="surrogateescape").splitlines())
    return folders


def glibc_folders(files: FileTable, program: Elf) -> list[str]:
    """Return the folders that are built into glibc's loader. Those of a multiarch system do not include lib64."""
    multiarch = [
        posixpath.basename(folder)
        for folder in _glob(files, "/lib/*-linux-*") + _glob(files, "/usr/lib/*-linux-*")
        if (libc := files.get(f"{folder}/libc.so.6")) and libc.elf and libc.elf.architecture == program.architecture
    ]
    own = f"/lib/{multiarch[0]}" if multiarch else "/lib64"
    beside_loader = [posixpath.dirname(files.resolve(program.interpreter) or own)] if program.interpreter else []
    return [own, f"/usr{own}", *beside_loader, "/lib", "/usr/lib"]


def musl_folders(files: FileTable) -> list[str]:
    """Return the folders in musl's path file, or its defaults."""
    for path in _glob(files, "/etc/ld-musl-*.path"):
        return re.findall(r"[^:\n]+", files.read(path).decode(errors="surrogateescape"))
    return ["/lib", "/usr/local/lib", "/usr/lib"]


def _glob(files: FileTable, pattern: str) -> list[str]:
    folder, name = posixpath.split(pattern)
    if len(name) > _LONGEST_NAME:  # fnmatch would take quadratic time
        return []
    return [path for path in files.children(folder) if fnmatch.fnmatchcase(posixpath.basename(path), name)]
