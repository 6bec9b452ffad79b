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
from pinbot.pipeline.constraints import images_to_rebuild, next_constraints
from pinbot.pipeline.run import Run
from pinbot.report import actions, progress


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser, builds=False)
    flags.add_push(parser)


def run(args: Namespace) -> int:
    def work(stage: Run) -> int:
        stage.require_committed()
        published = stage.destination.propose(stage)
        if constraints := next_constraints(stage, retry=args.retry):
            names, words = " ".join(images_to_rebuild(stage, constraints)), " ".join(each.word for each in constraints)
            progress.say(f"To hold the culprit back: pinbot bump {names} --constrain '{words}'")
            actions.output("constrained-images", names)
            actions.output("constrain", words)
        return shared.finish(args, stage, "proposed", published)

    return alerting(args, work)
