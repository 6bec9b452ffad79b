"""Print the base branches that exist: those that match the setting 'base', or else the default branch.

examples:
  pinbot bases
  pinbot bases --dispatch bump.yml    # GitHub starts a scheduled workflow on the default branch only
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.errors import UsageError
from pinbot.features.query.bases import dispatch, existing_bases
from pinbot.project.project import Project
from pinbot.report import actions, terminal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="BRANCH", help="names and globs, in place of the setting")
    parser.add_argument("--dispatch", metavar="WORKFLOW", help="start this workflow on each but the checked-out one")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: Namespace) -> int:
    project = Project(args.file, args.base)
    project.location.require_repository()
    if args.dispatch and not project.address:
        raise UsageError("--dispatch needs a remote on GitHub", "add one named 'origin'")
    bases = existing_bases(project)
    others = [base for base in bases if base != project.branch]
    if args.json:
        terminal.show_json(bases)
    elif bases:
        terminal.show("\n".join(bases))
    actions.output("on-base", project.is_on_base)
    actions.output("other-bases", bool(others))
    return dispatch(project, args.dispatch, others) if args.dispatch else 0
