"""Pins that hold one platform's digest beside the tag of its index: `ci:1.0@<the digest for amd64>`."""

from __future__ import annotations

from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken


def index_of(project: Project, pin: Reference) -> Image | None:
    """The index that the pin's tag names, if the pin's digest is that of one of its platforms."""
    tagged = project.image(pin.tagged(pin.tag))
    if not tagged or not tagged.manifest.is_index:
        return None
    return tagged if any(each.digest == pin.digest for each in tagged.platforms.values()) else None


def whole_image(project: Project, pin: Reference, image: Image) -> Image:
    """Return a pin's image, or the index of which it holds one platform. Refuses a tag that names neither."""
    now = project.registry.digest(pin.tagged(pin.tag)) if pin.tag and pin.digest else pin.digest
    if now == pin.digest:
        return image
    if now and (index := index_of(project, pin)):
        return index
    raise Refusal(f"its tag {pin.tag} is now {now or 'gone'}, not its digest", "pin a tag and a digest that agree")


def digest_to_pin(project: Project, pin: Reference | None, image: Image) -> str:
    """The digest of a pin's next image: the whole image's, unless the pin holds one platform."""
    platform = _held_platform(project, pin) if pin and image.manifest.is_index else None
    if not platform:
        return image.digest
    if platform not in image.platforms:
        raise Refusal(
            f"its pin holds the digest for {platform}, which the new image lacks",
            "build it for that platform; or, to pin the whole image, give the pin its tag's own digest",
        )
    return image.platforms[platform].digest


def _held_platform(project: Project, pin: Reference) -> str | None:
    if not pin.tag or not pin.digest:
        return None
    try:
        pinned = project.image(pin)
    except Broken:
        return None
    if not pinned or pinned.manifest.is_index:
        return None
    # The tag may have moved on since, so the index need not list the digest.
    tagged = project.registry.manifest(pin.tagged(pin.tag))
    return next(iter(pinned.platforms)) if tagged and tagged.is_index else None
