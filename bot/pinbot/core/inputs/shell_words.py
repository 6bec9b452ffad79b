"""Expands the words of a Dockerfile: quotes, escapes, `$NAME` and every form of `${NAME...}`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pinbot.core.inputs.globs import TEXT_WILDCARDS, Matcher, Step
from pinbot.util import limits

Variables = Mapping[str, str | None]  # None: only the build knows the value

_NAME = re.compile(r"\d+|[-@*#?$!]|\w*")
_OPERATOR = re.compile(r":?[-+?]|##?|%%?|//?")
_PLAIN = re.compile(r"""[^$'"\\`}/]+|.""", re.DOTALL)
_PATTERN_TOKEN = re.compile(r"\\?.", re.DOTALL)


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
        self._spend(len(pattern))
        steps = _parse_pattern(pattern)
        if operator[0] == "/":
            return self._replace_matches(value, Matcher([steps]), replacement, everywhere=operator == "//")

        self._spend(len(value))
        direction = 1 if operator[0] == "#" else -1
        lengths = list(Matcher([steps[::direction]]).prefixes(value[::direction])) or [0]
        cut = lengths[-1] if len(operator) == 2 else lengths[0]
        return value[cut:] if operator[0] == "#" else value[: len(value) - cut]

    def _replace_matches(self, value: str, pattern: Matcher, replacement: str, *, everywhere: bool) -> str:
        if everywhere and ("$" in replacement or pattern.matched(pattern.start)):
            raise _Unreadable  # these follow the rules of Go's regular expressions
        pieces, position = [], 0
        while position <= len(value):
            self._spend(len(value) - position)
            longest = max(pattern.prefixes(value[position:]), default=None)
            if longest is None:
                pieces.append(value[position : position + 1])
                position += 1
                continue
            self._spend(len(replacement))
            pieces.append(replacement)
            position += longest
            if not everywhere:
                break
        return "".join(pieces) + value[position:]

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


def _parse_pattern(pattern: str) -> list[Step]:
    tokens = _PATTERN_TOKEN.findall(pattern)
    if any(token[0] == "\\" and token[1:] not in ("*", "?", "\\", "}", "/") for token in tokens):
        raise _Unreadable
    return [TEXT_WILDCARDS.get(token, token[-1]) for token in tokens]
