"""Git and GitHub: the token, the bot's branch, the pull request, and last a plan."""

from collections.abc import Iterator
from functools import partial

from pinbot.core.config.settings import Settings
from pinbot.core.plan import Action
from pinbot.errors import PinbotError
from pinbot.features.doctor.diagnosis import FAILED, OK, UNKNOWN, WARNING, Diagnosis, diagnose, from_error, not_tried
from pinbot.pipeline import access
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project.project import Project
from pinbot.project.workflow_files import WorkflowFolder
from pinbot.project.workflow_needs import UPDATE_HELP, workflows_behind
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.services.github import permissions
from pinbot.services.github.address import is_actions_token
from pinbot.services.github.api import ACTIONS_SETTING
from pinbot.services.github.client import GitHub
from pinbot.services.github.rules import branch_rules
from pinbot.util.grouping import grouped
from pinbot.util.text import count, first_few


def findings(project: Project) -> Iterator[Diagnosis]:
    """Yield a diagnosis of the workflows, the token, the bot's branch, its rules, the pull request and a plan."""
    for place, message in workflows_behind(WorkflowFolder(project.location), project.config):
        yield Diagnosis(WARNING, "workflows", f"{place.file}: {message}", UPDATE_HELP)
    try:
        require_github(project.clone)
        access.require_token(project.clone)
        proposal = read_proposal(project.clone)
    except PinbotError as error:
        failure = from_error("token" if project.clone.address else "branch", error)
        yield failure
        yield from (not_tried(subject, failure) for subject in ("push", "branch rules", "pull request", "plan"))
        return

    push, writable = partial(access.require_branch, project.clone, proposal), f"{proposal.branch} can be written"
    if project.clone.github:
        yield Diagnosis(OK, "token", f"it reads {project.clone.github.address.repository}")
        yield diagnose("push", push, success=writable)
        yield from _diagnose_branch_rules(project, proposal)
        yield from _diagnose_pull_request(project.settings, project.clone.github, proposal)
    else:
        where = f"a branch on {remote}" if (remote := project.clone.remote.name) else "a local branch"
        yield Diagnosis(OK, "GitHub", f"no remote is on GitHub, so a bump ends in {where}")
        yield diagnose("branch", push, success=writable)
    yield from _diagnose_plan(project)


def _diagnose_branch_rules(project: Project, proposal: Proposal) -> list[Diagnosis]:
    """Return what the rules of the branches would refuse of a bump's pushes."""
    clone, subject = project.clone, "branch rules"
    assert clone.pusher
    movable = [name for name, recipe in project.config.recipes.items() if recipe.dockerfile or recipe.follow]
    branches = list(filter(None, [proposal.branch, project.settings.staging_branch]))
    tree = project.git.head.tree
    try:
        problems = list(access.push_problems(clone, proposal, movable, tree, proposal.branch, True))
        hidden = [name for name in (*branches, proposal.base) if not branch_rules(clone.pusher, name).is_complete]
    except PinbotError as error:
        return [from_error(subject, error)]
    found = [Diagnosis(FAILED if rule.is_certain else WARNING, subject, rule.problem, rule.help) for rule in problems]
    if hidden:
        message = f"GitHub does not show this token the rules of {first_few(hidden)}"
        found.append(Diagnosis(UNKNOWN, subject, message, "look under Settings > Rules and Settings > Branches"))
    return found or [Diagnosis(OK, subject, f"nothing that GitHub shows refuses a push to {first_few(branches)}")]


def _diagnose_plan(project: Project) -> Iterator[Diagnosis]:
    """Plan a bump, which reads every pin, Dockerfile and base image, and yield what would stop it."""
    try:
        items = Planner.of_head(project, Request(), project.git.uncommitted()).plan().images
    except PinbotError as error:
        yield from_error("plan", error)
        return
    alike = grouped((item.help, item) for item in items if item.action in (Action.REFUSED, Action.UNKNOWN))
    for help, stopped in alike.items():
        subject = f"plan of {first_few([item.name for item in stopped])}"
        is_unknown = stopped[0].action == Action.UNKNOWN
        yield Diagnosis(UNKNOWN if is_unknown else FAILED, subject, "; ".join(stopped[0].reasons), help, is_unknown)
    if not alike:
        yield Diagnosis(OK, "plan", f"{sum(item.moves for item in items)} of {count(len(items), 'image')} would move")
    if uncommitted := sorted({path for item in items for path in item.uncommitted}):
        message = f"not committed: {first_few(uncommitted)}"
        yield Diagnosis(WARNING, "work tree", message, "commit or stash before a bump")


def _diagnose_pull_request(settings: Settings, github: GitHub, proposal: Proposal) -> Iterator[Diagnosis]:
    """Yield whether a pull request can be opened, and get its labels and reviewers."""
    yield diagnose("pull request", partial(_try_opening_pull, github, proposal))
    if settings.labels:
        yield diagnose("labels", partial(_diagnose_labels, github, settings.labels))
    for reviewer in settings.reviewers:
        yield diagnose("reviewers", partial(_diagnose_reviewer, github, reviewer))


def _try_opening_pull(github: GitHub, proposal: Proposal) -> str | Diagnosis:
    github.require_pull_access(proposal.base)
    help = f"see {ACTIONS_SETTING}"
    if permissions.actions_may_open_pulls(github) is False:
        return Diagnosis(WARNING, "pull request", "this token can open one, but a job's own token may not", help)
    if is_actions_token() and not proposal.pull:
        message = "the token has the permission, but GitHub may not tell whether Actions is allowed to use it"
        return Diagnosis(UNKNOWN, "pull request", message, help)
    return f"one can be opened against {proposal.base}"


def _diagnose_labels(github: GitHub, labels: list[str]) -> str | Diagnosis:
    missing = permissions.missing_labels(github, labels)
    if missing is None:
        return Diagnosis(UNKNOWN, "labels", "GitHub does not list them for this token")
    if missing:
        help = "create them, or give the token 'issues: write' so that a bump can"
        return Diagnosis(WARNING, "labels", f"the repository does not have {first_few(missing)}", help)
    return f"the repository has {first_few(labels)}"


def _diagnose_reviewer(github: GitHub, reviewer: str) -> str | Diagnosis:
    can_review = permissions.can_review(github, reviewer)
    if can_review is None:
        help = "asking a team takes an App's token with 'members: read'" if "/" in reviewer else ""
        return Diagnosis(UNKNOWN, "reviewers", f"GitHub does not tell this token whether {reviewer} can review", help)
    if not can_review:
        help = "add them as a collaborator, or take them out of 'reviewers'"
        return Diagnosis(WARNING, "reviewers", f"{reviewer} has no access to the repository", help)
    return f"{reviewer} can be asked"
