"""Programs that some tests need. Each is a file in ci/tools/, and is installed when a test first asks for it."""

import os
import subprocess
from functools import cache
from pathlib import Path

_SCRIPT = Path(__file__).parents[2] / "ci/tool.sh"


@cache
def folder(name):
    """Where the tool's programs are."""
    done = subprocess.run([_SCRIPT, name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


def path(*names):
    """A value for PATH, with these tools first."""
    return os.pathsep.join([*(str(folder(name)) for name in names), os.environ["PATH"]])
