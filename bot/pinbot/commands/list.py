"""Print all pins. It uses no network.

examples:
  pinbot list
  pinbot list --json | jq -r .ci_gpu
  pinbot list --env >> "$GITHUB_ENV"
"""

from __future__ import annotations

import json
import os
import re
from argparse import ArgumentParser, Namespace

from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError
from pinbot.project.location import Location
from pinbot.report import actions, progress, terminal


def arguments(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one object, name to reference (null if not built)")
    form.add_argument("--env", action="store_true", help="NAME=reference lines, for the pins that are built")


def run(args: Namespace) -> int:
    pins = Pins(Location(args.file).read())
    names = pins.names
    if pins.ini.of_kind("image"):
        from pinbot.core.config.config import Config

        names = list(dict.fromkeys([*names, *Config(pins.ini, os.environ).recipes]))
    references = {name: str(pins.reference(name) or "") or None for name in names}
    if not names:
        progress.warn("the file holds no pin", Place(pins.ini.file))
    if args.json:
        terminal.show_json(references)
    elif args.env:
        _show_env({name: reference for name, reference in references.items() if reference})
    else:
        width = max(map(len, references), default=0)
        for name, reference in references.items():
            terminal.show(f"{name:<{width}}  {reference or '(not built yet)'}")
    actions.output("pins", json.dumps(references))
    return 0


def _show_env(references: dict[str, str]) -> None:
    owners: dict[str, str] = {}
    for name in references:
        variable = re.sub(r"[^A-Z0-9]|^(?=\d)", "_", name.upper())
        if owners.setdefault(variable, name) != name:
            raise UsageError(f"{owners[variable]} and {name} would both be ${variable}", "rename one, or use --json")
    for variable, name in owners.items():
        print(f"{variable}={references[name]}")
