"""Turn auto-merge off if a person has pushed to the bot's branch. GitHub leaves it on.

examples:
  pinbot disarm --base main    # in a job that a push to that branch starts, on a checkout of the base
"""

from argparse import ArgumentParser, Namespace

from pinbot.pipeline.propose.automerge import disarm_if_taken_over
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import read_proposal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="BRANCH", help="the pull request's base, in place of the setting")


def run(args: Namespace) -> int:
    project = Project(args.file, args.base)
    disarm_if_taken_over(project.clone.github, read_proposal(project.clone))
    return 0
