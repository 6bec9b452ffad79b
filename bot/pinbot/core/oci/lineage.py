"""Tells which of a parent's images a child was built on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference


class ParentPin(NamedTuple):
    """One of a parent's pins."""

    pin: Reference
    image: Image | None  # none if it is gone

    @property
    def digests(self) -> set[str]:
        """A child may name the whole image, or one platform of it."""
        found = {self.pin.digest}
        if self.image:
            found |= {self.image.digest, *(each.digest for each in self.image.platforms.values())}
        return found - {""}


def built_on(child: Image, recorded: str, versions: Sequence[ParentPin]) -> ParentPin | None:
    """The version under a child. Of several that cannot be told apart, it is the first.

    `recorded` is the parent's digest in the child's stored inputs. Without it, the layers have to tell.
    """
    if recorded:
        return next((version for version in versions if recorded in version.digests), None)
    below = [version for version in versions if _layers_below(child, version.image)]
    # One version may be another with layers added.
    return max(below, key=lambda version: _layers_below(child, version.image), default=None)


def _layers_below(child: Image, parent: Image | None) -> int:
    """How many layers the parent has, if the child starts with them all. Else 0."""
    if not parent:
        return 0
    for platform in sorted(child.platforms.keys() & parent.platforms.keys()):
        ours, theirs = (_layers(image, platform) for image in (child, parent))
        if ours[: len(theirs)] == theirs:
            return len(theirs)
    return 0


def _layers(image: Image, platform: str) -> list[str]:
    return [layer["digest"] for layer in image.platforms[platform].manifest.layers]
