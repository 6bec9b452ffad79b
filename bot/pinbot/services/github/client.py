"""GitHub's API, through PyGithub, with each usual refusal explained."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import quote

import requests
from github import Auth, Github, GithubException

from pinbot.core.validation.ci_status import CiCheck
from pinbot.errors import ServiceError
from pinbot.services.github import replies
from pinbot.services.github.address import Address
from pinbot.services.github.replies import Comment, Malformed, Pull
from pinbot.util.retry import retry
from pinbot.util.text import one_line

R = TypeVar("R")

_PAUSES = (0.5, 2, 5)
PAGE = 100


class GitHubError(ServiceError):
    def __init__(self, message: str, help: str, status: int = 0, pause: float | None = None) -> None:
        """The `status` is 0 where GitHub did not answer. A `pause` is what a rate limit asks for."""
        super().__init__(message, help)
        self.status = status
        self.pause = pause


class GitHub:
    def __init__(self, address: Address, token: str) -> None:
        self.address = address
        self._has_token = bool(token)
        # PyGithub's own retries would repeat a POST blindly, and sleep for up to an hour.
        self._client = Github(
            base_url=address.api,
            auth=Auth.Token(token) if token else None,
            timeout=30,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )

    def pulls(self, branch: str, *, everything: bool = False) -> list[Pull]:
        """A branch's pull requests into any base, newest first: one page of them, or all."""

        def read() -> list[Pull]:
            found = self._list("/pulls", state="all", head=self._head(branch), sort="created", direction="desc")
            return [replies.pull(each) for each in itertools.islice(found, None if everything else PAGE)]

        return self._call("list pull requests", "pull-requests: read", read)

    def open_pulls(self) -> list[Pull]:
        """All of them, those from forks too."""

        def read() -> list[Pull]:
            return [replies.pull(each) for each in self._list("/pulls", state="open", sort="created", direction="asc")]

        return self._call("list pull requests", "pull-requests: read", read)

    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        """Open a pull request, or find the one that a lost reply or another run has opened."""

        def create() -> Pull:
            try:
                return replies.pull(self._send("POST", "/pulls", base=base, head=branch, title=title, body=body))
            except GithubException as error:
                if "already exists" not in _said(error):
                    raise
            found = self._list("/pulls", state="open", head=self._head(branch), base=base)
            return replies.pull(next(found, None))

        return self._call("open the pull request", "pull-requests: write", create)

    def require_pull_access(self, base: str) -> None:
        """Ask for a pull request that cannot exist. GitHub checks permission first, then refuses it with 422."""
        try:
            self.open_pull(base, base, "pinbot: checking access", "")
        except GitHubError as error:
            if error.status != 422:
                raise

    def scopes(self) -> list[str] | None:
        """Those of a classic personal token; other tokens do not tell."""
        headers, _ = self._call("read the repository", "contents: read", lambda: self._request("GET", ""))
        scopes = headers.get("x-oauth-scopes")
        return None if scopes is None else str(scopes).replace(",", " ").split()

    def edit(self, pull: Pull, **fields: str) -> Pull:
        def edit() -> Pull:
            return replies.pull(self._send("PATCH", f"/pulls/{pull.number}", **fields))

        return self._call("edit the pull request", "pull-requests: write", edit)

    def add_labels(self, pull: Pull, labels: list[str]) -> None:
        def add() -> None:
            replies.expect(self._send("POST", f"/issues/{pull.number}/labels", labels=labels), list)

        # Just after its creation, GitHub may not know the pull request yet.
        self._call("add labels", "pull-requests: write", add, passing=(404, 422))

    def request_review(self, pull: Pull, reviewer: str) -> str | None:
        """Ask a user, or `org/team`. Returns why not, if GitHub says that they cannot review this."""
        _, is_team, name = reviewer.rpartition("/")
        who = {"team_reviewers" if is_team else "reviewers": [name]}

        def ask() -> None:
            replies.pull(self._send("POST", f"/pulls/{pull.number}/requested_reviewers", **who))

        try:
            self._call(f"request a review from {reviewer}", "pull-requests: write", ask, passing=(404,))
        except GitHubError as error:
            if error.status != 422:
                raise
            return error.message
        return None

    def find_comment(self, pull: Pull, marker: str) -> Comment | None:
        return self._call("read the comments", "pull-requests: read", lambda: self._marked_comment(pull, marker))

    def keep_comment(self, pull: Pull, text: str, marker: str) -> bool:
        """Have one comment with this hidden marker, and this text. Returns whether that took a write."""
        body = f"{text}\n\n{marker}"

        def write() -> bool:
            found = self._marked_comment(pull, marker)
            if not found:
                replies.comment(self._send("POST", f"/issues/{pull.number}/comments", body=body))
            elif found.body != body:
                replies.comment(self._send("PATCH", f"/issues/comments/{found.id}", body=body))
            return not found or found.body != body

        return self._call("comment on the pull request", "pull-requests: write", write)

    def checks(self, sha: str) -> list[CiCheck]:
        """Every page of a commit's check suites, check runs and statuses."""

        def read() -> list[CiCheck]:
            # Suites first: a job that starts in between then shows as running, not as absent.
            suites = map(replies.check_suite, self._list(f"/commits/{sha}/check-suites", "check_suites"))
            found = [suite for suite in suites if suite]
            found += map(replies.check_run, self._list(f"/commits/{sha}/check-runs", "check_runs"))
            found += map(replies.status, self._list(f"/commits/{sha}/status", "statuses"))
            return found

        return self._call("read the staging commit's checks", "checks: read and statuses: read", read)

    def dispatch(self, workflow_file: str, ref: str, inputs: Mapping[str, str]) -> None:
        """Start a workflow on a branch. After a lost reply, it may start twice."""
        path = f"/actions/workflows/{quote(workflow_file, safe='')}/dispatches"
        self._call(
            f"start {workflow_file} on {ref}",
            "actions: write",
            lambda: self._send("POST", path, ref=ref, inputs=dict(inputs)),
        )

    def commit_url(self, sha: str) -> str:
        return f"{self.address.server}/{self.address.repository}/commit/{sha}"

    def _marked_comment(self, pull: Pull, marker: str) -> Comment | None:
        """A reply that quotes the comment has the marker too, but not as a line of its own."""
        comments = map(replies.comment, self._list(f"/issues/{pull.number}/comments"))
        return next((comment for comment in comments if marker in comment.body.splitlines()), None)

    def _head(self, branch: str) -> str:
        """With a bare branch, GitHub would ignore the filter."""
        return f"{self.address.repository.partition('/')[0]}:{branch}"

    def _list(self, path: str, key: str = "", /, **query: str) -> Iterator[object]:
        """The items of each page in turn. Some lists come inside an object, under `key`."""
        for number in itertools.count(1):
            _, page = self._request("GET", path, parameters={**query, "per_page": PAGE, "page": number})
            items = replies.field(page, key, list) if key else replies.expect(page, list)
            yield from items
            if len(items) < PAGE:
                return

    def _send(self, method: str, path: str, /, **fields: object) -> object:
        _, reply = self._request(method, path, input=fields)
        return reply

    def _request(self, method: str, path: str, **options: Any) -> tuple[dict[str, Any], object]:
        """PyGithub's objects are passed over, since they read a reply of the wrong shape as an empty one."""
        url = f"/repos/{self.address.repository}{path}"
        return self._client.requester.requestJsonAndCheck(method, url, **options)

    def _call(self, doing: str, needs: str, request: Callable[[], R], passing: tuple[int, ...] = ()) -> R:
        """Make a request that is safe to repeat, retrying within a bound."""

        def attempt() -> R:
            try:
                return request()
            except (requests.RequestException, ValueError) as error:  # ValueError: a reply that was cut short
                raise GitHubError(
                    f"cannot {doing}: no answer from {self.address.api} ({type(error).__name__})",
                    "check GitHub's status and $GITHUB_API_URL, and run again",
                ) from None
            except Malformed:
                raise GitHubError(
                    f"cannot {doing}: the answer from {self.address.api} is empty, or not what GitHub sends",
                    "check GitHub's status, $GITHUB_API_URL and any proxy in between, and run again",
                ) from None
            except GithubException as error:
                raise self._explain(error, doing, needs) from None

        def can_help(error: GitHubError) -> bool:
            is_outage = error.status == 0 or error.status >= 500
            return is_outage or error.pause is not None or error.status in passing

        return retry(attempt, GitHubError, _PAUSES, can_help=can_help, asked_pause=lambda error: error.pause)

    def _explain(self, error: GithubException, doing: str, needs: str) -> GitHubError:
        said, limit = _said(error), _rate_limit_pause(error)
        if limit is not None:
            help = f"the limit lifts in about {limit / 60:.0f} minutes; run again then, or use an App's token"
        elif "not permitted to create or approve" in said:
            help = (
                "turn on 'Allow GitHub Actions to create and approve pull requests' under Settings > Actions > "
                "General, or use an App's token"
            )
        elif not self._has_token and error.status < 500:
            help = "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'"
        elif error.status == 401:
            help = "the token is wrong or has expired (an App's lasts an hour); run again with a new one"
        elif error.status in (403, 404):
            help = f"give the token '{needs}' on {self.address.repository}"
        else:
            help = "check GitHub's status and the settings under [pinbot], and run again"
        return GitHubError(f"cannot {doing}: GitHub answered {error.status}: {said}", help, error.status, limit)


def _said(error: GithubException) -> str:
    data = error.data if isinstance(error.data, dict) else {}
    errors = data["errors"] if isinstance(data.get("errors"), list) else []
    details = [each.get("message", "") if isinstance(each, dict) else each for each in errors]
    return one_line(" ".join(map(str, [data.get("message", ""), *details])), 400)


def _rate_limit_pause(error: GithubException) -> float | None:
    """How long GitHub asks to be left alone, if this is a rate limit."""
    headers = {name.lower(): value for name, value in (error.headers or {}).items()}
    if error.status != 429 and not (error.status == 403 and "rate limit" in _said(error).lower()):
        return None
    with contextlib.suppress(KeyError, ValueError):
        if "retry-after" in headers:
            return float(headers["retry-after"])
        if headers["x-ratelimit-remaining"] == "0":
            return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return 60
