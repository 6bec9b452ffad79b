"""The GitHub action's entry: turns its inputs, which arrive in the environment, into a command line."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from pinbot import cli
from pinbot.errors import UsageError
from pinbot.report import actions

_FLAGS = ("file", "tag", "base", "reason", "skip", "constrain")  # inputs that are the value of the flag of their name


def main() -> int:
    try:
        return _run()
    except UsageError as error:
        actions.annotate("error", error.message, None)
        return error.exit_code


def _run() -> int:
    """Run pinbot with the command line that the inputs make, and return its exit code."""
    try:
        words = shlex.split(_take_input("command"))
    except ValueError as error:
        raise UsageError(f"cannot read the input 'command': {error}; quote it as in a shell") from None
    names = _take_input("names").replace(",", " ").split()
    for name in names:
        if name.startswith("-"):
            raise UsageError(f"'{name}' is not an image's name; flags belong in the input 'command'")

    values = {flag: _take_input(flag) for flag in _FLAGS}
    with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
        if packed := _take_input("plan"):
            values["plan"] = f"{folder}/plan.json"
            Path(values["plan"]).write_bytes(actions.unpack(packed))
        options = [f"--{flag}={value}" for flag, value in values.items() if value]
        sys.argv[1:] = [*words[:1], *names, *options, *words[1:]]  # which evidence records
        return cli.main()


def _take_input(name: str) -> str:
    """Return an input, and take it out of the environment, which other programs would inherit."""
    return os.environ.pop(f"PINBOT_INPUT_{name.upper()}", "").strip()


if __name__ == "__main__":
    sys.exit(main())
