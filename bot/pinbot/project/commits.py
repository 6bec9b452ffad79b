"""Commits on the bot's branches, on GitHub or, with no GitHub remote, in the local repository."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core import formats
from pinbot.core.trailers import Move, trailers
from pinbot.errors import ServiceError
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.git.repository import GitError


def commit(
    project: Project, tree: str, parents: Sequence[str], text: str, moves: Sequence[Move] = (), note: str = ""
) -> str:
    """`note` is one more trailer."""
    lines = [*([note] if note else []), *trailers(moves, tree)]
    if project.settings.signoff:
        lines.append("Signed-off-by: {} <{}>".format(*project.author))
    return project.git.commit(tree, parents, "\n".join([text.strip(), "", *lines, ""]), project.author)


def push(project: Project, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
    """Move a branch, or with no `new` delete it, unless someone else has moved it from `old`."""
    if not project.address:
        project.git.move_branch(branch, new, old, dry_run=dry_run)
        return
    try:
        project.remote.push(branch, new, old, dry_run=dry_run)
    except GitError as error:
        said = error.message.lower()
        if "workflow" in said and "refusing to allow" in said:
            help = (
                "the commit changes a file in .github/workflows/: use an App's token with 'workflows: write', "
                "or have the workflow read the pin with 'pinbot get'"
            )
        elif any(sign in said for sign in ("error: 403", "denied", "authentication failed", "could not read")):
            help = "use a token that is still valid and has 'contents: write'"
        elif "protected branch" in said or "repository rule" in said:
            help = f"let the bot create and force-push {branch} in the repository's rules"
        else:
            raise
        raise ServiceError(f"cannot push {branch}: {error.message}", help) from None


def set_aside(project: Project, branch: str, tip: str) -> None:
    """Keep a person's commits on a branch of their own, before the bot's is made anew."""
    kept = formats.KEPT_BRANCH.format(branch=branch, commit=tip)
    push(project, kept, tip, "")
    progress.say(f"a person's commits that were on {branch} are kept on {kept}")
