"""Copies of pins in other files: which mentions of a pin's repository are the pin, and how they move.

A copy is the pin, one of its past values, or of its tag's shape. Any other mention is left alone.
"""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from pinbot.core.oci.reference import DIGEST, TAG, Reference, Repository
from pinbot.core.oci.tags import STAMP, shape_of, stamp_time
from pinbot.core.pins.mentions import find_mentions, in_lists
from pinbot.core.pins.mentions.mention import ANY, Edit, Mention, Slot
from pinbot.core.pins.mentions.split import BareKey, bare_mentions
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_method
from pinbot.util.text import splice

# The first word of a comment that follows a value: `# 2.1`, `// tag=2.1`.
_COMMENT = re.compile(
    rf"""["',;)\]}}]*+[ \t]++(?:#|//)[ \t]*+(?:tag[=:] ?)?(?P<tag>(?>{TAG})(?<!\.))(?![:/@=$])(?P<end>[ \t\r]*+$)?""",
    re.MULTILINE,
)
_BLANK = "\0"  # in the place of what has been understood
_UNIQUE = re.compile(f"{STAMP}|{DIGEST}")
# A repository and, soon after it, a word with a digit: `'acme/ci' + ':2.1'`, or `acme/ci:2.1-$ARCH`.
_TAG_AFTER_NAME = re.compile(
    r"(?<![\w./-])(?P<name>\w[\w.-]*+(?::\d++)?(?>(?:\\?/[\w.-]++)+))"
    rf"(?=[^\d/\0]{{1,60}}?\b(?=[\w.-]{{0,127}}\d)(?P<tag>{TAG})(?<![.-]))"
)


class Lookups(Protocol):
    """What git and the registry know. They are asked only where the text and the pin do not decide."""

    def past(self, name: str) -> Sequence[Reference]:
        """Return the values that a pin has had."""

    def digests(self, tagged: Reference) -> Sequence[str]:
        """Return a tag's digest, then those of its platforms. Empty if it is gone, or offline."""

    def earlier_digests(self, name: str, pin: Reference) -> Collection[str]:
        """Return the digests behind a pin's past tags."""


class State(Enum):
    CURRENT = auto()
    STALE = auto()
    OTHER = auto()  # another image of the same repository, for all that is known
    DOUBTFUL = auto()  # it reads as the pin, but its mention has a doubt


class Copy(NamedTuple):
    mention: Mention
    pins: list[str]  # those that it may be a copy of
    state: State

    @property
    def moves(self) -> bool:
        return self.state in (State.CURRENT, State.STALE)


class Fragment(NamedTuple):
    """A pin's tag, stamp or digest outside any reference. It shows a form of copy that pinbot cannot read."""

    start: int
    text: str
    pin: str


