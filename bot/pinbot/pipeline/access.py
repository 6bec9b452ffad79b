"""Finds missing access before hours of building, rather than after. `doctor` makes the same tries.

What GitHub would refuse a push for has to be foreseen: `git push --dry-run` meets none of it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import ServiceError
from pinbot.pipeline.promote import require_signer
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import require_github
from pinbot.project.clone import Clone
from pinbot.proposal import commit_signing
from pinbot.proposal.base_tip import unpushed_commits
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import progress
from pinbot.services.github import permissions
from pinbot.services.github.address import WORKFLOWS, is_actions_token
from pinbot.services.github.rules import SIGNATURES, Push, breaches
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_APP_FOR_WORKFLOWS = "use an App's token with 'workflows: write'"


class PushProblem(NamedTuple):
    problem: str
    help: str
    is_certain: bool = True  # else the push may go through, and this is a warning


def require_access(run: Run) -> None:
    """Try all the access that a whole bump needs: to staging, production and the destination."""
    if not run.remaining_images():
        return
    require_signer(run)
    require_github(run.clone)
    run.destination.require_access(run)

    def require(item: ImagePlan) -> None:
        repositories = repositories_to_write(run.config, item.name, is_new=item.is_new)
        parallel_map(run.project.registry.require_push, repositories)

    run.attempt(run.remaining_images(), require)


def repositories_to_write(config: Config, name: str, *, is_new: bool) -> list[Reference]:
    """Return the repositories that an image's bump writes to. Staging is first, if the image `is_new` (no retag)."""
    recipe = config.recipes[name]
    staging = [config.staging(name)] if is_new and recipe.staging else []
    return staging if recipe.follow else [*staging, config.production(name)]


def require_token(clone: Clone) -> None:
    if not clone.github:
        return
    if not clone.token:
        raise ServiceError("there is no token for GitHub", "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'")
    if is_actions_token() and clone.settings.staging_branch:
        progress.warn("a push with Actions' own token starts no workflow on the staging branch; an App's token does")


def require_branch(clone: Clone, proposal: Proposal) -> None:
    """Try a push to the bot's branch, without changing it."""
    clone.push(proposal.branch, clone.git.head.id, proposal.tip, dry_run=True)


def require_pushes(run: Run, branch: str) -> None:
    """Raise what is sure to stop the run's pushes, and warn of what may. `branch`, if any, takes the pins."""
    items = run.remaining_images()
    names, has_new_images = [item.name for item in items], any(item.is_new for item in items)
    for found in push_problems(run.clone, run.proposal, names, run.snapshot.id, branch, has_new_images):
        if found.is_certain:
            raise ServiceError(found.problem, found.help)
        progress.warn(f"{found.problem}; if that stops you, {found.help}")


def push_problems(
    clone: Clone, proposal: Proposal, names: list[str], tree: str, branch: str, has_new_images: bool
) -> Iterator[PushProblem]:
    """Yield what GitHub would refuse in a bump's pushes: of the pins to `branch`, and of new images' trial."""
    staging_branch = clone.settings.staging_branch if has_new_images else ""
    if not (branch or staging_branch) or not clone.github:
        return

    _, tips = clone.remote.branches("*")
    copies = clone.ini.pin_files(tree).with_copies_of(set(names))
    workflows = [path for path in copies if path.startswith(f"{WORKFLOWS}/")]
    if workflows and _may_not_change_workflows(clone):
        problem = f"{first_few(workflows)} holds a copy of a pin, and this token may not change workflows"
        yield PushProblem(problem, f"{_APP_FOR_WORKFLOWS}, or have the workflow read the pin with 'pinbot get'")
    if branch not in ("", proposal.branch):  # else `require_pushed` has refused any
        yield from _problems_with_unpushed(clone, [branch, staging_branch])

    if branch:
        replaces = branch == proposal.branch and not proposal.has_manual_commits
        yield from _problems_with_branch(clone, tips, branch, proposal.base, replaces=replaces)
    if staging_branch:
        yield from _problems_with_branch(clone, tips, staging_branch, "", replaces=True)


def _problems_with_branch(
    clone: Clone, tips: Mapping[str, str], branch: str, base: str, *, replaces: bool
) -> Iterator[PushProblem]:
    """Yield why a branch's name or rules would stop the push of a commit on top of HEAD.

    It `replaces` what the branch holds, or adds to that, and is to be merged into the base branch `base`, if any.
    """
    for other in tips:
        if branch.startswith(f"{other}/") or other.startswith(f"{branch}/"):
            help = f"rename or delete {other}, or set another name under [pinbot]"
            yield PushProblem(f"git cannot have a branch {branch} beside the branch {other}", help)
    asking = commit_signing.branch_needing_signatures(clone, branch, base)
    if asking and not commit_signing.can_sign(clone):
        problem = f"{asking} takes only signed commits, and GitHub does not sign for this token"
        yield PushProblem(problem, commit_signing.HOW_TO_SIGN, is_certain=_refuses_unsigned(clone, branch))
    if not clone.rules(branch):
        return

    git, head, tip = clone.git, clone.git.head.id, tips.get(branch, "")
    if tip:
        clone.remote.fetch(tip)
        clone.remote.unshallow()
    is_behind = bool(tip) and not git.is_ancestor(tip, head)
    push = Push(
        creates=not tip,
        is_forced=is_behind and replaces,
        has_merge=is_behind and not replaces and not git.is_ancestor(head, tip),
    )
    for rule, problem in breaches(clone.rules(branch), push):
        help = f"take {branch} out of {rule.source}, or let the bot bypass it"
        yield PushProblem(f"by {rule.source}, {branch} {problem}", help, is_certain=bool(rule.binds))


def _may_not_change_workflows(clone: Clone) -> bool:
    """Whether it is known that the token that git pushes with may not change workflows."""
    if not clone.pusher or not clone.remote.url.startswith("http"):
        return False  # git logs in with an SSH key
    return is_actions_token() or permissions.may_change_workflows(clone.pusher) is False


def _refuses_unsigned(clone: Clone, branch: str) -> bool:
    return any(rule.binds for rule in clone.rules(branch) if rule.kind == SIGNATURES)


def _problems_with_unpushed(clone: Clone, branches: list[str]) -> Iterator[PushProblem]:
    """Yield why GitHub would refuse a person's own commits, which pushes to these branches would carry."""
    commits = unpushed_commits(clone)
    if commits and unpushed_commits(clone, WORKFLOWS) and _may_not_change_workflows(clone):
        problem = "an unpushed commit changes a workflow, and this token may not change workflows"
        yield PushProblem(problem, f"push your commits yourself first, or {_APP_FOR_WORKFLOWS}")
    unsigned = [commit[:9] for commit, is_signed in commits.items() if not is_signed]
    for branch in filter(None, branches):
        if unsigned and _refuses_unsigned(clone, branch):
            problem = f"{branch} takes only signed commits, and the push would carry {first_few(unsigned)}"
            yield PushProblem(problem, "sign your own commits first, with 'git rebase --gpg-sign'")
