"""Finds each `{file:PATH}` and `{file:PATH#QUERY}` in a value of the INI."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

START = re.compile(r"(?<!\$)\{file:", re.IGNORECASE)
# Stands for a use while the text around it is parsed. UTF-8 cannot spell these two characters.
MARK = re.compile("\ud800([0-9]+)\ud801")

_IN_PATH = re.compile(r"[{}#]")
_IN_QUERY = re.compile(r"""[{}]|(["'`])(?>(?:\\.|(?!\1)[^\\])*)\1?""", re.DOTALL)


class Use(NamedTuple):
    path: str
    query: str

    def __str__(self) -> str:
        return f"{self.path}#{self.query}" if self.query else self.path


class Origin(NamedTuple):
    """Where a value of a recipe is written, if that is in a data file."""

    key: str  # of the INI: `args`, `args.linux/arm64`, `cuda`
    argument: str  # its name, if the value is or is part of one
    use: Use  # with the axes filled in
    value: str  # for a list, one of its items
    member: str = ""  # its key, if the query gives a mapping

    def __str__(self) -> str:
        if not self.member:
            return str(self.use)
        return f"{self.use}.{self.member}" if self.use.query else f"{self.use}#{self.member}"


class Unclosed(ValueError):
    pass


@functools.lru_cache(maxsize=1024)  # every variant of a recipe has the same text
def mark_uses(text: str) -> tuple[str, tuple[Use, ...]]:
    """The text with a numbered MARK for each use, so that the commas, quotes and braces of a query part nothing."""
    pieces: list[str] = []
    uses: list[Use] = []
    done = 0
    while start := START.search(text, done):
        pieces += [text[done : start.start()], f"\ud800{len(uses)}\ud801"]
        path_end = end = _end_of(_IN_PATH, text, start.end())
        if text[path_end] == "#":
            end = _end_of(_IN_QUERY, text, path_end + 1)
        query = text[path_end + 1 : end].replace("\n", " ")
        uses.append(Use(text[start.end() : path_end].strip(), query.strip()))
        done = end + 1
    return "".join([*pieces, text[done:]]), tuple(uses)


def _end_of(tokens: re.Pattern[str], text: str, start: int) -> int:
    depth = 0
    for token in tokens.finditer(text, start):
        if depth == 0 and token[0] in ("}", "#"):
            return token.start()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    raise Unclosed
