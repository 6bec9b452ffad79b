"""Auto-merge: when GitHub lets it be turned on, and what it then merges.

It stays on through pushes by anyone who may write, which here is everyone.
"""

from dataclasses import dataclass, field

from support.github.rest import graphql

_FORBIDDEN = {"merge": "merge commits are", "squash": "squash merging is", "rebase": "rebase merging is"}


@dataclass
class AutoMergeSettings:
    allowed: bool = False  # as in a new repository
    methods: set = field(default_factory=lambda: {"merge", "squash", "rebase"})
    required_checks: dict = field(default_factory=dict)  # by base branch; one that is absent has no rule

    def is_waiting(self, pull, checks):
        runs = checks[pull.head_sha].runs
        return any(runs.get(name) != ("completed", "success") for name in self.required_checks.get(pull.base, ()))


@graphql("enablePullRequestAutoMerge")
def enable(rest, variables):
    settings, pull, method = rest.github.auto_merge, _pull(rest, variables), variables["method"].lower()
    assert variables["method"] in ("MERGE", "SQUASH", "REBASE")
    refusals = {
        "Pull request is closed": pull.state != "open",
        "Auto merge is not allowed for this repository": not settings.allowed,
        f"Merge method {_FORBIDDEN[method]} not allowed on this repository": method not in settings.methods,
        "Head branch was modified. Review and try the merge again.": variables["head"] != pull.head_sha,
        "Pull request Protected branch rules not configured for this branch": pull.base not in settings.required_checks,
        "Pull request is in clean status": not settings.is_waiting(pull, rest.checks),
    }
    return _change(rest, "enablePullRequestAutoMerge", pull, method, refusals)


@graphql("disablePullRequestAutoMerge")
def disable(rest, variables):
    pull = _pull(rest, variables)
    refusals = {"Can't disable auto-merge for this pull request.": not pull.auto_merge}
    return _change(rest, "disablePullRequestAutoMerge", pull, None, refusals)


@graphql("timelineItems")
def last_event(rest, variables):
    events = _pull(rest, variables).events[-1:]
    nodes = [{"actor": {"login": actor}} if kind == "REMOVED_FROM_MERGE_QUEUE_EVENT" else {} for kind, actor in events]
    return {"data": {"node": {"timelineItems": {"nodes": nodes}}}}


def merge_what_is_ready(settings, pulls, checks):
    """A rebase lands as a squash does: pinbot's pull requests have one commit."""
    pulls.follow_branches()
    for pull in pulls.open:
        if pull.auto_merge and not settings.is_waiting(pull, checks):
            pulls.merge(pull, squash=pull.auto_merge != "merge")


def _pull(rest, variables):
    (pull,) = (pull for pull in rest.pulls.all if rest.show.listed_pull(pull)["node_id"] == variables["id"])
    return pull


def _change(rest, mutation, pull, method, refusals):
    errors = [{"type": "UNPROCESSABLE", "message": message} for message, applies in refusals.items() if applies]
    if not {"contents", "pull_requests"} <= rest.github.permissions:
        errors = [{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}]
    if errors:
        return {"data": {mutation: None}, "errors": [errors[0] | {"path": [mutation]}]}
    pull.auto_merge = method
    pull.events.append(("AUTO_MERGE_ENABLED_EVENT" if method else "AUTO_MERGE_DISABLED_EVENT", "pinbot"))
    return {"data": {mutation: {"clientMutationId": None}}}
