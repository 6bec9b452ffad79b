"""Finds the pins that a repository keeps outside the INI."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies
from pinbot.errors import UsageError
from pinbot.features.init.dockerfiles import image_name, stem
from pinbot.features.init.notes import Notes
from pinbot.features.init.tree import WorkTree, is_aside
from pinbot.util.text import first_few

_REPOSITORY = re.compile(r"[\w./-]+(?::\d+/[\w./-]+)?")  # its host may have a port
_LINE = re.compile(r"""["']?(?P<key>[\w./:-]+?)["']?:\s+["']?(?P<value>[\w./:@-]+)["']?""")


class ListedPin(NamedTuple):
    file: str
    key: str  # the name that the file suggests
    pin: Reference


def pins_in_yaml(work: WorkTree, dockerfiles: Mapping[str, str], notes: Notes) -> dict[str, ListedPin]:
    """The pin of each image that has one in a YAML list of pins. `dockerfiles` has each image's path."""
    paths = [path for path in work.paths if re.fullmatch(r"[\w./-]+\.ya?ml", path) and not is_aside(path)]
    words = {word for path in dockerfiles.values() for word in _REPOSITORY.findall(work.text(path))}
    listed = [each for path in work.small(paths) for each in _pins_in(path, work.text(path))]
    own = [each for each in listed if each.pin.name not in words]  # the rest are base images

    found = {}
    for name in dockerfiles:
        fitting = [each for each in own if stem(each.key) == stem(name)]
        if len(fitting) == 1:
            found[name] = fitting[0]
    unmatched = [each for each in own if each not in found.values()]
    for file in dict.fromkeys(each.file for each in unmatched):
        pins = first_few([str(each.pin) for each in unmatched if each.file == file])
        notes.unsure(
            file,
            f"no Dockerfile has the name of {pins}; if they are variants of one, "
            f"give its recipe an axis, write them as its pins, and add 'copies: {file}' under [pinbot]",
        )
    return found


def files_with_copies(work: WorkTree, pins: Mapping[str, Reference]) -> list[str]:
    """Those that a bump would rewrite. What a test or an example holds has to stay as it is."""
    holders = set(work.git.files_holding([pin.name for pin in pins.values()]))
    paths = work.small(path for path in work.paths if path in holders and not is_aside(path))
    copies = Copies(pins, _NoLookups())
    return [path for path in paths if any(copy.moves for copy in copies.find(work.text(path)))]


class _NoLookups:
    def past(self, name: str) -> Sequence[Reference]:
        return []

    def digests(self, tagged: Reference) -> Sequence[str]:
        return []

    def earlier_digests(self, name: str, pin: Reference) -> Collection[str]:
        return []


def _pins_in(path: str, text: str) -> list[ListedPin]:
    """Empty unless each line is `REPOSITORY: TAG` or `NAME: REFERENCE`."""
    lines = [line.partition("#")[0].rstrip() for line in text.splitlines()]
    found = []
    for line in lines:
        if line in ("", "---"):
            continue
        match = _LINE.fullmatch(line)
        if not match:
            return []
        key, value = match["key"], match["value"]
        try:
            pin = Reference.parse(f"{key}:{value}" if "/" in key else value)
        except UsageError:
            return []
        if "/" not in pin.name or not (pin.digest or re.search(r"\d", pin.tag)):
            return []
        found.append(ListedPin(path, image_name(key.rpartition("/")[2]), pin))
    return found
