"""An installed package, as its records describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DPKG, APK, RPM, PIP, CONDA = "dpkg", "apk", "rpm", "pip", "conda"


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
