"""The images that the engine holds, and the digests that it pushed them as."""

import json
import re
import subprocess
from collections.abc import Generator
from pathlib import Path

from pinbot.core.oci.manifest import OCI_MANIFEST, Image, Manifest, PlatformImage, platform_of
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.errors import ServiceError
from pinbot.services.docker.cli import docker, engine_error, inspect, output_of, starting_docker

_PIECE_BYTES = 1 << 20


def find_image(reference: Reference) -> Image | None:
    """Return an image of the engine's, with a made-up manifest: a single layer of its size on disk."""
    found = inspect("image", str(reference))
    if not found:
        return None
    (about,) = found
    whole = {"digest": about["Id"], "size": about["Size"]}
    manifest = Manifest.of(OCI_MANIFEST, config=whole | {"size": 0}, layers=[whole])
    config = {
        "os": about["Os"],
        "architecture": about["Architecture"],
        "variant": about.get("Variant"),
        "created": about.get("Created"),
        "config": about["Config"],
        "rootfs": {"diff_ids": about["RootFS"].get("Layers")},
    }
    return Image(manifest, {platform_of(config): PlatformImage(manifest, config)})


def save(reference: Reference) -> Generator[bytes, None, None]:
    """Yield the pieces of an image's archive, as `docker save` writes it. Closing it early ends the command."""
    command = ["docker", "image", "save", str(reference)]
    with starting_docker():
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
    with process:
        assert process.stdout and process.stderr
        try:
            while piece := process.stdout.read(_PIECE_BYTES):
                yield piece
            said = process.stderr.read().decode(errors="replace")
            if process.wait():
                raise engine_error(f"save {reference}", said)
        finally:
            process.kill()


def tags(repository: Reference) -> list[Reference]:
    listed = output_of(docker("image", "ls", "--format={{.Tag}}", repository.name)).split()
    return [repository.tagged(tag) for tag in listed if tag != "<none>"]


def remove(references: list[Reference]) -> None:
    """Remove images, but for those that a container still uses."""
    if references:
        docker("image", "rm", *map(str, references))


def pushed_digest(metadata_file: Path, tag: Reference) -> str:
    """Return the digest in buildx's metadata or, with the classic image store, the engine's.

    For that store, buildx itself only looks the tag up in the registry, where others may have moved it since.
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


def labels(tag: Reference) -> dict[str, str]:
    """Return the labels of the engine's image of this name, or none if it has no such image."""
    return next((image["Config"].get("Labels") or {} for image in inspect("image", str(tag))), {})


def push(tag: Reference) -> str:
    """Push an image that the engine has, and return its digest."""
    said = output_of(docker("push", str(tag), timeout=24 * 3600), f"push {tag}")
    if found := re.search(f"digest: ({DIGEST})", said):
        return found[1]
    raise ServiceError(f"docker did not say which digest it pushed as {tag}", "build it again, with --force")
