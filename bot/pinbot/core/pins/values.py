"""The pins and variables of an INI file."""

import re
from collections import Counter
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Entry, Ini, Section
from pinbot.errors import Place, Refusal, UsageError, suggest
from pinbot.util import limits

VARIABLE = r"%\(([^()]*+)\)s"


class Value(NamedTuple):
    """A key of a pin section: a pin or a variable."""

    section: str
    key: str
    raw: str  # as written, without quotes and trailing comment
    start: int  # where `raw` stands in the file
    place: Place

    @property
    def id(self) -> str:
        return f"{self.section}.{self.key}"


class Pins:
    """An INI's pins and variables by name: the key where that is unique, and otherwise `section.key`."""

    def __init__(self, ini: Ini) -> None:
        self.ini = ini
        self._by_id: dict[str, Value] = {}
        for section in ini.of_kind("pins"):
            for key, entry in section.entries.items():
                value = Value(section.name, key, *_bare_value(ini, entry), entry.place)
                if self._by_id.setdefault(value.id, value) is not value:
                    raise UsageError(f"'{value.id}' is set twice", "keep one of them", value.place)
                _require_pin_or_variable(section, value)
        self._key_counts = Counter(value.key for value in self._by_id.values())
        self.values = {self._name(value): value for value in self._by_id.values()}
        self._expanded: dict[tuple[str, str, int], str] = {}
        self._used: set[str] = set()  # the ids of values that others refer to, noted as those are expanded
        # [DEFAULT] goes last: a variable there may need the keys of the section that uses it.
        texts = {name: self.text(name) for name, value in self.values.items() if value.section != "default"}
        texts |= {n: self.text(n) for n, v in self.values.items() if n not in texts and v.id not in self._used}
        self.names = [
            name
            for name, value in self.values.items()
            if value.id not in self._used and (not value.raw or any(mark in texts[name] for mark in "/:@"))
        ]

    @property
    def unused(self) -> list[str]:
        """The variables to which nothing refers."""
        pins = set(self.names)
        return [name for name, value in self.values.items() if name not in pins and value.id not in self._used]

    def find(self, name: str) -> str | None:
        """Return the name under which a pin or variable is listed, given any spelling of it."""
        name = name.strip().lower()
        if name in self.values:
            return name
        if value := self._by_id.get(name):
            return self._name(value)
        if self._key_counts[name] > 1:
            choices = [value.id for value in self._by_id.values() if value.key == name]
            raise UsageError(f"several sections have a pin named '{name}'", f"choose from: {', '.join(choices)}")
        return None

    def require(self, name: str) -> str:
        """Return the name under which a pin or variable is listed, given any spelling of it. Refuse an unknown one."""
        if found := self.find(name):
            return found
        raise UsageError(f"there is no pin named '{name}'", suggest(name.lower(), self.names), Place(self.ini.file))

    def text(self, name: str) -> str:
        """Return a pin's or variable's value, with its variables filled in."""
        return self.expand(self.values[name].raw, self.values[name])

    def reference(self, name: str) -> Reference | None:
        """Return the pin, or None if it is empty or absent: it has not been built yet."""
        if name not in self.values or not (text := self.text(name)):
            return None
        return Reference.parse(text, self.values[name].place)

    def references(self) -> dict[str, Reference]:
        return {name: pin for name in self.names if (pin := self.reference(name))}

    def expand(self, raw: str, owner: Value, depth: int = 0) -> str:
        """Fill in `%(key)s` as configparser would, without letting a value grow past the limit."""
        if "%" not in raw:
            return raw
        if depth >= limits.INTERPOLATION_DEPTH:
            raise UsageError(
                f"'{owner.key}' refers to itself, or through more than {depth} variables",
                "write one of the values out in full",
                owner.place,
            )
        pieces, length = [], 0
        for index, piece in enumerate(re.split(r"(%\([^()]*+\)s|%%?)", raw)):
            pieces.append(self._substitute(piece, owner, depth) if index % 2 else piece)
            length += len(pieces[-1])
            if length > limits.VALUE_LENGTH:
                raise UsageError(
                    f"'{owner.key}' expands to more than {limits.VALUE_LENGTH} characters",
                    "check the variables that it refers to",
                    owner.place,
                )
        return "".join(pieces)

    def variable(self, key: str, user: Value) -> str:
        """Return the name of the variable that `%(key)s` means in a value."""
        return self._name(self._variable(key, user))

    def _substitute(self, token: str, owner: Value, depth: int) -> str:
        if token == "%":
            raise UsageError(f"'{owner.key}' has a stray '%'", "write a variable as %(name)s", owner.place)
        if token == "%%":
            return "%"
        variable = self._variable(token[2:-2], owner)
        self._used.add(variable.id)
        scope = owner.section, variable.id, depth
        if scope not in self._expanded:
            self._expanded[scope] = self.expand(variable.raw, owner, depth + 1)
        return self._expanded[scope]

    def _variable(self, key: str, user: Value) -> Value:
        if value := self._by_id.get(f"{user.section}.{key.lower()}") or self._by_id.get(f"default.{key.lower()}"):
            return value
        known = [value.key for value in self._by_id.values() if value.section in (user.section, "default")]
        raise UsageError(f"%({key})s is not set in [{user.section}] or [DEFAULT]", suggest(key, known), user.place)

    def _name(self, value: Value) -> str:
        return value.key if self._key_counts[value.key] == 1 else value.id


def not_built(name: str) -> Refusal:
    """Return the error for an image that has no pin yet."""
    return Refusal(f"{name} has no pin yet", f"merge what 'pinbot bump {name}' proposes, or has proposed")


def _require_pin_or_variable(section: Section, value: Value) -> None:
    """Refuse a recipe's key, a setting or a line with no `:` among the pins, with an error that names the slip."""
    if value.key == "dockerfile" and re.fullmatch(r"[^:@%]+", value.raw):  # a path, not the frontend's image
        help = "a recipe's header is [image NAME], with a space"
        raise UsageError(f"[{section.title}] holds pins, but names a Dockerfile", help, section.place)
    if value.key in ("staging", "production") and re.search(r"(?<!\$)\{", value.raw):
        raise UsageError(f"[{section.title}] holds pins, but sets '{value.key}'", "write [pinbot]", section.place)
    if re.search(r"\s\S*[/.]|\slocalhost$", value.key):  # the line was split at the reference's own colon
        raise UsageError(f"'{value.key}' is not a key", f"put a ':' after '{value.key.split()[0]}'", value.place)


def _bare_value(ini: Ini, entry: Entry) -> tuple[str, int]:
    """Return a value without its comments and quotes, and where that text starts."""
    first = last = 0
    for word in re.finditer(r"[#;][^\r\n]*|(\S+)", ini.text[entry.start : entry.end]):
        if word[1]:
            first, last = first or entry.start + word.start(), entry.start + word.end()
    raw = ini.text[first:last]
    if len(raw) > 1 and raw[0] == raw[-1] and raw[0] in "\"'":
        return raw[1:-1], first + 1
    return raw, first or entry.start
