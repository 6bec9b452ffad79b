"""Runs the cases that are named, or all, and prints the table. Start it with ci/bench.sh."""

import compileall
import importlib
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import pinbot
from benchmarks import table

CASES = (
    *("get", "action", "status", "idle", "hundred", "bake", "bump", "overlap", "baseline", "tree"),
    *("promote", "transfer", "rebuild", "stages", "reuse", "trust", "growth", "prune", "memory"),
    *("inside", "culprit"),
)


def main(names):
    if unknown := [name for name in names if name not in CASES]:
        print(f"error: there is no case '{unknown[0]}'\nhelp: choose from: {', '.join(CASES)}", file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    compileall.compile_dir(pinbot.__path__[0], quiet=1)  # as an install does
    rows = [row for name in names or CASES for row in rows_of(name)]
    print(table.render(rows))
    return 0 if all(row.met for row in rows) else 1


def rows_of(name):
    print(f"bench: {name}", file=sys.stderr)
    # Not /tmp, which may be in memory: registries keep gigabytes here, and writes to it must count as writes.
    with tempfile.TemporaryDirectory(prefix="pinbot-bench.", dir="/var/tmp") as folder:
        try:
            yield from importlib.import_module(f"benchmarks.{name}").measure(Path(folder))
        except Exception:
            traceback.print_exc()
            yield table.Row(name, "not measured: see the error above", "", "", "", met=False)


sys.exit(main(sys.argv[1:]))
