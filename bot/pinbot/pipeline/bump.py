"""The order of the stages."""

from __future__ import annotations

from functools import partial

from pinbot.core.plan import ImagePlan
from pinbot.pipeline.access import require_access
from pinbot.pipeline.build import Builder
from pinbot.pipeline.promote import promote
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.automerge import disarm_if_taken_over, disarm_if_unproven
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.propose.stage import propose
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.stage import Validator
from pinbot.pipeline.validate.staging_ci import validate_on_staging_branch
from pinbot.util.schedule import JobSlot, Schedule


def bump(run: Run, jobs: int, *, push: bool = False) -> Published:
    """Take a plan to a pull request. Even with nothing to move, the open one may have to be closed."""
    run.require_committed()
    if run.remaining_images() and not here.is_committed(run):
        if not run.plan.here:
            disarm_if_taken_over(run.project, run.proposal)
            disarm_if_unproven(run)
        require_access(run, push=push)
        build_and_validate(run, None, jobs)
        validate_on_staging_branch(run)
        promote(run)
    return propose(run, push=push)


def build_and_validate(run: Run, platform: str | None, jobs: int) -> None:
    """An image is validated as soon as it is built and a job is free. Builds go first, as more comes after them."""
    schedule = Schedule(jobs)
    with Validator(run, platform) as validator, Builder(run, platform, validator.sandbox, hands_on=True) as builder:

        def validate(item: ImagePlan, own: str, turn: JobSlot) -> None:
            if not builder.has_stopped(item):  # one whose parent or group was not built is not worth hours of tests
                validator.validate(item, own, turn)

        builder.add_to(schedule)
        for item, own in validator.work:
            # A build would disturb a timing.
            is_measured = any(check.limits for check in run.config.recipes[item.name].checks_for(own))
            builds = builder.steps() if is_measured else builder.steps(run.graph.group(item.name))
            schedule.add(("validate", item.name, own), partial(validate, item, own), after=builds)
        schedule.run()
    builder.publish()
    run.spread_failures()
