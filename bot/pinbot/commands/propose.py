"""Commit the promoted images' pins on the bot's branch, and open or update its pull request.

The work tree is not touched. With no GitHub remote, the branch is local and the text is printed.

examples:
  pinbot propose
  pinbot propose --plan /tmp/plan.json --json
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.commands import pipeline
from pinbot.stages.propose import propose


def arguments(parser: ArgumentParser) -> None:
    pipeline.add_request(parser, builds=False)


def run(args: Namespace) -> int:
    stage = pipeline.start(args)
    stage.require_committed()
    return pipeline.finish(args, stage, "proposed", propose(stage))
