"""Commit the promoted images' pins on the bot's branch, and open or update its pull request.

The work tree is not touched. With no remote, the branch is local and the text is printed.
With --here, the commit goes on the checked-out branch instead, and the work tree follows it.

examples:
  pinbot propose
  pinbot propose --plan /tmp/plan.json --json
  pinbot propose --here --push --plan /tmp/plan.json
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, shared
from pinbot.commands.alerting import alerting
from pinbot.pipeline.run import Run


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser, builds=False)
    flags.add_push(parser)


def run(args: Namespace) -> int:
    def work(stage: Run) -> int:
        stage.require_committed()
        return shared.finish(args, stage, "proposed", stage.destination.propose(stage))

    return alerting(args, work)
