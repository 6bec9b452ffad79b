"""GitHub's API, through PyGithub, with each usual refusal explained."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import requests
from github import Auth, Github, GithubException
from github.PullRequest import PullRequest

from pinbot.core.validation.ci_status import CiCheck, state_of
from pinbot.errors import ServiceError
from pinbot.services.github.address import Address
from pinbot.util.retry import retry
from pinbot.util.text import one_line

R = TypeVar("R")

_PAUSES = (0.5, 2, 5)
_PAGE = 100


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    title: str
    body: str
    is_open: bool
    is_merged: bool
    head: str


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
            per_page=_PAGE,
            timeout=30,
            retry=None,
            lazy=True,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        self._repository = self._client.get_repo(address.repository)

    def pulls(self, branch: str, *, everything: bool = False) -> list[Pull]:
        """A branch's pull requests, newest first: one page of them, or all."""

        def read() -> list[Pull]:
            found = self._repository.get_pulls(state="all", head=self._head(branch), sort="created", direction="desc")
            return [_pull(each) for each in (found if everything else found.get_page(0))]

        return self._call("list pull requests", "pull-requests: read", read)

    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        """Open a pull request, or find the one that a lost reply or another run has opened."""

        def create() -> Pull:
            try:
                return _pull(self._repository.create_pull(base=base, head=branch, title=title, body=body))
            except GithubException as error:
                if "already exists" not in _said(error):
                    raise
                return _pull(self._repository.get_pulls(state="open", head=self._head(branch))[0])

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
        headers = self._call("read the repository", "contents: read", lambda: self._repository.raw_headers)
        scopes = headers.get("x-oauth-scopes")
        return None if scopes is None else str(scopes).replace(",", " ").split()

    def edit(self, pull: Pull, **fields: Any) -> None:
        self._call("edit the pull request", "pull-requests: write", lambda: self._live(pull).edit(**fields))

    def add_labels(self, pull: Pull, labels: list[str]) -> None:
        # Just after its creation, GitHub may not know the pull request yet.
        self._call("add labels", "pull-requests: write", lambda: self._live(pull).add_to_labels(*labels), (404, 422))

    def request_review(self, pull: Pull, reviewer: str) -> str | None:
        """Ask a user, or `org/team`. Returns why not, if GitHub says that they cannot review this."""
        _, is_team, name = reviewer.rpartition("/")
        who = {"team_reviewers" if is_team else "reviewers": [name]}
        try:
            self._call(
                f"request a review from {reviewer}",
                "pull-requests: write",
                lambda: self._live(pull).create_review_request(**who),
                (404,),
            )
        except GitHubError as error:
            if error.status != 422:
                raise
            return error.message
        return None

    def comment_once(self, pull: Pull, text: str, marker: str) -> None:
        """Comment, unless a comment with this hidden marker is there."""

        def comment() -> None:
            live = self._live(pull)
            if not any(marker in (each.body or "") for each in live.get_issue_comments()):
                live.create_issue_comment(f"{text}\n\n{marker}")

        self._call("comment on the pull request", "pull-requests: write", comment)

    def checks(self, sha: str) -> list[CiCheck]:
        """Every page of a commit's check runs, check suites and statuses."""

        def read() -> list[CiCheck]:
            commit = self._repository.get_commit(sha)
            # Suites first: a job that starts in between then shows as running, not as absent.
            # An installed app that never runs leaves a queued suite with no runs for ever.
            found = [
                CiCheck("a workflow", state_of(suite.status, suite.conclusion), "", is_suite=True)
                for suite in commit.get_check_suites()
                if suite.latest_check_runs_count or suite.conclusion
            ]
            found += [
                CiCheck(run.name, state_of(run.status, run.conclusion), run.html_url or "")
                for run in commit.get_check_runs()
            ]
            return found + self._statuses(sha)

        return self._call("read the staging commit's checks", "checks: read and statuses: read", read)

    def commit_url(self, sha: str) -> str:
        return f"{self.address.server}/{self.address.repository}/commit/{sha}"

    def _statuses(self, sha: str) -> list[CiCheck]:
        """The latest status of each context. PyGithub reads only the first page of these."""
        statuses: list[dict[str, Any]] = []
        url = f"/repos/{self.address.repository}/commits/{sha}/status"
        while True:
            parameters = {"per_page": _PAGE, "page": len(statuses) // _PAGE + 1}
            _, page = self._client.requester.requestJsonAndCheck("GET", url, parameters)
            statuses += page["statuses"]
            if len(page["statuses"]) < _PAGE:
                return [CiCheck(s["context"], state_of(s["state"]), s["target_url"] or "") for s in statuses]

    def _head(self, branch: str) -> str:
        """With a bare branch, GitHub would ignore the filter."""
        return f"{self.address.repository.partition('/')[0]}:{branch}"

    def _live(self, pull: Pull) -> PullRequest:
        return self._repository.get_pull(pull.number)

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


def _pull(pull: PullRequest) -> Pull:
    is_merged = pull.merged_at is not None
    return Pull(pull.number, pull.html_url, pull.title, pull.body or "", pull.state == "open", is_merged, pull.head.sha)


def _said(error: GithubException) -> str:
    data = error.data if isinstance(error.data, dict) else {}
    details = [each.get("message", "") if isinstance(each, dict) else each for each in data.get("errors") or []]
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
