"""Asks what a token may do, and whether labels and reviewers can be used. None stands for unknown.

GitHub has no call that lists the permissions of an App's or a fine-grained token. So some of these try a write that
changes nothing that a person can see: at most, it leaves a git object that no ref names. An outage is raised.
"""

from urllib.parse import quote

from pinbot.services.github import replies
from pinbot.services.github.address import WORKFLOWS
from pinbot.services.github.api import Api


def may_change_workflows(github: Api) -> bool | None:
    """Whether the token may change workflows. Only a classic personal token lists its scopes."""
    headers, _ = github.call("read the repository", "contents: read", lambda: github.request("GET", ""))
    if (scopes := headers.get("x-oauth-scopes")) is not None:
        return "workflow" in str(scopes).replace(",", " ").split()
    if github.ask("store a workflow", lambda: probe_tree(github, f"{WORKFLOWS}/pinbot-checking-access.yml")):
        return True
    return False if github.ask("store a file", lambda: probe_tree(github)) else None


def actions_may_open_pulls(github: Api) -> bool | None:
    """Whether the repository lets a job's own token open pull requests. Only an admin's token can read that."""
    path, key = "/actions/permissions/workflow", "can_approve_pull_request_reviews"
    return github.ask("read the settings of Actions", lambda: replies.field(github.get(path), key, bool))


def missing_labels(github: Api, labels: list[str]) -> list[str] | None:
    """Return those of the labels that the repository lacks. Adding one creates it, which takes 'issues: write'."""
    present = github.ask("list the labels", lambda: _names(github, "/labels", "name"))
    return None if present is None else [label for label in labels if label.casefold() not in present]


def can_review(github: Api, reviewer: str) -> bool | None:
    """Whether a user, or `org/team`, has access to the repository. A token without Members sees no team."""
    _, is_team, name = reviewer.rpartition("/")
    doing, path = f"look {reviewer} up", f"/collaborators/{quote(name)}/permission"
    if is_team:
        teams = github.ask(doing, lambda: _names(github, "/teams", "slug")) or set()
        return True if name.casefold() in teams else None  # a team also has the access of its parent
    level = github.ask(doing, lambda: replies.field(github.get(path), "permission", str))
    return None if level in (None, "read") else level != "none"  # anyone may read a public repository


def probe_tree(github: Api, path: str = "pinbot-checking-access") -> str:
    """Store a tree of one file, only to see what GitHub says, and return its id."""
    entry = {"path": path, "mode": "100644", "type": "blob", "content": "# pinbot: checking access\n"}
    return replies.field(github.send("POST", "/git/trees", tree=[entry]), "sha", str)


def _names(github: Api, path: str, key: str) -> set[str]:
    return {replies.field(entry, key, str).casefold() for entry in github.pages(path)}
