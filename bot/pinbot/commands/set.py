"""Change one pin or variable in the work tree, and no other byte, once the new reference resolves.

A pin that uses a variable is written out in full; setting the variable moves all that use it.

examples:
  pinbot set ci_gpu tlcpack/ci-gpu:20230318-060139-2ff41c615
  pinbot set ci_tag 20260705-142349-cfb98e93
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace

from pinbot.core.parallel import each
from pinbot.core.pin_edits import set_values
from pinbot.core.reference import TAG, Reference
from pinbot.errors import Refusal, UsageError
from pinbot.report import actions, progress
from pinbot.stages.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("value", metavar="REF", help="an image reference, or a variable's new value")
    parser.add_argument("--offline", action="store_true", help="do not check that it resolves")


def run(args: Namespace) -> int:
    project = Project(args.file)
    config, pins, value = project.config, project.config.pins, args.value.strip()
    name = pins.find(args.name) or config.select_one(args.name)
    if name in config.recipes:
        Reference.parse(value)
        if not any(mark in value for mark in "/:@"):
            example = config.pinned[name].tagged(value) if name in config.pinned else "REPOSITORY:TAG"
            raise UsageError(f"'{value}' is not a whole reference", f"write it as {example}")
    elif any(tag.variable == name for tag in config.shared_tags.values()) and not re.fullmatch(TAG, value):
        raise UsageError(f"{name} holds a tag, and '{value}' is not one", "give only the tag, with no digest")
    elif not re.fullmatch(r"[\w.:/@\[\]-]+", value):
        raise UsageError(f"'{value}' cannot be part of a reference", "use letters, digits and . _ - : / @")

    edited = set_values(pins, {name: value})
    moved = {pin: new for pin, new in edited.references().items() if new != config.pinned.get(pin)}
    if not args.offline:
        each(lambda reference: _require(project, reference), moved.values())
    if edited.ini.text != pins.ini.text:
        project.location.save(edited.ini)
    for pin, new in moved.items():
        progress.say(f"{pin}: {config.pinned.get(pin) or '(empty)'} -> {new}")
    actions.output("changed", bool(moved))
    return 0


def _require(project: Project, reference: Reference) -> None:
    if not project.image(reference):
        raise Refusal(f"{reference} does not exist", "check it, or skip this look-up with --offline")
