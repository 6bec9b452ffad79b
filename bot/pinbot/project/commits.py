"""Commits on the bot's branches, on GitHub or, with no GitHub remote, in the local repository."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core import formats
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
