"""Expands the words of a Dockerfile: quotes, escapes, `$NAME` and every form of `${NAME...}`."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pinbot.util import limits

Variables = Mapping[str, str | None]  # None: only the build knows the value

_NAME = re.compile(r"\d+|[-@*#?$!]|\w*")
_OPERATOR = re.compile(r":?[-+?]|##?|%%?|//?")
_PLAIN = re.compile(r"""[^$'"\\`}/]+|.""", re.DOTALL)
_PATTERN_TOKEN = re.compile(r"\\?.", re.DOTALL)
_ATTEMPTS_PER_CHARACTER = 100  # how many attempts at a match cost as much as reading one character


class _Unreadable(Exception):
    """The word is malformed, too long or too deeply nested."""


def expand(
    word: str,
    variables: Variables,
    *,
    escape: str = "\\",
    is_complete: bool = False,
    spend: Callable[[int], None] = lambda _: None,
) -> str | None:
    """Return a word with its quotes, escapes and variables expanded, or None if it is malformed or cannot be known.

    With `is_complete`, a name that `variables` lacks is unset; without, a base image may set it.
    `spend` is told of work that is out of proportion to the word's length.
    """
    try:
        return _Word(word, variables, escape, is_complete, spend).read()
    except _Unreadable:
        return None


@dataclass
class _Word:
    _text: str
    _variables: Variables
    _escape: str
    _is_complete: bool
    _spend: Callable[[int], None]
    _position: int = 0
    _depth: int = 0

    def read(self, until: str = "", *, keeps_escapes: bool = False) -> str | None:
        """Expand up to and including a closing character, or to the end. None if only the build knows the result."""
        self._depth += 1
        if self._depth > limits.EXPANSION_DEPTH:
            raise _Unreadable
        pieces = []
        while not (self._skip_if_next(until) if until else self._position == len(self._text)):
            pieces.append(self._read_piece(is_quoted=until == '"', keeps_escapes=keeps_escapes))
        self._depth -= 1

        known = [piece for piece in pieces if piece is not None]
        length = sum(map(len, known))
        if length > limits.EXPANSION_LENGTH:
            raise _Unreadable
        self._spend(length // 10)
        return "".join(known) if len(known) == len(pieces) else None

    def _read_piece(self, *, is_quoted: bool, keeps_escapes: bool) -> str | None:
        text = self._consume(_PLAIN)
        if text == "$":
            return self._read_variable()
        if text == self._escape:
            following = self._text[self._position : self._position + 1]
            kept = text if keeps_escapes else ""
            if is_quoted and following not in ('"', "$", text):
                return kept + text
            self._position += len(following)
            return kept + following
        if text == '"':
            return self.read('"', keeps_escapes=keeps_escapes)
        if text == "'" and not is_quoted:
            start, end = self._position, self._text.find("'", self._position)
            if end < 0:
                raise _Unreadable
            self._position = end + 1
            return self._text[start:end]
        return text

    def _read_variable(self) -> str | None:
        is_braced = self._skip_if_next("{")
        name = self._consume(_NAME)
        if not name and is_braced:
            raise _Unreadable
        if not name:
            return "$"
        value = self._variables.get(name, "" if self._is_complete else None)
        if not is_braced or self._skip_if_next("}"):
            return value

        operator = self._consume(_OPERATOR)
        if operator[0] in "#%/":
            return self._edited(value, operator)
        operand = self.read("}")
        if value is None:
            return None
        is_set = bool(value) if operator.startswith(":") else name in self._variables
        if operator.endswith("+"):
            return operand if is_set else ""
        if is_set:
            return value
        return operand if operator.endswith("-") else None  # with `?`, the build fails

    def _edited(self, value: str | None, operator: str) -> str | None:
        """Return the value with a prefix or suffix cut off, or with a pattern replaced."""
        pattern = self.read("/" if operator[0] == "/" else "}", keeps_escapes=True)
        replacement = self.read("}", keeps_escapes=True) if operator[0] == "/" else ""
        if value is None or pattern is None or replacement is None:
            return None
        if max(len(value), len(pattern)) > limits.VALUE_LENGTH:
            raise _Unreadable
        stars = pattern.count("*")
        attempts = math.comb(len(value) + stars + 1, stars + 1)  # the most that backtracking can make
        self._spend(len(pattern) * (1 + attempts // _ATTEMPTS_PER_CHARACTER) + len(value) * len(replacement))

        regex = _to_regex(pattern, star=".*?" if operator == "#" else ".*")
        if operator == "%":
            kept = re.fullmatch(f"(.*){regex}", value, re.DOTALL)
            return kept[1] if kept else value
        if operator == "//" and ("$" in replacement or re.match(regex, "")):
            raise _Unreadable  # these follow the rules of Go's regular expressions
        anchored = {"#": rf"\A{regex}", "%": rf"{regex}\Z", "/": regex}[operator[0]]
        return re.sub(anchored, lambda _: replacement, value, count=0 if operator == "//" else 1, flags=re.DOTALL)

    def _skip_if_next(self, character: str) -> bool:
        is_next = self._text.startswith(character, self._position)
        self._position += is_next
        return is_next

    def _consume(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._position)
        if not found:
            raise _Unreadable
        self._position = found.end()
        return found[0]


def _to_regex(pattern: str, star: str) -> str:
    tokens = _PATTERN_TOKEN.findall(pattern)
    if any(token[0] == "\\" and token[1:] not in ("*", "?", "\\", "}", "/") for token in tokens):
        raise _Unreadable
    return "".join({"*": star, "?": "."}.get(token, re.escape(token[-1])) for token in tokens)
