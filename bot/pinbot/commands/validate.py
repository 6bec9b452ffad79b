"""Run the gates and checks on the staging images, and store the evidence beside them.

It needs the builds' receipts ($PINBOT_RECEIPTS), and adds one for each verdict.
Without --platform and --runner, it then runs the project's own CI, if staging_branch is set.

examples:
  pinbot validate
  pinbot validate ci_gpu --platform linux/amd64    # add a GPU machine's evidence
  pinbot validate --changed --collect              # is all of it there?
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import flags, shared
from pinbot.errors import UsageError, suggest
from pinbot.pipeline.validate.stage import collect, find_culprits, validate
from pinbot.pipeline.validate.staging_ci import await_turn, require_github, validate_on_staging_branch
from pinbot.proposal.base_tip import require_pushed
from pinbot.report.matrix import ANY_RUNNER


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser, builds=False)
    flags.add_platform(parser)
    flags.add_jobs(parser)
    parser.add_argument("--runner", type=str.lower, metavar="NAME", help="only the checks that belong on this runner")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--staging-only", action="store_true", help="run no check here; only the project's own CI")
    part.add_argument("--await-turn", action="store_true", help="only wait until the staging branch is free")
    part.add_argument("--collect", action="store_true", help="run nothing; fail unless all evidence is there")


def run(args: Namespace) -> int:
    is_whole = not args.platform and not args.runner
    if (args.staging_only or args.collect) and not is_whole:
        flag = "--collect" if args.collect else "--staging-only"
        raise UsageError(f"{flag} covers every platform and runner", "drop it, or the other flag")
    stage = shared.start(args, may_promote=False)
    if args.await_turn:
        await_turn(stage)
        return 0
    runners = [ANY_RUNNER, *(section.name for section in stage.config.ini.of_kind("runner"))]
    if args.runner and args.runner not in runners:
        raise UsageError(f"there is no [runner {args.runner}]", suggest(args.runner, runners))
    stage.require_committed()
    if args.collect:
        collect(stage)
        return shared.finish(args, stage, "validated")
    if is_whole and stage.unfailed():
        require_github(stage.project.clone)
        if stage.project.settings.staging_branch:
            require_pushed(stage.project.clone)
    if not args.staging_only:
        validate(stage, args.platform, args.runner, args.jobs)
    if is_whole:
        validate_on_staging_branch(stage)
    find_culprits(stage)
    return shared.finish(args, stage, "validated")
