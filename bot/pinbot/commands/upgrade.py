"""Find newer versions of base images and of cuda. Edit, build, validate and propose those that can go ahead.

examples:
  pinbot upgrade --dry-run --level major    # what exists, and what stands in the way of each
  pinbot upgrade                            # patches
  pinbot upgrade 'ci_gpu*' --level minor
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from pinbot.commands import alerting, flags, plan, shared
from pinbot.core import formats
from pinbot.core.upgrade import Record, parse_id
from pinbot.errors import UsageError
from pinbot.features.alerts.alert import UPGRADE
from pinbot.features.alerts.failures import in_one_line
from pinbot.features.upgrade.rounds import Round, Rounds, tried_in
from pinbot.features.upgrade.survey import BLOCKED, CURRENT, UNKNOWN, UNVERSIONED, UpgradeFinding
from pinbot.features.upgrade.versions import LEVELS, PATCH
from pinbot.pipeline.access import require_access
from pinbot.pipeline.start import read_plan
from pinbot.project.project import Project
from pinbot.report import actions, progress, terminal
from pinbot.report import markdown as md
from pinbot.util.text import first_few

_HEADER = "Upgrade", "From", "To", "Images", "Result", "Why"


def arguments(parser: ArgumentParser) -> None:
    flags.add_names(parser)
    parser.add_argument("--level", type=str.lower, choices=LEVELS, default=PATCH, help="how far to go (default: patch)")
    flags.add_base(parser)
    parser.add_argument("--retry", action="store_true", help="include versions that were declined")
    parser.add_argument("--skip", type=_parse_ids, default=[], metavar="IDS", help="leave out these, by their ids")
    flags.add_jobs(parser)
    parser.add_argument("--dry-run", action="store_true", help="only say what exists, and plan the first round")
    parser.add_argument("--check-access", action="store_true", help="with --dry-run: also see that it could propose")
    parser.add_argument("--dispatch", metavar="WORKFLOW", help="only start this workflow for the round after --plan")
    parser.add_argument("--plan", metavar="FILE", help="with --dispatch: the plan of the round that has run")
    flags.add_json(parser)
    parser.set_defaults(here=False, push=False, tag="")


def run(args: Namespace) -> int:
    try:
        return _upgrade(args)
    except Exception as error:
        if not args.dry_run and not args.dispatch:
            alerting.report_stop(args, None, error, UPGRADE)
        raise


def _upgrade(args: Namespace) -> int:
    project = Project(args.file, args.base)
    if args.dispatch or args.plan:
        return _start_next_round(args, project)
    rounds = Rounds(project, args.names, args.level, args.skip, retry=args.retry)
    first = rounds.plan()
    if args.dry_run:
        return _show_plan(args, first)

    for finding in first.findings:
        if finding.result == BLOCKED:
            progress.say(f"{finding.upgrade.subject} in {first_few(finding.upgrade.users)}: {finding.why}", "yellow")
    findings, images, published = rounds.run_all(first, args.jobs)
    pull = shared.published_json(published)
    _report(args, findings, changed=published.changed, images=list(map(shared.image_json, images)), pull_request=pull)
    if not args.json:
        shared.show_published(published)
    actions.output("changed", published.changed)
    shared.output_published(published)
    if shared.is_alerting(first.run):
        failed = [(finding.upgrade, in_one_line(finding.error)) for finding in findings if finding.error]
        alerting.report_upgrades(first.run, failed)
        alerting.forget_upgrades(project, args.names, [*map(str, args.skip), *(upgrade.id for upgrade, _ in failed)])
    errors = [finding.error for finding in findings] + [image.error for image in images]
    return max((error.exit_code for error in errors if error), default=0)


def _show_plan(args: Namespace, first: Round) -> int:
    if args.check_access:
        require_access(first.run)
    planned = plan.with_failures_marked(first.run)
    _report(args, first.findings, changed=planned.changed, plan=planned.to_json())
    plan.output(planned, first.run)
    return max([first.run.exit_code, *(found.error.exit_code for found in first.findings if found.error)])


def _start_next_round(args: Namespace, project: Project) -> int:
    """Start the workflow again for the round after `--plan`, skipping what that plan tried."""
    if not args.dispatch or not args.plan or args.dry_run:
        raise UsageError("--dispatch and --plan go together, without --dry-run", "the stages follow a plan")
    if not project.clone.github:
        raise UsageError("--dispatch needs a remote on GitHub", "add one named 'origin'")
    planned = read_plan(project.clone, args.plan)
    tried = tried_in(planned, args.skip)
    if not tried:
        terminal.show("There is no further round.")
        if project.settings.alerts:
            alerting.forget_upgrades(project, args.names, list(map(str, args.skip)))
        return 0
    skip = ",".join([*map(str, args.skip), *(upgrade.id for upgrade in tried)])
    inputs = {"images": " ".join(args.names), "level": args.level, "retry": str(args.retry).lower(), "skip": skip}
    project.clone.github.dispatch(args.dispatch, planned.base, {"base": planned.base, **inputs})
    terminal.show(f"Started {args.dispatch} on {planned.base}.")
    return 0


def _report(args: Namespace, findings: list[UpgradeFinding], **more: object) -> None:
    """Print the findings and add them to the job's summary. `more` has further fields for --json."""
    for finding in findings:
        if finding.result == UNKNOWN and finding.error:
            progress.show_error(finding.error)
    rows = [_table_row(finding) for finding in findings]
    if rows:
        actions.summary(f"### pinbot: upgrade\n\n{md.table(_HEADER, ([md.text(c, 500) for c in row] for row in rows))}")
    if args.json:
        terminal.show_json({"upgrades": [_json(finding) for finding in findings], **more})
        return
    terminal.show_table(_HEADER, rows)
    if all(finding.result in (CURRENT, UNVERSIONED) for finding in findings):
        wider = "" if args.level == LEVELS[-1] else f" '--level {LEVELS[-1]}' looks further."
        parents = " To upgrade a parent, name it too." if args.names and not findings else ""
        terminal.show(f"Nothing to upgrade.{wider}{parents}")


def _table_row(finding: UpgradeFinding) -> list[str]:
    upgrade = finding.upgrade
    return [upgrade.subject, upgrade.old, upgrade.new, first_few(upgrade.users), finding.result, finding.why]


def _json(finding: UpgradeFinding) -> dict[str, object]:
    upgrade = finding.upgrade
    about = {"id": upgrade.id if upgrade.new else None, "result": finding.result, "why": finding.why}
    return formats.to_json(upgrade, formats.UPGRADE_FIELDS) | about


def _parse_ids(text: str) -> list[Record]:
    records = [parse_id(word) for word in text.replace(",", " ").split()]
    if None in records:
        raise ArgumentTypeError("give ids as --json prints them, such as ci_gpu:cuda=12.4.1")
    return [record for record in records if record]
