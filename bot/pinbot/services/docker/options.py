"""What a container gets of the machine, in the flags of `docker run`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from pinbot.core.config.run_flags import Flag
from pinbot.services.docker.failures import MachineLacks

NVIDIA, AMD = "NVIDIA", "AMD"
CDI_NAME = "nvidia.com/gpu=all"


class GpuAccess(Enum):
    """How an engine is asked for a GPU, in the flags of `docker run`."""

    REQUEST = "--gpus=all"
    RUNTIME = "--runtime=nvidia --env=NVIDIA_VISIBLE_DEVICES=all"  # Jetson takes no other
    CDI = f"--device={CDI_NAME}"
    FILES = "--device=/dev/kfd --device=/dev/dri"


class Gpu(NamedTuple):
    vendor: str
    access: GpuAccess


@dataclass(frozen=True)
class Options:
    flags: Sequence[Flag] = ()
    gpu: Gpu | None = None
    root: Path = Path()  # where the flags' relative paths start

    def for_command(self) -> list[str]:
        """Return the flags for `docker create` or `docker run`. The GPU's come last, so that none takes it away."""
        words = [str(self._absolute(flag)) for flag in self.flags]
        if self.gpu:
            words += self.gpu.access.value.split()
        if self.gpu and self.gpu.vendor == AMD:
            words += [f"--group-add={group}" for group in _amd_groups()]
        return list(dict.fromkeys(words))

    def require_own_volumes(self) -> None:
        """Raise MachineLacks if a relative volume is missing. The engine would make it in the work tree, as root."""
        for flag in self.flags:
            source = flag.value.partition(":")[0]
            if flag.name == "--volume" and source.startswith(".") and not os.path.exists(self.root / source):
                raise MachineLacks(f"the repository has no {source}")

    def _absolute(self, flag: Flag) -> Flag:
        """Return the flag with its volume's or seccomp profile's path made absolute."""
        if flag.name == "--volume" and flag.value.startswith("."):
            source, _, rest = flag.value.partition(":")
            return Flag(flag.name, f"{os.path.abspath(self.root / source)}:{rest}")
        profile = re.fullmatch(r"--security-opt=seccomp[=:](?!(?:unconfined|builtin)$)(.+)", str(flag))
        return Flag(flag.name, f"seccomp={self.root / profile[1]}") if profile else flag


def _amd_groups() -> list[str]:
    """Return the groups of AMD's devices, by number, since the image's names for them may differ."""
    devices = ("/dev/kfd", "/dev/dri/renderD128", "/dev/dri/card0")
    return sorted({str(os.stat(device).st_gid) for device in devices if os.path.exists(device)})
