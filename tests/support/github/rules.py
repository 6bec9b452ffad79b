"""Rulesets and classic branch protection: what they refuse, and how the API shows them."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import unquote

from support.github.rest import Refused, graphql, route

_NUMBERS = {  # of each rule's model in the schema
    "creation": 0,
    "update": 1,
    "deletion": 2,
    "required_linear_history": 3,
    "required_signatures": 6,
    "non_fast_forward": 9,
    "commit_message_pattern": 10,
}


@dataclass
class Ruleset:
    pattern: str  # of branches
    rules: dict = field(default_factory=dict)  # each type, to its parameters or None
    bypass: str | None = "never"  # for the token; None if GitHub does not tell
    is_classic: bool = False

    def covers(self, branch):
        return fnmatchcase(branch, self.pattern)


def violations(github, repository, branch, old, new):
    """In GitHub's words. `old` is empty for a new branch, and `new` for a deletion."""
    binding = [each for each in github.rulesets if each.covers(branch) and each.bypass in ("never", None)]
    rules = {kind: parameters for each in binding for kind, parameters in each.rules.items()}
    if not rules:
        return []
    commits = repository.git("rev-list", new, "--not", "--branches").split() if new else []
    raw = [repository.git("cat-file", "commit", commit).partition("\n\n") for commit in commits]
    pattern = (rules.get("commit_message_pattern") or {}).get("pattern", "")
    broken = {
        "creation": (not old, "Cannot create ref due to creations being restricted."),
        "update": (old and new, "Cannot update this protected ref."),
        "deletion": (not new, "Cannot delete this branch"),
        "non_fast_forward": (old and new and not repository.contains(new, old), "Cannot force-push to this branch"),
        "required_linear_history": (
            any(head.count("\nparent ") > 1 for head, _, _ in raw),
            "This branch must not contain merge commits.",
        ),
        "required_signatures": (
            any("\ngpgsig " not in head for head, _, _ in raw),
            "Commits must have verified signatures.",
        ),
        "commit_message_pattern": (
            any(not re.search(pattern, message) for _, _, message in raw),
            f"Commit message must match a given regex pattern: {pattern}",
        ),
    }
    return [words for kind, (is_broken, words) in broken.items() if is_broken and kind in rules]


@route("GET", "/rules/branches/(.+)", "list[dict]")
def list_rules(rest, request, branch):
    if not rest.github.shows_rules:
        raise Refused(403, "Upgrade to GitHub Pro or make this repository public to enable this feature.")
    listed = []
    for number, ruleset in enumerate(rest.github.rulesets, 1):
        if ruleset.covers(unquote(branch)) and not ruleset.is_classic:
            source = {"ruleset_id": number, "ruleset_source_type": "Repository", "ruleset_source": "acme/widgets"}
            for kind, parameters in ruleset.rules.items():
                listed.append({"type": kind, **source} | ({"parameters": parameters} if parameters else {}))
                rest.check(f"RepositoryRuleDetailedOneof{_NUMBERS[kind]}", listed[-1])
    return rest.page(request, listed)


@route("GET", r"/rulesets/(\d+)", "RepositoryRuleset")
def get_ruleset(rest, request, number):
    bypass = rest.github.rulesets[int(number) - 1].bypass
    shown = {"id": int(number), "name": f"Policy {number}", "source": "acme/widgets", "enforcement": "active"}
    return shown | ({"current_user_can_bypass": bypass} if bypass else {})


@route("GET", "/branches/(.+)", "BranchWithProtection")
def get_branch(rest, request, branch):
    branch = unquote(branch)
    commit = rest.repository.commit(f"refs/heads/{branch}")
    if not commit:
        raise Refused(404, "Branch not found")
    url = f"{rest.github.api_url}/repos/acme/widgets/branches/{branch}"
    return {
        "name": branch,
        "commit": rest.show.commit(commit),
        "_links": {"self": url, "html": url},
        "protected": any(each.covers(branch) for each in rest.github.rulesets),
        "protection": {},
        "protection_url": f"{url}/protection",
    }


@graphql("refUpdateRule")
def get_protection(rest, variables):
    branch = variables["ref"].removeprefix("refs/heads/")
    found = next((each for each in rest.github.rulesets if each.is_classic and each.covers(branch)), None)
    rule = found and {
        "pattern": found.pattern,
        "viewerCanPush": "update" not in found.rules,
        "allowsForcePushes": "non_fast_forward" not in found.rules,
        "allowsDeletions": "deletion" not in found.rules,
        "requiresSignatures": "required_signatures" in found.rules,
        "requiresLinearHistory": "required_linear_history" in found.rules,
        "requiredApprovingReviewCount": 0,
        "requiredStatusCheckContexts": [],
    }
    return {"data": {"repository": {"ref": {"refUpdateRule": rule}}}}
