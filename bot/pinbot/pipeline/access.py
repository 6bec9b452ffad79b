"""Finds missing access before hours of building, rather than after."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from pinbot.core.plan import Item
from pinbot.errors import ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project.commits import push
from pinbot.report import progress
from pinbot.util.parallel import each
from pinbot.util.text import some

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub


def require_access(run: Run) -> None:
    """All that a whole bump needs: staging, production, the branch and the pull request."""
    if not run.standing():
        return
    require_github(run)
    if github := run.project.github:
        _require_token(run, github)
    push(run.project, run.proposal.branch, run.plan.commit, run.proposal.tip, dry_run=True)
    if github and not run.proposal.pull:
        github.require_pull_access(run.proposal.base)

    def require(item: Item) -> None:
        repositories = [run.config.production(item.name), *([run.config.staging(item.name)] if item.is_new else [])]
        each(run.project.registry.require_push, repositories)

    run.attempt(run.standing(), require)


def _require_token(run: Run, github: GitHub) -> None:
    project = run.project
    if not project.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    is_actions_token = os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"  # which only the action can tell
    if is_actions_token and project.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")
    copies = run.snapshot.files_with_copies_of({item.name for item in run.standing()})
    if workflows := [path for path in copies if path.startswith(".github/workflows/")]:
        scopes = github.scopes()
        if is_actions_token or (scopes is not None and "workflow" not in scopes):
            raise ServiceError(
                f"{some(workflows)} holds a copy of a pin, and this token may not change workflows",
                "use an App's token with 'workflows: write', or have the workflow read the pin with 'pinbot get'",
            )
