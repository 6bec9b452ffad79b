"""Globs: `*`, `?` and `[a-z]` stay within a folder, and `**` spans any number of folders."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pinbot.core.inputs.matcher import NAME_CHARACTER, CharacterClass, Matcher, Step, Wildcard

# A class that is never closed takes the rest, so that no text is scanned twice.
_TOKEN = re.compile(r"\*\*+/?|\[(?:\\.|[^\]\\])*(?P<closed>\])?|\\.|.", re.DOTALL)
_RANGE = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


class Glob(Matcher):
    def __init__(self, pattern: str) -> None:
        super().__init__([list(_steps(pattern))])

    def matches(self, text: str) -> bool:
        return bool(self.matched(self.feed(self.start, text)))


def character_class(text: str) -> CharacterClass:
    """`text` is what stands between the brackets."""
    ranges = _RANGE.findall(text.removeprefix("^"))
    return CharacterClass(tuple((low, high or low) for low, high in ranges), text.startswith("^"))


def _steps(pattern: str) -> Iterator[Step]:
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if text.startswith("**"):
            yield Wildcard.FOLDERS if text.endswith("/") else Wildcard.TEXT
        elif text == "*":
            yield Wildcard.NAME
        elif text == "?":
            yield NAME_CHARACTER
        elif token["closed"]:
            yield character_class(text[1:-1])
        elif text.startswith("["):
            yield from text
        else:
            yield text[-1]
