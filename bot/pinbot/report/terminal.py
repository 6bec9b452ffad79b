"""Standard output: a command's result, as lines, a table or JSON."""

import json
import shutil
import sys
from collections.abc import Sequence

from pinbot.report import actions
from pinbot.util.text import clean

_GAP = 2  # between columns
_STYLES = {
    **dict.fromkeys(("build", "take", "retag", "stale", "held", "declined", "incomplete"), "yellow"),
    **dict.fromkeys(("refused", "unknown", "failed", "missing", "broken"), "red"),
    **dict.fromkeys(("ok", "current", "proposed", "built", "validated", "promoted"), "green"),
}


def show(text: str) -> None:
    """Print text without credentials, control characters, or commands for Actions' runner."""
    print(actions.inert(clean(text)))


def show_json(value: object) -> None:
    # Escaped, the runner's old command syntax is still the same JSON.
    print(json.dumps(value, indent=2).replace("##[", r"#\u0023["))


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table: wrapped and coloured on a terminal with room, elsewhere a line to a row, for grep and awk."""
    if not rows:
        return
    cells = [[" ".join(clean(cell).split()) or "-" for cell in row] for row in rows]
    columns = list(zip(header, *cells, strict=True))
    room = shutil.get_terminal_size().columns - _GAP * len(header)
    widths = _widths(columns, room) if sys.stdout.isatty() else None
    if widths:
        _show_wrapped(header, cells, widths)
    else:
        _show_plain([[title.upper() for title in header], *cells])


def _show_plain(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        show((" " * _GAP).join(padded).rstrip())


def _show_wrapped(header: Sequence[str], cells: list[list[str]], widths: list[int]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (Column(title, width=width, overflow="fold") for title, width in zip(header, widths, strict=True))
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for row in cells:
        table.add_row(*(Text(cell, style=_STYLES.get(cell, "")) for cell in row))
    Console().print(table)


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int] | None:
    """Return column widths that break no word, or None if none fit. People copy references from tables."""
    widths = [max(len(word) for cell in column for word in cell.split()) for column in columns]
    if sum(widths) > room:
        return None
    wanted = [max(map(len, column)) for column in columns]
    # Each gets an even share of what is left. Those that need least go first, and leave the rest more.
    by_need = sorted(range(len(columns)), key=lambda index: wanted[index] - widths[index])
    for done, index in enumerate(by_need):
        share = (room - sum(widths)) // (len(columns) - done)
        widths[index] = min(wanted[index], widths[index] + share)
    return widths
