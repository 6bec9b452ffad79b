"""Standard output: a command's result, as lines, a table or JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from pinbot.core.text import clean
from pinbot.report import actions

_STYLES = {
    **dict.fromkeys(("build", "take", "retag", "stale", "held", "declined", "incomplete"), "yellow"),
    **dict.fromkeys(("refused", "unknown", "failed", "missing", "broken"), "red"),
    **dict.fromkeys(("ok", "current", "proposed", "built", "validated", "promoted"), "green"),
}


def show(text: str) -> None:
    print(actions.inert(clean(text)))


def show_json(value: object) -> None:
    # Escaped, the runner's old command syntax is still the same JSON.
    print(json.dumps(value, indent=2).replace("##[", r"#\u0023["))


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A terminal gets wrapping and colour. Elsewhere a row is one line, for grep and awk."""
    if not rows:
        return
    cells = [[" ".join(clean(cell).split()) or "-" for cell in row] for row in rows]
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
        for row in ([title.upper() for title in header], *cells):
            show("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(title, overflow="fold") for title in header), box=box.SIMPLE_HEAD, show_edge=False)
    for row in cells:
        table.add_row(*(Text(cell, style=_STYLES.get(cell, "")) for cell in row))
    Console().print(table)
