"""Print one pin's reference, or a variable's value. It uses no network, but for --candidate.

examples:
  docker run --rm "$(pinbot get ci_cpu)" make test
  pinbot get ci_gpu --at v1.2.0
  pinbot get ci_gpu --candidate    # in CI, on a branch that may change the image
"""

import os
from argparse import ArgumentParser, Namespace

from pinbot.core.pins.values import Pins, not_built
from pinbot.project.location import Location


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a key, or section.key")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--at", metavar="REV", help="read it at a git revision")
    which.add_argument("--candidate", action="store_true", help="the image for the committed tree, pinned yet or not")


def run(args: Namespace) -> int:
    value = _candidate(args.file, args.name) if args.candidate else _pinned(Location(args.file), args.name, args.at)
    print(value)
    if "GITHUB_OUTPUT" in os.environ:
        from pinbot.report import actions

        actions.output("ref", value)
    return 0


def _pinned(location: Location, wanted: str, revision: str | None) -> str:
    """Return the reference of a pin, or the value of a variable: in the work tree, or at `revision`."""
    if revision:
        from pinbot.project.history import History
        from pinbot.services.git.repository import Git

        history = History(location, Git(location.root))
        pins = history.pins_at(revision)
        wanted = pins.find(wanted) or history.former_name(wanted, pins)
    else:
        pins = Pins(location.read())
    name = pins.find(wanted)
    if not name and pins.ini.of_kind("image"):  # an image need not have a line among the pins yet
        from pinbot.core.config.names import one_image

        name = one_image(pins, os.environ, wanted)
    name = name or pins.require(wanted)
    is_variable = name in pins.values and name not in pins.names
    value = pins.text(name) if is_variable else pins.reference(name)
    if not value:
        raise not_built(name)
    return str(value)


def _candidate(file: str | None, wanted: str) -> str:
    from pinbot.features.query.candidate import images_for_tree
    from pinbot.project.project import Project

    project = Project(file)
    name = project.config.select_one(wanted)
    image = images_for_tree(project, [name])[name]
    if not image:
        raise not_built(name)
    return str(image)
