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
from pinbot.errors import UsageError
from pinbot.pipeline.bump import bump
from pinbot.pipeline.constraints import images_to_rebuild, next_constraints
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.report import progress, terminal


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_push(parser)
    flags.add_jobs(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show the plan")
    flags.add_constrain(parser)
    parser.add_argument("--dispatch", metavar="WORKFLOW", help="only start this workflow, with --constrain")


def run(args: Namespace) -> int:
    if args.dry_run:
        return plan.show(args, shared.start(args))
    return _dispatch(args) if args.dispatch else alerting(args, lambda first: _bump(args, first))


def _bump(args: Namespace, first: Run) -> int:
    """Bump and report. Images whose culprit can be held back get a second run, which then speaks for them."""
    published = bump(first, args.jobs)
    constraints = next_constraints(first, retry=args.retry)
    if not constraints:
        return shared.finish(args, first, "proposed", published)
    progress.say(f"Building once more, with {', '.join(dict.fromkeys(each.line for each in constraints))}")
    request = {"names": images_to_rebuild(first, constraints), "constrain": constraints, "base": first.plan.base}
    again = Namespace(**vars(args) | request | {"plan": None, "force": False, "changed": False})

    def work(second: Run) -> int:
        latest = bump(second, args.jobs)
        if published.changed and latest.outcome in ("updated", "unchanged"):
            latest = latest._replace(outcome=published.outcome)
        first.leave_to(second)
        return shared.finish(again, second, "proposed", latest, first)

    return alerting(again, work)


def _dispatch(args: Namespace) -> int:
    clone = Project(args.file, args.base).clone
    if not clone.github or not args.constrain:
        raise UsageError("--dispatch needs --constrain, and a remote on GitHub", "without it, the bump runs here")
    inputs = {"base": clone.base, "images": " ".join(args.names), "retry": str(args.retry).lower()}
    words = " ".join(constraint.word for constraint in args.constrain)
    clone.github.dispatch(args.dispatch, clone.base, inputs | {"constrain": words})
    terminal.show(f"Started {args.dispatch} on {clone.base}.")
    return 0
