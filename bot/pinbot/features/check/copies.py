"""Copies that are stale, text that a bump would leave alone, and slips in the `copies` setting."""

from __future__ import annotations

import bisect
import os
import re
from collections.abc import Iterator

from pinbot.core.config.config import Config
from pinbot.core.config.settings import BareCopy
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies, Copy, State
from pinbot.core.pins.mentions.mention import Mention
from pinbot.core.pins.mentions.split import bare_mentions
from pinbot.errors import Place, ServiceError
from pinbot.features.check.finding import ERROR, UNKNOWN, WARNING, Finding
from pinbot.features.init.moving_tags import Scripts
from pinbot.features.init.tree import WorkTree
from pinbot.project.pin_files import PinFiles
from pinbot.project.project import Project
from pinbot.util.text import first_few

_MEND = "if it is meant to follow the pin, write the pin there; if not, no change is needed"


def copy_findings(project: Project, *, offline: bool) -> Iterator[Finding]:
    if not project.config.copy_patterns:
        return
    files = project.pin_files(offline=offline)
    without_pins = set()
    for path, text in files.texts.items():
        shown = os.path.relpath(project.root / path)
        try:
            found = files.copies_in(path).find(text)
            yield from _in_file(shown, text, found, files.copies_in(path), project.config)
        except ServiceError as error:
            yield Finding(UNKNOWN, "", Place(shown), f"its copies could not be compared: {error.message}", error.help)
            continue
        if not found and not files.bare_keys(path):
            without_pins.add(path)
    for pattern in project.settings.copies:
        yield from _in_setting(files, pattern, without_pins, project.settings.copies_place)
    for bare in project.config.bare_copies:
        yield from _in_setting(files, bare.pattern, set(), bare.place)
        yield from _without_key(files, bare)
    yield from _shared_keys(project)


def _in_file(file: str, text: str, found: list[Copy], copies: Copies, config: Config) -> Iterator[Finding]:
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
            wanted = " or ".join(_in_place_of(copy.mention, pins[each]) for each in copy.pins[:3])
            yield Finding(ERROR, name, at, f"{seen} is a stale copy", f"write {wanted}")
        elif copy.state is State.OTHER:
            yield Finding(WARNING, name, at, f"{seen} is not known as a value of {name}, so it is left alone", _MEND)
        elif copy.state is State.DOUBTFUL:
            message = f"{seen} may be a copy of {name}, but is left alone: {copy.mention.doubt}"
            yield Finding(WARNING, name, at, message, "to have it follow the pin, write the reference out in full")
    for fragment in copies.fragments(text):
        why = "pinbot cannot read this form" if fragment.has_repository else "its repository is not beside it"
        message = f"{fragment.text} is from {fragment.pin}, but is left alone: {why}"
        help = f"write the whole reference, or name its key under [pinbot]: 'copies.{fragment.pin}: PATH#KEY'"
        help += "; if it is left from a pin that is gone, delete it"
        yield Finding(WARNING, fragment.pin, place(fragment.start), message, help)


def _in_place_of(mention: Mention, pin: Reference) -> str:
    edits = mention.edits(pin, rename=False) if mention.pin else None  # a bare key holds no repository
    return edits[0][2] if edits else str(pin.in_form_of(mention.reference))


def _shared_keys(project: Project) -> Iterator[Finding]:
    """A digest is one image's, so a bare key that gets one cannot serve another repository too."""
    pinned = project.config.pinned
    keys = [bare for bare in project.config.bare_copies if bare.key.moving_tag and bare.key.pin in pinned]
    if not keys or not (project.root / ".git").exists():
        return
    scripts = Scripts(WorkTree(project.location))
    for bare in keys:
        own = pinned[bare.key.pin].repository
        others = [each.name for each in scripts.repositories_with(bare.key.key) if each and each.repository != own]
        if others:
            message = (
                f"copies: {bare.key.key} takes the digest of {bare.key.pin}, but is also used for {first_few(others)}"
            )
            yield Finding(WARNING, bare.key.pin, bare.place, message, "give each image a key of its own")


def _in_setting(files: PinFiles, pattern: str, without_pins: set[str], place: Place) -> Iterator[Finding]:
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
    holds_pin = any(path in files.texts and path not in without_pins for path in paths)
    if not is_glob(pattern) and not holds_pin and not links:
        help = "write a pin's whole reference in it, or take it out of 'copies'"
        yield Finding(ERROR, "", place, f"copies: {pattern} holds no pin", help)


def _without_key(files: PinFiles, bare: BareCopy) -> Iterator[Finding]:
    texts = [files.texts[path] for path in files.named[bare.pattern] if path in files.texts]
    if texts and not any(bare_mentions(text, bare.key, repository="") for text in texts):
        message = f"copies: {bare.pattern} has no {bare.key.key} that holds a plain tag or digest"
        help = f"write it as {bare.key.key}=TAG or '{bare.key.key}: TAG', or correct the key's name and case"
        yield Finding(ERROR, bare.key.pin, bare.place, message, help)
