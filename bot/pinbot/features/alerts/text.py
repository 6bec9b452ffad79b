"""The text of the issue that says what is failing."""

from __future__ import annotations

from collections import defaultdict
from urllib.parse import unquote

from pinbot.core.bases import Scope
from pinbot.features.alerts.alert import BUMP, Alert
from pinbot.report import markdown as md
from pinbot.util.text import count, first_few, one_line

_LONGEST_BODY = 65_536
_LONGEST_COMMAND = 1000
# From the most to the least: how many rows, how long a reason, and how many names of the other images.
_DETAILS = (200, 600, 2000), (50, 300, 2000), (20, 100, 500), (10, 40, 100), (0, 0, 10)


def title(scope: Scope, kind: str) -> str:
    ini = f" ({unquote(scope.ini)})" if scope.ini else ""
    return one_line(f"CI image {kind}s are failing on {scope.base}{ini}")


def body(alert: Alert, scope: Scope, run_url: str, kind: str = BUMP) -> str:
    """As much detail as fits in GitHub's limit. `run_url` is that of the run which changes it, if it has one."""
    for rows, length, names in _DETAILS:
        parts = _failing(alert, scope, kind, rows, length, names) if alert else ["All is well again."]
        if run_url:
            parts.append(f"Last changed by {md.link('this run', run_url)}.")
        parts.append("pinbot rewrites this text, and closes the issue when all is well. Put your notes in a comment.")
        text = "\n\n".join([*parts, alert.marker(scope, length, kind)])
        if len(text) <= _LONGEST_BODY:
            break
    return text


def _failing(alert: Alert, scope: Scope, kind: str, most_rows: int, length: int, most_names: int) -> list[str]:
    parts = []
    if alert.stop:
        what = f"A bump of {md.text(first_few(alert.stopped))}" if alert.stopped else f"The {kind}"
        parts.append(f"**{what} stopped:** {md.text(alert.stop.reason, 600)}")
        parts.append(f"To reproduce it: {md.code(alert.stop.command, _LONGEST_COMMAND)}")
    if alert.failures:
        noun, verb = ("image", "bumped") if kind == BUMP else (kind, "proposed")
        parts.append(f"**{count(len(alert.failures), noun)} cannot be {verb},** so CI stays on the old pins.")
        names = _varied_first(alert)
        rows = []
        for name in names[:most_rows]:
            failure = alert.failures[name]
            rows.append([md.code(name), md.text(failure.reason, length), md.code(failure.command, _LONGEST_COMMAND)])
        parts.append(md.table((noun.title(), "Why", "To reproduce it"), rows))
        if names[most_rows:]:
            parts.append(f"Also: {first_few([md.code(name) for name in names[most_rows:]], most_names)}.")
    parts.append(f"Run a command in a checkout of {md.code(scope.base)}, with the registry's login.")
    return parts


def _varied_first(alert: Alert) -> list[str]:
    """One image for each reason comes before those that repeat it."""
    alike: dict[str, list[str]] = defaultdict(list)
    for name in sorted(alert.failures):
        alike[alert.failures[name].reason].append(name)
    return [names[0] for names in alike.values()] + [name for names in alike.values() for name in names[1:]]
