"""What a command uses, and the median of that over several runs."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float
    peak_mb: float  # resident, of the largest process
    written_mb: float  # to disk, by all its processes, even if deleted again
    cpu_seconds: float  # of all its processes


def run(project, *command, env=None):
    """The usage and output of a command, in a project's folder and environment. It must succeed."""
    with tempfile.NamedTemporaryFile("r") as report:
        meter = [sys.executable, "-I", "-S", Path(__file__).with_name("meter.py"), report.name]
        environment = project.env | (env or {})
        done = subprocess.run([*meter, *command], cwd=project.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{command} failed:\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        return Usage(*map(float, report.read().split())), done.stdout


def medians(*contenders, rounds):
    """Each contender returns a named tuple of figures. They take turns, so that noise falls on all alike."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    by_contender = zip(*results, strict=True)
    return [runs[0]._make(map(statistics.median, zip(*runs, strict=True))) for runs in by_contender]
