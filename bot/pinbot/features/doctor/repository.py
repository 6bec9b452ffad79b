"""Git and GitHub: the token, the bot's branch, the pull request, and last a plan."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import PinbotError
from pinbot.features.doctor import pull_request
from pinbot.features.doctor.diagnosis import FAILED, OK, UNKNOWN, WARNING, Diagnosis, not_tried, of_error, tried
from pinbot.pipeline import access
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.services.github.rules import branch_rules
from pinbot.util.text import count, first_few

_STAMP = "20000101-000000-000000000"  # for a commit message that is like a bump's


def findings(project: Project) -> Iterator[Diagnosis]:
    try:
        require_github(project)
        access.require_token(project)
        proposal = read_proposal(project)
    except PinbotError as error:
        failure = of_error("token" if project.address else "branch", error)
        yield failure
        yield from (not_tried(subject, failure) for subject in ("push", "branch rules", "pull request", "plan"))
        return

    if project.github:
        yield Diagnosis(OK, "token", f"it reads {project.github.address.repository}")
        yield tried("push", partial(_push, project, proposal))
        yield from _rules(project, proposal)
        yield from pull_request.findings(project, project.github, proposal)
    else:
        yield Diagnosis(OK, "GitHub", "no remote is on GitHub, so a bump ends in a local branch")
        yield tried("branch", partial(_push, project, proposal))
    yield from _plan(project)


def _push(project: Project, proposal: Proposal) -> str:
    access.require_branch(project, proposal)
    return f"{proposal.branch} can be written"


def _rules(project: Project, proposal: Proposal) -> list[Diagnosis]:
    assert project.pusher
    subject = "branch rules"
    movable = [name for name, recipe in project.config.recipes.items() if recipe.dockerfile or recipe.follow]
    branches = list(filter(None, [proposal.branch, project.settings.staging_branch]))
    try:
        hindrances = list(
            access.push_problems(
                project, proposal, movable, project.git.head.tree, _STAMP, proposal.branch, has_new_images=True
            )
        )
        hidden = [each for each in (*branches, proposal.base) if not branch_rules(project.pusher, each).is_complete]
    except PinbotError as error:
        return [of_error(subject, error)]
    found = [Diagnosis(FAILED if each.is_certain else WARNING, subject, each.problem, each.help) for each in hindrances]
    if hidden:
        message = f"GitHub does not show this token the rules of {first_few(hidden)}"
        found.append(Diagnosis(UNKNOWN, subject, message, "look under Settings > Rules and Settings > Branches"))
    return found or [Diagnosis(OK, subject, f"nothing that GitHub shows refuses a push to {first_few(branches)}")]


def _plan(project: Project) -> Iterator[Diagnosis]:
    """It reads every pin, Dockerfile and base image."""
    try:
        items = Planner.of_head(project, Request(), project.git.uncommitted()).plan().images
    except PinbotError as error:
        yield of_error("plan", error)
        return
    alike: dict[str, list[ImagePlan]] = {}
    for item in items:
        if item.action in (Action.REFUSED, Action.UNKNOWN):
            alike.setdefault(item.help, []).append(item)
    yield from map(_stopped, alike.values())
    if not alike:
        yield Diagnosis(OK, "plan", f"{sum(item.moves for item in items)} of {count(len(items), 'image')} would move")
    if uncommitted := sorted({path for item in items for path in item.uncommitted}):
        yield Diagnosis(
            WARNING, "work tree", f"not committed: {first_few(uncommitted)}", "commit or stash before a bump"
        )


def _stopped(items: list[ImagePlan]) -> Diagnosis:
    first, subject = items[0], f"plan of {first_few([item.name for item in items])}"
    is_unknown = first.action == Action.UNKNOWN
    return Diagnosis(UNKNOWN if is_unknown else FAILED, subject, "; ".join(first.reasons), first.help, is_unknown)
