"""Makes a table of many images fit a screen, by giving like rows one line."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pinbot.report import markdown
from pinbot.util.grouping import grouped
from pinbot.util.text import count, first_few

MANY = 30  # up to here, each image has a row of its own

_SCREEN = 16
_NAMES = 3
_SEPARATOR = r"[ _:/-]"
_VARYING_WORD = re.compile(r"(?<=parent )\S+|\S*[0-9/]\S*")  # a version, a tag, a path or a parent


class Row(NamedTuple):
    name: str
    state: tuple[str, ...]  # only rows that agree in this can share a line
    why: str


class Line(NamedTuple):
    names: list[str]
    state: tuple[str, ...]
    why: str


def fold(rows: Sequence[Row]) -> list[Line]:
    """Return a screenful of lines for the rows. Equal reasons share a line; if need be, like ones, then the rarest."""
    groups = grouped(((row.state, row.why), row) for row in rows).values()
    if len(groups) > _SCREEN:
        groups = grouped(((row.state, _VARYING_WORD.sub("*", " ".join(row.why.split()))), row) for row in rows).values()
    lines = [Line([row.name for row in group], group[0].state, in_common(row.why for row in group)) for group in groups]
    by_state = grouped((line.state, line) for line in sorted(lines, key=lambda line: -len(line.names)))

    most = _SCREEN
    while most > 1 and sum(min(len(alike), most) for alike in by_state.values()) > _SCREEN:
        most -= 1
    states = dict.fromkeys(row.state for row in rows)
    return [line for state in states for line in _at_most(most, by_state[state])]


def table(rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """Return the rows, folded if they are many. Each starts with an image's name and ends with why."""
    if len(rows) <= MANY:
        return rows
    lines = fold([Row(name, tuple(state), why) for name, *state, why in rows])
    names = [row[0] for row in rows]
    return [[label(line.names, names), *line.state, line.why] for line in lines]


def page(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return the folded table in Markdown, followed by the whole one in a collapsed section."""
    whole = markdown.plain_table(header, rows)
    if len(rows) <= MANY:
        return whole
    folded = markdown.plain_table(header, table(rows))
    return f"{folded}\n\n{markdown.folded(f'All {len(rows):,} images', whole)}"


def label(names: Sequence[str], among: Collection[str], style: Callable[[str], str] = str) -> str:
    """Return a glob that selects these images and no other of `among`, or else some of their names."""
    if len(names) == 1:
        return style(names[0])
    others = set(among) - set(names)
    if not others:
        return f"all {len(names):,}"
    glob = in_common(names)
    if not fnmatch.filter(others, glob):
        return f"{style(glob)} ({len(names):,})"
    return first_few([style(name) for name in names], _NAMES if len(names) <= _NAMES else 1)


def in_common(texts: Iterable[str]) -> str:
    """Return one text for several, with a `*` for the words, or parts of a name, in which they differ."""
    columns = zip_longest(*(re.split(f"({_SEPARATOR})", text) for text in texts))
    merged = "".join(column[0] if len(set(column)) == 1 else "*" for column in columns)
    return re.sub(rf"\*(?:{_SEPARATOR}?\*)+", "*", merged)


def _at_most(most: int, lines: list[Line]) -> list[Line]:
    """Return no more than `most` lines, the last of which stands for all the rest."""
    if len(lines) <= most:
        return lines
    first, *others = rest = lines[most - 1 :]
    why = f"{first.why} ({first.names[0]}), and {count(len(others), 'other reason')}"
    return [*lines[: most - 1], Line([name for line in rest for name in line.names], first.state, why)]
