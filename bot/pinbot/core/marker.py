"""A pull request's text: the comment that pinbot hides in it for later runs, and what people have added to it."""

import difflib
import hashlib
import json
import re
from typing import NamedTuple, Self

from pinbot.core import formats

_MARKER = re.compile("^" + formats.MARKER.format(json=r"(\{.*?\})"), re.MULTILINE)
_DIGITS = 4  # of each line's hash

# Where a marker has no `title` and `lines`, pinbot's text is known by its wording.
_OUR_TITLE = re.compile(r"(Bump|Roll back) (\S+ to \S+|(\S+, )?\S+ and \S+|\d+ CI images)")
_OUR_FIRST = re.compile(r"\*\*[\d,]+ checks? passed|\| Image \| (New tag|From) \|")
_OUR_LAST = re.compile(r"Close this to decline these images|These images still exist")
_OUR_OTHER = re.compile(
    r"\| .* \|$|- \*\*|- `|- and [\d,]+ more$|### [a-z0-9]\S*$|(none|`.*`) → `|</?details>|---$|Why: |What is said of "
    r"|(On|Packages on|No package changed on) linux/|[\d,]+ more: `pinbot diff|There is no room for more"
)


class Marker(NamedTuple):
    keys: dict[str, str]  # by image: what closing the pull request declines
    state: str = ""  # a hash of what the text describes
    unfinished: bool = False  # its labels and reviewers are still to be added
    # These are optional in version 1:
    ini: str | None = None  # as in a Scope
    title: str = ""  # as pinbot wrote it
    lines: str = ""  # a short hash of each line that pinbot wrote
    automerge: str = ""  # a hash of all that its decision on auto-merge rested on
    armed: bool = False  # it turned auto-merge on
    changes: tuple[str, ...] = ()  # of its moves, which closing it declines as well

    def __str__(self) -> str:
        fields = {"version": formats.MARKER_VERSION} | formats.to_json(self, formats.MARKER_FIELDS)
        return formats.MARKER.format(json=json.dumps(fields, separators=(",", ":")))

    @staticmethod
    def without(body: str) -> str:
        """Return a pull request's body without the marker."""
        return _MARKER.sub("", body).rstrip()

    @classmethod
    def of(cls, body: str) -> Self:
        """Return the last marker in a pull request's body, or an empty one if none can be read."""
        try:
            fields = json.loads(_MARKER.findall(body)[-1])
            return cls(
                keys=dict(fields["keys"]),
                state=str(fields["state"]),
                unfinished=bool(fields["unfinished"]),
                ini=fields.get("ini"),
                title=str(fields.get("title", "")),
                lines=str(fields.get("lines", "")),
                automerge=str(fields.get("automerge", "")),
                armed=bool(fields.get("armed")),
                changes=tuple(map(str, fields.get("changes", ()))),
            )
        except (IndexError, ValueError, KeyError, TypeError, RecursionError):
            return cls({})


def short_key(key: str) -> str:
    """Return 16 digits of a fingerprint or digest: enough to tell it apart, and short enough for hundreds."""
    return key.rpartition(":")[2][:16]


class PersonsWords(NamedTuple):
    """What people have added to the text. Lines that stood among pinbot's count as above."""

    above: str = ""
    below: str = ""

    def around(self, text: str) -> str:
        return "\n\n".join(part for part in (self.above, text, self.below) if part)


def hash_lines(text: str) -> str:
    """Return a short hash of each line that is not blank, joined, by which a later run knows its own lines."""
    return "".join(_line_hash(line) for line in text.splitlines() if line.strip())


def retitle(title: str, marker: Marker, new: str) -> str:
    """Replace pinbot's title with a new one, keeping a person's words around it. A rewritten title stays."""
    if marker.title:
        return re.sub(rf"{re.escape(marker.title)}(?![\w.-]*\w)", lambda _: new, title, count=1)
    return new if _OUR_TITLE.fullmatch(title) else title


def persons_words(body: str) -> PersonsWords:
    """Return what people have added to a pull request's body, so that it stays when pinbot's text is replaced."""
    lines, marker = Marker.without(body).splitlines(), Marker.of(body)
    ours = _recorded_lines(lines, marker.lines) if marker.lines else _lines_by_wording(lines)
    if not ours:
        return PersonsWords(_join_lines(lines))
    first, last = min(ours), max(ours)
    among = [line for index, line in enumerate(lines[first:last], first) if index not in ours]
    return PersonsWords(above=_join_lines([*lines[:first], "", *among]), below=_join_lines(lines[last + 1 :]))


def _recorded_lines(lines: list[str], hashes: str) -> set[int]:
    """Return the indexes of pinbot's lines. Order counts, so a person's own `---` is not taken for pinbot's."""
    written = [hashes[start : start + _DIGITS] for start in range(0, len(hashes), _DIGITS)]
    filled = [index for index, line in enumerate(lines) if line.strip()]
    present = [_line_hash(lines[index]) for index in filled]
    blocks = difflib.SequenceMatcher(a=present, b=written, autojunk=False).get_matching_blocks()
    return {index for block in blocks for index in filled[block.a : block.a + block.size]}


def _lines_by_wording(lines: list[str]) -> set[int]:
    """Return the indexes of pinbot's lines by their wording, where the marker has no hashes of them."""
    firsts = [index for index, line in enumerate(lines) if _OUR_FIRST.match(line)]
    if not firsts:
        return set()
    lasts = [index for index, line in enumerate(lines) if _OUR_LAST.match(line)]
    end = lasts[-1] if lasts else len(lines)
    others = [index for index in range(firsts[0], end) if _OUR_OTHER.match(lines[index].rstrip())]
    return {*firsts, *others, *lasts}


def _line_hash(line: str) -> str:
    return hashlib.sha256(line.strip().encode(errors="replace")).hexdigest()[:_DIGITS]


def _join_lines(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
