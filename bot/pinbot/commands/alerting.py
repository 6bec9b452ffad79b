"""Runs a command that ends a bump, and brings the alert in line with how it went."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from pinbot.commands import shared
from pinbot.core.alert import Failure
from pinbot.errors import Bug, PinbotError, ServiceError, UsageError
from pinbot.pipeline.alerts.failures import command, failures_of
from pinbot.pipeline.alerts.reasons import in_one_line
from pinbot.pipeline.run import Run
from pinbot.project.alert_issue import AlertIssue, wants_alerts
from pinbot.project.location import Location
from pinbot.report import progress
from pinbot.services.git.repository import Git


def alerting(args: Namespace, work: Callable[[Run], int]) -> int:
    run = None
    try:
        run = shared.start_to_commit(args)
        exit_code = work(run)
    except Exception as error:
        try:
            _after_stop(args, run, _as_reported(error))
        except PinbotError as second:  # the first error is the one to end with
            progress.warn(f"there is no alert for this: {second.message}; {second.help}")
        raise
    if shared.is_alerting(run):
        _after_run(args, run)
    return exit_code


def _after_run(args: Namespace, run: Run) -> None:
    issue = AlertIssue(run.project.location, run.project.base)
    failures = failures_of(run, issue.scope, args.tag, is_staged=not args.builds)
    covered = [item.name for item in run.items]
    issue.update(lambda known: known.after_run(failures, covered, run.config.recipes))


def _after_stop(args: Namespace, run: Run | None, error: PinbotError) -> None:
    location = Location(args.file)
    is_wanted = shared.is_alerting(run) if run else not args.here and wants_alerts(location)
    if not is_wanted or _is_slip(args, location, error):
        return
    issue = AlertIssue(location, run.project.base if run else args.base)
    if not run and not issue.bases.is_checked_out:
        return
    failures = failures_of(run, issue.scope, args.tag, is_staged=not args.builds) if run else {}
    names = [item.name for item in run.items] if run and len(run.items) < len(run.config.recipes) else []
    tag = ["--tag", args.tag] if args.tag else []
    stop = Failure.of(in_one_line(error), command(issue.scope, "bump", *args.names, *tag))
    issue.update(lambda known: known.after_stop(stop, names, failures))


def _is_slip(args: Namespace, location: Location, error: PinbotError) -> bool:
    """A person who mistypes a name, or has work in progress, sees the error. Nothing is wrong with the project."""
    if not isinstance(error, UsageError) or os.environ.get("CI"):
        return False
    return bool(args.names or args.tag or args.push or args.plan or Git(Path(location.root)).uncommitted())


def _as_reported(error: Exception) -> PinbotError:
    if isinstance(error, PinbotError):
        return error
    return ServiceError(str(error)) if isinstance(error, OSError) else Bug(f"unexpected {type(error).__name__}")
