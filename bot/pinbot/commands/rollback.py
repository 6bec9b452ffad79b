"""Propose a pin's earlier value on a branch of its own, with no build and no validation.

Once that is merged, bumps leave the pin alone until the image's inputs change.

examples:
  pinbot rollback ci_gpu
  pinbot rollback ci_gpu --to v1.2.0
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.commands import shared
from pinbot.core import formats
from pinbot.project.project import Project
from pinbot.report import actions, terminal
from pinbot.tasks.rollback import rollback


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an image, or a tag variable")
    parser.add_argument("--to", metavar="REV", help="go back to the pin of this revision (default: the one before)")
    parser.add_argument("--base", metavar="BRANCH", help="propose against this branch, whatever 'base' says")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    project = Project(args.file, args.base)
    moves, published = rollback(project, project.config.select_one(args.name, or_group=True), args.to)
    if args.json:
        pins = {move.name: str(move.pin) for move in moves}
        pull = formats.to_json(published, formats.PULL_REQUEST_FIELDS)
        terminal.show_json({"changed": published.changed, "pins": pins, "pull_request": pull})
    else:
        terminal.show_table(("Image", "Back to"), [[move.name, str(move.pin)] for move in moves])
        shared.show_published(published)
    actions.output("changed", published.changed)
    shared.output_published(published)
    return 0
