"""Take image changes to a pull request: plan, build, validate, promote and propose.

examples:
  pinbot bump                                         # every image whose inputs changed
  pinbot bump 'ci_gpu*' --force                       # rebuild these without the cache
  pinbot bump ci_gpu --tag 20230318-060139-2ff41c615  # an image that something else built
  pinbot bump --here --push                           # put the pins on this branch, and push it
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, plan, shared
from pinbot.commands.alerting import alerting
from pinbot.pipeline.bump import bump


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_push(parser)
    flags.add_jobs(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show the plan")


def run(args: Namespace) -> int:
    if args.dry_run:
        return plan.show(args, shared.start(args))
    return alerting(args, lambda run: shared.finish(args, run, "proposed", bump(run, args.jobs)))
