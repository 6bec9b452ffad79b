"""What a container gets of the machine, as the engine's API and as the docker command take it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from pinbot.core.config.run_flags import Flag, bytes_of
from pinbot.errors import Refusal
from pinbot.services.docker.failures import MachineLacks

NVIDIA, AMD = "NVIDIA", "AMD"
CDI_NAME = "nvidia.com/gpu=all"

_TEXT_FIELDS = {"--ipc": "IpcMode", "--network": "NetworkMode", "--runtime": "Runtime"}
_SIZE_FIELDS = {"--shm-size": "ShmSize", "--memory": "Memory"}


class Way(Enum):
    """How an engine is asked for a GPU, in the flags of `docker run`."""

    REQUEST = "--gpus=all"
    RUNTIME = "--runtime=nvidia --env=NVIDIA_VISIBLE_DEVICES=all"  # Jetson takes no other
    CDI = f"--device={CDI_NAME}"
    FILES = "--device=/dev/kfd --device=/dev/dri"


class Gpu(NamedTuple):
    vendor: str
    way: Way


@dataclass(frozen=True)
class Options:
    flags: Sequence[Flag] = ()
    gpu: Gpu | None = None
    root: Path = Path()  # where the flags' relative paths start

    def for_command(self) -> list[str]:
        words = [str(flag) for flag in self._all_flags()]
        if self.gpu and self.gpu.vendor == AMD:
            words += [f"--group-add={group}" for group in _amd_groups()]
        return words

    def for_api(self) -> dict[str, Any]:
        """The fields of a request to create a container."""
        host: dict[str, Any] = {}
        request: dict[str, Any] = {"HostConfig": host}
        for name, value in self._all_flags():
            if name == "--user":
                request["User"] = value
            elif name == "--env":
                request["Env"] = [value]
            elif name == "--volume" and ":" not in value:
                request.setdefault("Volumes", {})[value] = {}
            else:
                _set(host, name, value)
        if self.gpu and self.gpu.vendor == AMD:
            host["GroupAdd"] = _amd_groups()
        return request

    def require_own_volumes(self) -> None:
        """The engine would make a missing folder in the work tree, empty and as root."""
        for flag in self.flags:
            source = flag.value.partition(":")[0]
            if flag.name == "--volume" and source.startswith(".") and not os.path.exists(self.root / source):
                raise MachineLacks(f"the repository has no {source}")

    def _all_flags(self) -> list[Flag]:
        """The GPU's come last, so that no other takes it away."""
        words = self.gpu.way.value.split() if self.gpu else []
        for_gpu = [Flag(*word.split("=", 1)) for word in words]
        return list(dict.fromkeys([*map(self._absolute, self.flags), *for_gpu]))

    def _absolute(self, flag: Flag) -> Flag:
        if flag.name == "--volume" and flag.value.startswith("."):
            source, _, rest = flag.value.partition(":")
            return Flag(flag.name, f"{os.path.abspath(self.root / source)}:{rest}")
        profile = _seccomp_profile(flag.value) if flag.name == "--security-opt" else ""
        return Flag(flag.name, f"seccomp={self.root / profile}") if profile else flag


def _set(host: dict[str, Any], name: str, value: str) -> None:
    def add(field: str, item: object) -> None:
        host.setdefault(field, []).append(item)

    if name in _TEXT_FIELDS:
        host[_TEXT_FIELDS[name]] = value
    elif name in _SIZE_FIELDS:
        host[_SIZE_FIELDS[name]] = bytes_of(value)
    elif name == "--privileged":
        host["Privileged"] = value == "true"
    elif name == "--volume":
        add("Binds", value)
    elif name == "--gpus":
        add("DeviceRequests", {"Driver": "", "Count": -1, "DeviceIDs": [], "Capabilities": [["gpu"]]})
    elif name == "--cap-add":
        add("CapAdd", value)
    elif name == "--ulimit":
        add("Ulimits", _ulimit(value))
    elif name == "--device" and value.startswith("/"):
        add("Devices", _device(value))
    elif name == "--device":  # a name of the Container Device Interface
        add("DeviceRequests", {"Driver": "cdi", "DeviceIDs": [value]})
    elif value == "systempaths=unconfined":  # the docker command does this itself
        host["MaskedPaths"] = host["ReadonlyPaths"] = []
    else:
        add("SecurityOpt", _security_option(value))


def _ulimit(value: str) -> dict[str, object]:
    name, _, limits = value.partition("=")
    soft, _, hard = limits.partition(":")
    return {"Name": name, "Soft": int(soft), "Hard": int(hard or soft)}


def _device(value: str) -> dict[str, str]:
    """Of `HOST[:CONTAINER][:PERMISSIONS]`."""
    paths = value.split(":")
    permissions = "rwm" if paths[-1].startswith("/") else paths.pop()
    return {"PathOnHost": paths[0], "PathInContainer": paths[-1], "CgroupPermissions": permissions}


def _security_option(value: str) -> str:
    """The API takes a seccomp profile's text, where the command takes its path."""
    profile = _seccomp_profile(value)
    if not profile:
        return value
    try:
        return f"seccomp={Path(profile).read_text(errors='replace')}"
    except OSError as error:
        message = f"cannot read the seccomp profile {profile}: {str(error.strerror).lower()}"
        raise Refusal(message, "in run_flags, a path starts at the repository's root") from None


def _seccomp_profile(option: str) -> str:
    named = re.fullmatch(r"seccomp[=:](.+)", option)
    return named[1] if named and named[1] not in ("unconfined", "builtin") else ""


def _amd_groups() -> list[str]:
    """The devices' groups, by number, since the image's names for them may differ."""
    devices = ("/dev/kfd", "/dev/dri/renderD128", "/dev/dri/card0")
    return sorted({str(os.stat(device).st_gid) for device in devices if os.path.exists(device)})
