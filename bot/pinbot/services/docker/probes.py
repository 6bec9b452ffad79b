"""What kind of engine and builder this machine has. gpus.py finds its GPU."""

from __future__ import annotations

import contextlib
import os
import re
import uuid
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pinbot.core.cuda import parse_version
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker.local import docker
from pinbot.util.text import one_line

if TYPE_CHECKING:
    from pinbot.services.docker.engine import Engine

_PODMANS_CLIENT = re.compile(r"^Client:\s+Podman|^Cannot connect to Podman", re.MULTILINE)
_EMPTY_TAR = bytes(1024)


def require_builder() -> None:
    """That the docker command reaches an engine, and is not Podman under that name."""
    done = docker("version")
    if _PODMANS_CLIENT.search(f"{done.stdout}\n{done.stderr}"):
        raise ServiceError(
            "this machine's docker command is Podman, whose builder pinbot cannot use",
            "build on a machine with Docker and its buildx plugin",
        )
    if done.returncode:
        help = "start Docker, or point $DOCKER_HOST at an engine"
        raise ServiceError(f"'docker version' failed: {one_line(done.stderr)}", help)


def describe(engine: Engine) -> str:
    kind = "Podman" if is_podman(engine) else "Docker"
    store = "containerd" if "io.containerd.snapshotter" in str(engine.info.get("DriverStatus")) else "classic"
    traits = [engine.platform, f"{store} image store"]
    if is_rootless(engine):
        traits.append("rootless")
    if engine.is_remote:
        traits.append("over SSH")
    return f"{kind} {engine.version.get('Version')} ({', '.join(traits)})"


def describe_builder() -> str:
    """The one that a bump uses. It is not started if it is stopped, since that may pull an image."""
    require_builder()
    version = docker("buildx", "version")
    if version.returncode:
        raise ServiceError("docker has no buildx plugin", "install Docker's buildx plugin")
    builder = docker("buildx", "inspect")
    facts = dict(re.findall(r"^(Driver|Status|Error|BuildKit version): +(.*)", builder.stdout, re.MULTILINE))
    if builder.returncode or "Error" in facts:
        said = one_line(facts.get("Error", builder.stderr))
        raise ServiceError(f"the builder does not work: {said}", "see 'docker buildx ls'")
    buildx = " ".join(version.stdout.split()[1:2])
    buildkit = f"BuildKit {facts['BuildKit version']}" if "BuildKit version" in facts else facts.get("Status")
    return f"buildx {buildx}, with the {facts.get('Driver')} driver ({buildkit})"


def holds(image: Reference) -> bool:
    return docker("image", "inspect", str(image)).returncode == 0


@contextlib.contextmanager
def empty_image(engine: Engine) -> Iterator[Reference]:
    """One that a container can be made from, with no build and no pull."""
    from pinbot.services.docker.container import engine_errors

    image = Reference("localhost/pinbot/empty", uuid.uuid4().hex)
    with engine_errors("import an empty image"):
        engine.api.import_image_from_data(_EMPTY_TAR, image.name, image.tag)
    try:
        yield image
    finally:
        docker("image", "rm", str(image))


def is_podman(engine: Engine) -> bool:
    return any(part.get("Name") == "Podman Engine" for part in engine.version.get("Components") or [])


def is_rootless(engine: Engine) -> bool:
    return "name=rootless" in (engine.info.get("SecurityOptions") or [])


def caller(engine: Engine) -> str:
    """The container's user and group whose files, in a mounted folder, belong to the one who runs pinbot."""
    return "0:0" if is_rootless(engine) else f"{os.getuid()}:{os.getgid()}"


def runtimes(engine: Engine) -> list[str]:
    return list(engine.info.get("Runtimes") or [])


def may_have_cdi_device(engine: Engine, name: str) -> bool:
    """Whether to try a device of the Container Device Interface. Before 28.2, Docker says only whether that is on."""
    if parse_version(engine.version["ApiVersion"]) < (1, 50):
        return bool(engine.info.get("CDISpecDirs"))
    return any(device["ID"] == name for device in engine.info.get("DiscoveredDevices") or [])
