"""Turns moves into file edits, for HEAD's tree or for one that has a person's commits and earlier pins."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.core.trailers import Move
from pinbot.pipeline.propose.change import Obstacle
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal


def pin_edits(project: Project, proposal: Proposal, moves: list[Move], tree: str) -> dict[str, bytes]:
    files = project.pin_files(tree)
    if not proposal.has_manual_commits:
        return files.edits({move.name: move.new for move in moves})

    changes: dict[str, Reference | None] = {move.name: move.new for move in moves if move not in proposal.moves}
    staying = {move.name for move in moves}
    for move in proposal.moves:
        if move.name not in staying and files.pins.find(move.name):  # else it was renamed or removed
            changes[move.name] = project.config.pinned.get(move.name)
    for name in changes:
        _require_unedited(project, proposal, files.pins, name)

    edits = files.edits(changes)
    unknown = [name for name, new in changes.items() if not new and not project.config.pins.find(name)]
    if unknown:
        path = project.location.in_repository
        edits[path] = _without_keys(Pins(Ini(edits[path], path)), unknown)
    return edits


def _require_unedited(project: Project, proposal: Proposal, pins: Pins, name: str) -> None:
    """The pin has to be the base's or the proposed one, perhaps under the name that the image had before."""
    found = pins.reference(pins.find(name) or name)
    known = [*project.config.pinned.items(), *((move.name, move.pin) for move in proposal.contents.stated)]
    if found:
        expected = [pin for other, pin in known if other == name or not pins.find(other)]
        is_unedited = any(is_same(found, pin) for pin in expected)
    else:
        is_unedited = name not in project.config.pinned
    if not is_unedited:
        raise Obstacle(f"a commit on it changes the pin of {name}", "take that change out")


def _without_keys(pins: Pins, names: Iterable[str]) -> bytes:
    """Take out the lines that an earlier bump added, for pins that are now empty."""
    starts = [pins.values[pins.require(name)].start for name in names]
    lines = re.finditer(r"[^\r\n]+(?:\r\n?|\n|\Z)", pins.ini.text)
    edits = [(line.start(), line.end(), "") for line in lines if any(line.start() < at <= line.end() for at in starts)]
    return pins.ini.edited(edits).text.encode()
