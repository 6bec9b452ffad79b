"""A run's failures, each with its reason and the command that reproduces it."""

from __future__ import annotations

import contextlib

from pinbot.core.formats import FAILED
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import PinbotError, ServiceError
from pinbot.features.alerts import reasons
from pinbot.features.alerts.alert import Failure
from pinbot.features.alerts.alert_issue import AlertIssue
from pinbot.pipeline.outcome import BUILT, PROMOTED, VALIDATED
from pinbot.pipeline.plan.explain import FORCED
from pinbot.pipeline.run import Run
from pinbot.proposal.declines import Declines
from pinbot.store.evidence_store import Unproven
from pinbot.util.parallel import parallel_map

_NO_REASON = "its job left no reason: it may have timed out, or failed before the build began"


def failures_of(run: Run, issue: AlertIssue, tag: str, *, is_staged: bool) -> dict[str, Failure]:
    """`tag` is that of --tag. If the run `is_staged`, other jobs built, validated and promoted."""

    def describe(item: ImagePlan) -> Failure:
        reason, words = _diagnose(run, item, run.failures[item.name], is_staged=is_staged)
        is_taken = item.action == Action.TAKE and not run.config.recipes[item.name].follow
        taken = item.tag if is_taken else tag
        flags = ["--tag", taken] if taken else ["--force"] if FORCED in item.reasons else []
        retry = ["--retry"] if any(_was_declined(run, name) for name in (item.name, *item.moving_parents)) else []
        return Failure.of(reason, issue.command(*words, *flags, *retry))

    failed = [item for item in run.items if item.name in run.failures]
    return dict(zip([item.name for item in failed], parallel_map(describe, failed), strict=True))


def _diagnose(run: Run, item: ImagePlan, error: PinbotError, *, is_staged: bool) -> tuple[str, list[str]]:
    """The reason, and the first stage that shows it again."""
    reason, name = reasons.in_one_line(error), item.name

    def said_by(stage: str, platforms: list[str]) -> str:
        return reasons.left_by(run, item, stage, platforms) if is_staged else ""

    if not item.moves:
        return reason, ["plan", name]
    if isinstance(error, ServiceError):  # so nothing more can be looked up
        return reason, ["bump", name]
    if any(evidence.result == FAILED for evidence in run.evidence.seen.get(name, {}).values()):
        return reason, ["validate", name]
    if any(parent in run.failures for parent in run.graph.parents(name)):
        parent = next(parent for parent in run.graph.parents(name) if parent in run.failures)
        return f"it is built on {parent}, which failed", ["bump", name]

    unbuilt = _unbuilt(run, item)
    if unbuilt:
        only = ["--platform", unbuilt[0]] if len(item.platforms) > 1 else []
        if is_staged:
            reason = said_by(BUILT, unbuilt) or f"{reason}; {_NO_REASON}"
        return reason, ["build", name, *only]
    if isinstance(error, Unproven):
        return said_by(VALIDATED, item.platforms) or reason, ["validate", name]
    return said_by(PROMOTED, []) or reason, ["bump", name]


def _was_declined(run: Run, name: str) -> bool:
    """Whether only --retry can have put it in the plan, which does not record that flag."""
    with contextlib.suppress(PinbotError):  # the failure is reported all the same
        for item in run.plan.images:
            if item.name == name and item.moves:
                pinned = run.project.image(item.baseline) if item.baseline else None
                is_change = item.action == Action.BUILD and not item.is_refresh_of(pinned)
                decline = Declines(run.project, run.proposal).latest(item, is_change=is_change)
                return bool(decline and (is_change or decline.time >= item.not_before))
    return False


def _unbuilt(run: Run, item: ImagePlan) -> list[str]:
    try:
        return run.candidates.unbuilt(item) if item.action == Action.BUILD else []
    except PinbotError:
        return []
