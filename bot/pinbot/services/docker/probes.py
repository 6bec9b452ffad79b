"""What kind of engine and builder this machine has. gpus.py finds its GPU."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from pinbot.errors import ServiceError
from pinbot.services.docker.local import docker
from pinbot.util.text import one_line

if TYPE_CHECKING:
    from pinbot.services.docker.engine import Engine

_PODMANS_CLIENT = re.compile(r"^Client:\s+Podman|^Cannot connect to Podman", re.MULTILINE)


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


def is_podman(engine: Engine) -> bool:
    return any(part.get("Name") == "Podman Engine" for part in engine.version.get("Components") or [])


def is_rootless(engine: Engine) -> bool:
    return "name=rootless" in (engine.info.get("SecurityOptions") or [])


def caller(engine: Engine) -> str:
    """The container's user and group whose files, in a mounted folder, belong to the one who runs pinbot."""
    return "0:0" if is_rootless(engine) else f"{os.getuid()}:{os.getgid()}"


def runtimes(engine: Engine) -> list[str]:
    return list(engine.info.get("Runtimes") or [])


def cdi_devices(engine: Engine) -> list[str]:
    """Those of the Container Device Interface. Podman and older engines list none."""
    return [device["ID"] for device in engine.info.get("DiscoveredDevices") or []]
