"""The order of the stages."""

from functools import partial

from pinbot.core.plan import ImagePlan
from pinbot.pipeline.access import require_access
from pinbot.pipeline.build import Builder
from pinbot.pipeline.promote import promote
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.run import Run
from pinbot.pipeline.same_content import record_refreshes, settle
from pinbot.pipeline.validate.stage import Validator, find_culprits
from pinbot.pipeline.validate.staging_ci import validate_on_staging_branch
from pinbot.util.schedule import JobSlot


def bump(run: Run, jobs: int) -> Published:
    """Build, validate, promote and propose the plan's images. Close the pull request if nothing is left in it."""
    run.require_committed()
    if run.remaining_images() and not run.has_committed_pins:
        run.destination.disarm(run)
        require_access(run)
        build_and_validate(run, jobs)
        record_refreshes(run)
        validate_on_staging_branch(run)
        promote(run)
    published = run.destination.propose(run)
    find_culprits(run)
    return published


def build_and_validate(run: Run, jobs: int) -> None:
    """Build the images, and validate each as soon as it is built and a job is free. Builds go first."""
    with Validator(run, None) as validator:
        builder = Builder(run, None, validator.sandbox, jobs, hands_on=True)

        def validate(item: ImagePlan, own: str, turn: JobSlot) -> None:
            def unless_same(planned: ImagePlan) -> None:
                if (settled := settle(run, planned)).is_new:
                    validator.validate(settled, own, turn)

            if not builder.has_stopped(item):  # one whose parent or group was not built is not worth hours of tests
                run.attempt([item], unless_same)

        for item, own in validator.work:
            # A build would disturb a timing.
            is_measured = any(check.limits for check in run.config.recipes[item.name].checks_for(own))
            builds = builder.steps(run.config.recipes if is_measured else run.graph.group(item.name))
            builder.schedule.add(("validate", item.name, own), partial(validate, item, own), after=builds)
        builder.run()
    run.spread_failures()
