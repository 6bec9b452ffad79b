"""A Dockerfile's text: directives, continued lines, flags and heredocs."""

import bisect
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self

from pinbot.core.inputs.shell_words import expand
from pinbot.errors import Place, Refusal
from pinbot.util import limits
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line, splice

_BLANKS = re.compile(r"[ \t\v\f\r]+")
_DIRECTIVE = re.compile(r"#\s*(syntax|escape|check)\s*=(.*)", re.IGNORECASE)
_HEREDOC = re.compile(r"\d*<<(?P<strips_tabs>-?)(?P<gap>\s*)(?P<name>[^<\s][^<]*)?")
# In these patterns E is the escape character. A quote need not be closed, so that none backtracks.
_WORD = r"""(?:"(?:E.|[^"])*"?|'[^']*'?|E.|\S)+"""
_FLAG = r"""\s*(--(?:"(?:E.|[^"])*"?|'(?:E.|[^'])*'?|E.|\S)*)"""
_SHELL_WORD = re.compile(r"""(?:"(?:\\.|[^"])*"?|'[^']*'?|\\.|<<[ \t\r]*|\S)+""")


class InstructionFlag(NamedTuple):
    name: str
    value: str
    span: tuple[int, int]  # in the instruction's text


class Instruction(NamedTuple):
    text: str  # with its lines joined, and without its heredocs
    keyword: str  # in lower case
    flags: list[InstructionFlag]
    rest: str
    escape: str
    place: Place
    lines: range = range(0)  # from 0

    @classmethod
    def parse(cls, text: str, escape: str, place: Place) -> Self:
        text = text.strip()
        keyword = _BLANKS.split(text, maxsplit=1)[0]
        flags, position = [], len(keyword)
        pattern = _compile_with_escape(_FLAG, escape)
        while found := pattern.match(text, position):
            position = found.end()
            if found[1] == "--":
                break
            name, _, value = _unquote_flag(found[1][2:], escape).partition("=")
            flags.append(InstructionFlag(name, value, found.span(1)))
        return cls(text, keyword.lower(), flags, text[position:].strip(), escape, place)

    def flags_named(self, name: str) -> list[InstructionFlag]:
        return [flag for flag in self.flags if flag.name == name]

    def words(self) -> list[str]:
        """Return the arguments as ARG and ENV split them: quotes hold a word together."""
        return _compile_with_escape(_WORD, self.escape).findall(self.rest)

    def arguments(self) -> list[str]:
        """Return the arguments as COPY and FROM split them: only a JSON list holds a word with spaces together."""
        return self._json_list_or_empty() or _BLANKS.split(self.rest)

    def trigger(self) -> Self:
        """Return the instruction that an ONBUILD holds."""
        return self.parse(self.rest, "\\", self.place)

    def heredocs(self) -> list[re.Match[str]]:
        own = self.trigger() if self.keyword == "onbuild" else self
        if own.keyword not in ("run", "copy", "add") or "<<" not in own.rest or own._json_list_or_empty():
            return []
        return [found for found in map(heredoc_in, _SHELL_WORD.findall(own.rest)) if found]

    def with_flags(self, values: Mapping[InstructionFlag, str]) -> str:
        """Return the instruction's text with new values for some of its flags."""
        special = _compile_with_escape(r"""[\s"'E]""", self.escape)
        quoted = {flag: special.sub(lambda found: self.escape + found[0], value) for flag, value in values.items()}
        return splice(self.text, [(*flag.span, f"--{flag.name}={value}") for flag, value in quoted.items()])

    def _json_list_or_empty(self) -> list[str]:
        try:
            words = json.loads(self.rest) if self.rest.startswith("[") else []
        except (ValueError, RecursionError):
            return []
        return words if all(isinstance(word, str) for word in words) else []


class Directive(NamedTuple):
    value: str
    line: int  # from 0


