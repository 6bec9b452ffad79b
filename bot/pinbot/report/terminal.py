"""Standard output: a command's result, as lines, a table or JSON."""

import json
import re
import sys
import textwrap
from collections.abc import Sequence
from itertools import accumulate

from pinbot.report import actions
from pinbot.util.text import clean

_GAP = 2  # between columns
_STYLES = {
    **dict.fromkeys(("build", "take", "retag", "stale", "unbuilt", "held", "declined", "incomplete"), "yellow"),
    **dict.fromkeys(("refused", "unknown", "failed", "failing", "missing"), "red"),
    **dict.fromkeys(("current", "proposed", "waiting", "pinned", "built", "validated", "promoted"), "green"),
}


def show(text: str) -> None:
    """Print text without credentials, control characters, or commands for Actions' runner."""
    print(actions.inert(clean(text)))


def show_json(value: object) -> None:
    # Escaped, the runner's old command syntax is still the same JSON.
    print(json.dumps(value, indent=2).replace("##[", r"#\u0023["))


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table: coloured and within the width of a terminal, elsewhere a line to a row, for grep and awk."""
    if not rows:
        return
    titles = [title.upper() for title in header]
    cells = [[" ".join(clean(cell).split()) or "-" for cell in row] for row in rows]
    widths = [max(map(len, column)) + _GAP for column in zip(titles, *cells, strict=True)]
    if not sys.stdout.isatty():
        for row in (titles, *cells):
            show("".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for row in (titles, *cells):
        ends = (start + len(cell) for start, cell in zip(accumulate(widths, initial=0), row, strict=False))
        fitting = next((index for index, end in enumerate(ends) if end > console.width), len(row))
        line = Text()
        for cell, width in zip(row[:fitting], widths, strict=False):
            line.append(cell, "bold" if row is titles else _STYLES.get(cell)).append(" " * (width - len(cell)))
        line.rstrip()
        console.print(line)
        for title, cell in zip(header[fitting:], row[fitting:], strict=True):
            if cell != "-" and row is not titles:
                show(_below_row(title, cell, console.width))


def _below_row(title: str, cell: str, width: int) -> str:
    """Return a cell that has no room in its row, as lines. People copy tags and commands, so those stay usable."""
    ending = " \\" if cell.startswith("pinbot ") else ""
    cell = re.sub(r"(@sha256:[0-9a-f]{12})[0-9a-f]{52}", r"\1...", cell)
    room = max(width - len(ending), _GAP * 5)
    lines = textwrap.wrap(
        f"{title.lower()}: {cell}", room, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
    return f"{ending}\n".join(lines)