class Copies:
    def __init__(
        self,
        pins: Mapping[str, Reference],
        lookups: Lookups,
        aliases: Container[tuple[Repository, str]] = (),
        keys: Sequence[BareKey] = (),
    ) -> None:
        """Take the pins to look for. `keys` are those under which the texts hold a tag or digest alone."""
        self._aliases = aliases
        self._keys = [key for key in keys if key.pin in pins]
        self._pins = pins
        self._lookups = lookups
        self._shapes = {name: shape_of(pin.tag) for name, pin in pins.items() if pin.tag}
        self._by_last_part = grouped((_last_path_part(pin.name), name) for name, pin in pins.items())

    def find(self, text: str) -> list[Copy]:
        """Return the mentions of the pins' repositories, each judged, in the order that they stand."""
        found = []
        for mention in self._mentions(text):
            pins, state = self._judge(mention)
            is_guess = ANY in mention.reference.name or mention.doubt
            if state is State.OTHER and is_guess and not self._of_same_shape(mention.reference, pins):
                continue  # neither its name nor its tag says that it is the pin
            is_doubtful = mention.doubt and state is not State.OTHER
            found.append(Copy(mention, pins, State.DOUBTFUL if is_doubtful else state))
        return found

    def moved(self, text: str, moves: Mapping[str, Reference]) -> str:
        """Return the text with the copies of moving pins rewritten, each in the form that it had."""
        return splice(text, [edit for copy in self.find(text) for edit in self._edits(copy, moves)])

    def blanked(self, text: str) -> str:
        """Return the text without its copies: what stays the same when the pins move.

        It looks nothing up, so that every clone gets the same fingerprint.
        """
        mentions = [each for each in self._mentions(text) if not each.doubt and self._seems_pinned(each)]
        return splice(text, [edit for mention in mentions for edit in mention.blanks()])

    def fragments(self, text: str) -> list[Fragment]:
        """Return each pin's first fragment that stands outside the text's mentions."""
        mentions = self._mentions(text)
        slots = [slot for each in mentions for slot in (*each.name_slots, *each.version_slots, *each.comments)]
        rest = splice(text, [(slot.start, slot.end, _BLANK * (slot.end - slot.start)) for slot in slots])
        words = {match.start(): match[0] for match in _UNIQUE.finditer(rest)}
        for match in _TAG_AFTER_NAME.finditer(rest):
            if self._pins_named(name := match["name"].replace("\\", "")):
                words.setdefault(match.start("tag"), f"{name}:{match['tag']}")
        owners = self._owners() if words else {}
        found = [Fragment(start, word, owners[word]) for start, word in sorted(words.items()) if word in owners]
        return [of_pin[0] for of_pin in grouped((fragment.pin, fragment) for fragment in found).values()]

    def _owners(self) -> dict[str, str]:
        """Return the pin that each stamp, digest and `REPOSITORY:TAG` belongs to, or once did."""
        owners = {}
        for name, pin in self._pins.items():
            for value in (*self._lookups.past(name), pin):
                owners[f"{value.name}:{value.tag}"] = name
                owners |= {match[0]: name for match in _UNIQUE.finditer(str(value))}
        return owners

    @once_method
    def _mentions(self, text: str) -> list[Mention]:
        if not self._keys and not any(part in text for part in self._by_last_part):  # as in most files
            return []
        bare = [each for key in self._keys for each in bare_mentions(text, key, self._pins[key.pin].name)]
        found = find_mentions(text, lambda name: bool(self._pins_named(name)), bare)
        runs = in_lists(text, self._without_aliases(found))
        mentions = [mention for run in runs for mention in self._doubt_other_versions(run)]
        return [self._with_comment(text, mention) for mention in mentions]

    def _with_comment(self, text: str, mention: Mention) -> Mention:
        """Return the mention with the tag that a comment names after its digest, as in `acme/ci@DIGEST # 2.1`."""
        ends = [slot.end for slot in mention.version_slots if slot.form.endswith(("{digest}", "{hex}"))]
        comment = _COMMENT.match(text, ends[-1]) if ends else None
        if not comment:
            return mention
        seen, tag, names = mention.reference, comment["tag"], self._pins_of(mention)
        is_lone_version = comment["end"] is not None and _names_a_version(tag)
        if not any(self._shapes[name] == shape_of(tag) if name in self._shapes else is_lone_version for name in names):
            return mention
        slot = Slot(*comment.span("tag"), "{tag}")
        return mention._replace(reference=seen._replace(tag=seen.tag or tag), comments=(slot,))

    def _doubt_other_versions(self, listed: list[Mention]) -> Iterator[Mention]:
        """Yield a list's mentions. Where it has several versions, as a test matrix has, mark the non-pins as unsure."""
        versions = {(mention.reference.name, mention.reference.tag) for mention in listed}
        counts = Counter((name, shape_of(tag)) for name, tag in versions)
        for mention in listed:
            seen = mention.reference
            is_pin = any(_share_tag_or_digest(seen, self._pins[name]) for name in self._pins_of(mention))
            is_among_others = counts[seen.name, shape_of(seen.tag)] > 1 and not is_pin
            yield mention._replace(doubt="its list has several versions") if is_among_others else mention

    def _without_aliases(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Yield the mentions less those of an alias, which moves by itself. A digest beside one is kept."""
        for mention in mentions:
            seen = mention.reference
            if not any((self._pins[name].repository, seen.tag) in self._aliases for name in self._pins_of(mention)):
                yield mention
            elif seen.digest:
                yield mention.by_digest()

    def _pins_of(self, mention: Mention) -> list[str]:
        return [mention.pin] if mention.pin else self._pins_named(mention.reference.name)

    def _pins_named(self, name: str) -> list[str]:
        """Return the pins whose repository a name spells, where `*` stands for a variable."""
        candidates = self._by_last_part.get(_last_path_part(name), [])
        if ANY not in name:
            return [each for each in candidates if self._pins[each].repository == Reference(name).repository]
        start, end = name.partition(ANY)[0], name.rpartition(ANY)[2]

        def fits(spelling: str) -> bool:
            return spelling.startswith(start) and spelling.endswith(end)

        return [pin for pin in candidates if fits(self._pins[pin].name) or fits(str(self._pins[pin].repository))]

    def _judge(self, mention: Mention) -> tuple[list[str], State]:
        """Return the pins that a mention may be a copy of, and whether it is current, stale or another image."""
        seen, names = mention.reference, self._pins_of(mention)
        current = [name for name in names if self._names_same_image(seen, self._pins[name])]
        if current:
            return current, State.CURRENT
        alike = names if mention.is_sure else self._similar_pins(seen, names)
        if len(alike) == 1:
            return alike, State.STALE
        stale = [name for name in names if self._is_past_value(seen, name)] or alike
        return (stale, State.STALE) if stale else (names, State.OTHER)

    def _names_same_image(self, seen: Reference, pin: Reference) -> bool:
        if any(ours != theirs for ours, theirs in _parts_both_have(seen, pin)):
            return False
        if seen.digest and not pin.digest:
            digests = self._lookups.digests(pin)
            return seen.digest in digests if digests else bool(seen.tag)
        if not seen.digest and not _effective_tag(pin):
            return _names_a_version(seen.tag) and pin.digest in self._lookups.digests(pin.tagged(seen.tag))
        return True

    def _is_past_value(self, seen: Reference, name: str) -> bool:
        pin = self._pins[name]
        past = [value for value in self._lookups.past(name) if value.repository == pin.repository]
        if any(_share_tag_or_digest(seen, value) for value in past):
            return True
        if not seen.tag:
            return seen.digest in self._lookups.earlier_digests(name, pin)
        return not seen.digest and any(self._names_same_image(seen, value) for value in past if not value.tag)

    def _similar_pins(self, seen: Reference, names: list[str]) -> list[str]:
        """Return the pins with which a reference shares a tag, a digest or its tag's shape."""
        sharing = [name for name in names if _share_tag_or_digest(seen, self._pins[name])]
        # Where a variable hides the name, a shape such as 3.9 says too little.
        if sharing or (ANY in seen.name and not stamp_time(seen.tag)):
            return sharing
        return self._of_same_shape(seen, names)

    def _of_same_shape(self, seen: Reference, names: list[str]) -> list[str]:
        shape = shape_of(seen.tag)
        return [name for name in names if self._shapes.get(name) == shape]

    def _seems_pinned(self, mention: Mention) -> bool:
        """Return whether a mention is a copy, or in a form that only a registry could compare with the pin."""
        if mention.is_sure:
            return True
        seen, names = mention.reference, self._pins_of(mention)
        pins = [self._pins[name] for name in names]
        if not seen.tag and not all(pin.digest for pin in pins):
            return True
        if not seen.digest and _names_a_version(seen.tag) and not all(map(_effective_tag, pins)):
            return True
        return bool(self._similar_pins(seen, names))

    def _edits(self, copy: Copy, moves: Mapping[str, Reference]) -> list[Edit]:
        """Return the edits that move a copy with its pin, or none if it cannot follow."""
        # Where several pins fit, the copy follows only if they all go the same way.
        new, *others = {moves.get(name) for name in copy.pins}
        if not copy.moves or others or not new:
            return []
        if copy.mention.reference.digest and not new.digest:
            new = new._replace(digest=next(iter(self._lookups.digests(new)), ""))
        rename = any(self._pins[name].repository != new.repository for name in copy.pins)
        return copy.mention.edits(new._replace(tag=_effective_tag(new)), rename=rename)


def new_line(text: str, found: Sequence[Copy], siblings: Collection[str], new: Reference) -> Edit | None:
    """Return an edit that adds a new variant after its last sibling, if each has one line `REPOSITORY: TAG`."""
    copies = [copy for copy in found if copy.moves and len(copy.pins) == 1 and copy.pins[0] in siblings]
    listed = [copy.mention for copy in copies if copy.mention.is_yaml_key]
    repositories = {mention.reference.repository for mention in listed}
    if not len(listed) == len(repositories) == len(siblings) or new.repository in repositories:
        return None
    if not listed or not (edits := listed[-1].edits(new, rename=True)):
        return None
    start = text.rfind("\n", 0, listed[-1].start) + 1
    end = start + len(text[start:].partition("\n")[0].removesuffix("\r"))
    line = splice(text[:end], edits)[start:].removeprefix("\ufeff").partition("#")[0].rstrip()
    return end, end, ("\r\n" if "\r\n" in text else "\n") + line


def _last_path_part(name: str) -> str:
    return name.rpartition("/")[2]


def _effective_tag(pin: Reference) -> str:
    """Return a pin's tag, which is `latest` if it has neither a tag nor a digest."""
    return pin.tag if pin.digest else pin.version


def _names_a_version(tag: str) -> bool:
    """Return whether a tag has a digit, unlike `latest` or `main`, which have the pin's digest only for now."""
    return any(letter.isdigit() for letter in tag)


def _parts_both_have(seen: Reference, pin: Reference) -> list[tuple[str, str]]:
    """Return the two tags and the two digests, each pair only if both references have that part."""
    return [pair for pair in ((seen.tag, _effective_tag(pin)), (seen.digest, pin.digest)) if all(pair)]


def _share_tag_or_digest(seen: Reference, pin: Reference) -> bool:
    return any(ours == theirs for ours, theirs in _parts_both_have(seen, pin))
