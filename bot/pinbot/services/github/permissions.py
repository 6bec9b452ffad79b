"""Asks what a token may do, and whether labels and reviewers can be used. None stands for unknown.

GitHub has no call that lists the permissions of an App's or a fine-grained token. So some of these try a write that
changes nothing that a person can see: at most, it leaves a git object that no ref names. An outage is raised.
"""

from urllib.parse import quote

from pinbot.services.github import replies
from pinbot.services.github.address import WORKFLOWS
from pinbot.services.github.api import Api


def may_write_contents(github: Api) -> bool:
    return _may_store(github, "pinbot-checking-access")


def may_change_workflows(github: Api) -> bool | None:
    """Whether the token may change workflows. Only a classic personal token lists its scopes."""
    headers, _ = github.call("read the repository", "contents: read", lambda: github.request("GET", ""))
    if (scopes := headers.get("x-oauth-scopes")) is not None:
        return "workflow" in str(scopes).replace(",", " ").split()
    if _may_store(github, f"{WORKFLOWS}/pinbot-checking-access.yml"):
        return True
    return False if may_write_contents(github) else None


def actions_may_open_pulls(github: Api) -> bool | None:
    """Whether the repository lets a job's own token open pull requests. Only an admin's token can read that."""

    def read() -> bool:
        return replies.field(github.get("/actions/permissions/workflow"), "can_approve_pull_request_reviews", bool)

    return github.ask("read the settings of Actions", read)


def is_on(github: Api, setting: str) -> bool | None:
    """Whether a repository setting, such as `has_issues`, is on. Those on merging show only to one who can push."""
    repository = github.call("read the repository", "contents: read", lambda: replies.expect(github.get(""), dict))
    value = repository.get(setting)
    return value if isinstance(value, bool) else None


def missing_labels(github: Api, labels: list[str]) -> list[str] | None:
    """Return those of the labels that the repository lacks. Adding one creates it, which takes 'issues: write'."""

    def read() -> list[str]:
        present = {replies.field(entry, "name", str).casefold() for entry in github.pages("/labels")}
        return [label for label in labels if label.casefold() not in present]

    return github.ask("list the labels", read) if labels else []


def can_review(github: Api, reviewer: str) -> bool | None:
    """Whether a user, or `org/team`, has access to the repository. A token without Members sees no team."""
    _, is_team, name = reviewer.rpartition("/")

    def is_among_teams() -> bool | None:
        slugs = [replies.field(entry, "slug", str).casefold() for entry in github.pages("/teams")]
        return True if name.casefold() in slugs else None  # a team also has the access of its parent

    def is_collaborator() -> bool | None:
        level = replies.field(github.get(f"/collaborators/{quote(name)}/permission"), "permission", str)
        return None if level == "read" else level != "none"  # anyone may read a public repository

    return github.ask(f"look {reviewer} up", is_among_teams if is_team else is_collaborator)


def probe_tree(github: Api, path: str = "pinbot-checking-access") -> str:
    """Store a tree of one file, only to see what GitHub says, and return its id."""
    entry = {"path": path, "mode": "100644", "type": "blob", "content": "# pinbot: checking access\n"}
    return replies.field(github.send("POST", "/git/trees", tree=[entry]), "sha", str)


def _may_store(github: Api, path: str) -> bool:
    """Whether the token may store a tree with a file at this path."""
    return bool(github.ask("check the token's permissions", lambda: probe_tree(github, path)))
