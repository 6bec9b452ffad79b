"""Show each image's status in one word, with why and the next step: current, stale, waiting, failing,
declined, held, missing, unbuilt or unknown. It exits 0 whatever it finds, or 3 if a registry's look-up failed.

examples:
  pinbot status
  pinbot status --json | jq -r '.[] | select(.status == "failing").next'
"""

import math
import os
import time
from argparse import ArgumentParser, Namespace

from pinbot.commands import flags
from pinbot.core import formats
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError, UnsetArgument
from pinbot.features.alerts.alert_issue import AlertIssue
from pinbot.features.query.status import Status, status_of
from pinbot.project.project import Project
from pinbot.report import actions, folding, markdown, progress, terminal
from pinbot.util.text import duration


def arguments(parser: ArgumentParser) -> None:
    flags.add_names(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project, unset = _open(args.file)
    statuses = status_of(project, project.config.select(args.names), unset)
    if project.settings.alerts and project.git.has_commits() and project.clone.github:
        _add_alert(project, statuses)
    for status in statuses:
        status.next = status.next and progress.pasteable(status.next)
    header = "Image", "Status", "Age", "Pin", "Why", "Next"
    rows = [_table_row(each) for each in statuses]
    if args.json:
        terminal.show_json([formats.to_json(each, formats.STATUS_FIELDS) for each in statuses])
    elif rows:
        terminal.show_table(header, _folded_rows(statuses) if len(rows) > folding.MANY else rows)
    else:
        terminal.show(f"{project.location.shown} holds no pin.")
    idle = [each for each in statuses if each.status not in ("failing", "waiting") and each.stale is None]
    progress.warn_each((each.name, why, None) for each in idle for why in each.skipped)
    for help in dict.fromkeys(each.help for each in statuses if each.help):
        progress.say(f"help: {help}")
    actions.summary(markdown.plain_table(header, rows))
    return ServiceError.exit_code if any(each.errors for each in statuses) else 0


def _open(file: str | None) -> tuple[Project, list[str]]:
    """Return the project, and the variables of `args` that are not set. Those get a value that names no image."""
    unset: list[str] = []
    while True:
        try:
            return Project(file), unset
        except UnsetArgument as error:
            progress.warn(f"{error.message}; the other commands need it", error.place)
            unset.append(error.variable)
            os.environ[error.variable] = "(no value)"


def _add_alert(project: Project, statuses: list[Status]) -> None:
    """Add what the alert's issue says. Only that knows of a build that failed, or of a bump that stopped."""
    try:
        alerts = AlertIssue(project.location, project.clone.base).read()
    except ServiceError as error:
        progress.warn(f"cannot see the alert, so a stale image may be failing: {error}")
        return
    for issue, alert in alerts[:1]:
        if alert.stop:
            progress.warn(f"the last bump stopped: {alert.stop.reason}; see {issue.url}")
        for status in statuses:
            if failure := alert.failures.get(status.name):
                status.mark_failing(f"{failure.reason} ({issue.url})", failure.command)


def _table_row(status: Status) -> list[str]:
    notes = [status.hold] if status.hold else []
    notes += status.reasons
    if status.newer_tag and status.status == "current":
        notes.append(f"newer tag in staging: {status.newer_tag}")
    return [
        status.name,
        status.status,
        duration(max(time.time() - status.created, 0)) if status.created else "",
        Reference.parse(status.reference).label if status.reference else "",
        "; ".join([*notes, *status.errors]),
        status.next or "",
    ]


def _folded_rows(statuses: list[Status]) -> list[list[str]]:
    """Return the rows with like ones merged, showing the age and the next step of the oldest image."""
    by_name = {status.name: status for status in statuses}
    rows = {name: _table_row(status) for name, status in by_name.items()}
    folded = []
    for names, (word,), why in folding.fold([folding.Row(name, (row[1],), row[4]) for name, row in rows.items()]):
        _, _, age, _, _, step = rows[min(names, key=lambda name: by_name[name].created or math.inf)]
        pin = folding.in_common(rows[name][3] for name in names)
        folded.append(
            [folding.label(names, by_name), word, f"up to {age}" if age and names[1:] else age, pin, why, step]
        )
    return folded
