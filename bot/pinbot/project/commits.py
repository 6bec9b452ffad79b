"""Makes, merges and pushes the bot's commits: to GitHub or, with no GitHub remote, in the local repository."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core import formats
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal, UsageError
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.util.text import clean


def commit(
    project: Project, tree: str, parents: Sequence[str], text: str, trailers: Sequence[str] = (), time: int = 0
) -> str:
    """Make a commit that a later run knows for the bot's, as long as nobody amends it."""
    trailers = [*trailers, f"{formats.TREE_TRAILER}: {tree}"]
    return project.git.commit(tree, parents, message(project, text, trailers), project.author, time)


def message(project: Project, text: str, trailers: Sequence[str] = ()) -> str:
    """Return a commit message with its trailers, signed off if the settings ask for that."""
    if project.settings.signoff:
        trailers = [*trailers, "Signed-off-by: {} <{}>".format(*project.author)]
    return "\n".join([clean(text).strip(), "", *trailers, ""])


def merge_commit(project: Project, tree: str, branch: str, tip: str, head: str) -> str:
    """Merge HEAD into the bot's branch. The commit is the same whenever it is made, so an image can name it first."""
    time = max(parent.time for parent in project.git.commits([tip, head]))
    return commit(project, tree, [tip, head], f"Merge {head[:9]} into {branch}", time=time)


def push(project: Project, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
    """Move a branch, or with no `new` delete it, unless someone else has moved it from `old`."""
    if project.address:
        project.remote.push(branch, new, old, dry_run=dry_run)
    else:
        project.git.move_branch(branch, new, old, dry_run=dry_run)


def set_aside(project: Project, branch: str, tip: str) -> None:
    """Keep a person's commits on a branch of their own, before the bot's is made anew."""
    kept = formats.KEPT_BRANCH.format(branch=branch, commit=tip)
    push(project, kept, tip, "")
    progress.say(f"a person's commits that were on {branch} are kept on {kept}")


def merge(project: Project, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Merge two commits as git does, but pins by name. Return the tree, and the paths that conflict.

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