class ParsedDockerfile:
    def __init__(self, data: bytes, file: str) -> None:
        if len(data) > limits.DOCKERFILE_BYTES:
            raise Refusal("the Dockerfile is larger than 1 MB", "move its scripts into files", Place(file))
        self.file = file
        self.lines = data.decode("utf-8-sig", "surrogateescape").split("\n")
        # `syntax` may follow a #! line, and `escape` may be indented.
        first = 1 if self.lines[0].startswith("#!") else 0
        self.syntax = _parse_directives(self.lines[first:], first).get("syntax")
        escape = _parse_directives(map(str.lstrip, self.lines), 0).get("escape", Directive("\\", 0))
        if escape.value not in ("\\", "`"):
            raise Refusal("the escape character is not \\ or `", "choose one of them", Place(file, escape.line + 1))
        self.escape = escape.value
        self.instructions = list(self._parse())

    def _parse(self) -> Iterator[Instruction]:
        index = 0
        while index < len(self.lines):
            if _is_blank_or_comment(self.lines[index]):
                index += 1
                continue
            text, end = self._join_continued(index)
            instruction = Instruction.parse(text, self.escape, Place(self.file, index + 1))
            if instruction.keyword:
                yield instruction._replace(lines=range(index, end))
            index = end
            for heredoc in instruction.heredocs():
                index = self._after_heredoc(heredoc, index, instruction.place)

    def _join_continued(self, start: int) -> tuple[str, int]:
        """Return an instruction's text with its lines joined, and the index of the line after it."""
        pieces: list[str] = []
        for index in range(start, len(self.lines)):
            line = self.lines[index].rstrip("\r")
            if _is_blank_or_comment(line):
                continue
            trimmed = line.rstrip(" \t")
            if not trimmed.endswith(self.escape) or trimmed.endswith(self.escape * 2):
                return "".join([*pieces, line]), index + 1
            pieces.append(trimmed[:-1])
        return "".join(pieces), len(self.lines)

    def _after_heredoc(self, heredoc: re.Match[str], start: int, place: Place) -> int:
        """Return the index of the line after a heredoc's end."""
        name = expand(heredoc["name"].replace("$", "\0"), {})  # its quotes go, and a `$` stays
        if name is None:
            return start
        name = name.replace("\0", "$")
        ends = self._line_numbers.get((name, bool(heredoc["strips_tabs"])), [])
        following = bisect.bisect_left(ends, start)
        if following < len(ends):
            return ends[following] + 1
        if heredoc["gap"]:  # as in $((1 << 2)), which older frontends leave to the shell
            return start
        raise Refusal(
            f"{one_line(heredoc[0], 60)} is never closed", f"end it with a line '{one_line(name, 60)}'", place
        )

    @once_property
    def _line_numbers(self) -> dict[tuple[str, bool], list[int]]:
        """Where each line's text stands, with and without its leading tabs."""
        texts = enumerate(line.rstrip("\r") for line in self.lines)
        return grouped((key, index) for index, text in texts for key in ((text, False), (text.lstrip("\t"), True)))


def heredoc_in(word: str) -> re.Match[str] | None:
    found = _HEREDOC.match(word)
    return found if found and found["name"] and found.end() == len(word) else None


def _is_blank_or_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _parse_directives(lines: Iterable[str], first: int) -> dict[str, Directive]:
    directives = {}
    for index, line in enumerate(lines, first):
        found = _DIRECTIVE.match(line)
        if not found or not found[2].strip():
            break
        directives[found[1].lower()] = Directive(found[2].strip(), index)
    return directives


def _compile_with_escape(pattern: str, escape: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("E", re.escape(escape)), re.DOTALL)


def _unquote_flag(text: str, escape: str) -> str:
    kept, quote = [], ""
    characters = iter(text)
    for character in characters:
        if character == escape:
            kept.append(next(characters, ""))
        elif character == quote:
            quote = ""
        elif not quote and character in "\"'":
            quote = character
        else:
            kept.append(character)
    return "".join(kept)
