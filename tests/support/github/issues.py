"""Issues. GitHub lists pull requests among them, and counts both with one number; here issues start high instead."""

import json
from dataclasses import dataclass, field

from support.github.payloads import BOT, LONG_AGO
from support.github.pulls import Invalid, check_body
from support.github.rest import Refused, route

FIRST_NUMBER = 5001


@dataclass
class Issue:
    number: int
    title: str
    body: str | None
    labels: list = field(default_factory=list)
    state: str = "open"


def add(github, title, body, labels=()):
    github.issues.append(Issue(FIRST_NUMBER + len(github.issues), title, body, list(labels)))
    return github.issues[-1]


@route("GET", "/issues", "list[Issue]")
def list_issues(rest, request):
    wanted = set(filter(None, request.query.get("labels", "").split(",")))
    found = [
        each
        for each in [*rest.pulls.all, *(rest.github.issues if rest.github.has_issues else [])]
        if request.query.get("state", "open") in (each.state, "all") and wanted <= set(each.labels)
    ]
    page, headers = rest.page(request, found if request.query.get("direction") == "asc" else found[::-1])
    return [_shown(rest, each) for each in page], headers


@route("POST", "/issues", "Issue", 201, needs="issues")
def create_issue(rest, request):
    github, sent = rest.github, json.loads(request.body)
    if not github.has_issues:
        raise Refused(410, "Issues has been disabled in this repository.")
    if not 0 < len(sent.get("title", "")) <= 256:
        raise Invalid(resource="Issue", code="invalid", field="title")
    check_body(sent.get("body"), "Issue")
    # A user who cannot push may open an issue. Its labels are dropped, and nothing says so.
    may_label = github.scopes is None or "contents" in github.permissions
    return _shown(rest, add(github, sent["title"], sent.get("body"), sent.get("labels", []) if may_label else []))


@route("PATCH", r"/issues/(\d+)", "Issue", needs="issues")
def edit_issue(rest, request, number):
    issue = next((each for each in rest.github.issues if each.number == int(number)), None)
    if not issue:
        raise Refused(404, "Not Found")
    sent = json.loads(request.body)
    check_body(sent.get("body"), "Issue")
    for name in ("title", "body", "state"):
        setattr(issue, name, sent.get(name, getattr(issue, name)))
    return _shown(rest, issue)


def _shown(rest, issue):
    repository = rest.show.repository()
    url = f"{repository['url']}/issues/{issue.number}"
    shown = {
        **{f"{name}_url": f"{url}/{name}" for name in ("labels", "comments", "events")},
        **dict.fromkeys(["created_at", "updated_at"], LONG_AGO),
        **{name: getattr(issue, name) for name in ("number", "title", "body", "state")},
        "id": issue.number,
        "node_id": f"I_{issue.number}",
        "url": url,
        "html_url": f"{repository['html_url']}/issues/{issue.number}",
        "repository_url": repository["url"],
        "user": rest.show.user(BOT, "Bot"),
        "labels": [rest.show.label(name) for name in issue.labels],
        "milestone": None,
        "locked": False,
        "comments": 0,
        "closed_at": LONG_AGO if issue.state == "closed" else None,
    }
    if not isinstance(issue, Issue):
        shown["pull_request"] = dict.fromkeys(["url", "html_url", "diff_url", "patch_url"], issue.html_url)
    return shown
