"""Fuzz one of pinbot's parsers. It exits 1 if an input crashes it, hangs it or takes far more than linear time.

Where atheris is installed, coverage guides the search.

  python -m tests.fuzz ini --seconds 600
  python -m tests.fuzz ini --replay /tmp/pinbot-fuzz-ini-xyz/1
"""

import argparse
import importlib.util
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from . import targets
from .mutations import LONGEST, mutate
from .runner import Fuzzer


def main():
    sys.path.append(str(Path(__file__).parents[1]))  # targets import `support`, as tests do
    parser = argparse.ArgumentParser(
        "python -m tests.fuzz", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("target", choices=targets.NAMES)
    parser.add_argument("--seconds", type=float, default=60, help="how long to run, by the clock (default: 60)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one saved input, with its traceback")
    args = parser.parse_args()
    if args.replay:
        targets.load(args.target).run(args.replay.read_bytes())
    elif importlib.util.find_spec("atheris"):
        fuzz_with_coverage(args)
    else:
        fuzz_blindly(args)


def fuzz_blindly(args):
    fuzzer = Fuzzer(targets.load(args.target), args.seed)
    deadline = time.monotonic() + args.seconds
    while time.monotonic() < deadline:
        fuzzer.step()
    sys.exit(report(args, fuzzer, "without coverage"))


def fuzz_with_coverage(args):
    import atheris

    with atheris.instrument_imports(include=["pinbot"]):
        target = targets.load(args.target)
    fuzzer = Fuzzer(target, args.seed)
    deadline = time.monotonic() + args.seconds

    def try_input(data):
        fuzzer.try_input(data)
        if time.monotonic() > deadline:
            os._exit(report(args, fuzzer, "guided by coverage"))  # libFuzzer never returns

    def mutator(data, _longest, seed):
        rng = random.Random(seed)
        return mutate(data if rng.random() < 0.9 else rng.choice(target.SEEDS), target, rng)

    flags = [f"-seed={args.seed}", f"-max_len={LONGEST}", "-verbosity=0"]
    flags.append("-report_slow_units=100000")  # it goes by the clock, and would leave files in this folder
    atheris.Setup([sys.argv[0], *flags], try_input, custom_mutator=mutator)
    atheris.Fuzz()


def report(args, fuzzer, method):
    """Returns the exit code."""
    work = f"{fuzzer.runs:,} runs in {time.process_time():.0f} s of CPU time"
    print(f"{args.target}, seed {args.seed}, {method}: {work}, {len(fuzzer.findings)} found", flush=True)
    if not fuzzer.findings:
        return 0
    folder = Path(tempfile.mkdtemp(prefix=f"pinbot-fuzz-{args.target}-"))
    for number, (fault, data) in enumerate(fuzzer.findings.items(), 1):
        (folder / str(number)).write_bytes(data)
        print(f"{fault}\n  {folder / str(number)}: {data[:200]!r}", flush=True)
    return 1


main()
