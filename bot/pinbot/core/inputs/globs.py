"""Path patterns as BuildKit reads them, in `.dockerignore` and in `COPY`."""

from __future__ import annotations

import posixpath
import re

_TOKEN = re.compile(r"\*\*+/?|\*|\?|\[\^?(?:\\.|[^\]\\])+\]|\\.|.", re.DOTALL)


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


def glob_regex(pattern: str) -> str:
    """`*` and `?` stay within a folder; `**` spans any number of them."""

    def translate(token: re.Match[str]) -> str:
        text = token[0]
        if text.startswith("**"):
            return "(?:.*/)?" if text.endswith("/") else ".*"
        if len(text) > 2:  # a class of characters
            return "[" + text[1:].replace("[", r"\[")
        return {"*": "[^/]*", "?": "[^/]"}.get(text) or re.escape(text[-1])

    regex = _TOKEN.sub(translate, pattern)
    try:
        re.compile(regex)
    except re.error:  # such as [z-a], which matches nothing
        return re.escape(pattern)
    return regex


def covering(pattern: str) -> re.Pattern[str]:
    """Matches the paths that a pattern names, and all that is below them."""
    return re.compile(f"(?:{glob_regex(pattern)})(?:/|$)", re.DOTALL)


class Dockerignore:
    def __init__(self, text: str) -> None:
        self._rules: list[tuple[re.Pattern[str], bool]] = []  # last line first, since the last match wins
        for line in reversed(text.splitlines()):
            if line.strip() and not line.startswith("#"):
                keeps = line.strip().startswith("!")
                pattern = posixpath.normpath(line.strip().removeprefix("!").strip()).lstrip("/")
                self._rules.append((covering(pattern), keeps))

    def ignores(self, path: str) -> bool:
        return next((not keeps for pattern, keeps in self._rules if pattern.match(path)), False)
