"""Print all pins. It uses no network, but for --candidate.

examples:
  pinbot list
  pinbot list --json | jq -r .ci_gpu
  pinbot list --env >> "$GITHUB_ENV"
"""

import os
import re
from argparse import ArgumentParser, Namespace

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError
from pinbot.project.location import Location
from pinbot.report import actions, progress, terminal


def arguments(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one object, name to reference (null if not built)")
    form.add_argument("--env", action="store_true", help="NAME=reference lines, for the pins that are built")
    parser.add_argument("--candidate", action="store_true", help="the images for the committed tree, pinned yet or not")
    parser.add_argument("--or-pin", action="store_true", help="with --candidate: the pin of one that cannot be found")


def run(args: Namespace) -> int:
    if args.or_pin and not args.candidate:
        raise UsageError("--or-pin goes with --candidate", "add that, or drop it")
    pins = Pins(Location(args.file).read())
    names = pins.names
    if pins.ini.of_kind("image"):
        from pinbot.core.config.names import image_names

        names, unlisted = image_names(pins, os.environ)
        for section in () if args.candidate else unlisted:
            message = f"[{section.title}] has no pin yet, and its axes are in a file; 'pinbot plan' lists its images"
            progress.warn(message, section.place)
    images = _candidates(args, names) if args.candidate else {name: pins.reference(name) for name in names}
    references = {name: str(image) if image else None for name, image in images.items()}
    if not references and not pins.ini.of_kind("image"):
        progress.warn("the file holds no pin", Place(pins.ini.file))
    if args.json:
        terminal.show_json(references)
    elif args.env:
        _show_env({name: reference for name, reference in references.items() if reference})
    else:
        width = max(map(len, references), default=0)
        for name, reference in references.items():
            terminal.show(f"{name:<{width}}  {reference or '(not built yet)'}")
    actions.output_json("pins", references)
    return 0


def _candidates(args: Namespace, names: list[str]) -> dict[str, Reference | None]:
    from pinbot.features.query.candidate import images_for_tree
    from pinbot.project.project import Project

    project = Project(args.file)
    names = list(dict.fromkeys([*names, *project.config.recipes]))
    return images_for_tree(project, names, or_pin=args.or_pin)


def _show_env(references: dict[str, str]) -> None:
    owners: dict[str, str] = {}
    for name in references:
        variable = re.sub(r"[^A-Z0-9]|^(?=\d)", "_", name.upper())
        if owners.setdefault(variable, name) != name:
            raise UsageError(f"{owners[variable]} and {name} would both be ${variable}", "rename one, or use --json")
    for variable, name in owners.items():
        print(f"{variable}={references[name]}")
