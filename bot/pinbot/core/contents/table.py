"""The file table: every path of an image, as a container of it would find them."""

import posixpath
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property

KINDS = FILE, HARD_LINK, SYMLINK, CHARACTER_DEVICE, BLOCK_DEVICE, FOLDER, FIFO = tuple("0123456")  # tar's type flags
DEVICES = CHARACTER_DEVICE, BLOCK_DEVICE
MAX_SYMLINKS = 40  # as in Linux
_RECORDS = re.compile(
    r"""/(
        dpkg/(status | diversions | status\.d/[^/]+ | info/[^/]+\.(list|md5sums))
      | apk/db/installed
      | rpm/(rpmdb\.sqlite | Packages | Packages\.db)
      | [^/]+\.dist-info/(METADATA|RECORD)
      | [^/]+\.egg-info | ([^/]+\.egg-info|EGG-INFO)/(PKG-INFO|installed-files\.txt)
      | pyvenv\.cfg
      | conda-meta/[^/]+\.json
      | etc/(ld\.so\.(conf[^/]*|conf\.d/.+|cache) | ld-musl-[^/]+\.path)
      | cudnn(_version)?(_v\d+)?\.h
    )\Z""",
    re.VERBOSE,
)
_STUB_BYTES = 2000  # an __init__.py with a licence, and a line that lets packages share its folder


class Elf(NamedTuple):
    """What the gates need of a program or a shared library."""

    architecture: str = ""  # as a platform names it, such as "arm64"
    interpreter: str = ""
    soname: str = ""
    needed: tuple[str, ...] = ()
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] = ()
    needed_versions: tuple[tuple[str, str], ...] = ()  # each is a library and a symbol version
    defined_versions: tuple[str, ...] = ()
    kernels: tuple[str, ...] = ()  # the GPU code in it, such as "sm_80", or "compute_80" for PTX
    damage: str = ""  # why the rest could not be read


class Entry(NamedTuple):
    """One path. In a table, a hard link is a file like any other, with the content of its target."""

    kind: str
    mode: int = 0o644
    uid: int = 0
    gid: int = 0
    size: int = 0
    hash: str = ""  # SHA-256 of a file's content, less the time in the header of a .pyc
    target: str = ""  # of a link, as it is written; of a device, "MAJOR:MINOR"
    mtime: int = 0
    source_time: int = 0  # the time in the header of a .pyc
    inode: str = ""  # of a file with hard links: the first of its paths in its layer
    xattrs: tuple[tuple[str, str], ...] = ()
    elf: Elf | None = None
    record: bytes = b""  # the content, compressed, of a file for which `is_record` holds


class FileTable:
    """Entries by absolute path. No folder in a path is a symlink."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries

    def resolve(self, path: str) -> str | None:
        """Return the real path that opening `path` would reach, or None if it is missing or its symlinks loop."""
        real, rest, hops = "", path.split("/")[::-1], 0
        while rest:
            name = rest.pop()
            if name == "..":
                real = real.rpartition("/")[0]
            elif name not in ("", "."):
                entry = self.entries.get(f"{real}/{name}")
                if not entry or hops > MAX_SYMLINKS:
                    return None
                if entry.kind == SYMLINK:
                    hops += 1
                    rest += entry.target.split("/")[::-1]
                    real = "" if entry.target.startswith("/") else real
                else:
                    real = f"{real}/{name}"
        return real or "/"

    def locate(self, path: str) -> str | None:
        """Return the table's own name for a path, which may itself be a symlink, or None if it is missing."""
        if path in self.entries:
            return path
        folder, name = posixpath.split(path)
        real = self.resolve(folder)
        found = posixpath.join(real, name) if real else None
        return found if found in self.entries else None

    def get(self, path: str) -> Entry | None:
        """Return the entry that opening `path` would reach."""
        return self.entries.get(self.resolve(path) or "")

    def read(self, path: str) -> bytes:
        """Return the content of a record. It is empty for a file that is missing, or is no record."""
        entry = self.get(path)
        return zlib.decompress(entry.record) if entry and entry.record else b""

    def children(self, folder: str) -> list[str]:
        """Return the real paths of what is directly in a folder, in order."""
        return self._children.get(self.resolve(folder) or "", [])

    def walk(self, folder: str) -> Iterator[str]:
        """Yield the real paths of all that is below a folder. Symlinks below it are not followed."""
        pending = list(self.children(folder))
        while pending:
            yield (path := pending.pop())
            pending += self._children.get(path, [])

    @once_property
    def _children(self) -> dict[str, list[str]]:
        return grouped((path.rpartition("/")[0] or "/", path) for path in sorted(self.entries) if path != "/")


def is_record(path: str, size: int) -> bool:
    """Return whether a file's content is kept: a package's record, the loader's settings, or a namespace stub."""
    return bool(_RECORDS.search(path)) or (path.endswith("/__init__.py") and 0 < size < _STUB_BYTES)
