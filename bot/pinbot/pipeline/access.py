"""Finds missing access before hours of building, rather than after. `doctor` makes the same tries."""

from __future__ import annotations

import os
from collections.abc import Iterator

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import ServiceError
from pinbot.pipeline.promote import require_signer
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_branch import trial_title
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project.clone import Clone
from pinbot.proposal import push_checks
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.push_checks import PlannedPush, PushProblem
from pinbot.report import progress
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def require_access(run: Run) -> None:
    """Try all the access that a whole bump needs: to staging, production and the destination."""
    if not run.remaining_images():
        return
    require_signer(run)
    require_github(run.clone)
    run.destination.require_access(run)

    def require(item: ImagePlan) -> None:
        parallel_map(run.project.registry.require_push, pushed_to(run.config, item.name, is_new=item.is_new))

    run.attempt(run.remaining_images(), require)


def pushed_to(config: Config, name: str, *, is_new: bool) -> list[Reference]:
    """Return the repositories that a bump of an image writes to, staging first."""
    recipe = config.recipes[name]
    staging = [config.staging(name)] if is_new and recipe.staging else []
    return staging if recipe.follow else [*staging, config.production(name)]


def require_token(clone: Clone) -> None:
    if not clone.github:
        return
    if not clone.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    is_actions_token = os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"  # which only the action can tell
    if is_actions_token and clone.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")


def require_branch(clone: Clone, proposal: Proposal) -> None:
    """Try a push to the bot's branch, without changing it."""
    clone.push(proposal.branch, clone.git.head.id, proposal.tip, dry_run=True)


def require_pushes(run: Run, branch: str) -> None:
    """Raise what is sure to stop the run's pushes, and warn of what may. `branch`, if any, takes the pins."""
    items = run.remaining_images()
    names, has_new_images = [item.name for item in items], any(item.is_new for item in items)
    for found in push_problems(run.clone, run.proposal, names, run.snapshot.id, run.plan.stamp, branch, has_new_images):
        if found.is_certain:
            raise ServiceError(found.problem, found.help)
        progress.warn(f"{found.problem}; if that stops you, {found.help}")


def push_problems(
    clone: Clone, proposal: Proposal, names: list[str], tree: str, stamp: str, branch: str, has_new_images: bool
) -> Iterator[PushProblem]:
    """Yield what GitHub would refuse in a bump's pushes: of the pins to `branch`, and of new images' trial."""
    pushes = []
    if branch:
        replaces = branch == proposal.branch and not proposal.has_manual_commits
        pushes.append(PlannedPush(branch, f"Bump {', '.join(names[:1])} to {stamp}", replaces, proposal.base))
    if clone.settings.staging_branch and has_new_images:
        pushes.append(PlannedPush(clone.settings.staging_branch, trial_title(names), replaces=True))
    if not pushes or not clone.github:
        return

    _, tips = clone.remote.branches("*")
    yield from push_checks.problems_with_copies(clone, clone.ini.pin_files(tree).with_copies_of(set(names)))
    known = [proposal.base_tip, tips.get(branch, "")]
    if branch in ("", proposal.branch):  # pinbot's own branches can take the base branch's newer workflows
        known.append(fork_point(clone, proposal))
    yield from push_checks.problems_with_workflows(clone, list(filter(None, known)), tips)
    for push in pushes:
        yield from push_checks.problems_with_branch(clone, push, tips)


def warn_of_unshared_evidence(run: Run) -> None:
    """Warn of images with no staging, whose evidence cannot pass between the jobs that follow a plan."""
    names = [item.name for item in run.remaining_images() if item.is_new and not run.config.recipes[item.name].staging]
    if names:
        progress.warn(
            f"the evidence for {first_few(names)} will stay on the machine that validates; "
            "if the stages run in several jobs, set 'staging' under [pinbot]"
        )
