"""Finds missing access before hours of building, rather than after. `doctor` makes the same tries."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import ServiceError
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.stage import require_fresh_checkout
from pinbot.pipeline.run import Run
from pinbot.pipeline.signing import require_signer
from pinbot.pipeline.validate.staging_branch import trial_title
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project import commits
from pinbot.project.project import Project
from pinbot.proposal import push_checks
from pinbot.proposal.base_tip import fork_point, require_pushed
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.push_checks import Hindrance, Intent
from pinbot.report import progress
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


class Pushes(NamedTuple):
    """What is known of a bump's pushes before it starts."""

    names: list[str]
    tree: str
    stamp: str
    branch: str  # that takes the pins; empty if they are not pushed
    has_new_images: bool = True  # which are tried on the staging branch
    here: bool = False


def require_access(run: Run, *, push: bool = False) -> None:
    """All that a whole bump needs: staging, production, the branch and the pull request.

    For --here, `push` says whether the branch is to be pushed.
    """
    if not run.remaining_images():
        return
    require_signer(run)
    require_github(run.project)
    if run.plan.here:
        _require_own_branch(run, push=push)
    else:
        _require_bot_branch(run)

    def require(item: ImagePlan) -> None:
        parallel_map(run.project.registry.require_push, pushed_to(run.config, item.name, is_new=item.is_new))

    run.attempt(run.remaining_images(), require)


def pushed_to(config: Config, name: str, *, is_new: bool) -> list[Reference]:
    """The repositories that a bump of an image writes to, staging first."""
    recipe = config.recipes[name]
    staging = [config.staging(name)] if is_new and recipe.staging else []
    return staging if recipe.follow else [*staging, config.production(name)]


def require_token(project: Project) -> None:
    if not project.github:
        return
    if not project.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    is_actions_token = os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"  # which only the action can tell
    if is_actions_token and project.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")


def require_branch(project: Project, proposal: Proposal) -> None:
    commits.push(project, proposal.branch, project.git.head.id, proposal.tip, dry_run=True)


def hindrances(project: Project, proposal: Proposal, bump: Pushes) -> Iterator[Hindrance]:
    """To its pushes: to the branch that takes the pins, and to the staging branch."""
    staging_branch = project.settings.staging_branch
    intents = []
    if bump.branch:
        message = commits.message(project, f"Bump {', '.join(bump.names[:1])} to {bump.stamp}")
        replaces = not bump.here and not proposal.has_manual_commits
        intents.append(Intent(bump.branch, message, replaces, proposal.base))
    if staging_branch and bump.has_new_images:
        intents.append(Intent(staging_branch, commits.message(project, trial_title(bump.names)), replaces=True))
    if not intents or not project.github:
        return

    _, tips = project.remote.branches("*")
    yield from push_checks.of_copies(project, project.pin_files(bump.tree).with_copies_of(set(bump.names)))
    known = [proposal.base_tip, tips.get(bump.branch, "")]
    if not (bump.here and bump.branch):  # pinbot's own branches can take the base's newer workflows
        known.append(fork_point(project, proposal))
    yield from push_checks.of_workflows(project, list(filter(None, known)), tips)
    for intent in intents:
        yield from push_checks.hindrances(project, intent, tips)


def warn_of_unshared_evidence(run: Run) -> None:
    """For a plan, whose stages may be meant for several machines."""
    names = [item.name for item in run.remaining_images() if item.is_new and not run.config.recipes[item.name].staging]
    if names:
        progress.warn(
            f"the evidence for {first_few(names)} will stay on the machine that validates; "
            "if the stages run in several jobs, set 'staging' under [pinbot]"
        )


def _require_bot_branch(run: Run) -> None:
    project, proposal = run.project, run.proposal
    require_fresh_checkout(run, proposal)
    require_token(run.project)
    require_branch(project, proposal)
    if project.github and not proposal.pull:
        project.github.require_pull_access(proposal.base)
    _require_pushes(run, proposal.branch)


def _require_own_branch(run: Run, *, push: bool) -> None:
    here.require_committable(run)
    if push or run.project.settings.staging_branch:
        require_token(run.project)
    if push:
        here.require_pushable(run)
    elif run.project.settings.staging_branch:
        require_pushed(run.project)
    _require_pushes(run, run.project.branch if push else "")


def _require_pushes(run: Run, branch: str) -> None:
    items = run.remaining_images()
    names, has_new_images = [item.name for item in items], any(item.is_new for item in items)
    bump = Pushes(names, run.snapshot.id, run.plan.stamp, branch, has_new_images, run.plan.here)
    for hindrance in hindrances(run.project, run.proposal, bump):
        if hindrance.is_certain:
            raise ServiceError(hindrance.problem, hindrance.help)
        progress.warn(f"{hindrance.problem}; if that stops you, {hindrance.help}")
