"""Gives values to the build arguments that a Dockerfile leaves to whoever builds it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from pinbot.core.inputs.syntax import Instruction
from pinbot.features.init.data import Data, FileValue
from pinbot.features.init.notes import Notes
from pinbot.util.text import first_few

_NO_VALUE = re.compile(r"not[_-]?set|unset|undefined|change[_-]?me|required|placeholder|todo|tbd", re.IGNORECASE)
_PREDEFINED = re.compile(
    r"(?:TARGET|BUILD)(?:PLATFORM|OS|ARCH|VARIANT|OSVERSION|STAGE)|BUILDKIT_\w+|SOURCE_DATE_EPOCH|(?i:\w+_proxy)"
)
# A build argument stays in the image's history, so these are never looked for.
_SECRET = re.compile(r"token|secret|passw|credential|key$", re.IGNORECASE)


def declared(instructions: Sequence[Instruction]) -> dict[str, str | None]:
    """Each ARG's default, if it has one that is meant to be used."""
    defaults: dict[str, str | None] = {}
    for word in (word for each in instructions if each.keyword == "arg" for word in each.words()):
        name, equals, written = word.partition("=")
        default = written.strip("\"'")
        is_meant = bool(equals) and not _NO_VALUE.fullmatch(default)
        if re.fullmatch(r"[A-Za-z_]\w*", name) and not _PREDEFINED.fullmatch(name):
            defaults[name] = default if is_meant else defaults.get(name)
    return defaults


def argument_lines(
    image: str, arguments: dict[str, str | None], given: Collection[str], data: Data, notes: Notes
) -> list[str]:
    """Lines of `args` for what `declared` returned, less the arguments that are given."""
    lines, without_value = [], []
    for name, default in arguments.items():
        if name in given:
            continue
        found = [] if _SECRET.search(name) else data.values_of(name)
        if default is not None:
            _note_other_value(image, name, found or data.keys_holding_image(default), notes)
        elif not found:
            without_value.append(name)
        elif use := _choose(image, name, found, notes):
            lines.append(f"{name}={use}")
    if without_value:
        remedy = "add 'NAME=value' lines under 'args', or 'NAME={file:PATH#QUERY}' for one that a file has"
        notes.unsure(image, f"nothing gives {first_few(without_value, 8)} a value; {remedy}")
    return lines


def _choose(image: str, name: str, found: list[FileValue], notes: Notes) -> str | None:
    first = found[0]
    if len({(each.path, _without_indexes(each)) for each in found}) > 1:
        choices = first_few([f"{name}={each.use()}" for each in found])
        notes.unsure(image, f"{name} has several values; under 'args', write one of {choices}")
        return None
    count = len(first.value) if isinstance(first.value, list) else len(found)
    if count > 1:
        axis = first.use().replace("[0]", "[]")
        notes.unsure(image, f"{name} is the first of {count} in {axis}; to build them all, make that an axis")
    return first.use(0) if isinstance(first.value, list) else first.use()


def _note_other_value(image: str, name: str, found: list[FileValue], notes: Notes) -> None:
    """Entries for single images, deeper in a file, say nothing about this one."""
    shared = [each for each in found if len(_without_indexes(each)) == 1 or 0 in each.steps]
    if shared:
        notes.unsure(image, f"{name} keeps the Dockerfile's default; or add '{name}={shared[0].use()}' under 'args'")


def _without_indexes(found: FileValue) -> tuple[str, ...]:
    return tuple(step for step in found.steps if isinstance(step, str))
