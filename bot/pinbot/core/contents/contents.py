"""All that can be known of one platform of an image without running it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pinbot.core.contents.package import Package
from pinbot.core.contents.table import FileTable
from pinbot.core.oci.manifest import PlatformImage
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property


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
