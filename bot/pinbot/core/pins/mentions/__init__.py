"""Finds the places where a text names a version of an image. Whether one is a copy is judged in copies.py."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from pinbot.core.pins.mentions.mention import Mention, inline_mentions
from pinbot.core.pins.mentions.split import split_mentions

_BETWEEN_ITEMS = re.compile(r"""["']?(?:,\s*+|[ \t\r]*+\n[ \t]*+-[ \t]++)["']?""")


def find_mentions(text: str, is_wanted: Callable[[str], bool], bare: Sequence[Mention] = ()) -> list[Mention]:
    """Return where a text names wanted repositories, in order, with no overlap. `bare` adds lone tags and digests."""
    # A reference that is split over keys comes first, since a part of it may look whole or bare.
    # But where it is in doubt, the INI's word on a bare one settles that.
    keyed = sorted([*split_mentions(text, is_wanted), *bare], key=lambda mention: bool(mention.doubt))
    candidates = [*keyed, *inline_mentions(text, is_wanted)]
    is_taken = bytearray(len(text)) if candidates else bytearray()
    found = []
    for mention in candidates:
        slots = [*mention.name_slots, *mention.version_slots]
        if any(1 in is_taken[slot.start : slot.end] for slot in slots):
            continue
        for slot in slots:
            is_taken[slot.start : slot.end] = b"\1" * (slot.end - slot.start)
        found.append(mention)
    return sorted(found, key=lambda mention: mention.start)


def in_lists(text: str, mentions: Iterable[Mention]) -> Iterator[list[Mention]]:
    """Yield the mentions in runs, within which only commas or YAML's dashes separate them."""
    run: list[Mention] = []
    for mention in mentions:
        is_next = bool(run) and run[-1].is_whole and mention.is_whole
        if run and not (is_next and _BETWEEN_ITEMS.fullmatch(text, run[-1].end, mention.name_slots[0].start)):
            yield run
            run = []
        run.append(mention)
    yield run
