"""The images that the engine holds. It uses the docker command, which starts sooner than the SDK loads."""

from __future__ import annotations

import json
import subprocess

from pinbot.core.oci.manifest import OCI_MANIFEST, Image, Manifest, PlatformImage, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.util.text import one_line

_TIMEOUT = 120


def find_image(reference: Reference) -> Image | None:
    """An image that was never pushed has no manifest. It is given one, with a single layer of its size on disk."""
    done = docker("image", "inspect", str(reference))
    if done.returncode and "no such image" in done.stderr.lower():
        return None
    (about,) = json.loads(output_of(done))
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
    """One that a container still uses stays."""
    if references:
        docker("image", "rm", *map(str, references))


def docker(*args: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(["docker", *args], capture_output=True, text=True, errors="replace", timeout=_TIMEOUT)
    except FileNotFoundError:
        raise ServiceError("the docker command is not installed", "install Docker, with buildx") from None
    except subprocess.TimeoutExpired:
        raise ServiceError("the Docker engine does not answer", "check that 'docker info' works") from None


def output_of(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode:
        help = "start Docker, or point $DOCKER_HOST at an engine; 'docker info' must work for this user"
        raise ServiceError(f"the Docker engine cannot list its images: {one_line(done.stderr, 400)}", help)
    return done.stdout
