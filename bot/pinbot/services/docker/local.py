"""The images that the engine holds."""

from pinbot.core.oci.manifest import OCI_MANIFEST, Image, Manifest, PlatformImage, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.services.docker.cli import docker, inspect, output_of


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
    }
    return Image(manifest, {platform_of(config): PlatformImage(manifest, config)})


def tags(repository: Reference) -> list[Reference]:
    listed = output_of(docker("image", "ls", "--format={{.Tag}}", repository.name)).split()
    return [repository.tagged(tag) for tag in listed if tag != "<none>"]


def remove(references: list[Reference]) -> None:
    """Remove images, but for those that a container still uses."""
    if references:
        docker("image", "rm", *map(str, references))
