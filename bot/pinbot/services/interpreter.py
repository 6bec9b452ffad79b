"""The Python that pinbot runs in."""

import os
import sys


def restart_in_utf8() -> None:
    """Replace this process with one that takes paths and arguments as UTF-8. Python settles that only at its start."""
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
