"""Take image changes to a pull request: plan, build, validate, promote and propose.

examples:
  pinbot bump                                         # every image whose inputs changed
  pinbot bump 'ci_gpu*' --force                       # rebuild these without the cache
  pinbot bump ci_gpu --tag 20230318-060139-2ff41c615  # an image that something else built
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.commands import pipeline, plan
from pinbot.stages.access import require_access
from pinbot.stages.build import build
from pinbot.stages.promote import promote
from pinbot.stages.propose import propose
from pinbot.stages.staging_ci import validate_on_staging_branch


def arguments(parser: ArgumentParser) -> None:
    pipeline.add_request(parser)
    pipeline.add_jobs(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show the plan")


def run(args: Namespace) -> int:
    bump = pipeline.start(args)
    if args.dry_run:
        return plan.show(args, bump)
    bump.require_committed()
    if bump.standing():
        from pinbot.stages.validate import validate  # with the Docker SDK, which most nights is not needed

        require_access(bump)
        build(bump, None, args.jobs)
        validate(bump, None, None, args.jobs)
        validate_on_staging_branch(bump)
        promote(bump)
    return pipeline.finish(args, bump, "proposed", propose(bump))
