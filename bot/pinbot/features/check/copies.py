"""Copies that are stale, text that a bump would leave alone, and slips in the `copies` setting."""

import bisect
import os
import re
from collections.abc import Container, Iterator

from pinbot.core.config.config import Config
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies, Copy, State
from pinbot.core.pins.mentions.mention import Mention
from pinbot.core.pins.mentions.split import bare_mentions
from pinbot.errors import Place, ServiceError
from pinbot.features.check.finding import ERROR, UNKNOWN, WARNING, Finding
from pinbot.project.location import Location
from pinbot.project.pin_files import PinFiles

_MEND = "if it is meant to follow the pin, write the pin there; if not, no change is needed"


def copy_findings(files: PinFiles, config: Config, location: Location) -> Iterator[Finding]:
    """Yield what is wrong with the files that `copies` and `copies.NAME` list, and with those settings."""
    with_pins = set(files.texts)
    for path, text in files.texts.items():
        shown = os.path.relpath(f"{location.root}/{path}")
        try:
            found = files.copies_in(path).find(text)
            yield from _file_findings(shown, text, found, files.copies_in(path), config)
            if not found and not files.bare_keys(path):
                with_pins.remove(path)
        except ServiceError as error:
            yield Finding(UNKNOWN, "", Place(shown), f"its copies could not be compared: {error.message}", error.help)
    for pattern in config.settings.copies:
        yield from _pattern_findings(files, pattern, with_pins, config.settings.copies_place)
    for bare in config.bare_copies:
        yield from _pattern_findings(files, bare.pattern, files.texts, bare.place)
        texts = [files.texts[path] for path in files.named[bare.pattern] if path in files.texts]
        if texts and not any(bare_mentions(text, bare.key, repository="") for text in texts):
            message = f"copies: {bare.pattern} has no {bare.key.key} that holds a plain tag or digest"
            help = f"write it as {bare.key.key}=TAG or '{bare.key.key}: TAG', or correct the key's name and case"
            yield Finding(ERROR, bare.key.pin, bare.place, message, help)


def _file_findings(file: str, text: str, found: list[Copy], copies: Copies, config: Config) -> Iterator[Finding]:
    """Yield a finding for each stale copy in a file, and for what looks like a copy but would not be moved."""
    pins = config.pinned
    line_ends = [match.start() for match in re.finditer(r"\r\n?|\n", text)]

    def place(offset: int) -> Place:
        return Place(file, bisect.bisect(line_ends, offset) + 1)

    for copy in found:
        name, seen, at = copy.pins[0], copy.mention.reference, place(copy.mention.start)
        if copy.moves and not seen.digest and seen.tag == config.recipes[name].moving_tag:
            message = f"{seen} has no digest, so it follows the moving tag and not the pin"
            yield Finding(ERROR, name, at, message, f"write {seen.tag}@{pins[name].digest or 'DIGEST'}")
        elif copy.state is State.STALE:
            wanted = " or ".join(_replacement(copy.mention, pins[pin]) for pin in copy.pins[:3])
            yield Finding(ERROR, name, at, f"{seen} is a stale copy", f"write {wanted}")
        elif copy.state is State.OTHER:
            yield Finding(WARNING, name, at, f"{seen} is not known as a value of {name}, so it is left alone", _MEND)
        elif copy.state is State.DOUBTFUL:
            message = f"{seen} may be a copy of {name}, but is left alone: {copy.mention.doubt}"
            yield Finding(WARNING, name, at, message, "to have it follow the pin, write the reference out in full")
    for fragment in copies.fragments(text):
        message = f"{fragment.text} is from {fragment.pin}, but is left alone: pinbot cannot read this form"
        help = f"write the whole reference, or name its key under [pinbot]: 'copies.{fragment.pin}: PATH#KEY'"
        help += "; if it is left from a pin that is gone, delete it"
        yield Finding(WARNING, fragment.pin, place(fragment.start), message, help)


def _replacement(mention: Mention, pin: Reference) -> str:
    """Return the pin, written in the form of a stale mention of it."""
    edits = mention.edits(pin, rename=False) if mention.pin else None  # a bare key holds no repository
    return edits[0][2] if edits else str(pin.in_form_of(mention.reference))


def _pattern_findings(files: PinFiles, pattern: str, with_pins: Container[str], place: Place) -> Iterator[Finding]:
    """Yield a finding if an entry of `copies` names no file, a link that leads out, or a file with no pin."""
    paths = files.named[pattern]
    if not paths:
        level, problem = (WARNING, "matches no file") if is_glob(pattern) else (ERROR, "does not exist")
        help = "paths start at the repository's root, commas separate them, and a comment needs a line of its own"
        yield Finding(level, "", place, f"copies: {pattern} {problem}", help)
        return
    links = [path for path in paths if files.is_link(path)]
    for link in links:
        message = f"copies: {link} is a link to no file of the repository, so it is left alone"
        yield Finding(WARNING, "", place, message, "name the file itself, or take it out of 'copies'")
    if not is_glob(pattern) and not links and not any(path in with_pins for path in paths):
        help = "write a pin's whole reference in it, or take it out of 'copies'"
        yield Finding(ERROR, "", place, f"copies: {pattern} holds no pin", help)
