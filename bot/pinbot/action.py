"""The GitHub action's entry: turns its inputs, which arrive in the environment, into a command line."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from pathlib import Path

from pinbot import cli
from pinbot.errors import UsageError
from pinbot.report import actions

_FLAGS = ("file", "tag", "base", "reason", "skip")  # inputs that are the value of the flag of their name


def main() -> int:
    try:
        words = shlex.split(_take_input("command"))
    except ValueError as error:
        return _refuse(f"cannot read the input 'command': {error}; quote it as in a shell")
    names = _take_input("names").replace(",", " ").split()
    for name in names:
        if name.startswith("-"):
            return _refuse(f"'{name}' is not an image's name; flags belong in the input 'command'")

    values = {flag: _take_input(flag) for flag in _FLAGS}
    packed = _take_input("plan")
    try:
        plan = actions.unpack(packed) if packed else b""
    except UsageError as error:
        return _refuse(error.message)
    with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
        if packed:
            values["plan"] = f"{folder}/plan.json"
            Path(values["plan"]).write_bytes(plan)
        options = [f"--{flag}={value}" for flag, value in values.items() if value]
        sys.argv[1:] = [*words[:1], *names, *options, *words[1:]]  # which evidence records
        return cli.main()


def _take_input(name: str) -> str:
    return os.environ.pop(f"PINBOT_INPUT_{name.upper()}", "").strip()


def _refuse(message: str) -> int:
    actions.annotate("error", message, None)
    return UsageError.exit_code


if __name__ == "__main__":
    sys.exit(main())
