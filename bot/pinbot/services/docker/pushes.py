"""Tells which digest a build pushed, without asking the registry, where others may have moved its tag since."""

import json
import re
from pathlib import Path

from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.errors import ServiceError
from pinbot.services.docker.cli import docker, inspect, output_of


def pushed_digest(metadata_file: Path, tag: Reference) -> str:
    """Return the digest in buildx's metadata or, with the classic image store, the engine's.

    For that store, buildx itself only looks the tag up after the push.
    """
    try:
        metadata = json.loads(metadata_file.read_bytes())
        digest = str(metadata["containerimage.digest"])
    except (OSError, ValueError, KeyError):
        raise ServiceError(f"buildx did not say which digest it pushed as {tag}", "check 'build_flags'") from None
    config = metadata.get("containerimage.config.digest")
    names = [name for image in inspect("image", *filter(None, [config])) for name in image.get("RepoDigests") or ()]
    pushed = [name.digest for name in map(Reference.parse, names) if name.repository == tag.repository]
    return pushed[0] if pushed and digest not in pushed else digest


def labels_in_engine(tag: Reference) -> dict[str, str]:
    """Return the labels of the engine's image of this name, or none if it has no such image."""
    return next((image["Config"].get("Labels") or {} for image in inspect("image", str(tag))), {})


def push_from_engine(tag: Reference) -> str:
    """Push an image that the engine has, and return its digest."""
    said = output_of(docker("push", str(tag), timeout=24 * 3600), f"push {tag}")
    if found := re.search(f"digest: ({DIGEST})", said):
        return found[1]
    raise ServiceError(f"docker did not say which digest it pushed as {tag}", "build it again, with --force")
