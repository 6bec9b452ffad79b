"""Merges two commits as git does, except that pins merge by name."""

from __future__ import annotations

from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal, UsageError
from pinbot.project.project import Project


def merge(project: Project, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Returns the merged tree, and the paths that conflict.

    git takes changes on neighbouring lines for a conflict. So the pins that one side alone has moved are moved in
    both sides and in their ancestor, and git merges what is left.
    """
    git = project.git
    tree, conflicts = git.merge(ours, theirs)
    if not conflicts:
        return tree, []
    commits = git.merge_base(ours, theirs), ours, theirs
    try:
        moves = _moved_on_one_side(*(project.pin_files(commit).pins.references() for commit in commits))
        ancestor, *sides = (_with_pins(project, commit, moves) for commit in commits)
    except (UsageError, Refusal):  # a side's pins cannot be read or edited
        return tree, conflicts
    root = git.commit(ancestor, [], "The ancestor", project.author)
    return git.merge(*(git.commit(side, [root], "A side", project.author) for side in sides))


def _moved_on_one_side(
    before: dict[str, Reference], ours: dict[str, Reference], theirs: dict[str, Reference]
) -> dict[str, Reference]:
    by_us = {name: pin for name, pin in ours.items() if pin != before.get(name) == theirs.get(name)}
    by_them = {name: pin for name, pin in theirs.items() if pin != before.get(name) == ours.get(name)}
    return by_us | by_them


def _with_pins(project: Project, commit: str, moves: dict[str, Reference]) -> str:
    files = project.pin_files(commit)
    missing = {
        name: pin for name, pin in moves.items() if name in files.pins.names and files.pins.reference(name) != pin
    }
    return project.git.edit(commit, files.edits(missing))
