"""An INI file that knows where each value stands.

`configparser` decides what the file means, because users' scripts read it that way. This module adds
the positions that messages and byte-exact edits need.
"""

from __future__ import annotations

import configparser
import io
import re
from typing import NamedTuple

from pinbot.errors import Place, UsageError, suggest
from pinbot.util import limits
from pinbot.util.text import newline_of, splice

KINDS = ("image", "template", "check", "runner")
_OWN_HEADER = re.compile(rf"\[(pinbot|({'|'.join(KINDS)}) \S+)\]", re.IGNORECASE)
_BOM = "\ufeff"


class Entry(NamedTuple):
    value: str
    place: Place
    start: int  # offsets into the text: just past the delimiter, and the end of the value's last line
    end: int


class Section(NamedTuple):
    title: str
    kind: str  # "pins", "pinbot", or one of KINDS
    name: str
    place: Place
    end: int  # offset of the end of its last entry, or of its header
    entries: dict[str, Entry]


class Ini:
    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        self.text = _decode(data, file)
        self.newline = newline_of(self.text)
        lines = io.StringIO(self.text.removeprefix(_BOM), newline="").readlines()
        self.sections = self._locate(lines)
        self._read_values(lines)

    def of_kind(self, kind: str) -> list[Section]:
        return [section for section in self.sections if section.kind == kind]

    def edited(self, edits: list[tuple[int, int, str]]) -> Ini:
        """Return the file with each span replaced, parsed again."""
        return Ini(splice(self.text, edits).encode(), self.file)

    def _locate(self, lines: list[str]) -> list[Section]:
        """Walk the lines by configparser's rules, noting where each value stands. It stops at the first bad line."""
        sections: list[Section] = []
        offset = int(self.text.startswith(_BOM))
        key, key_indent = "", 0
        for number, line in enumerate(lines, 1):
            start, offset = offset, offset + len(line)
            content = line.strip()
            if not content or content[0] in "#;":
                continue
            place = Place(self.file, number)
            if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
                help = "keep one side of the conflict and delete the markers"
                raise UsageError("this line is a merge conflict marker", help, place)
            indent, end = len(line) - len(line.lstrip()), start + len(line.rstrip("\r\n"))
            if key and indent > key_indent:
                if _OWN_HEADER.fullmatch(content):
                    raise UsageError(f"this header is indented, and so part of '{key}'", "unindent it", place)
                entries = sections[-1].entries
                entries[key] = entries[key]._replace(end=end)
            elif header := configparser.ConfigParser.SECTCRE.match(content):
                key = ""
                sections.append(_parse_header(header["header"], place, end))
            elif content[0] == "[" and not re.search("[=:]", content):
                raise UsageError("this header is not closed", "end it with ']'", place)
            elif not sections:
                raise UsageError("this line comes before any section", "put a header such as [pins] above it", place)
            else:
                written = re.split("[=:]", line, maxsplit=1)[0]
                key, key_indent = written.strip().lower(), indent
                if not key or written == line:
                    help = "indent it if it continues the value above, or start it with '#'"
                    raise UsageError("this line is not a 'key: value', a [section] or a comment", help, place)
                if len(key) > limits.KEY_LENGTH:  # configparser's time grows with its square
                    raise UsageError(f"this key is longer than {limits.KEY_LENGTH} characters", "shorten it", place)
                sections[-1].entries[key] = Entry("", place, start + len(written) + 1, end)
            sections[-1] = sections[-1]._replace(end=end)
        return sections

    def _read_values(self, lines: list[str]) -> None:
        # No header can hold a newline, so [DEFAULT] reads as a plain section and leaks into no other.
        parser = configparser.ConfigParser(interpolation=None, default_section="\n")
        try:
            parser.read_file(lines)
        except configparser.DuplicateOptionError as error:
            place = Place(self.file, error.lineno or 0)
            raise UsageError(f"[{error.section}] sets '{error.option}' twice", "keep one of them", place) from None
        except configparser.DuplicateSectionError as error:
            place = Place(self.file, error.lineno or 0)
            raise UsageError(f"[{error.section}] appears twice", "merge the two sections", place) from None
        for section in self.sections:
            for key, value in parser.items(section.title, raw=True):
                section.entries[key] = section.entries[key]._replace(value=value)
            parser.remove_section(section.title)  # the parser is in a cycle, so it is freed late


def _decode(data: bytes, file: str) -> str:
    if len(data) > limits.INI_BYTES:
        raise UsageError(
            f"the file is larger than {limits.INI_BYTES // limits.MB} MB",
            "check that it is the right file, or split it and choose a part with -f",
            Place(file),
        )
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError("this line is not UTF-8", "save the file as UTF-8", Place(file, line)) from None


def _parse_header(title: str, place: Place, end: int) -> Section:
    kind, *names = title.lower().split() or [""]
    if not names:
        return Section(title, "pinbot" if kind == "pinbot" else "pins", kind, place, end, {})
    if kind not in KINDS:
        raise UsageError(f"[{title}] is an unknown kind of section", suggest(kind, KINDS), place)
    if len(names) > 1:
        raise UsageError(f"[{title}] has a space in its name", f"write [{kind} {'_'.join(names)}]", place)
    return Section(title, kind, names[0], place, end, {})
