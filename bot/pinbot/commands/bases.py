"""Print the base branches that exist: those that match the setting 'base', or else the default branch.

examples:
  pinbot bases
  pinbot bases --dispatch bump.yml    # GitHub starts a scheduled workflow on the default branch only
"""

from argparse import ArgumentParser, Namespace

from pinbot.core.bases import is_listed
from pinbot.core.inputs.globs import is_glob
from pinbot.errors import UsageError
from pinbot.project.project import Project
from pinbot.report import actions, progress, terminal
from pinbot.services.github.api import GitHubError

_CANNOT_RUN_THERE = 422  # the branch lacks the workflow, or its workflow lacks the input


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="BRANCH", help="names and globs, in place of the setting")
    parser.add_argument("--dispatch", metavar="WORKFLOW", help="start this workflow on each but the checked-out one")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: Namespace) -> int:
    project = Project(args.file, args.base)
    project.location.require_repository()
    if args.dispatch and not project.clone.address:
        raise UsageError("--dispatch needs a remote on GitHub", "add one named 'origin'")
    bases = _existing_bases(project)
    others = [base for base in bases if base != project.clone.branch]
    if args.json:
        terminal.show_json(bases)
    elif bases:
        terminal.show("\n".join(bases))
    actions.output("on-base", project.clone.is_on_base)
    actions.output("other-bases", bool(others))
    return _dispatch(project, args.dispatch, others) if args.dispatch else 0


def _existing_bases(project: Project) -> list[str]:
    """Return the listed base branches that exist: on the remote if there is one, and else in this clone."""
    listed = project.clone.bases.listed
    if not listed:
        return [project.clone.bases.default]
    branches = project.clone.bases.read_tips()
    for base in listed:
        if not is_glob(base) and base not in branches:
            progress.warn(f"the base branch {base} does not exist")
    return sorted(branch for branch in branches if is_listed(branch, listed))


def _dispatch(project: Project, workflow: str, bases: list[str]) -> int:
    """Start a workflow on each base branch, and return the exit code. One's trouble does not stop the others."""
    assert project.clone.github
    exit_code = 0
    for base in bases:
        try:
            # Without the input, a branch whose own INI does not list it would have pins pushed to it.
            project.clone.github.dispatch(workflow, base, {"base": base})
            progress.say(f"started {workflow} on {base}")
        except GitHubError as error:
            if error.status == _CANNOT_RUN_THERE:  # as on a release from before pinbot
                remedy = f"give it today's {workflow}, or take it out of 'base'"
                progress.warn(f"{base} gets no bump: {error.message}; {remedy}")
            else:
                progress.show_error(error)
                exit_code = error.exit_code
    return exit_code
