"""Lists the base branches, and starts a workflow on them."""

from __future__ import annotations

from pinbot.core.bases import is_listed
from pinbot.core.inputs.globs import is_glob
from pinbot.project.project import Project
from pinbot.report import progress

_CANNOT_RUN_THERE = 422  # the branch lacks the workflow, or its workflow lacks the input


def existing_bases(project: Project) -> list[str]:
    """On GitHub if the repository is there, and else in this clone."""
    listed = project.bases.listed
    if not listed:
        return [project.bases.default]
    if project.address:
        branches = project.remote.all_branches()
    else:
        branches = project.git.text("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split()
    for base in listed:
        if not is_glob(base) and base not in branches:
            progress.warn(f"the base {base} does not exist")
    return sorted(branch for branch in branches if is_listed(branch, listed))


def dispatch(project: Project, workflow: str, bases: list[str]) -> int:
    """Returns the exit code. One base's trouble does not keep the others from their runs."""
    from pinbot.services.github.api import GitHubError

    assert project.github
    exit_code = 0
    for base in bases:
        try:
            # Without the input, a branch whose own INI does not list it would have pins pushed to it.
            project.github.dispatch(workflow, base, {"base": base})
            progress.say(f"started {workflow} on {base}")
        except GitHubError as error:
            if error.status == _CANNOT_RUN_THERE:  # as on a release from before pinbot
                remedy = f"give it today's {workflow}, or take it out of 'base'"
                progress.warn(f"{base} gets no bump: {error.message}; {remedy}")
            else:
                progress.show_error(error)
                exit_code = error.exit_code
    return exit_code
