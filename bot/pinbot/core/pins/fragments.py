"""Parts of pins that stand in no reference. They show a form of copy that pinbot cannot read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.oci.tags import STAMP

BLANK = "\0"  # in the place of what has been understood

_UNIQUE = re.compile(f"{STAMP}|{DIGEST}")
# A repository, and a little later a word that may be its tag.
_NAME = re.compile(r"(?<![\w./-])\w[\w.-]*+(?::\d++)?(?>(?:\\?/[\w.-]++)+)")
_WORD = re.compile(r"\w[\w.-]*+")
_NEAR = 60  # characters

Past = Callable[[str], Sequence[Reference]]


class Fragment(NamedTuple):
    start: int
    text: str
    pin: str
    has_repository: bool = False  # that stands just before it


def find_fragments(text: str, pins: Mapping[str, Reference], past: Past) -> list[Fragment]:
    """The first of each pin, in a text whose mentions have been blanked."""
    first: dict[str, Fragment] = {}
    for fragment in (*_tags_after_names(text, pins, past), *_stamps_and_digests(text, pins, past)):
        first.setdefault(fragment.pin, fragment)
    return list(first.values())


def _stamps_and_digests(text: str, pins: Mapping[str, Reference], past: Past) -> list[Fragment]:
    matches = list(_UNIQUE.finditer(text))
    if not matches:
        return []
    values = [(name, value) for name, pin in pins.items() for value in (*past(name), pin)]
    owners = {part[0]: name for name, value in values for part in _UNIQUE.finditer(str(value))}
    return [Fragment(match.start(), match[0], owners[match[0]]) for match in matches if match[0] in owners]


def _tags_after_names(text: str, pins: Mapping[str, Reference], past: Past) -> Iterator[Fragment]:
    """As in `'acme/ci' + ':2.1'`, or `acme/ci:2.1-$ARCH`."""
    owners: dict[str, list[str]] = {}
    for name, pin in pins.items():
        owners.setdefault(pin.name, []).append(name)
    for match in _NAME.finditer(text):
        for name in owners.get(match[0].replace("\\", ""), []):
            for start, tag in _versions_after(text, match.end()):
                if tag == pins[name].tag or any(tag == value.tag for value in past(name)):
                    yield Fragment(start, tag, name, has_repository=True)


def _versions_after(text: str, start: int) -> Iterator[tuple[int, str]]:
    """The words with a digit that come before the next repository or mention."""
    near = text[start : start + _NEAR].partition(BLANK)[0]
    for word in _WORD.finditer(_NAME.split(near, maxsplit=1)[0]):
        if any(map(str.isdigit, word[0])):
            yield start + word.start(), word[0].rstrip("-.")
