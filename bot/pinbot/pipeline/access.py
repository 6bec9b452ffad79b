"""Finds missing access before hours of building, rather than after."""

from __future__ import annotations

import os

from pinbot.core.plan import Item
from pinbot.errors import ServiceError
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.stage import require_fresh_checkout
from pinbot.pipeline.run import Run
from pinbot.pipeline.signing import require_signer
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project import commits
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


def _require_own_branch(run: Run, *, push: bool) -> None:
    here.require_committable(run)
    if push or run.project.settings.staging_branch:
        _require_token(run)
    if push:
        here.require_pushable(run)


def _require_token(run: Run) -> None:
    project, github = run.project, run.project.github
    if not github:
        return
    if not project.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    is_actions_token = os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"  # which only the action can tell
    if is_actions_token and project.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")
    copies = project.pin_files(run.snapshot.id).with_copies_of({item.name for item in run.standing()})
    workflows = [path for path in copies if path.startswith(".github/workflows/")]
    if workflows:
        from pinbot.services.github import permissions

        scopes = permissions.scopes(github)
        if is_actions_token or (scopes is not None and "workflow" not in scopes):
            raise ServiceError(
                f"{some(workflows)} holds a copy of a pin, and this token may not change workflows",
                "use an App's token with 'workflows: write', or have the workflow read the pin with 'pinbot get'",
            )
