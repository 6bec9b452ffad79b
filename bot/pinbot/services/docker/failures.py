"""Why a container did not start, told apart by the engine's words."""

from __future__ import annotations

from pinbot.util.text import one_line

# How engines say that a machine has no such device, rather than that the image cannot use it.
_NO_GPU = ("could not select device driver", "no known gpu vendor", "driver not loaded", "libnvidia-ml", "/dev/kfd")
_NOT_ON_THIS_MACHINE = (
    "error gathering device information",
    "unresolvable cdi devices",
    "could not select device driver",
    "unknown runtime",
    "unknown or invalid runtime",
)
_IMAGES_FAULT = ("exec: ", "nvidia-container-cli", "find user", "find group")
_WRONG_FORMAT = "exec format error"
RUNTIME_MESSAGE_BYTES = 300


class NoGpu(Exception):
    pass


class MachineLacks(Exception):
    """A flag names a device, runtime or network that this machine does not have."""


class CannotStart(Exception):
    """The engine works, but this container's command did not start."""


class NoSuchProgram(CannotStart):
    pass


class WrongFormat(CannotStart):
    """The kernel cannot run the program: it is broken, or for an architecture that is not emulated."""


def of_refusal(said: str, *, wants_gpu: bool) -> Exception | None:
    """What the engine's refusal to create or start a container means. None is a fault of its own."""
    words, message = said.lower(), one_line(said, 400)

    def has(*signs: str) -> bool:
        return any(sign in words for sign in signs)

    if wants_gpu and has(*_NO_GPU):
        return NoGpu()
    if has(*_NOT_ON_THIS_MACHINE) or (has("network ") and words.endswith(" not found")):
        return MachineLacks(message)
    if has(_WRONG_FORMAT):
        return WrongFormat(message)
    if has("exec: ") and has("no such file", "not found"):
        return NoSuchProgram(message)
    return CannotStart(message) if has(*_IMAGES_FAULT) else None


def says_wrong_format(output: bytes) -> bool:
    """Some runtimes start the container all the same, and say it in one line, as its only output."""
    is_runtimes = len(output) < RUNTIME_MESSAGE_BYTES and output.startswith((b"exec ", b"standard_init_linux"))
    return is_runtimes and _WRONG_FORMAT.encode() in output
