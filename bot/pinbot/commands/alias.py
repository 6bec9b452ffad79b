"""Point each image's aliases, such as `latest`, at its merged pin. It needs no Docker engine.

It refuses on a branch that is no base, and on a commit that the remote's base does not have.

examples:
  pinbot alias
  pinbot alias 'ci_gpu*' --dry-run
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.errors import PinbotError
from pinbot.features.aliases.alias import MOVED, WOULD_MOVE, Pointed, point_aliases
from pinbot.project.project import Project
from pinbot.report import actions, markdown, progress, terminal

_HEADER = "Image", "Alias", "Result", "To"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs (default: all)")
    parser.add_argument("--dry-run", action="store_true", help="only show what would move")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    found = point_aliases(Project(args.file), args.names, dry_run=args.dry_run)
    errors = [(each.target.alias, each.error) for each in found if each.error]
    for alias, error in errors:
        progress.show_error(PinbotError(f"{alias}: {error.message}", error.help))
    changed = any(each.result in (MOVED, WOULD_MOVE) for each in found)
    rows = [_row(each) for each in found]
    if args.json:
        terminal.show_json({"changed": changed, "aliases": [_json(each) for each in found]})
    elif rows:
        terminal.show_table(_HEADER, rows)
    else:
        terminal.show("There is no alias to move; the key 'aliases' under [image NAME] names them.")
    actions.output("changed", changed)
    if rows:
        actions.summary(f"### pinbot: aliases\n\n{markdown.plain_table(_HEADER, rows)}")
    return max((error.exit_code for _, error in errors), default=0)


def _row(pointed: Pointed) -> list[str]:
    target = pointed.target
    pin = target.pin.label if target.pin else ""
    return [target.name, target.alias.tag, pointed.result, pointed.why or pin]


def _json(pointed: Pointed) -> dict[str, object]:
    target, error = pointed.target, pointed.error
    return {
        "name": target.name,
        "alias": str(target.alias),
        "pin": str(target.pin) if target.pin else None,
        "result": pointed.result,
        "reason": pointed.why,
        "old": pointed.old,
        "new": pointed.new,
        "error": {"message": error.message, "help": error.help} if error else None,
    }
