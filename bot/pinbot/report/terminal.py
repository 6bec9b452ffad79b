"""Standard output: a command's result, as lines, a table or JSON."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import accumulate

from pinbot.report import actions, markdown
from pinbot.util.text import clean

_GAP = 2  # between columns
_NARROWEST = 10
_EMPTY = "-"
_PASTED = r"(?<!\w)'[^']*'|(?<=: )pinbot [^;]*"  # what is in quotes, and a command after a colon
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


def show_wrapped(label: str, text: str) -> None:
    """Print text after a label. On a terminal it wraps under its own start, but never within a command to paste."""
    if not sys.stdout.isatty():
        show(label + text)
        return
    room = max(shutil.get_terminal_size().columns - len(label), _NARROWEST)
    words = re.findall(rf"\(?(?:{_PASTED})\S*|\S{{1,{room}}}", " ".join(clean(text).split()))
    glued = " ".join(word.replace(" ", "\0") for word in words)
    lines = textwrap.wrap(glued, room, break_long_words=False, break_on_hyphens=False)
    show(label + f"\n{' ' * len(label)}".join(lines).replace("\0", " "))


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table: coloured and within the width of a terminal, elsewhere a line to a row, for grep and awk."""
    if not rows:
        return
    titles = [title.upper() for title in header]
    cells = [[" ".join(clean(cell).split()) or _EMPTY for cell in row] for row in rows]
    if sys.stdout.isatty():
        _show_on_terminal([column for column in zip(titles, *cells, strict=True) if set(column[1:]) != {_EMPTY}])
        return
    widths = [max(map(len, column)) + _GAP for column in zip(titles, *cells, strict=True)]
    for row in (titles, *cells):
        show("".join(map(str.ljust, row, widths)).rstrip())


def show_markdown(page: str) -> None:
    """Print a page that pinbot wrote. A terminal gets it without the markup, and with tables that fit."""
    if not sys.stdout.isatty():
        show(page)
        return
    for block in filter(markdown.plain, page.split("\n\n")):
        if block.startswith("| "):
            header, *rows = (list(map(markdown.plain, line[2:-2].split(" | "))) for line in block.splitlines())
            show_table(header, rows[1:])  # less the line of dashes
            show("")
        else:
            show(f"{markdown.plain(block)}\n")


def _show_on_terminal(columns: list[tuple[str, ...]]) -> None:
    """Print columns that start with their titles. A cell with no room goes below its row, under its title."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    titles, *rows = zip(*columns, strict=True)
    widths = [max(map(len, column)) + _GAP for column in columns]

    def cells_that_fit(row: Sequence[str]) -> int:
        cells = zip(accumulate(widths, initial=0), titles, row, strict=False)
        return sum(start + max(len(title), len(cell)) <= console.width for start, title, cell in cells)

    counts = list(map(cells_that_fit, rows))
    in_rows = (row[:count] for row, count in zip(rows, counts, strict=True))
    used = max((at for row in in_rows for at, cell in enumerate(row, 1) if cell != _EMPTY), default=0)
    console.print(Text("".join(map(str.ljust, titles[:used], widths)).rstrip(), "bold"))
    for row, count in zip(rows, counts, strict=True):
        line = Text()
        for cell, width in zip(row[:count], widths[:used], strict=False):
            line.append(cell, _STYLES.get(cell)).append(" " * (width - len(cell)))
        line.rstrip()
        console.print(line)
        for title, cell in zip(titles[count:], row[count:], strict=True):
            if cell != _EMPTY:
                show(_below_row(title, cell, console.width))


def _below_row(title: str, cell: str, width: int) -> str:
    """Return a cell that has no room in its row, as lines. People copy tags and commands, so those stay usable."""
    ending = " \\" if cell.startswith("pinbot ") else ""
    cell = re.sub(r"(@sha256:[0-9a-f]{12})[0-9a-f]{52}", r"\1...", cell)
    room = max(width - len(ending), _NARROWEST)
    lines = textwrap.wrap(
        f"{title.lower()}: {cell}", room, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
    return f"{ending}\n".join(lines)
