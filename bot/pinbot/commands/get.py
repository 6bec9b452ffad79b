"""Print one pin's reference, or a variable's value. It uses no network.

examples:
  docker run --rm "$(pinbot get ci_cpu)" make test
  pinbot get ci_gpu --at v1.2.0
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from pinbot.core.pins.values import Pins, not_built
from pinbot.project.location import Location


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a key, or section.key")
    parser.add_argument("--at", metavar="REV", help="read it at a git revision")


def run(args: Namespace) -> int:
    location, wanted = Location(args.file), args.name
    if args.at:
        from pinbot.project.history import History
        from pinbot.services.git.repository import Git

        history = History(location, Git(location.root))
        pins = history.pins_at(args.at)
        wanted = pins.find(wanted) or history.former_name(wanted, pins)
    else:
        pins = Pins(location.read())
    name = pins.find(wanted)
    if not name and pins.ini.of_kind("image"):  # an image need not have a line among the pins yet
        from pinbot.core.config.config import Config

        name = Config(pins.ini, os.environ).select_one(wanted)
    name = name or pins.require(wanted)
    is_variable = name in pins.values and name not in pins.names
    if not (value := pins.text(name) if is_variable else pins.reference(name)):
        raise not_built(name)
    print(value)
    if "GITHUB_OUTPUT" in os.environ:
        from pinbot.report import actions

        actions.output("ref", str(value))
    return 0
