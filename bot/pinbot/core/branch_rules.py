"""Works out which of a branch's rules on GitHub would refuse a push."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

SIGNATURES = "required_signatures"

# Rules that a commit meets only by way of a pull request, or of CI on another branch.
_GATES = {
    "pull_request": "takes changes only through a pull request",
    "merge_queue": "takes changes only through a merge queue",
    "required_status_checks": "takes only commits whose checks have passed",
    "required_deployments": "takes only commits that have been deployed",
    "workflows": "takes only commits whose workflows have passed",
}
_CHECKED_AT_CREATION = ("required_status_checks", "workflows")


class Rule(NamedTuple):
    kind: str  # as GitHub's rulesets name it, such as "non_fast_forward"
    source: str  # where a person finds it
    parameters: Mapping[str, Any]
    binds: bool | None  # false if the token may bypass it; None if GitHub does not tell


class Push(NamedTuple):
    creates: bool  # the branch does not exist yet
    is_forced: bool = False
    has_merge: bool = False


def breaches(rules: Iterable[Rule], push: Push) -> list[tuple[Rule, str]]:
    """Return each rule that would refuse a push, and why.

    Signatures are left out, since pinbot may be able to give them. So are patterns, which only GitHub can judge.
    """
    return [(rule, problem) for rule in rules if rule.binds is not False and (problem := _why_refused(rule, push))]


def _why_refused(rule: Rule, push: Push) -> str:
    """Return why a rule would refuse a push, in words that follow the branch's name, or ""."""
    match rule.kind:
        case "creation" if push.creates:
            return "may not be created"
        case "update" if not push.creates:
            return "may not be updated"
        case "non_fast_forward" if push.is_forced:
            return "may not be force-pushed"
        case "required_linear_history" if push.has_merge:
            return "takes no merge commit"
    spares_creation = rule.kind not in _CHECKED_AT_CREATION or rule.parameters.get("do_not_enforce_on_create")
    return "" if push.creates and spares_creation else _GATES.get(rule.kind, "")
