"""What became of each image in a run, for the commands to print."""

from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.errors import PinbotError
from pinbot.pipeline.promote import promoted_as
from pinbot.pipeline.run import Run
from pinbot.report.pull_request import Proposed
from pinbot.util.text import first_few

BUILT, VALIDATED, PROMOTED, PROPOSED = "built", "validated", "promoted", "proposed"
UNTRIED = "untried"  # in a dry run


class Outcome(NamedTuple):
    item: ImagePlan
    result: str
    why: str
    reference: str | None  # the image that it ends at
    evidence: list[Evidence]
    error: PinbotError | None = None

    @property
    def came_through(self) -> bool:
        """Whether the image was planned to move, and nothing stopped it."""
        return self.item.moves and not self.error


def outcomes(run: Run, stage: str, platform: str | None = None) -> list[Outcome]:
    """Return each image's outcome. `stage` is the word for one that came through, on `platform` or on all."""
    return [_outcome(run, item, stage, platform) for item in run.items]


def why(item: ImagePlan) -> str:
    """Return the plan's reasons for an image on one line, with the way to retry one that was declined."""
    reasons = [*item.reasons, item.help] if item.action == Action.DECLINED else item.reasons
    return "; ".join(reasons)


def as_proposed(run: Run, found: list[Outcome]) -> list[Proposed]:
    """Return the images that were validated, as a pull request would list them."""
    entries = []
    for outcome in found:
        if not outcome.evidence or not outcome.reference:
            continue
        item, new = outcome.item, Reference.parse(outcome.reference)
        checks = [evidence.to_json() for evidence in outcome.evidence]
        summary = Summary(item.name, new.digest, run.plan.commit, item.reasons, item.pinned_digest, checks)
        entries.append(Proposed(Move(item.name, item.pin, new, key=""), summary))
    return entries


def _outcome(run: Run, item: ImagePlan, stage: str, platform: str | None) -> Outcome:
    seen = run.evidence.seen.get(item.name, {})
    evidence = [seen[key] for key in sorted(seen)]
    error = run.failures.get(item.name)
    if error:
        result = "failed" if item.moves else str(item.action)
        reference = _candidate_or_none(run, item, platform) if evidence else None  # so that it can be looked at
        return Outcome(item, result, error.message.partition("\n")[0], reference, evidence, error)
    if not item.moves:
        reference = item.proposed if item.action == Action.PROPOSED else item.pin
        return Outcome(item, str(item.action), why(item), reference or None, evidence)
    if platform and platform not in item.platforms:
        return Outcome(item, "skipped", f"it has no {platform}", None, evidence)

    if stage == UNTRIED:
        return Outcome(item, stage, why(item), None, evidence)

    is_promoted = stage in (PROMOTED, PROPOSED)
    reference = str(promoted_as(run, item)) if is_promoted else _candidate_or_none(run, item, platform)
    lacking = run.evidence.not_run(item)
    if lacking:
        return Outcome(item, "incomplete", f"{first_few(lacking)} did not run", reference, evidence)
    return Outcome(item, stage, why(item), reference, evidence)


def _candidate_or_none(run: Run, item: ImagePlan, platform: str | None) -> str | None:
    """Return the candidate's reference (its first platform's, in the engine), or None if it cannot be found."""
    candidates = run.candidates
    if candidates.store.is_local:
        platform = platform or item.platforms[0]
    try:
        if platform:
            return str(candidates.platform_image(item, platform))
        return str(candidates.source(item).at(candidates.image(item).digest))
    except PinbotError:  # such as a platform that is not built yet
        return None
