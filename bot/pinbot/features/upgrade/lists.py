"""Adds an item to a list, after one that it is modelled on, in the style that the list is written in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pinbot.core.data.document import DataError, Value
from pinbot.core.data.files import DataFiles
from pinbot.core.upgrade import Edit
from pinbot.features.upgrade.sites import Span, line_start
from pinbot.features.upgrade.versions import NUMBERS
from pinbot.util.text import newline_of, splice

_WORD = re.compile(r"""(["']?)[\w.+-]++\1""")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def add_in_ini(text: str, span: Span, edits: list[Edit]) -> Edit:
    """Return the edit that adds a copy of the INI's list item at `span`, with `edits` applied to the copy."""
    return _repeat_item(text, span.path, *_word_around(text, span), edits)


def add_in_data(text: str, name: str, span: Span, edits: list[Edit]) -> Edit | None:
    """Return the edit that repeats the smallest item around `span` and keeps the data file's structure, if any."""

    def values(content: str) -> Counter[tuple[str, object]]:
        return Counter(_scalars(DataFiles(lambda _: content.encode(errors="surrogateescape")).document(name)))

    before = values(text)
    for edit in _repetitions(text, span, edits):
        try:
            after = values(splice(text, [edit[1:]]))
        except DataError:
            continue
        if before < after and {place for place, _ in before} == {place for place, _ in after}:
            return edit
    return None


def copy_lines(text: str, path: str, start: int, end: int, edits: list[Edit]) -> Edit:
    """Return the edit that repeats the lines from `start` to `end`, with `edits` applied to the copy."""
    start, end = line_start(text, start), _line_end(text, end)
    return Edit(path, end, end, newline_of(text) + _edited_copy(text, path, start, end, edits))


def _repetitions(text: str, span: Span, edits: list[Edit]) -> Iterator[Edit]:
    """Yield each edit that repeats something around a span, from the smallest thing up."""
    start, end = _word_around(text, span)
    yield _repeat_item(text, span.path, start, end, edits)
    key = re.compile(r"\s*:\s*\{").match(text, end)
    if key and (value := _braces_around(text, span._replace(start=key.end()))):
        yield _repeat_item(text, span.path, start, value[1], edits)
    if braces := _braces_around(text, span):
        yield _repeat_item(text, span.path, *braces, edits)
    for start, end in _blocks_around(text, span):
        yield copy_lines(text, span.path, start, end, edits)


def _repeat_item(text: str, path: str, start: int, end: int, edits: list[Edit]) -> Edit:
    """Return the edit that puts an item's edited copy after it, with the separator that the list uses."""
    item, newline = _edited_copy(text, path, start, end, edits), newline_of(text)
    line_end = _line_end(text, end)
    before, after = text[line_start(text, start) : start], text[end:line_end]
    alone = re.fullmatch(r"\s*(,?)\s*(?:#.*)?", after)
    if alone and re.fullmatch(r"\s*(?:-\s+)?", before):
        is_last_of_many = text[:start].rstrip().endswith((",", "[")) and "-" not in before
        if not alone[1] and is_last_of_many:
            return Edit(path, end, end, f",{newline}{before}{item}")
        return Edit(path, line_end, line_end, f"{newline}{before}{item}{alone[1]}")
    separator = re.match(r"(?:,[ \t]*|[ \t]+)(?=[\w\"'{])", after) or re.search(
        r"(?<=[\w\"'}])(?:,[ \t]*|[ \t]+)$", before
    )
    return Edit(path, end, end, (separator[0] if separator else ", ") + item)


def _word_around(text: str, span: Span) -> tuple[int, int]:
    """Return the start and end of the word around a span, with its quotes."""
    words = _WORD.finditer(text, line_start(text, span.start))
    return next(word.span() for word in words if word.end() > span.start)


def _braces_around(text: str, span: Span) -> tuple[int, int] | None:
    """Return the start and end of the innermost braces around a span."""
    opened = []
    for brace in re.finditer(r'"(?:\\.|[^"\\\n])*"|[{}]', text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            start = opened.pop()
            if start < span.start < brace.end():
                return start, brace.end()
    return None


def _blocks_around(text: str, span: Span) -> Iterator[tuple[int, int]]:
    """Yield the starts of the first and last line of each YAML item and TOML table that may hold a span."""
    lines = [line for line in _LINE.finditer(text) if line[0].strip() and not line[0].lstrip().startswith("#")]
    own = max(index for index, line in enumerate(lines) if line.start() <= span.start)
    indents = [len(line[0]) - len(line[0].lstrip()) for line in lines]

    def block(first: int, ends: Iterable[int]) -> tuple[int, int]:
        return lines[first].start(), lines[next(iter(ends), len(lines)) - 1].start()

    later = range(own + 1, len(lines))
    outer = next((index for index in range(own, -1, -1) if indents[index] < indents[own]), own)
    for first in (own, outer):
        yield block(first, (index for index in later if indents[index] <= indents[first]))
    table = next((index for index in range(own, -1, -1) if lines[index][0].lstrip().startswith("[")), None)
    if table is not None:
        yield block(table, (index for index in later if lines[index][0].lstrip().startswith("[")))


def _edited_copy(text: str, path: str, start: int, end: int, edits: list[Edit]) -> str:
    inside = [edit for edit in edits if edit.path == path and start <= edit.start and edit.end <= end]
    return splice(text[start:end], [(edit.start - start, edit.end - start, edit.text) for edit in inside])


def _line_end(text: str, offset: int) -> int:
    found = re.compile(r"[\r\n]").search(text, offset)
    return found.start() if found else len(text)


def _scalars(value: Value, place: str = "") -> Iterator[tuple[str, object]]:
    """Yield each scalar with its place: the keys that lead to it, less their numbers."""
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _scalars(item, f"{place}/{NUMBERS.sub('#', str(key))}")
    else:
        yield place, value
