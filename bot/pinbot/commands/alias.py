"""Point each image's aliases, such as `latest`, at its merged pin. It needs no Docker engine.

It refuses on a branch that is no base, and on a commit that the remote's base does not have.

examples:
  pinbot alias
  pinbot alias 'ci_gpu*' --dry-run
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags
from pinbot.errors import PinbotError
from pinbot.features.aliases.alias import MOVED, WOULD_MOVE, AliasResult, point_aliases
from pinbot.project.project import Project
from pinbot.report import actions, markdown, progress, terminal

_HEADER = "Image", "Alias", "Result", "To"


def arguments(parser: ArgumentParser) -> None:
    flags.add_names(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show what would move")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    found = point_aliases(Project(args.file), args.names, dry_run=args.dry_run)
    errors = [(outcome.target.alias, outcome.error) for outcome in found if outcome.error]
    for alias, error in errors:
        progress.show_error(PinbotError(f"{alias}: {error.message}", error.help))
    changed = any(outcome.result in (MOVED, WOULD_MOVE) for outcome in found)
    rows = [_table_row(outcome) for outcome in found]
    if args.json:
        terminal.show_json({"changed": changed, "aliases": [_json(outcome) for outcome in found]})
    elif rows:
        terminal.show_table(_HEADER, rows)
    else:
        terminal.show("There is no alias to move; the key 'aliases' under [image NAME] names them.")
    actions.output("changed", changed)
    if rows:
        actions.summary(f"### pinbot: aliases\n\n{markdown.plain_table(_HEADER, rows)}")
    return max((error.exit_code for _, error in errors), default=0)


def _table_row(outcome: AliasResult) -> list[str]:
    target = outcome.target
    pin = target.pin.label if target.pin else ""
    return [target.name, target.alias.tag, outcome.result, outcome.why or pin]


def _json(outcome: AliasResult) -> dict[str, object]:
    target = outcome.target
    return {
        "name": target.name,
        "alias": str(target.alias),
        "pin": str(target.pin) if target.pin else None,
        "result": outcome.result,
        "reason": outcome.why,
        "old": outcome.old,
        "new": outcome.new,
        "error": outcome.error and outcome.error.to_json(),
    }
