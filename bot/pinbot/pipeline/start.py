"""Starts a run, by planning or from a plan's file. Its source and destination are chosen here, once."""

from dataclasses import replace
from pathlib import Path

from pinbot.core.inputs.settings import with_values
from pinbot.core.plan import Plan
from pinbot.errors import Place, UsageError
from pinbot.pipeline.constraints import source_for
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request, read_ahead
from pinbot.pipeline.propose.here import CheckedOutBranch, is_pins_on, require_branch
from pinbot.pipeline.propose.stage import PullRequest, PullRequestCi, UpgradePullRequest
from pinbot.pipeline.run import Destination, Run
from pinbot.project.clone import Clone
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import require_current
from pinbot.store.candidates import Candidates
from pinbot.tree.source import Source
from pinbot.util.text import first_few


def plan_bump(project: Project, request: Request, *, here: bool, push: bool, may_promote: bool) -> Run:
    """Plan for the bot's pull request or, with `here`, for the checked-out branch, which `push` then pushes."""
    if here:
        require_branch(project.clone)
    destination = _destination(project, here=here, push=push, may_promote=may_promote)
    uncommitted = project.git.uncommitted()
    # A pull request's CI wants the images of its own tree, whatever has happened to the base branch since.
    is_own_tree = here or (request.changed and not project.clone.is_on_base)
    read_ahead(request, destination)
    if is_own_tree:
        return plan_run(project, request, Source.of_head(project.clone, uncommitted), destination)
    require_current(destination.proposal)
    source = source_for(project, destination.proposal, uncommitted, request.constraints)
    if request.names:
        readers = [name for each in source.upgrades or [] if not each.is_proposed for name in each.images]
        request = replace(request, names=[*request.names, *readers])
    return plan_run(project, request, source, destination)


def _destination(project: Project, *, here: bool, push: bool, may_promote: bool) -> Destination:
    if here:
        return CheckedOutBranch(project.clone, project.images, push=push)
    is_ci = not may_promote and project.clone.bases.checkout.target
    return (PullRequestCi if is_ci else PullRequest)(project.clone, project.images)


def plan_run(project: Project, request: Request, source: Source, destination: Destination) -> Run:
    """Plan the requested images from a source, and return a run of that plan."""
    planner = Planner(project, request, source, destination)
    return Run(project, source, destination, planner.plan(), planner.candidates)


def follow_plan(project: Project, file: str, names: list[str], *, exactly: bool, push: bool, may_promote: bool) -> Run:
    """Return a run of the named images of a plan's file.

    With `exactly`, a name does not bring its group and parents along: other jobs have those.
    """
    plan = read_plan(project.clone, file)
    source = Source.of_plan(project.clone, plan)
    if plan.upgrades is None or any(upgrade.broke for upgrade in plan.upgrades):
        destination = _destination(project, here=plan.here, push=push, may_promote=may_promote)
    else:
        destination = UpgradePullRequest(project.clone, project.images)

    config = source.snapshot.config
    planned = {item.name: with_values(item, config.recipes.get(item.name)) for item in plan.images}
    if unknown := [name for name in planned if name not in config.recipes]:
        help = "set the same variables as for the plan"
        raise UsageError(f"the INI has no {first_few(unknown)} here", help, Place(file))
    named = set(config.select(names))
    chosen = [name for name in planned if name in named]
    if names and not chosen:
        raise UsageError(f"the plan does not cover {first_few(names)}", "plan again, with these names", Place(file))
    if not exactly:
        chosen = plan.graph(config.graph).reach(chosen, parents=planned)
    candidates = Candidates(config, planned, destination.store(config), plan)
    return Run(project, source, destination, plan, candidates, [planned[name] for name in chosen])


def read_plan(clone: Clone, file: str) -> Plan:
    """Return the plan in a file, if it was made on the checked-out commit. The clone takes its branches."""
    try:
        plan = Plan.parse(Path(file).read_bytes(), file)
    except OSError as error:
        raise UsageError(str(error.strerror).lower(), "make it with 'pinbot plan --json'", Place(file)) from None
    head = clone.git.head
    if head.id != plan.commit and not (plan.here and is_pins_on(head, plan.commit)):
        help = "check that commit out, or plan again"
        raise UsageError(f"the plan is for commit {plan.commit[:9]}, and this is {head.id[:9]}", help, Place(file))
    clone.bases.follow(plan.base, plan.branch)
    return plan
