"""A reference as it stands in a text: finding those that are written in one piece, and writing another in its place."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple, Self

from pinbot.core.oci.reference import DIGEST, TAG, Reference
from pinbot.core.pins.edits import SharedTag

Edit = tuple[int, int, str]

ANY = "*"  # in a mention's name, in place of a variable
# Of shells, Actions, Go and Jinja templates, make and cmd.
VARIABLE = r"\$?\{\{[^{}\n]{0,100}+\}\}|\$\{[^{}\n]{0,100}+\}|\$\(\w{1,100}+\)|\$\w{1,100}+|%\w{1,100}+%"
VERSION = rf"(?P<tag>{TAG}(?<!\.))?(?:@(?P<digest>{DIGEST}))?"

# Every repetition is possessive or bounded, and begins where a word does. So a long line takes linear time.
_WORD_START = r"(?:(?<![\w./-])|(?<=docker://)|(?<=:-))"
_HOST = r"\w[\w.-]*+(?::\d++(?=/))?"
_NAME = rf"{_WORD_START}(?P<name>{_HOST}(?>(?:/[\w.-]++)*))"
_NAME_WITH_VARIABLE = (
    rf"{_WORD_START}(?P<name>(?:{_HOST}/)?(?:{VARIABLE})(?:/(?:{VARIABLE})){{0,3}}(?:/[\w.-]++){{1,9}}+)"
)
_VERSION = rf"(?=[\w@])(?P<version>{VERSION})(?![\w@/$%{{-]|\.[\w$])"
# NAME:TAG, NAME@DIGEST, or NAME:${VARIABLE:-TAG}.
_JOINT = r"(?::(?=\w)|(?=@)|(?P<default>:\$\{\w++:?-(?=[\w.@:-]{1,300}+\})))"

_WHOLE = [re.compile(rf"(?={name}{_JOINT}{_VERSION})") for name in (_NAME_WITH_VARIABLE, _NAME)]
# `NAME: TAG`, as a line of YAML.
_YAML_LINE = re.compile(
    rf"""^\ufeff?(?P<indent>[ \t-]*+)["']?{_NAME}["']?:[ \t]++(?P<quote>["'])?{_VERSION}["']?[ \t]*+(?:#.*+)?\r?$""",
    re.MULTILINE,
)


class Quoting(Enum):
    """Which values need quotes that the present one does without."""

    NONE = auto()
    ODD_NUMBERS = auto()  # YAML would read 1.10 as 1.1
    ALL_BUT_NUMBERS = auto()  # JSON, TOML and Starlark


class Slot(NamedTuple):
    """Where a part of a reference stands."""

    start: int
    end: int
    form: str  # what it holds, over the fields of `_parts_by_name`: "{tag}@{digest}"
    quoting: Quoting = Quoting.NONE


class Mention(NamedTuple):
    reference: Reference
    name_slots: tuple[Slot, ...]
    version_slots: tuple[Slot, ...]
    is_whole: bool = False  # it is one word, which can take a reference of any form
    is_yaml_key: bool = False  # it is a mapping's line `NAME: TAG`
    doubt: str = ""  # why it may not be what it seems, so that it is never rewritten
    pin: str = ""  # for one without a repository: the pin that the INI gives it to
    is_sure: bool = False  # it is that pin's copy, whatever it holds
    variable: SharedTag | None = None  # it holds only this variable's part of a tag
    comments: tuple[Slot, ...] = ()  # where a comment after its digest names its tag

    @property
    def start(self) -> int:
        return min(slot.start for slot in self.version_slots)

    @property
    def end(self) -> int:
        return self.version_slots[-1].end

    def edits(self, new: Reference, *, rename: bool) -> list[Edit]:
        """Return edits that write `new`'s version here, and with `rename` its repository: none if it lacks a part."""
        slots = [*self.name_slots, *self.version_slots] if rename else self.version_slots
        fields = _parts_by_name(new._replace(tag=self.variable.value(new.tag)) if self.variable else new)
        if all(fields[name] for slot in slots for name in re.findall(r"\{(\w+)\}", slot.form)):
            edits = [(slot.start, slot.end, _quoted(slot.form.format_map(fields), slot.quoting)) for slot in slots]
        elif not self.is_whole:
            return []
        elif rename:
            edits = [(self.name_slots[0].start, self.end, str(new))]
        else:
            edits = [(self.name_slots[0].end, self.end, str(new).removeprefix(new.name))]
        return edits + [(slot.start, slot.end, new.tag) for slot in self.comments if new.tag]

    def by_digest(self) -> Self:
        """Return the mention as one of its digest alone, with its tag taken for text that stays."""
        tag = self.variable.value(self.reference.tag) if self.variable else self.reference.tag
        slots = [slot._replace(form=slot.form.replace("{tag}", tag)) for slot in self.version_slots]
        return self._replace(reference=self.reference._replace(tag=""), version_slots=tuple(slots))

    def blanks(self) -> list[Edit]:
        """Return the edits that take out what a move changes. Fingerprints hash the rest: do not alter this."""
        name = () if ANY in self.reference.name else self.name_slots[-1:]
        return [(slot.start, slot.end, "") for slot in (*name, *self.version_slots, *self.comments)]


def version_form(tag: str, digest: str) -> str:
    """Return a Slot's form for a version that has this tag and digest."""
    if not digest:
        return "{tag}"
    return "{tag}@{digest}" if tag else "@{digest}"


def yaml_quoting(tag: str) -> Quoting:
    """Return the quoting for a tag that stands bare in YAML. If it is like 1.10 already, its reader takes text."""
    return Quoting.NONE if _is_odd_number(tag) else Quoting.ODD_NUMBERS


def _parts_by_name(reference: Reference) -> dict[str, str]:
    host, path = reference.repository
    folder, _, last = path.rpartition("/")
    return {
        **reference._asdict(),
        "host": host,
        "path": path,
        "parent": f"{host}/{folder}".rstrip("/"),
        "folder": folder,
        "last": last,
        "hex": reference.digest.partition(":")[2],
    }


def _quoted(text: str, quoting: Quoting) -> str:
    is_number = re.fullmatch(r"\d+(\.\d+)?", text)
    needs_quotes = _is_odd_number(text) or (quoting is Quoting.ALL_BUT_NUMBERS and not is_number)
    return f'"{text}"' if needs_quotes and quoting is not Quoting.NONE else text


def _is_odd_number(text: str) -> bool:
    """Return whether it reads as a number that is spelled otherwise, as 1.10, 007 and 123e456 do."""
    return bool(re.fullmatch(r"\d+\.\d+0|0\d+|\d+e\d+", text))


def inline_mentions(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Mention]:
    """Yield the wanted references that are written in one piece, or as a YAML line `NAME: TAG`."""
    for match in (match for form in (*_WHOLE, _YAML_LINE) for match in form.finditer(text)):
        name, tag, digest = re.sub(VARIABLE, ANY, match["name"]), match["tag"] or "", match["digest"] or ""
        if not match["version"] or not is_wanted(name):
            continue
        is_yaml = match.re is _YAML_LINE
        quoting = yaml_quoting(tag) if is_yaml and not match["quote"] else Quoting.NONE
        yield Mention(
            Reference(name, tag, digest),
            name_slots=(Slot(*match.span("name"), "{name}"),),
            version_slots=(Slot(*match.span("version"), version_form(tag, digest), quoting),),
            is_whole=not is_yaml and not match["default"],
            is_yaml_key=is_yaml and "-" not in match["indent"],
        )
