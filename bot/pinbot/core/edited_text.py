"""Tells a person's words in a pull request from pinbot's, so that theirs stay when its own are replaced."""

from __future__ import annotations

import difflib
import hashlib
import re
from typing import NamedTuple

from pinbot.core.marker import Marker

_DIGITS = 4  # of each line's hash

# The first release left no record of what it wrote, so its text is known by its wording.
_RELEASED_TITLE = re.compile(r"(Bump|Roll back) (\S+ to \S+|(\S+, )?\S+ and \S+|\d+ CI images)")
_RELEASED_FIRST = re.compile(r"\*\*[\d,]+ checks? passed|\| Image \| (New tag|From) \|")
_RELEASED_LAST = re.compile(r"Close this to decline these images|These images still exist")
_RELEASED_OTHER = re.compile(
    r"\| .* \|$|- \*\*|- `|- and [\d,]+ more$|### [a-z0-9]\S*$|(none|`.*`) → `|</?details>|---$|Why: |What is said of "
    r"|(On|Packages on|No package changed on) linux/|[\d,]+ more: `pinbot diff|There is no room for more"
)


class PersonsWords(NamedTuple):
    """What people have added to the text. Lines that stood among pinbot's count as above."""

    above: str = ""
    below: str = ""

    def around(self, text: str) -> str:
        return "\n\n".join(part for part in (self.above, text, self.below) if part)


def hash_lines(text: str) -> str:
    return "".join(_hash(line) for line in text.splitlines() if line.strip())


def retitle(title: str, marker: Marker, new: str) -> str:
    """Words around pinbot's title stay around the new one. A title that was rewritten stays as it is."""
    if marker.title:
        return re.sub(rf"{re.escape(marker.title)}(?![\w.-]*\w)", lambda _: new, title, count=1)
    return new if _RELEASED_TITLE.fullmatch(title) else title


def persons_words(body: str) -> PersonsWords:
    lines, marker = Marker.without(body).splitlines(), Marker.of(body)
    ours = _recorded_lines(lines, marker.lines) if marker.lines else _released_lines(lines)
    if not ours:
        return PersonsWords(_join(lines))
    first, last = min(ours), max(ours)
    among = [line for index, line in enumerate(lines[first:last], first) if index not in ours]
    return PersonsWords(above=_join([*lines[:first], "", *among]), below=_join(lines[last + 1 :]))


def _recorded_lines(lines: list[str], hashes: str) -> set[int]:
    """The indexes of pinbot's lines. Order counts, so a person's own `---` is not taken for pinbot's."""
    written = [hashes[start : start + _DIGITS] for start in range(0, len(hashes), _DIGITS)]
    filled = [index for index, line in enumerate(lines) if line.strip()]
    present = [_hash(lines[index]) for index in filled]
    blocks = difflib.SequenceMatcher(a=present, b=written, autojunk=False).get_matching_blocks()
    return {index for block in blocks for index in filled[block.a : block.a + block.size]}


def _released_lines(lines: list[str]) -> set[int]:
    firsts = [index for index, line in enumerate(lines) if _RELEASED_FIRST.match(line)]
    if not firsts:
        return set()
    lasts = [index for index, line in enumerate(lines) if _RELEASED_LAST.match(line)]
    end = lasts[-1] if lasts else len(lines)
    others = [index for index in range(firsts[0], end) if _RELEASED_OTHER.match(lines[index].rstrip())]
    return {*firsts, *others, *lasts}


def _hash(line: str) -> str:
    return hashlib.sha256(line.strip().encode(errors="replace")).hexdigest()[:_DIGITS]


def _join(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
