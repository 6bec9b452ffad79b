"""Commit the promoted images' pins on the bot's branch, and open or update its pull request.

The work tree is not touched. With no GitHub remote, the branch is local and the text is printed.

examples:
  pinbot propose
  pinbot propose --plan /tmp/plan.json --json
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.commands import shared
from pinbot.pipeline.propose.stage import propose


def arguments(parser: ArgumentParser) -> None:
    shared.add_request(parser, builds=False)


def run(args: Namespace) -> int:
    stage = shared.start(args)
    stage.require_committed()
    return shared.finish(args, stage, "proposed", propose(stage))
