"""Works out which of a branch's rules on GitHub would refuse a push."""

import contextlib
import re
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
    branch: str
    creates: bool  # the branch does not exist yet
    is_forced: bool = False
    has_merge: bool = False
    message: str = ""  # one that is like that of its commit
    email: str = ""  # of its author and committer; empty if GitHub will choose them


def breaches(rules: Iterable[Rule], push: Push) -> list[tuple[Rule, str]]:
    """Return each rule that would refuse a push, and why. Signatures are left out: pinbot may be able to give them."""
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
        case "branch_name_pattern" if push.creates:
            return _unmet_demand(rule, push.branch, "needs a name")
        case "commit_message_pattern" if push.message:
            return _unmet_demand(rule, push.message, "takes only commits with a message")
        case "commit_author_email_pattern" | "committer_email_pattern" if push.email:
            return _unmet_demand(rule, push.email, "takes only commits from an address")
    spares_creation = rule.kind not in _CHECKED_AT_CREATION or rule.parameters.get("do_not_enforce_on_create")
    return "" if push.creates and spares_creation else _GATES.get(rule.kind, "")


def _unmet_demand(rule: Rule, text: str, demand: str) -> str:
    """Return what a pattern rule demands, if the text does not meet it. Where only GitHub can judge, it passes."""
    operator, pattern = str(rule.parameters.get("operator")), str(rule.parameters.get("pattern"))
    is_negated = bool(rule.parameters.get("negate"))
    found = {"starts_with": text.startswith(pattern), "ends_with": text.endswith(pattern), "contains": pattern in text}
    if operator == "regex" and "[:" not in pattern:  # a class of RE2's, which Python would read as a set of letters
        with contextlib.suppress(re.error):
            found["regex"] = bool(re.search(pattern, text))
    if found.get(operator) != is_negated:
        return ""
    verb = "matches" if operator == "regex" else operator.replace("_", " ")
    return f"{demand} {'other than one that' if is_negated else 'that'} {verb} '{pattern}'"
