"""Show a pin's past values, newest first, through renames of the INI and changes of a shared variable.

examples:
  pinbot history ci_gpu
  pinbot history ci_gpu --json | jq -r '.[1].reference'
"""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from typing import Any

from pinbot.commands import flags
from pinbot.project.project import Project
from pinbot.report import terminal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an image, or a tag variable")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project = Project(args.file)
    name = project.config.select_one(args.name, or_group=True)
    records: list[dict[str, Any]] = [
        {
            "date": datetime.fromtimestamp(commit.time, UTC).isoformat(),
            "commit": commit.id,
            "reference": str(pin) if pin else None,
            "subject": commit.subject,
        }
        for commit, pin in reversed(project.history.of(name))
    ]
    if args.json:
        terminal.show_json(records)
    elif records:
        rows = [[r["date"][:10], r["commit"][:9], r["reference"] or "(empty)", r["subject"]] for r in records]
        terminal.show_table(("Date", "Commit", "Reference", "Subject"), rows)
    else:
        terminal.show(f"No commit has pinned {name} yet.")
    return 0
