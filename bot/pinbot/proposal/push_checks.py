"""Foresees what GitHub would refuse a push for. `git push --dry-run` meets none of it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pinbot.core.branch_rules import SIGNATURES, Push, breaches
from pinbot.project.clone import Clone
from pinbot.proposal import commit_signing
from pinbot.services.git import outgoing
from pinbot.services.github import permissions
from pinbot.services.github.address import WORKFLOWS
from pinbot.util.text import first_few

_MOST_FETCHED = 50  # branches, to look for a workflow in
_APP_FOR_WORKFLOWS = "use an App's token with 'workflows: write'"


class PushProblem(NamedTuple):
    problem: str
    help: str
    is_certain: bool = True  # else the push may go through, and this is a warning


class PlannedPush(NamedTuple):
    """A commit that pinbot is going to make on top of HEAD, and push."""

    branch: str
    title: str  # one that is like its own
    replaces: bool  # what the branch holds; else it adds to that
    base: str = ""  # the branch that it is to be merged into


def problems_with_branch(clone: Clone, push: PlannedPush, tips: Mapping[str, str]) -> Iterator[PushProblem]:
    """Yield what the branch's name and rules have against a push. `tips` are those of all the remote's branches."""
    branch = push.branch
    for other in tips:
        if branch.startswith(f"{other}/") or other.startswith(f"{branch}/"):
            help = f"rename or delete {other}, or set another name under [pinbot]"
            yield PushProblem(f"git cannot have a branch {branch} beside the branch {other}", help)
    yield from _problems_with_signatures(clone, push, tips)

    rules = clone.rules(branch)
    for rule, problem in breaches(rules, _describe(clone, push, tips)) if rules else []:
        help = f"take {branch} out of {rule.source}, or let the bot bypass it"
        yield PushProblem(f"by {rule.source}, {branch} {problem}", help, is_certain=bool(rule.binds))


def may_change_workflows(clone: Clone) -> bool | None:
    """Return whether the token that git pushes with may change workflows, or None if that cannot be told."""
    if not clone.pusher or not clone.remote.url.startswith("http"):
        return None  # git logs in with an SSH key
    if os.environ.get("PINBOT_ACTIONS_TOKEN") == "true":  # which only the action can tell
        return False
    return permissions.may_change_workflows(clone.pusher)


def problems_with_copies(clone: Clone, copies: list[str]) -> Iterator[PushProblem]:
    """Yield a problem if a file that holds a moving pin is a workflow, which the token may not change."""
    workflows = [path for path in copies if path.startswith(f"{WORKFLOWS}/")]
    if workflows and may_change_workflows(clone) is False:
        yield PushProblem(
            f"{first_few(workflows)} holds a copy of a pin, and this token may not change workflows",
            f"{_APP_FOR_WORKFLOWS}, or have the workflow read the pin with 'pinbot get'",
        )


def problems_with_workflows(clone: Clone, known: list[str], tips: Mapping[str, str]) -> Iterator[PushProblem]:
    """Yield a problem if HEAD has workflows that the token may not push.

    Without the permission, it may push only those that some branch, or one of the `known` commits, holds unchanged.
    """
    git = clone.git
    clone.remote.fetch(*known)
    new = outgoing.files_not_in(git, git.head.id, WORKFLOWS, known)
    if not new or may_change_workflows(clone) is not False:
        return
    can_look = len(tips) <= _MOST_FETCHED
    if can_look:
        clone.remote.fetch(*tips.values())
    new = [path for path in outgoing.files_not_in(git, git.head.id, WORKFLOWS, list(tips.values())) if path in new]
    if new:
        yield PushProblem(
            f"no branch on GitHub has {first_few(new)} as it is here, and this token may not change workflows",
            f"push your commits yourself first, or {_APP_FOR_WORKFLOWS}",
            is_certain=can_look,
        )


def _problems_with_signatures(clone: Clone, push: PlannedPush, tips: Mapping[str, str]) -> Iterator[PushProblem]:
    branch = push.branch
    asking = commit_signing.branch_needing_signatures(clone, branch, push.base)
    if not asking:
        return
    binds = [rule.binds for rule in clone.rules(branch) if rule.kind == SIGNATURES]
    if not commit_signing.can_sign(clone):
        problem = f"{asking} takes only signed commits, and GitHub does not sign for this token"
        yield PushProblem(problem, commit_signing.HOW_TO_SIGN, is_certain=True in binds)
    if True in binds:
        clone.remote.fetch(tips.get(clone.base, ""))
        clone.remote.unshallow()
        unsigned = [commit[:9] for commit in outgoing.unsigned(clone.git, clone.git.head.id, list(tips.values()))]
        if unsigned:
            problem = f"{branch} takes only signed commits, and the push would carry {first_few(unsigned)}"
            yield PushProblem(problem, "sign your own commits first, with 'git rebase --gpg-sign'")


def _describe(clone: Clone, push: PlannedPush, tips: Mapping[str, str]) -> Push:
    """Return the facts about a push by which GitHub's rules judge it."""
    git, head, tip = clone.git, clone.git.head.id, tips.get(push.branch, "")
    clone.remote.fetch(tip)
    if tip:
        clone.remote.unshallow()
    is_behind = bool(tip) and not git.is_ancestor(tip, head)
    is_signed = commit_signing.branch_needing_signatures(clone, push.branch, push.base)
    return Push(
        push.branch,
        creates=not tip,
        is_forced=is_behind and push.replaces,
        has_merge=is_behind and not push.replaces and not git.is_ancestor(head, tip),
        message=clone.commit_message(push.title),
        email="" if is_signed and not commit_signing.has_key(git) else clone.author[1],
    )
