"""Starts other programs, and this one anew."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from pinbot.errors import ServiceError


def run_program(command: Sequence[str], seconds: float, help: str, **popen: Any) -> subprocess.CompletedProcess[str]:
    """Return a program's exit code and output. If it is missing or runs out of time, raise with this help."""
    try:
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=seconds, **popen
        )
    except FileNotFoundError:
        raise ServiceError(f"{command[0]} is not installed", help) from None
    except subprocess.TimeoutExpired:
        raise ServiceError(f"{command[0]} did not answer in {seconds}s, which is pinbot's limit", help) from None


def restart_in_utf8() -> None:
    """Replace this process with one that takes paths and arguments as UTF-8. Python settles that only at its start."""
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
