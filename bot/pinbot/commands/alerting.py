"""Runs a command that ends a bump or an upgrade, and brings the alert in line with how it went."""

import os
from argparse import Namespace
from collections.abc import Callable, Collection
from dataclasses import replace

from pinbot.commands import shared
from pinbot.core.upgrade import Upgrade
from pinbot.errors import Bug, PinbotError, ServiceError, UsageError
from pinbot.features.alerts.alert import BUMP, UPGRADE, Alert, Failure
from pinbot.features.alerts.alert_issue import AlertIssue, wants_alerts
from pinbot.features.alerts.failures import failures_of, in_one_line
from pinbot.features.upgrade.rounds import tried_in
from pinbot.pipeline.run import Run
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.proposal.declines import declined_upgrades
from pinbot.report import progress
from pinbot.services.git.repository import Git


def alerting(args: Namespace, work: Callable[[Run], int]) -> int:
    """Start a run, do `work` with it, and update the alert whether it ends or raises. Return its exit code."""
    run = None
    try:
        run = shared.start_to_commit(args)
        exit_code = work(run)
    except Exception as error:
        report_stop(args, run, error, UPGRADE if run and run.destination.proposes_upgrades else BUMP)
        raise
    if shared.is_alerting(run):
        _report_run(args, run)
    return exit_code


def report_stop(args: Namespace, run: Run | None, error: Exception, kind: str) -> None:
    """Say in the alert that an error stopped a bump or an upgrade (`kind`). If that fails too, only warn."""
    if not isinstance(error, PinbotError):
        error = ServiceError(str(error)) if isinstance(error, OSError) else Bug(f"unexpected {type(error).__name__}")
    try:
        location = Location(args.file)
        is_wanted = shared.is_alerting(run) if run else not args.here and wants_alerts(location)
        if not is_wanted or _is_persons_mistake(args, location, error):
            return
        issue = AlertIssue(location, run.clone.base if run else args.base, kind)
        if not run and not issue.bases.is_checked_out:  # only a run for the base branch has an alert
            return
        bump = run if kind == BUMP else None
        failures = failures_of(bump, issue, args.tag, ran_in_other_jobs=not args.builds) if bump else {}
        names = [item.name for item in bump.items] if bump and len(bump.items) < len(bump.config.recipes) else []
        tag = ["--tag", args.tag] if args.tag else []
        retry = ["--retry"] if args.retry else []
        stop = Failure.of(in_one_line(error), issue.command(kind, *args.names, *tag, *retry))
        issue.update(lambda known: known.after_stop(stop, names, failures))
    except PinbotError as second:  # the first error is the one to end with
        progress.warn(f"there is no alert for this: {second.message}; {second.help}")


def report_upgrades(run: Run, results: list[tuple[Upgrade, str]]) -> None:
    """Put failed upgrades in their alert, and take out the others. `results` pairs each with why it failed, or ""."""
    issue = AlertIssue(run.project.location, run.clone.base, UPGRADE)
    declined = {record.subject for record in declined_upgrades(run.clone)}
    failures = {}
    for upgrade, reason in results:
        if reason:
            level = ["--level", upgrade.level] if upgrade.level else []
            retry = ["--retry"] if upgrade.subject in declined else []
            failures[upgrade.id] = Failure.of(reason, issue.command(UPGRADE, upgrade.users[0], *level, *retry))
    covered = [upgrade.id for upgrade, _ in results]
    issue.update(lambda known: Alert(known.failures).after_run(failures, covered, known.failures))


def forget_upgrades(project: Project, names: list[str], tried: Collection[str]) -> None:
    """After the last round, take out of the alert these images' upgrades that were not on offer any more."""
    others = project.config.recipes.keys() - project.config.select(names)

    def change(known: Alert) -> Alert:
        kept = [id for id in known.failures if id in tried or id.partition(":")[0] in others]
        return replace(known, failures={id: known.failures[id] for id in kept})

    AlertIssue(project.location, project.clone.base, UPGRADE).update(change)


def _report_run(args: Namespace, run: Run) -> None:
    """Put a finished run's failures in the alert, and take out those of its other images."""
    issue = AlertIssue(run.project.location, run.clone.base)
    failures = failures_of(run, issue, args.tag, ran_in_other_jobs=not args.builds)
    if not run.destination.proposes_upgrades:
        covered = [item.name for item in run.items]
        issue.update(lambda known: known.after_run(failures, covered, run.config.recipes))
        return

    def reason(upgrade: Upgrade) -> str:
        # A cause comes before what follows from it.
        return next((f"{name}: {failures[name].reason}" for name in run.failures if name in upgrade.images), "")

    report_upgrades(run, [(upgrade, reason(upgrade)) for upgrade in tried_in(run.plan, ())])


def _is_persons_mistake(args: Namespace, location: Location, error: PinbotError) -> bool:
    """Whether the error may be a person's typo or work in progress, which they see, and which needs no alert."""
    if not isinstance(error, UsageError) or os.environ.get("CI"):
        return False
    return bool(args.names or args.tag or args.push or args.plan or Git(location.root).uncommitted())
