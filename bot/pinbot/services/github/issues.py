"""Issues that carry a label of pinbot's."""

from typing import NamedTuple

from pinbot.services.github import replies
from pinbot.services.github.api import Api, GitHubError, api_call

_NEEDS = "issues: write"
_GONE = 410


class Issue(NamedTuple):
    number: int
    url: str
    body: str
    is_open: bool


def labelled(github: Api, label: str) -> list[Issue]:
    """Return the issues with a label, open or closed, oldest first."""
    return github.call("list issues", _NEEDS, lambda: _list(github, label))


def create(github: Api, title: str, body: str, label: str) -> Issue:
    """Open an issue, or find the one with this text that a lost reply has left."""

    def post() -> Issue:
        made = [issue for issue in _list(github, label) if issue.body == body]
        if made:
            return made[-1]
        reply = github.send("POST", "/issues", title=title, body=body, labels=[label])
        if not replies.field(reply, "labels", list):  # GitHub drops them in silence
            github.send("PATCH", f"/issues/{_issue(reply).number}", state="closed")
            help = f"use a token that can push to {github.address.repository}"
            raise GitHubError("cannot label the issue, so it would not be found again", help, 403)
        return _issue(reply)

    try:
        return github.call("open an issue", _NEEDS, post)
    except GitHubError as error:
        if error.status == _GONE:
            error.help = "turn on Issues in the repository's settings, or set 'alerts: no'"
        raise


@api_call("edit the issue", _NEEDS)
def edit(github: Api, issue: Issue, body: str, *, is_open: bool) -> Issue:
    return _issue(github.send("PATCH", f"/issues/{issue.number}", body=body, state="open" if is_open else "closed"))


def _list(github: Api, label: str) -> list[Issue]:
    """Return the issues with a label, without the pull requests that GitHub lists among them."""
    found = github.pages("/issues", labels=label, state="all", sort="created", direction="asc")
    return [_issue(entry) for entry in found if "pull_request" not in replies.expect(entry, dict)]


def _issue(document: object) -> Issue:
    return Issue(
        number=replies.field(document, "number", int),
        url=replies.field(document, "html_url", str),
        body=replies.text(document, "body"),
        is_open=replies.field(document, "state", str) == "open",
    )
