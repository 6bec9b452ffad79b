"""Files of copies that list the variants of a recipe. A new variant belongs there too."""

import re
from collections.abc import Collection, Sequence

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copy
from pinbot.core.pins.mentions.mention import Edit, Mention
from pinbot.util.text import splice

_KEY_AND_TAG = re.compile(r"""[ \t]*["']?\0["']?:[ \t]+["']?\0["']?""")
_COMMENT = re.compile(r"[ \t]*(?:#.*)?")


def new_line(text: str, found: Sequence[Copy], siblings: Collection[str], new: Reference) -> Edit | None:
    """Return an edit that adds a new variant after its last sibling, if each has one line `REPOSITORY: TAG`."""
    copies = [copy for copy in found if copy.moves and len(copy.pins) == 1 and copy.pins[0] in siblings]
    mentions = [copy.mention for copy in copies if _line_of(text, copy.mention)]
    repositories = {mention.reference.repository for mention in mentions}
    if not len(mentions) == len(repositories) == len(siblings) or new.repository in repositories:
        return None
    line = _line_of(text, mentions[-1]) if mentions else None
    edits = mentions[-1].edits(new, rename=True) if line else None
    if not line or not edits:
        return None
    start, end, line_end = line
    written = splice(text[start:end], [(first - start, last - start, part) for first, last, part in edits])
    return line_end, line_end, ("\r\n" if "\r\n" in text else "\n") + written


def _line_of(text: str, mention: Mention) -> tuple[int, int, int] | None:
    """Return where a mention's `REPOSITORY: TAG` line starts, where that text ends, and where the line does."""
    slots = [*mention.name_slots, *mention.version_slots]
    start = max(text.rfind("\n", 0, mention.start) + 1, int(text.startswith("\ufeff")))
    line = text[start:].partition("\n")[0].removesuffix("\r")
    if any(not start <= slot.start <= start + len(line) for slot in slots):
        return None
    outline = splice(line, [(slot.start - start, slot.end - start, "\0") for slot in slots])
    match = _KEY_AND_TAG.match(outline)
    if not match or not _COMMENT.fullmatch(outline, match.end()):
        return None
    line_end = start + len(line)
    return start, line_end - (len(outline) - match.end()), line_end
