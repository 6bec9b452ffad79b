"""Changes pins, and nothing else: each edit is parsed again and compared before anyone sees it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import VARIABLE, Pins, Value
from pinbot.errors import Place, UsageError


class SharedTag(NamedTuple):
    """How a pin's tag is made from a variable."""

    variable: str
    prefix: str
    suffix: str

    def tag(self, value: str) -> str:
        """Return the pin's tag for a value of the variable."""
        return self.prefix + value + self.suffix

    def value(self, tag: str) -> str:
        """Return the variable's value that gives a tag."""
        return tag.removeprefix(self.prefix).removesuffix(self.suffix)


def shared_tag(pins: Pins, name: str) -> SharedTag | None:
    """Return how a pin's tag is made from a variable, or None if it is written out."""
    _, tag = _repository_and_tag(pins, name) or ("", "")
    if not (uses := list(re.finditer(VARIABLE, tag))):
        return None
    value, last = pins.values[name], uses[-1]
    return SharedTag(pins.variable(last[1], value), pins.expand(tag[: last.start()], value), tag[last.end() :])


def set_values(pins: Pins, texts: Mapping[str, str]) -> Pins:
    """Write values out in full. Pins that use an edited variable follow it."""
    edited = _write_values(pins, texts)
    raws = {name: value.raw for name, value in pins.values.items()}
    _require_as_intended(pins.ini, edited.ini, {**raws, **texts}, {n: v.raw for n, v in edited.values.items()})
    return edited


def move_pins(pins: Pins, moves: Mapping[str, Reference], joining: Mapping[str, SharedTag] | None = None) -> Pins:
    """Point pins at new images, through their variables. `joining` has the shared tag for each that is new."""
    texts: dict[str, str] = {}
    for name, new in moves.items():
        old, parts = pins.reference(name), _repository_and_tag(pins, name)
        joined = joining.get(name) if joining and not old else None
        if joined and joined.variable in pins.values:
            texts |= _join_shared_tag(pins, name, new, joined)
            continue
        if not old or not parts:
            texts[name] = str(new)
            continue
        tag = new.tag
        if shared := shared_tag(pins, name):
            texts[shared.variable], tag = shared.value(new.tag), parts[1]
        texts[name] = str(Reference(parts[0] if new.name == old.name else new.name, tag, new.digest))
    edited = _write_values(pins, texts)
    wanted = {name: pins.text(name) for name in pins.names} | {n: str(new) for n, new in moves.items()}
    _require_as_intended(
        pins.ini, edited.ini, wanted, {name: edited.text(name) for name in wanted if name in edited.values}
    )
    return edited


def _join_shared_tag(pins: Pins, name: str, new: Reference, shared: SharedTag) -> dict[str, str]:
    """Return the texts that pin a new variant through a variable, in a section that can refer to it."""
    variable = pins.values[shared.variable]
    line = name if name in pins.values or variable.section == "default" else f"{variable.section}.{name}"
    text = str(new._replace(tag=shared.tag(f"%({variable.key})s")))
    return {shared.variable: shared.value(new.tag), line: text}


def _repository_and_tag(pins: Pins, name: str) -> tuple[str, str] | None:
    """Return a pin's repository and tag as written, if its variables let the two be told apart."""
    if not (pin := pins.reference(name)):
        return None
    value = pins.values[name]
    written = value.raw.partition("@")[0]
    repository, _, tag = written.rpartition(":") if pin.tag else (written, "", "")
    if (pins.expand(repository, value), pins.expand(tag, value)) != (pin.name, pin.tag):
        return None
    return repository, tag


def _write_values(pins: Pins, texts: Mapping[str, str]) -> Pins:
    edits = [_replace_value(pins.ini, pins.values[name], text) for name, text in texts.items() if name in pins.values]
    edits += _add_pins(pins.ini, {name: text for name, text in texts.items() if name not in pins.values})
    return Pins(pins.ini.edited(edits))


def _replace_value(ini: Ini, value: Value, text: str) -> tuple[int, int, str]:
    start, end = value.start, value.start + len(value.raw)
    if value.raw or ini.text[start - 1] in "\"'":
        return start, end, text
    following = ini.text[start : start + 2]
    if following.rstrip("\r\n") == " ":
        return start + 1, start + 1, text
    return start, start, f" {text} " if following.startswith(("#", ";")) else f" {text}"


def _add_pins(ini: Ini, texts: Mapping[str, str]) -> list[tuple[int, int, str]]:
    """Return edits that put absent pins at the end of their section: the one that they name, or else the first."""
    sections = {section.name: section for section in ini.of_kind("pins") if section.name != "default"}
    lines: dict[str, list[str]] = {}
    for name, text in texts.items():
        title, _, key = name.partition(".")
        if title not in sections or not key:
            title, key = next(iter(sections), "pins"), name
        lines.setdefault(title, []).append(f"{key}: {text}".rstrip())
    edits = []
    for title, added in lines.items():
        if section := sections.get(title):
            # Indented like the last key: any deeper would continue its value.
            last = max((entry.start for entry in section.entries.values()), default=section.end)
            line = re.split(r"[\r\n\ufeff]", ini.text[:last])[-1]
            indent = line[: len(line) - len(line.lstrip())]
            edits.append((section.end, section.end, "".join(ini.newline + indent + each for each in added)))
        else:
            edits.append(_append_lines(ini, [f"[{title}]", *added]))
    return edits


def add_sections(ini: Ini, sections: Mapping[str, Mapping[str, str]]) -> Ini:
    lines = []
    for title, values in sections.items():
        lines += ["", f"[{title}]"]
        for key, value in values.items():
            first, *others = value.split("\n")
            lines += [f"{key}: {first}".rstrip(), *(f"    {line}" for line in others)]
    return ini.edited([_append_lines(ini, lines[1:])]) if lines else ini


def _append_lines(ini: Ini, lines: list[str]) -> tuple[int, int, str]:
    gap = [] if not ini.text.strip() else [""] if ini.text.endswith(("\n", "\r")) else ["", ""]
    return len(ini.text), len(ini.text), ini.newline.join([*gap, *lines, ""])


def settings_of(ini: Ini) -> list[tuple[str, dict[str, str]]]:
    """Return all that an INI says apart from its pins, by section."""
    return [
        (section.title, {key: entry.value for key, entry in section.entries.items()})
        for section in ini.sections
        if section.kind != "pins"
    ]


def _require_as_intended(before: Ini, after: Ini, wanted: Mapping[str, str], found: Mapping[str, str]) -> None:
    """Refuse an edit after which a pin is not as wanted, or any setting differs."""
    wrong = [name for name in {*wanted, *found} if wanted.get(name) != found.get(name)]
    if wrong or settings_of(before) != settings_of(after):
        raise UsageError(
            f"the edit would not leave {', '.join(sorted(wrong)) or 'the recipes'} as intended",
            "nothing was written; write the pins involved out in full, one a line",
            Place(before.file),
        )
