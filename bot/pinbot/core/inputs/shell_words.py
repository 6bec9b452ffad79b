"""The shell-like words of a Dockerfile: quotes, `$NAME`, `${NAME:-default}` and `${NAME:+other}`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pinbot.util import limits

_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+""")
_PIECE = re.compile(
    r"""
      '(?P<literal>[^']*)'
    | "(?P<quoted>(?:\\.|[^"\\])*)"
    | \\(?P<escaped>.)
    | \$(?P<name>\w+)
    | \$\{(?P<braced>\w+)(?:(?P<operator>:?[-+?])(?P<operand>(?:[^{}]|\{[^{}]*\})*))?\}
    | \$\{
    """,
    re.VERBOSE,
)


class Unknown(Exception):
    """The word depends on something that only the build knows, such as a base image's environment."""


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def expand(word: str, variables: Mapping[str, str | None], *, unset_is_empty: bool) -> str:
    """A variable that is None is unknown, and so is one that is absent unless `unset_is_empty`."""
    length = 0

    def nested(text: str) -> str:
        return expand(text, variables, unset_is_empty=unset_is_empty)

    def value_of(piece: re.Match[str]) -> str:
        if piece["quoted"] is not None:
            return nested(piece["quoted"].replace("'", r"\'"))
        if not (name := piece["name"] or piece["braced"]):
            if piece[0] == "${":
                raise Unknown
            return piece["escaped"] or piece["literal"]
        value = variables.get(name, "" if unset_is_empty else None)
        if value is None:
            raise Unknown
        operator = piece["operator"] or ""
        is_set = bool(value) if operator.startswith(":") else name in variables
        if operator.endswith("+"):
            return nested(piece["operand"]) if is_set else ""
        return nested(piece["operand"]) if operator.endswith("-") and not is_set else value

    def bounded(piece: re.Match[str]) -> str:
        nonlocal length
        length += len(text := value_of(piece))
        if length > limits.EXPANSION_LENGTH:
            raise Unknown
        return text

    return _PIECE.sub(bounded, word)
