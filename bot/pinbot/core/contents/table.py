"""The file table: every path of an image, as a container of it would find them, and the packages that own them."""

import posixpath
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.oci.manifest import PlatformImage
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
DPKG, APK, RPM, PIP, CONDA = "dpkg", "apk", "rpm", "pip", "conda"
_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"  # Docker's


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


@dataclass(frozen=True, eq=False)
class Package:
    source: str
    name: str
    version: str
    environment: str = ""  # the folder of a Python or conda environment; the system's packages have none
    build: str = ""  # conda's
    # What it installed, by the file table's paths, with its own records and without folders.
    # A value is the hash that it recorded, such as "sha256:HEX", or "" for none.
    files: Mapping[str, str] = field(default_factory=dict)
    requires: tuple[str, ...] = ()  # as its record writes them
    python: str = ""  # the version that it is installed for, such as "3.11", if its folder says
    damage: str = ""  # why a record could not be read. Such a package is named after that file, and has no version

    @property
    def key(self) -> tuple[str, str, str]:
        """What makes it the same package in another image."""
        return self.source, self.environment, self.name

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(eq=False)
class Contents:
    image: PlatformImage
    files: FileTable
    packages: Sequence[Package]

    @once_property
    def owners(self) -> dict[str, list[Package]]:
        """The packages that record each path."""
        return grouped((path, package) for package in self.packages for path in package.files)

    def owners_of(self, path: str) -> list[Package]:
        """Return the packages that record a path or, as dpkg records no .pyc, its source."""
        source = re.sub(r"/__pycache__(/[^./]+)\.[^/]+\.pyc$", r"\1.py", path)
        return self.owners.get(path) or self.owners.get(source, [])

    def describe(self, path: str) -> str:
        """Return a path with the package that owns it, for a message."""
        owners = self.owners.get(path) or self.owners.get(self.files.resolve(path) or "")
        return f"{path} ({owners[0] if owners else 'no package'})"


def programs_on_path(contents: Contents) -> dict[str, str]:
    """Return the path of each program on the PATH, by name. The first folder that has a name wins."""
    files, image = contents.files, contents.image
    found: dict[str, str] = {}
    for folder in dict.fromkeys(image.env.get("PATH", _DEFAULT_PATH).split(":")):
        for path in files.children(posixpath.join(image.settings.get("WorkingDir") or "/", folder)):
            if is_program(files.get(path)):
                found.setdefault(posixpath.basename(path), path)
    return found


def is_program(entry: Entry | None) -> bool:
    return bool(entry and entry.kind == FILE and entry.mode & 0o111)
