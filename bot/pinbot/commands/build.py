"""Build the stale images and push them to staging.

It writes a receipt for each, in $PINBOT_RECEIPTS or .git/pinbot/receipts. The later stages
need those. What has a receipt already is not built again.

examples:
  pinbot build ci_cpu
  pinbot build --plan /tmp/plan.json --platform linux/arm64    # this machine's share
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, shared
from pinbot.pipeline.build import build


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_platform(parser)
    flags.add_jobs(parser)


def run(args: Namespace) -> int:
    stage = shared.start(args, may_promote=False)
    stage.require_committed()
    build(stage, args.platform, args.jobs)
    return shared.finish(args, stage, "built")
