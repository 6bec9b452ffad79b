"""Finds missing access before hours of building, rather than after."""

from __future__ import annotations

import os
from collections.abc import Iterator

from pinbot.core.plan import Item
from pinbot.errors import ServiceError
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.stage import require_fresh_checkout
from pinbot.pipeline.run import Run
from pinbot.pipeline.signing import require_signer
from pinbot.pipeline.validate.staging_branch import trial_title
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project import commits, push_checks
from pinbot.project.base_tip import fork_point
from pinbot.project.push_checks import Hindrance, Intent
from pinbot.report import progress
from pinbot.util.parallel import each
from pinbot.util.text import some


def require_access(run: Run, *, push: bool = False) -> None:
    """All that a whole bump needs: staging, production, the branch and the pull request.

    For --here, `push` says whether the branch is to be pushed.
    """
    if not run.standing():
        return
    require_signer(run)
    require_github(run)
    if run.plan.here:
        _require_own_branch(run, push=push)
    else:
        _require_bot_branch(run)

    def require(item: Item) -> None:
        recipe = run.config.recipes[item.name]
        repositories = [] if recipe.follow else [run.config.production(item.name)]
        if item.is_new and recipe.staging:
            repositories.append(run.config.staging(item.name))
        each(run.project.registry.require_push, repositories)

    run.attempt(run.standing(), require)


def warn_of_unshared_evidence(run: Run) -> None:
    """For a plan, whose stages may be meant for several machines."""
    names = [item.name for item in run.standing() if item.is_new and not run.config.recipes[item.name].staging]
    if names:
        progress.warn(
            f"the evidence for {some(names)} will stay on the machine that validates; "
            "if the stages run in several jobs, set 'staging' under [pinbot]"
        )


def _require_bot_branch(run: Run) -> None:
    project, proposal = run.project, run.proposal
    require_fresh_checkout(run, proposal)
    _require_token(run)
    commits.push(project, proposal.branch, run.plan.commit, proposal.tip, dry_run=True)
    if project.github and not proposal.pull:
        project.github.require_pull_access(proposal.base)
    _require_pushes(run, proposal.branch)


def _require_own_branch(run: Run, *, push: bool) -> None:
    here.require_committable(run)
    if push or run.project.settings.staging_branch:
        _require_token(run)
    if push:
        here.require_pushable(run)
    _require_pushes(run, run.project.branch if push else "")


def _require_token(run: Run) -> None:
    project, github = run.project, run.project.github
    if not github:
        return
    if not project.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    is_actions_token = os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"  # which only the action can tell
    if is_actions_token and project.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")


def _require_pushes(run: Run, branch: str) -> None:
    """To that branch, if there is one, and to the staging branch."""
    for hindrance in _hindrances(run, branch):
        if hindrance.is_certain:
            raise ServiceError(hindrance.problem, hindrance.help)
        progress.warn(f"{hindrance.problem}; if that stops you, {hindrance.help}")


def _hindrances(run: Run, branch: str) -> Iterator[Hindrance]:
    project, proposal = run.project, run.proposal
    names, staging_branch = [item.name for item in run.standing()], project.settings.staging_branch
    intents = []
    if branch:
        message = commits.message(project, f"Bump {names[0]} to {run.plan.stamp}")
        replaces = not run.plan.here and not proposal.has_manual_commits
        intents.append(Intent(branch, message, replaces, proposal.base))
    if staging_branch and any(item.is_new for item in run.standing()):
        intents.append(Intent(staging_branch, commits.message(project, trial_title(names)), replaces=True))
    if not intents or not project.github:
        return

    _, tips = project.remote.branches("*")
    yield from push_checks.of_copies(project, list(project.pin_files(run.snapshot.id).with_copies_of(set(names))))
    known = [proposal.base_tip, tips.get(branch, "")]
    if not (run.plan.here and branch):  # pinbot's own branches can take the base's newer workflows
        known.append(fork_point(project, proposal))
    yield from push_checks.of_workflows(project, list(filter(None, known)), tips)
    for intent in intents:
        yield from push_checks.hindrances(project, intent, tips)
