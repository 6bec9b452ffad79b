"""A run's failures, each with its reason and the command that reproduces it.

A stage's job stores its reasons in staging, for the job that proposes, which runs on another machine.
"""

import contextlib
import re

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import PinbotError, ServiceError
from pinbot.features.alerts.alert import Failure, StageFailure
from pinbot.features.alerts.alert_issue import AlertIssue
from pinbot.pipeline.outcome import BUILT, PROMOTED, VALIDATED
from pinbot.pipeline.plan.decide import FORCED
from pinbot.pipeline.run import Run
from pinbot.proposal.declines import Declines
from pinbot.report import progress
from pinbot.services.docker import build_output
from pinbot.services.registry.documents import read_document, write_document
from pinbot.store.evidence_store import Unproven
from pinbot.util import secrets
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line

_LONGEST_REASON = 600
_NO_REASON = "its job left no reason: it may have timed out, or failed before the build began"


def failures_of(run: Run, issue: AlertIssue, tag: str, *, ran_in_other_jobs: bool) -> dict[str, Failure]:
    """Return each failed image's reason and command to reproduce it. `tag` is the value of --tag.

    If the stages `ran_in_other_jobs`, the reasons are read from staging, where those jobs stored them.
    """

    def describe(item: ImagePlan) -> Failure:
        reason, (command, *only) = _diagnose(run, item, run.failures[item.name], ran_in_other_jobs=ran_in_other_jobs)
        words = [command, *run.candidates.selection(item).split(), *only]
        flags = ["--tag", tag] if tag and "--tag" not in words else ["--force"] if FORCED in item.reasons else []
        retry = ["--retry"] if any(_was_declined(run, name) for name in (item.name, *item.moving_parents)) else []
        return Failure.of(reason, issue.command(*words, *flags, *retry))

    failed = [item for item in run.items if item.name in run.failures]
    return dict(zip([item.name for item in failed], parallel_map(describe, failed), strict=True))


def _diagnose(run: Run, item: ImagePlan, error: PinbotError, *, ran_in_other_jobs: bool) -> tuple[str, list[str]]:
    """Return why an image failed, and the command and flags of the first stage that shows it again."""
    reason = in_one_line(error)

    def said_by(stage: str, platforms: list[str]) -> str:
        return _stored_reasons(run, item, stage, platforms) if ran_in_other_jobs else ""

    if not item.moves:
        return reason, ["plan"]
    if isinstance(error, ServiceError):  # so nothing more can be looked up
        return reason, ["bump"]
    if any(evidence.result == formats.FAILED for evidence in run.evidence.seen.get(item.name, {}).values()):
        return reason, ["validate"]
    if failed := [parent for parent in run.graph.parents(item.name) if parent in run.failures]:
        return f"it is built on {failed[0]}, which failed", ["bump"]

    unbuilt = []
    with contextlib.suppress(PinbotError):
        unbuilt = run.candidates.unbuilt(item) if item.action == Action.BUILD else []
    if unbuilt:
        only = ["--platform", unbuilt[0]] if len(item.platforms) > 1 else []
        if ran_in_other_jobs:
            reason = said_by(BUILT, unbuilt) or f"{reason}; {_NO_REASON}"
        return reason, ["build", *only]
    if isinstance(error, Unproven):
        return said_by(VALIDATED, item.platforms) or reason, ["validate"]
    return said_by(PROMOTED, []) or reason, ["bump"]


def _was_declined(run: Run, name: str) -> bool:
    """Whether the image's bump was declined, so that only --retry can have planned it. False if a look-up fails."""
    with contextlib.suppress(PinbotError):  # the failure is reported all the same
        for item in run.plan.images:
            if item.name == name and item.moves:
                is_change = item.action == Action.BUILD and not item.is_refresh_of(run.pinned(item))
                decline = Declines(run.clone, run.project.images).latest(item, is_change=is_change)
                return bool(decline and (is_change or decline.time >= item.not_before))
    return False


def in_one_line(error: PinbotError) -> str:
    """Return an error's first line and its log's last error, without secrets: Actions masks none in an issue."""
    secrets.conceal_environment()
    first, _, log = str(error).partition("\n")
    cause = build_output.last_error(re.sub(r"(?m)^  \| ", "", log))
    return one_line(secrets.without_logins(f"{first}: {cause}" if cause else first), _LONGEST_REASON)


def store_reasons(run: Run, stage: str, platform: str | None) -> None:
    """Write to staging why each image failed in this stage, over any earlier reason for the stage and platform."""

    def write(item: ImagePlan) -> None:
        failure = StageFailure(run.plan.stamp, in_one_line(run.failures[item.name]))
        try:
            write_document(run.project.registry, _failure_tag(run, item, stage, platform), failure)
        except PinbotError as error:
            progress.warn(f"{item.name}: the alert will lack this reason: {error.message}")

    parallel_map(write, [item for item in run.items if item.name in run.failures and _moves_through_staging(run, item)])


def _stored_reasons(run: Run, item: ImagePlan, stage: str, platforms: list[str]) -> str:
    """Return the reasons that this plan's jobs for a stage stored, if any."""

    def read(platform: str | None) -> str:
        tag = _failure_tag(run, item, stage, platform)
        with contextlib.suppress(ServiceError):  # the failure is reported all the same
            found = read_document(run.project.registry, tag, StageFailure, ours=True)
            if found and found.stamp == run.plan.stamp:
                return str(found.reason)
        return ""

    said = parallel_map(read, [*platforms, None]) if _moves_through_staging(run, item) else []
    return one_line("; ".join(dict.fromkeys(filter(None, said))), _LONGEST_REASON)


def _moves_through_staging(run: Run, item: ImagePlan) -> bool:
    return item.moves and bool(run.config.recipes[item.name].staging)


def _failure_tag(run: Run, item: ImagePlan, stage: str, platform: str | None) -> Reference:
    owner = hash_of([item.name, run.plan.base, stage])
    tag = formats.FAILURE_TAG.format(hash=owner, platform=slug(platform) if platform else "all")
    return run.config.staging(item.name).tagged(tag)
