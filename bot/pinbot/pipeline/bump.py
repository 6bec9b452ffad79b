"""The order of the stages."""

from __future__ import annotations

from pinbot.pipeline.access import require_access
from pinbot.pipeline.build import build
from pinbot.pipeline.promote import promote
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.automerge import disarm_if_taken_over
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.propose.stage import propose
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import validate_on_staging_branch


def bump(run: Run, jobs: int, *, push: bool = False) -> Published:
    """Take a plan to a pull request. Even with nothing to move, the open one may have to be closed."""
    run.require_committed()
    if run.standing() and not here.is_committed(run):
        if not run.plan.here:
            disarm_if_taken_over(run.project, run.proposal)
        require_access(run, push=push)
        build_and_validate(run, None, jobs)
        validate_on_staging_branch(run)
        promote(run)
    return propose(run, push=push)


def build_and_validate(run: Run, platform: str | None, jobs: int) -> None:
    from pinbot.pipeline.validate.stage import validate  # it loads the Docker SDK, which most nights is not needed

    build(run, platform, jobs)
    run.spread_failures()  # an image whose parent or group was not built is not worth hours of tests
    validate(run, platform, None, jobs)
