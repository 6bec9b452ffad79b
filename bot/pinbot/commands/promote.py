"""Copy the images that have passing evidence from staging to production. It needs no Docker engine.

It needs the receipts of the builds and their verdicts ($PINBOT_RECEIPTS), unless the INI has 'trust: staging'.

examples:
  pinbot promote
  pinbot promote ci_gpu --tag 20230318-060139-2ff41c615
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, shared
from pinbot.pipeline.promote import promote
from pinbot.pipeline.same_content import record_refreshes


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser, builds=False)


def run(args: Namespace) -> int:
    stage = shared.start(args)
    stage.require_committed()
    record_refreshes(stage)
    promote(stage)
    return shared.finish(args, stage, "promoted")
