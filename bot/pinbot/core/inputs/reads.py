"""What one instruction reads: the sources of a COPY or ADD, and the mounts of a RUN."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pinbot.core.inputs.syntax import Instruction, InstructionFlag, heredoc_in

Expand = Callable[[str], str | None]

# Any other flag might read anything.
_KNOWN_FLAGS = {
    "copy": {"from", "chown", "chmod", "link", "parents", "exclude"},
    "add": {"chown", "chmod", "link", "exclude", "keep-git-dir", "checksum", "unpack"},
    "run": {"mount", "network", "security", "device"},
}
_MOUNTS_WITHOUT_FILES = {"cache", "tmpfs", "secret", "ssh"}
_REMOTE = re.compile(r"[a-z]+://|[\w-]+@[\w.-]+:")


class Read(NamedTuple):
    pattern: str  # "." where it cannot be known: an input too many costs only time
    origin: str = ""  # a stage, an image or a named context, as written; else the main context
    flag: InstructionFlag | None = None  # which names the origin
    excludes: tuple[str, ...] = ()
    keeps_parents: bool = False


def reads_of(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    if instruction.keyword not in _KNOWN_FLAGS:
        return
    reads = _mounts(instruction, expand) if instruction.keyword == "run" else _sources(instruction, expand)
    if all(flag.name in _KNOWN_FLAGS[instruction.keyword] for flag in instruction.flags):
        yield from reads
    else:
        yield Read(".")
        yield from (Read(".", read.origin, read.flag) for read in reads)


def with_origin(flag: InstructionFlag, origin: str) -> str:
    """The value of a --from or --mount that names another origin."""
    if flag.name == "from":
        return origin
    fields = [f"from={origin}" if field.lower().startswith("from=") else field for field in _fields(flag)]
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(fields)
    return text.getvalue()


def _sources(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    flag = next((flag for flag in instruction.flags if flag.name == "from"), None)
    excludes = tuple(flag.value for flag in instruction.flags if flag.name == "exclude")
    has_parents = any(flag.name == "parents" and flag.value.lower() != "false" for flag in instruction.flags)
    for word in instruction.arguments()[:-1]:
        pattern = None if heredoc_in(word) else expand(word) or "."
        if pattern and not (instruction.keyword == "add" and _REMOTE.match(pattern)):
            # An unknown source stands for the whole context, but the excludes start at the source.
            is_known = pattern != "." or "$" not in word
            yield Read(pattern, flag.value if flag else "", flag, excludes if is_known else (), has_parents)
        elif flag and flag.value:
            yield Read(".", flag.value, flag)


def _mounts(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    for flag in instruction.flags:
        if flag.name != "mount":
            continue
        options = {}
        for field in _fields(flag):
            key, _, value = field.partition("=")
            options["source" if key.lower() == "src" else key.lower()] = value
        kind = (expand(options.get("type", "bind")) or "").lower()
        if options.get("from") or kind not in _MOUNTS_WITHOUT_FILES:
            source = expand(options.get("source", "")) if kind in ("bind", "cache") else None
            yield Read(source or ".", options.get("from", ""), flag)


def _fields(flag: InstructionFlag) -> list[str]:
    try:
        return next(csv.reader([flag.value]), [])
    except csv.Error:
        return []
