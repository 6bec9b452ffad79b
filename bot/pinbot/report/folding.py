"""Makes a table of many images fit a screen, by giving like rows one line."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from pinbot.report import markdown
from pinbot.util.grouping import grouped
from pinbot.util.text import common_start, count, first_few

MANY = 30  # up to here, each image has a row of its own

_SCREEN = 16
_GLOBS = 3
_NUMBER = "0123456789."  # of which no part is kept: 12.8 and 13.0 do not have "1" in common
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
    """Return names or globs that select these images and no other of `among`, as far as a few will do."""
    if len(names) == 1:
        return style(names[0])
    others = list(set(among) - set(names))
    if not others:
        return f"all {len(names):,}"
    globs: list[str] = []
    left = list(names)
    while left and len(globs) < _GLOBS:
        glob = _widest_glob(left[0], others)
        matched = set(fnmatch.filter(left, glob)) | {left[0]}
        globs.append(glob if len(matched) > 1 else left[0])
        left = [name for name in left if name not in matched]
    listed = first_few([*map(style, globs), *left], _GLOBS)
    return f"{listed} ({len(names):,})" if len(globs) < len(names) else listed


def in_common(texts: Iterable[str]) -> str:
    """Return one text for several with as many words. A `*` stands for the part of a word in which they differ."""
    distinct = list(dict.fromkeys(texts))
    if len(distinct) == 1:
        return distinct[0]
    columns = zip(*(text.split() or [""] for text in distinct), strict=False)
    return " ".join(_common_word(set(column)) for column in columns)


def _common_word(words: set[str]) -> str:
    """Return the start and end that the words share, with a `*` between them."""
    if len(words) == 1:
        return min(words)
    start = common_start(words).rstrip(_NUMBER)
    end = common_start({word.removeprefix(start)[::-1] for word in words})[::-1]
    return f"{start}*{end.lstrip(_NUMBER)}"


def _widest_glob(name: str, others: list[str]) -> str:
    """Return the name with a `*` for as many of its parts as can go without matching any of the others."""
    parts = re.split(r"([_-])", name)

    def glob() -> str:
        return re.sub(r"\*([_-]\*)+", "*", "".join(parts))

    for index in range(len(parts) - 1, -1, -2):
        kept, parts[index] = parts[index], "*"
        if fnmatch.filter(others, glob()):
            parts[index] = kept
    return glob()


def _at_most(most: int, lines: list[Line]) -> list[Line]:
    """Return no more than `most` lines, the last of which stands for all the rest."""
    if len(lines) <= most:
        return lines
    first, *others = rest = lines[most - 1 :]
    why = f"{first.why} ({first.names[0]}), and {count(len(others), 'other reason')}"
    return [*lines[: most - 1], Line([name for line in rest for name in line.names], first.state, why)]
