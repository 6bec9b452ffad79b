"""The long run: ci/rig.sh env PYTHONPATH=tests python -m differential --cases 1000"""

import argparse
import os
import socket
import sys
import tempfile
from collections import Counter
from pathlib import Path

from differential.compare import Batch, push_bases
from support.project import Project

_BATCH = 50


def main():
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, nargs="+", help="just these")
    parser.add_argument("--frontend", default="", help="an image for `# syntax=` that knows COPY --parents")
    options = parser.parse_args()
    seeds = options.seeds or range(options.first, options.first + options.cases)

    counts, findings = Counter(), 0
    with socket.socket() as closed, tempfile.TemporaryDirectory() as shared:
        closed.bind(("127.0.0.1", 0))

        def project(folder):
            return Project(Path(folder), os.environ["RIG_REGISTRY"], "", f"http://127.0.0.1:{closed.getsockname()[1]}")

        bases = push_bases(project(shared))
        for start in range(0, len(seeds), _BATCH):
            with tempfile.TemporaryDirectory() as folder:
                batch = Batch(project(folder), bases, seeds[start : start + _BATCH], options.frontend)
                batch.compare(through_command=2)
            counts += batch.counts
            findings += len(batch.findings)
            print(*batch.findings, f"{dict(counts)}, findings: {findings}", sep="\n", flush=True)
    return 1 if findings else 0


sys.exit(main())
