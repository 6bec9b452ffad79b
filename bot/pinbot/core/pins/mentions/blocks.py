"""Sorts a file's `key: value` and `key = value` pairs into the blocks that they stand in.

It knows no format, only how formats mark a block: YAML by indentation, JSON, Starlark and HCL by brackets,
TOML by a header, and a command by its line. So it also reads templates, and YAML inside Markdown.
"""

import re
from typing import NamedTuple

from pinbot.core.pins.mentions.mention import VARIABLE

_STRING = r""""(?>(?:[^"\\\r\n]++|\\.)*)"?|'[^'\r\n]*+'?"""
_LINE_END = r"[ \t]*+(?:[#\r\n]|\Z)"
_BARE = rf"""(?>(?:{VARIABLE}|[^\s,;()\[\]{{}}"'#\\])+)"""
# A long value may stand alone on the line below its key.
_BELOW = rf"""(?P<fold>[>|][-+]?)?[ \t]*+\r?\n[ \t]*+(?=["']?\w[\w.:/@-]*+(?<!:)["']?,?{_LINE_END})"""
_PAIR = (
    r"""(?P<quote>["']?)(?P<key>[\w.-]++)(?P=quote)(?P<gap>[ \t]*+)"""
    rf"""(?:(?P<colon>:(?=[\s"'])|(?<=["']):)[ \t]*+(?:{_BELOW})?|[:?]?=[ \t]*+)"""
    rf"(?P<value>{_STRING}|{_BARE}|)"
)
_TOKEN = re.compile(
    "|".join(
        [
            r"(?P<newline>\r\n?|\n)",
            r"(?P<skipped>\\\r?\n|(?<![^\s\ufeff])(?:#|//)[^\r\n]*+|\ufeff)",
            rf"""(?P<header>(?:---|\[\[?\w[\w."' -]*+\]\]?)(?={_LINE_END}))""",
            r"(?P<lead>(?:-|export|ARG|ENV)(?=\s))",
            rf"(?P<pair>{_PAIR})",
            rf"{_STRING}|[\w.-]++(?:'\w++)?|\S",
        ]
    )
)
_VALUE_END = re.compile(rf"{_LINE_END}|[ \t]*+(?:[,;)\]}}\\]|//)")


class Pair(NamedTuple):
    key: str
    value: str  # without its quotes
    start: int  # of the value
    key_start: int
    indent: int | None  # of the key, where indentation marks its block
    is_complete: bool  # nothing is added to the value, as in `"1.0" + suffix`
    is_bare: bool  # the value has no quotes
    syntax: str  # "yaml", "shell", or "strict" where only a number may be bare


Block = list[Pair]


def blocks_of(text: str) -> list[Block]:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._indented: list[tuple[int, Block]] = []  # those that are open, with the column of their keys
        self._bracketed: list[Block] = []
        self._table: Block = []  # assignments that have a line each
        self._line: Block = []  # those among the words of a command
        self._line_start = int(text.startswith("\ufeff"))
        self._begins_line = True  # nothing but a dash or `export` has come yet
        self._previous = ""

    def read(self) -> list[Block]:
        for token in _TOKEN.finditer(self._text):
            if token["newline"]:
                self._line, self._line_start, self._begins_line = [], token.end(), True
            elif not token["skipped"]:
                self._read_token(token)
        return self._blocks

    def _read_token(self, token: re.Match[str]) -> None:
        column = token.start() - self._line_start
        while self._begins_line and self._indented and self._indented[-1][0] > column:
            self._indented.pop()
        if token["pair"]:
            self._add_pair(token, column)
        elif token["header"] and self._begins_line:
            self._indented, self._table = [], []
        elif token[0] in ("{", "(", "["):
            self._bracketed.append([])
        elif token[0] in ("}", ")", "]") and self._bracketed:
            self._bracketed.pop()
        self._previous = token[0]
        self._begins_line = self._begins_line and bool(token["lead"])

    def _add_pair(self, token: re.Match[str], column: int) -> None:
        is_listed = bool(self._bracketed) and self._previous in ("{", "(", ",")
        is_indented = bool(token["colon"]) and self._begins_line
        if is_indented:
            block = self._indented_block(column, self._bracketed[-1] if is_listed else None)
        elif is_listed or (self._bracketed and self._begins_line):
            block = self._bracketed[-1]
        else:
            block = self._table if self._begins_line else self._line
        if not block:
            self._blocks.append(block)
        block.append(self._make_pair(token, column if is_indented and not is_listed else None))

    def _indented_block(self, column: int, listed_in: Block | None) -> Block:
        self._table = []  # scripts under two keys are two scripts
        block: Block = []
        if self._indented and self._indented[-1][0] == column:
            block = self._indented.pop()[1]
        if listed_in is not None:
            block = listed_in
        self._indented.append((column, block))
        return block

    def _make_pair(self, token: re.Match[str], indent: int | None) -> Pair:
        value, start = token["value"], token.start("value")
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        if token["colon"]:
            syntax = "strict" if token["quote"] and indent is None else "yaml"
        else:
            syntax = "strict" if token["gap"] and self._text[token.end("gap")] == "=" else "shell"
        ends_word = syntax == "shell" and self._text[token.end() : token.end() + 1].isspace()
        return Pair(
            key=token["key"],
            value=value[1:-1] if is_quoted else value,
            start=start + 1 if is_quoted else start,
            key_start=token.start(),
            indent=indent,
            is_complete=ends_word or bool(_VALUE_END.match(self._text, token.end())),
            is_bare=not is_quoted and not token["fold"],
            syntax=syntax,
        )
