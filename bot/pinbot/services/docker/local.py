"""The images that the engine holds."""

import subprocess
from collections.abc import Generator

from pinbot.core.oci.manifest import OCI_MANIFEST, Image, Manifest, PlatformImage, platform_of
from pinbot.core.oci.reference import Reference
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
