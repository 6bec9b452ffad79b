"""What a process list shows."""

from contextlib import suppress
from pathlib import Path


def command_lines():
    """Of all that runs on this machine, which includes the engine's containers."""
    lines = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):  # it has just ended
            lines.append(path.read_bytes().replace(b"\0", b" ").decode(errors="replace").strip())
    return lines
