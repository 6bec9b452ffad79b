"""Propose the earlier values of pins on a branch of their own, with no build and no validation.

The children that were built on an image go back with it. Once that is merged, bumps leave the
pins alone until the images' own files or settings change, or a refresh
that was rolled back is due again.

examples:
  pinbot rollback ci_gpu
  pinbot rollback 'ci_gpu*' ci_arm --to v1.2.0
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, shared
from pinbot.core import formats
from pinbot.features.rollback.rollback import rollback
from pinbot.project.project import Project
from pinbot.report import actions, terminal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="images, globs or tag variables")
    parser.add_argument("--to", metavar="REV", help="go back to the pin of this revision (default: the one before)")
    parser.add_argument("--base", metavar="BRANCH", help="propose against this branch, whatever 'base' says")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project = Project(args.file, args.base)
    moves, left_behind, published = rollback(project, args.names, args.to)
    if args.json:
        pins = {move.name: str(move.pin) for move in moves}
        pull = formats.to_json(published, formats.PULL_REQUEST_FIELDS)
        terminal.show_json(
            {"changed": published.changed, "pins": pins, "left_behind": left_behind, "pull_request": pull}
        )
    else:
        terminal.show_table(("Image", "Back to"), [[move.name, str(move.pin)] for move in moves])
        shared.show_published(published)
    actions.output("changed", published.changed)
    shared.output_published(published)
    return 0
