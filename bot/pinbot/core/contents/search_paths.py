"""Where an image's dynamic loader looks for a library, once the file's own paths and the environment's have failed."""

import fnmatch
import posixpath
import re
import struct

from pinbot.core.contents.table import Elf, FileTable
from pinbot.util.grouping import grouped

_CACHE_MAGIC = b"glibc-ld.so.cache1.1"
_CACHE_HEADER_SIZE, _CACHE_ENTRY_SIZE = 48, 24
_LONGEST_NAME = 255
_STRING = re.compile(rb"[^\0]{0,512}")


def cached_libraries(files: FileTable) -> dict[str, list[str]]:
    """Return the paths in ld.so.cache by name, less those for special CPUs. Empty if there is no readable cache."""
    cache = b"".join(files.read("/etc/ld.so.cache").partition(_CACHE_MAGIC)[1:])  # an older format may come first
    order = ">" if cache[28:29] == b"\3" else "<"

    def string(offset: int) -> str:
        found = _STRING.match(cache, offset)
        return found[0].decode(errors="surrogateescape") if found else ""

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
