"""The GitHub action's entry: turns its inputs, which arrive in the environment, into a command line."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from pathlib import Path

from pinbot import cli
from pinbot.report import actions


def main() -> int:
    def given(name: str) -> str:
        return os.environ.pop(f"PINBOT_INPUT_{name}", "").strip()

    try:
        words = shlex.split(given("COMMAND"))
    except ValueError as error:
        actions.annotate("error", f"cannot read the input 'command': {error}; quote it as in a shell", None)
        return 2
    names = given("NAMES").replace(",", " ").split()
    if flags := [name for name in names if name.startswith("-")]:
        actions.annotate("error", f"'{flags[0]}' is not an image's name; flags belong in the input 'command'", None)
        return 2
    with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
        options = [f"--{name.lower()}={value}" for name in ("FILE", "TAG") if (value := given(name))]
        if plan := given("PLAN"):
            Path(folder, "plan.json").write_bytes(actions.unpack(plan))
            options.append(f"--plan={folder}/plan.json")
        return cli.main([*words[:1], *names, *options, *words[1:]])


if __name__ == "__main__":
    sys.exit(main())
