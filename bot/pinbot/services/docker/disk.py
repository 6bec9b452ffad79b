"""The engine's disk: how much of it is free, and how a full one shows."""

from __future__ import annotations

import os
import re
import shutil
import socket
from collections.abc import Mapping
from typing import Any

from pinbot.errors import ServiceError

_FULL = re.compile(r"no space left on device|disk quota exceeded|enough free space", re.IGNORECASE)
_SYSTEMS_CONTAINERD = "/run/containerd/containerd.sock"


class DiskFull(ServiceError):
    """The engine ran out of disk space, which says nothing of the image."""

    def __init__(self, message: str) -> None:
        help = "free some space ('docker system df' shows what takes it) or use a machine with more, and run again"
        super().__init__(f"the disk is full: {message}", help)


def says_full(text: str) -> bool:
    return bool(_FULL.search(text))


def uses_containerd(info: Mapping[str, Any]) -> bool:
    """Whether an engine with this `docker info` has the containerd image store."""
    return "io.containerd.snapshotter" in str(info.get("DriverStatus"))


def free_bytes(info: Mapping[str, Any]) -> int | None:
    """Return the free space where an engine with this `docker info` keeps images. None on another machine or a VM."""
    folders = [info.get("DockerRootDir", "")]
    if uses_containerd(info) and (info.get("Containerd") or {}).get("Address") == _SYSTEMS_CONTAINERD:
        folders.append("/var/lib/containerd")
    if info.get("Name") != socket.gethostname() or not all(map(os.path.isdir, folders)):
        return None
    return min(shutil.disk_usage(folder).free for folder in folders)
