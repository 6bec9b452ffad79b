"""List the images that nothing needs any more, with the bytes that they take. Only --yes deletes them.

It spares what any branch, tag or open pull request pins, what a base has pinned within 'keep' (90d) or
just before today's pin, all that is younger than that, what another project promoted, and every tag that
pinbot did not make. If any of this cannot be read, it deletes nothing.

examples:
  pinbot prune
  pinbot prune --production --yes
  pinbot prune --local --yes
"""

import time
from argparse import ArgumentParser, Namespace
from collections import Counter

from pinbot.commands import flags
from pinbot.core import formats
from pinbot.errors import Refusal
from pinbot.features.prune.prune import REFUSED, SPARED, JudgedImage, prune
from pinbot.project.project import Project
from pinbot.report import actions, markdown, terminal
from pinbot.util.text import count, duration, one_line, size

_HEADER = ("Image", "Repository", "Version", "Age", "Tags", "Frees", "State")


def arguments(parser: ArgumentParser) -> None:
    flags.add_names(parser)
    parser.add_argument("--production", action="store_true", help="prune production as well as staging")
    parser.add_argument("--local", action="store_true", help="prune the local engine; alone, it leaves staging be")
    parser.add_argument("--yes", action="store_true", help="delete what is listed")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    judged = prune(Project(args.file), args.names, production=args.production, local=args.local, delete=args.yes)
    unneeded = [entry for entry in judged if entry.state != SPARED]
    spared = [entry for entry in judged if entry.state == SPARED]
    rows = [_table_row(entry) for entry in unneeded]
    totals = _total_lines(unneeded, spared, deleted=args.yes)
    if args.json:
        freed = sum(entry.bytes for entry in unneeded)
        terminal.show_json({"bytes": freed, "images": _json(unneeded), "spared": _json(spared)})
    else:
        terminal.show_table(_HEADER, rows)
        terminal.show("\n".join(totals))
    actions.summary("\n\n".join([*map(markdown.text, totals), markdown.plain_table(_HEADER, rows) if rows else ""]))
    return Refusal.exit_code if any(entry.state == REFUSED for entry in unneeded) else 0


def _json(entries: list[JudgedImage]) -> list[dict[str, object]]:
    return [formats.to_json(entry, formats.PRUNE_FIELDS) for entry in entries]


def _table_row(entry: JudgedImage) -> list[str]:
    age = duration(max(time.time() - entry.created, 0)) if entry.created else ""
    version = one_line(entry.label, 48)
    place = f"{entry.repository} (engine)" if entry.store == "local" else entry.repository
    return [entry.name, place, version, age, str(len(entry.tags)), size(entry.bytes), entry.state]


def _total_lines(unneeded: list[JudgedImage], spared: list[JudgedImage], *, deleted: bool) -> list[str]:
    gone = [entry for entry in unneeded if entry.state != REFUSED]
    # The engine tells an image's size only with the layers that it shares.
    freed = "up to " if any(entry.store == "local" for entry in gone) else ""
    freed += size(sum(entry.bytes for entry in gone))
    if not unneeded:
        lines = ["There is nothing to delete."]
    elif deleted:
        lines = [f"Deleted {count(len(gone), 'image')}, which frees {freed}."]
    else:
        lines = [f"{count(len(gone), 'image')} can go, which frees {freed}. Add --yes to delete."]
    reasons = Counter(entry.reason for entry in spared)
    if reasons:
        lines.append("Spared: " + ", ".join(f"{reason} ({number:,})" for reason, number in reasons.most_common()) + ".")
    return lines
