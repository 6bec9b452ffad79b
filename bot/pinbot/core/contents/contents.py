"""All that can be known of one platform of an image without running it."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pinbot.core.contents.table import FILE, Entry, FileTable
from pinbot.core.oci.manifest import PlatformImage
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property

DPKG, APK, RPM, PIP, CONDA = "dpkg", "apk", "rpm", "pip", "conda"
_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"  # Docker's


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
