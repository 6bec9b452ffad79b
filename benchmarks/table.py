"""Figures against their targets, as Markdown."""

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    pinbot: str
    beside: str
    ratio: str
    target: str
    met: bool


def ratio(work, ours, peer, theirs, unit, *, at_most):
    """pinbot's figure as a multiple of another."""
    beside = f"{peer}: {_figure(theirs, unit)}"
    return Row(work, _figure(ours, unit), beside, f"{ours / theirs:.2f}", f"≤ {at_most}", ours / theirs <= at_most)


def speed_up(work, ours, peer, theirs, *, at_least):
    beside, times = f"{peer}: {_figure(theirs, 's')}", theirs / ours
    return Row(work, _figure(ours, "s"), beside, f"{times:.1f} times faster", f"≥ {at_least}", times >= at_least)


def bound(work, ours, unit, *, at_most, beside=""):
    return Row(work, _figure(ours, unit), beside, "", f"≤ {_figure(at_most, unit)}", ours <= at_most)


def render(rows):
    lines = [("Work", "pinbot", "Beside", "Ratio", "Target", "Met"), ("---",) * 6]
    lines += [(*row[:-1], "yes" if row.met else "**no**") for row in rows]
    return "\n".join([*(f"| {' | '.join(line)} |" for line in lines), "", _hardware()])


def _figure(value, unit):
    places = 0 if isinstance(value, int) or value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{places}f} {unit}".strip()


def _hardware():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    cores = len(os.sched_getaffinity(0))
    return f"{processor}, {cores} cores, {memory:.0f} GiB; {system}; Python {platform.python_version()}."
