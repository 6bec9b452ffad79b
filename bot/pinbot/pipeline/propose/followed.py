"""A followed image is never promoted, so its summary is written as it is proposed."""

from __future__ import annotations

from pinbot.core.plan import ImagePlan
from pinbot.core.validation.evidence import Summary
from pinbot.pipeline.promote import pinned_as, staging_verdict, summary_for
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import trial_set
from pinbot.store.summaries import Summaries


def summarize_followed(run: Run, *, push: bool) -> None:
    """An image fails here unless it has all the evidence that promotion would need."""
    summaries: dict[str, Summary] = {}

    def standing() -> list[ImagePlan]:
        return [item for item in run.remaining_images() if item.is_new and run.config.recipes[item.name].follow]

    def gather(item: ImagePlan) -> None:
        summaries[item.name] = summary_for(run, item, pinned_as(run, item).digest, run.evidence.require(item))

    run.attempt(standing(), gather)
    if run.project.settings.staging_branch and standing():
        images = trial_set(run, run.remaining_images())

        def add_verdict(item: ImagePlan) -> None:
            summaries[item.name].checks.append(staging_verdict(run, item, images).to_json())

        run.attempt(standing(), add_verdict)
    run.attempt(standing(), lambda item: Summaries(run.project).write_followed(summaries[item.name], push=push), jobs=4)
