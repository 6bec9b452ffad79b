"""The rules on a branch, from rulesets and classic protection, and which would refuse a push. It needs no admin."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from pinbot.services.github import replies
from pinbot.services.github.api import Api
from pinbot.util.parallel import run_both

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
_PROTECTION = """
query ($owner: String!, $name: String!, $ref: String!) {
  repository(owner: $owner, name: $name) {
    ref(qualifiedName: $ref) {
      refUpdateRule {
        pattern viewerCanPush allowsForcePushes allowsDeletions requiresSignatures requiresLinearHistory
        requiredApprovingReviewCount requiredStatusCheckContexts
      }
    }
  }
}
"""
_BINDS = {"never": True, "pull_requests_only": True, "always": False, "exempt": False}


class Rule(NamedTuple):
    kind: str  # as GitHub's rulesets name it, such as "non_fast_forward"
    source: str  # where a person finds it
    parameters: Mapping[str, Any]
    binds: bool | None  # false if the token may bypass it; None if GitHub does not tell


class Push(NamedTuple):
    creates: bool  # the branch does not exist yet
    is_forced: bool = False
    has_merge: bool = False


class BranchRules(NamedTuple):
    rules: list[Rule]
    is_complete: bool  # false if GitHub would not show some, so that it is unknown whether there are more


def branch_rules(github: Api, branch: str) -> BranchRules:
    """Return the rules on a branch. Rulesets show even if it does not exist; classic protection does not."""
    of_rulesets, classic = run_both(lambda: _ruleset_rules(github, branch), lambda: _protection_rules(github, branch))
    return BranchRules([*(of_rulesets or []), *(classic or [])], of_rulesets is not None and classic is not None)


def _ruleset_rules(github: Api, branch: str) -> list[Rule] | None:
    def read() -> list[Rule]:
        listed = [replies.expect(entry, dict) for entry in github.pages(f"/rules/branches/{quote(branch)}")]
        rulesets = {number: _ruleset(github, number) for number in {entry.get("ruleset_id") for entry in listed}}
        rules = []
        for entry in listed:
            source, binds = rulesets[entry.get("ruleset_id")]
            parameters = replies.expect(entry.get("parameters") or {}, dict)
            rules.append(Rule(replies.field(entry, "type", str), source, parameters, binds))
        return rules

    return github.ask(f"read the rules of {branch}", read)


def _ruleset(github: Api, number: object) -> tuple[str, bool | None]:
    """Return a ruleset's name, and whether it binds this token."""
    found = github.ask("read a ruleset", lambda: github.get(f"/rulesets/{number}"))
    if not found:
        return f"ruleset {number}", None
    return f"the ruleset '{found.get('name')}'", _BINDS.get(str(found.get("current_user_can_bypass")))


def _protection_rules(github: Api, branch: str) -> list[Rule] | None:
    def is_protected() -> bool:
        return replies.field(github.get(f"/branches/{quote(branch)}"), "protected", bool)

    def read() -> list[Rule]:
        owner, name = github.address.repository.split("/")
        data = github.graphql(_PROTECTION, owner=owner, name=name, ref=f"refs/heads/{branch}")
        ref = replies.expect(replies.field(data, "repository", dict).get("ref") or {}, dict)
        rule = replies.expect(ref.get("refUpdateRule") or {}, dict)  # none for an admin whom it spares
        return _as_rules(rule) if rule else []

    doing = f"read the protection of {branch}"
    return github.ask(doing, read) if github.ask(doing, is_protected) else []


def _as_rules(protection: dict[str, object]) -> list[Rule]:
    """Return the rules of a classic protection. The last four may not bind this token.

    Users and Apps can be let off them, which only an admin can see, and GitHub does not say who an App's "viewer" is.
    """
    source = f"the protection of '{protection.get('pattern')}'"
    kinds = [
        (SIGNATURES, protection.get("requiresSignatures"), True),
        ("deletion", not protection.get("allowsDeletions"), True),
        ("required_linear_history", protection.get("requiresLinearHistory"), True),
        ("update", not protection.get("viewerCanPush"), None),
        ("required_status_checks", protection.get("requiredStatusCheckContexts"), None),
        ("pull_request", protection.get("requiredApprovingReviewCount"), None),
        ("non_fast_forward", not protection.get("allowsForcePushes"), None),
    ]
    return [Rule(kind, source, {}, binds) for kind, is_on, binds in kinds if is_on]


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
