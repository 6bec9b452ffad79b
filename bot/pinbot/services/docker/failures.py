"""How the engine fails, and why a container did not start, told apart by the engine's words."""

import re

from pinbot.errors import Refusal, ServiceError
from pinbot.util.text import one_line

# How engines say that a machine has no such device, rather than that the image cannot use it.
_NO_GPU = re.compile("could not select device driver|no known gpu vendor|amd cdi spec not found|/dev/kfd")
_TURN_ON_CDI = 'before Docker 28.2, CDI needs "features": {"cdi": true} in daemon.json'
# How NVIDIA's tools fail for a reason of the machine's, whatever the image, and the remedy. The first match counts.
_GPU_FAULTS = {
    "no adapters were found": "WSL needs NVIDIA's driver for Windows",
    "driver/library version mismatch": "reboot, since its driver was updated",
    "driver not loaded|load library failed": "install or load NVIDIA's driver",
    "failed to add device rules": f"a rootless engine needs no-cgroups in NVIDIA's config.toml, or CDI; {_TURN_ON_CDI}",
    'could not select device driver "cdi"': _TURN_ON_CDI,
    "runtime hook directly": "run 'nvidia-ctk runtime configure', so that the engine has the runtime 'nvidia'",
    "unresolvable cdi devices nvidia.com|failed to stat cdi host device": "run 'nvidia-ctk cdi generate'",
    'exec: "nvidia-': "install NVIDIA's Container Toolkit",
    "failed to initialize nvml": "see what nvidia-smi says",
    "nvidia-container-cli: (initialization|detection|device|container) error": "see what nvidia-smi says",
}
_NOT_ON_THIS_MACHINE = re.compile(
    "error gathering device information|unresolvable cdi devices|could not select device driver"
    "|unknown (or invalid )?runtime|network .* not found$"
)
_NO_PROGRAM = re.compile("exec: .*(no such file|not found)")
_IMAGES_FAULT = re.compile("exec: |nvidia-container-cli|find user|find group")
_WRONG_FORMAT = "exec format error"
_FULL = re.compile(r"no space left on device|disk quota exceeded|enough free space", re.IGNORECASE)
RUNTIME_MESSAGE_BYTES = 300


class DiskFull(ServiceError):
    """The engine ran out of disk space, which says nothing of the image."""

    def __init__(self, message: str) -> None:
        help = "free some space ('docker system df' shows what takes it) or use a machine with more, and run again"
        super().__init__(f"the disk is full: {message}", help)


class NoGpu(Exception):
    def __init__(self, fault: str = "") -> None:
        """`fault` says what is wrong with a machine that should have a GPU, and the remedy."""
        super().__init__(f"this machine cannot give one: {fault}" if fault else "this machine has none for it")
        self.fault = fault


class MachineLacks(Exception):
    """A flag names a device, runtime or network that this machine does not have."""


class ImageGone(ServiceError):
    """Something else removed it from the engine."""


class CannotStart(Exception):
    """The engine works, but this container's command did not start."""


class NoSuchProgram(CannotStart):
    pass


class WrongFormat(CannotStart):
    """The kernel cannot run the program: it is broken, or for an architecture that is not emulated."""


def of_refusal(said: str, *, wants_gpu: bool) -> Exception | None:
    """Return the error for the engine's refusal to create or start a container, or None if the engine is at fault.

    `said` is the engine's message, and `wants_gpu` whether the container asked for a GPU.
    """
    words, message = said.lower(), one_line(said, 400)
    if profile := re.search(r"opening seccomp profile \((.*)\) failed: .*: (.*)", said):
        problem = f"cannot read the seccomp profile {profile[1]}: {profile[2]}"
        return Refusal(problem, "in run_flags, a path starts at the repository's root")
    for pattern, remedy in _GPU_FAULTS.items():
        if re.search(pattern, words):
            fault = f"{_nvidias_part(said)} ({remedy})"
            return NoGpu(fault) if wants_gpu else MachineLacks(fault)
    if wants_gpu and _NO_GPU.search(words):
        return NoGpu()
    if _NOT_ON_THIS_MACHINE.search(words):
        return MachineLacks(message)
    if "no such image" in words:
        return ImageGone(f"the Docker engine has lost an image: {message}", "run again")
    if _WRONG_FORMAT in words:
        return WrongFormat(message)
    if _NO_PROGRAM.search(words):
        return NoSuchProgram(message)
    return CannotStart(message) if _IMAGES_FAULT.search(words) else None


def _nvidias_part(said: str) -> str:
    """Return NVIDIA's own error, without the engine's and the runtime's preambles, which would crowd it out."""
    cause = re.split(r"nvidia-container-cli: |stderr: |container process: ", said)[-1]
    return one_line(cause.strip().removesuffix(": unknown"), 300)


def says_wrong_format(output: bytes) -> bool:
    """Whether a container's only output is the runtime's "exec format error". Some start it all the same."""
    is_runtimes = len(output) < RUNTIME_MESSAGE_BYTES and output.startswith((b"exec ", b"standard_init_linux"))
    return is_runtimes and _WRONG_FORMAT.encode() in output


def says_full(text: str) -> bool:
    """Whether some output tells of a full disk."""
    return bool(_FULL.search(text))
