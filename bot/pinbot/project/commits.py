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
    """A commit that a later run knows for the bot's, as long as nobody amends it."""
    return commit_as_author(project, tree, parents, text, [*trailers, f"{formats.TREE_TRAILER}: {tree}"], time)


def commit_as_author(
    project: Project, tree: str, parents: Sequence[str], text: str, trailers: Sequence[str], time: int = 0
) -> str:
    return project.git.commit(tree, parents, message(project, text, trailers), project.author, time)


def message(project: Project, text: str, trailers: Sequence[str] = ()) -> str:
    if project.settings.signoff:
        trailers = [*trailers, "Signed-off-by: {} <{}>".format(*project.author)]
    return "\n".join([clean(text).strip(), "", *trailers, ""])


def merge_commit(project: Project, tree: str, branch: str, tip: str, head: str) -> str:
    """Brings HEAD into the bot's branch. It is the same commit whenever it is made, so an image can name it first."""
    time = max(parent.time for parent in project.git.commits([tip, head]))
    return commit(project, tree, [tip, head], f"Merge {head[:9]} into {branch}", time=time)


def push(project: Project, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
    """Move a branch, or with no `new` delete it, unless someone else has moved it from `old`."""
    if project.address:
        project.remote.push(branch, new, old, dry_run=dry_run)
    else:
        project.git.move_branch(branch, new, old, dry_run=dry_run)


def is_undeletable(project: Project, branch: str) -> bool:
    return any(rule.kind == "deletion" and rule.binds for rule in project.rules(branch))


def set_aside(project: Project, branch: str, tip: str) -> None:
    """Keep a person's commits on a branch of their own, before the bot's is made anew."""
    kept = formats.KEPT_BRANCH.format(branch=branch, commit=tip)
    push(project, kept, tip, "")
    progress.say(f"a person's commits that were on {branch} are kept on {kept}")
