"""Show, for each pin: whether it resolves, its age, size and platforms, whether it is stale and why, any
hold, and any newer tag in staging. It exits 0 whatever it finds, or 3 if a look-up failed.

examples:
  pinbot status
  pinbot status --json | jq -r '.[] | select(.stale).name'
"""

import math
import time
from argparse import ArgumentParser, Namespace

from pinbot.commands import flags
from pinbot.core import formats
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.features.query.status import Status, status_of
from pinbot.project.project import Project
from pinbot.report import actions, folding, markdown, progress, terminal
from pinbot.report.repeats import warn_each
from pinbot.util.text import duration, size


def arguments(parser: ArgumentParser) -> None:
    flags.add_names(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project = Project(args.file)
    statuses = status_of(project, project.config.select(args.names))
    header = "Image", "Pin", "State", "Age", "Size", "Platforms", "Notes"
    rows = [_table_row(each) for each in statuses]
    if args.json:
        terminal.show_json([formats.to_json(each, formats.STATUS_FIELDS) for each in statuses])
    elif rows:
        terminal.show_table(header, _folded_rows(statuses) if len(rows) > folding.MANY else rows)
    else:
        terminal.show(f"{project.location.shown} holds no pin.")
    warn_each((status.name, reason, None) for status in statuses for reason in status.skipped)
    for help in dict.fromkeys(each.help for each in statuses if each.help):
        progress.say(f"help: {help}")
    actions.summary(markdown.plain_table(header, rows))
    return ServiceError.exit_code if any(each.errors for each in statuses) else 0


def _table_row(status: Status) -> list[str]:
    notes = [f"held: {status.hold}"] if status.hold else []
    offer = "a new image to follow" if status.is_followed else "newer tag in staging"
    newer = [f"{offer}: {status.newer_tag}"] if status.newer_tag else []
    notes += [*status.reasons, *newer, *status.errors]
    return [
        status.name,
        Reference.parse(status.reference).label if status.reference else "",
        "stale" if status.stale and status.state == "ok" else status.state,
        duration(max(time.time() - status.created, 0)) if status.created else "",
        size(status.size) if status.size else "",
        ", ".join(platform.removeprefix("linux/") for platform in status.platforms),
        "; ".join(notes),
    ]


def _folded_rows(statuses: list[Status]) -> list[list[str]]:
    """Return the rows with like ones merged, showing the age of the oldest image and the size of the largest."""
    by_name = {status.name: status for status in statuses}
    rows = {name: _table_row(status) for name, status in by_name.items()}
    alike = [folding.Row(name, (state, platforms), notes) for name, _, state, _, _, platforms, notes in rows.values()]
    folded = []
    for names, (state, platforms), notes in folding.fold(alike):
        oldest = min(names, key=lambda name: by_name[name].created or math.inf)
        largest = max(names, key=lambda name: by_name[name].size or 0)
        extremes = [rows[oldest][3], rows[largest][4]]
        if len(names) > 1:
            extremes = [f"up to {each}" if each else "" for each in extremes]
        pin = folding.in_common(rows[name][1] for name in names)
        folded.append([folding.label(names, by_name), pin, state, *extremes, platforms, notes])
    return folded
