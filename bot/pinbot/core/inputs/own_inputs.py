"""An image's own inputs: all but the digests of the images that it is built on.

A change to the repository moves the first. Time moves the second, whenever a base is pushed again.
"""

from __future__ import annotations

from collections.abc import Mapping

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import fingerprint, hash_of, stored_settings
from pinbot.core.oci.manifest import Image

_BASE = formats.BASE_KEY.format(image="")
_PARENT = formats.PARENT_KEY.format(name="")


def own_settings(settings: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in settings.items() if not key.startswith((_BASE, _PARENT))}


def own_hash(settings: Mapping[str, str], files_hash: str) -> str:
    return hash_of([own_settings(settings), files_hash])


def stored_digests(image: Image) -> dict[str, str] | None:
    """The settings for the bases and parents that an image was built on. None unless it stores its inputs."""
    settings = stored_settings(image.label(formats.INPUTS_LABEL))
    if not settings:
        return None
    return {key: value for key, value in settings.items() if key.startswith((_BASE, _PARENT))}


def stored_bases(image: Image | None) -> set[str]:
    """The base images that it was built on, as its Dockerfile named them."""
    digests = stored_digests(image) if image else None
    return {key.removeprefix(_BASE) for key in digests or () if key.startswith(_BASE)}


def has_own_inputs(image: Image, settings: Mapping[str, str], files_hash: str) -> bool:
    """Whether these inputs gave an image, on the bases of its day."""
    digests = stored_digests(image) or {}
    return image.fingerprint == fingerprint(own_settings(settings) | digests, files_hash)
