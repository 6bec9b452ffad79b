"""Requests to GitHub's API, through PyGithub, with each usual refusal explained.

PyGithub is loaded with the first client, so that a command that stays offline never waits for it.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, Concatenate, ParamSpec, TypeVar

from pinbot.errors import ServiceError
from pinbot.services.github import replies
from pinbot.services.github.address import Address
from pinbot.services.github.replies import Malformed
from pinbot.util.retry import retry

A = TypeVar("A", bound="Api")
P = ParamSpec("P")
R = TypeVar("R")

_PAUSES = (0.5, 2, 5)
PAGE = 100
ACTIONS_SETTING = "'Allow GitHub Actions to create and approve pull requests' under Settings > Actions > General"
_GRAPHQL_STATUSES = {"FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403, "NOT_FOUND": 404, "RATE_LIMITED": 429}


class GitHubError(ServiceError):
    def __init__(self, message: str, help: str, status: int = 0, pause: float | None = None) -> None:
        """The `status` is 0 where GitHub did not answer. A `pause` is what a rate limit asks for."""
        super().__init__(message, help)
        self.status = status
        self.pause = pause

    @property
    def is_outage(self) -> bool:
        """Whether GitHub is down or limits the rate, which says nothing of the request."""
        return self.status == 0 or self.status >= 500 or self.pause is not None


class Api:
    """A client for one repository. Paths start after /repos/OWNER/NAME, and each request belongs inside `call`."""

    def __init__(self, address: Address, token: str) -> None:
        from github import Auth, Github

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

    def pages(self, path: str, key: str = "", /, **query: str) -> Iterator[object]:
        """Yield the items of each page of a list. Some lists come inside an object, under `key`."""
        for number in itertools.count(1):
            _, page = self.request("GET", path, parameters={**query, "per_page": PAGE, "page": number})
            items = replies.field(page, key, list) if key else replies.expect(page, list)
            yield from items
            if len(items) < PAGE:
                return

    def get(self, path: str) -> dict[str, Any]:
        _, reply = self.request("GET", path)
        return replies.expect(reply, dict)

    def graphql(self, query: str, /, **variables: object) -> dict[str, Any]:
        """Return a query's `data`. GraphQL refuses with 200 and a list of errors, which get a status here."""
        sent = {"query": query, "variables": variables}
        headers, reply = self._exchange("POST", self._client.requester.graphql_url, input=sent)
        errors = replies.expect(replies.expect(reply, dict).get("errors") or [], list)
        if errors:
            kind = str(replies.expect(errors[0], dict).get("type"))
            raise self._refusal(_GRAPHQL_STATUSES.get(kind, 422), {"errors": errors}, headers)
        return replies.field(reply, "data", dict)

    def send(self, method: str, path: str, /, **fields: object) -> object:
        _, reply = self.request(method, path, input=fields)
        return reply

    def request(self, method: str, path: str, **options: Any) -> tuple[dict[str, Any], object]:
        """Return a reply's headers and JSON. PyGithub's objects would read a reply of the wrong shape as empty."""
        return self._exchange(method, f"/repos/{self.address.repository}{path}", **options)

    def _exchange(self, method: str, url: str, **options: Any) -> tuple[dict[str, Any], object]:
        from github import GithubException

        try:
            return self._client.requester.requestJsonAndCheck(method, url, **options)
        except GithubException as error:
            raise self._refusal(error.status, error.data, error.headers or {}) from None

    def _refusal(self, status: int, reply: object, headers: dict[str, str]) -> GitHubError:
        """Return the error for a refusal. It has no help where a permission is missing, which only `call` knows."""
        said = replies.reason(reply)
        pause = replies.rate_limit_pause(status, said, headers)
        if pause is not None:
            help = f"the limit lifts in about {pause / 60:.0f} minutes; run again then, or use an App's token"
        elif "not permitted to create or approve" in said:
            help = f"turn on {ACTIONS_SETTING}, or use an App's token"
        elif status == 410 and "issues" in said.lower():
            help = "turn on Issues in the repository's settings, or set 'alerts: no'"
        elif not self._has_token and status < 500:
            help = "set GITHUB_TOKEN or GH_TOKEN, or run 'gh auth login'"
        elif status == 401:
            help = "the token is wrong or has expired (an App's lasts an hour); run again with a new one"
        elif status in (403, 404):
            help = ""
        else:
            help = "check GitHub's status and the settings under [pinbot], and run again"
        return GitHubError(f"GitHub answered {status}: {said}", help, status, pause)

    def call(self, doing: str, needs: str, request: Callable[[], R], retry_statuses: tuple[int, ...] = ()) -> R:
        """Make a request that is safe to repeat, and retry it after an outage or one of the `retry_statuses`.

        `doing` and the permission that it `needs` go into errors.
        """

        def attempt() -> R:
            try:
                return request()
            except (OSError, ValueError, Malformed) as error:  # also a reply that was cut short, or is not GitHub's
                problem = f"cannot {doing}: no valid answer from {self.address.api} ({type(error).__name__})"
                raise GitHubError(problem, "check GitHub's status, $GITHUB_API_URL and any proxy; run again") from None
            except GitHubError as error:
                help = error.help or f"give the token '{needs}' on {self.address.repository}"
                raise GitHubError(f"cannot {doing}: {error.message}", help, error.status, error.pause) from None

        def can_help(error: GitHubError) -> bool:
            return error.is_outage or error.status in retry_statuses

        return retry(attempt, GitHubError, _PAUSES, can_help=can_help, asked_pause=lambda error: error.pause)

    def ask(self, doing: str, request: Callable[[], R]) -> R | None:
        """Make a request as `call` does, but return None if the thing is missing, or hidden from the token."""
        try:
            return self.call(doing, "metadata: read", request)
        except GitHubError as error:
            if error.status in (403, 404) and error.pause is None:
                return None
            raise


def api_call(doing: str, needs: str) -> Callable[[Callable[Concatenate[A, P], R]], Callable[Concatenate[A, P], R]]:
    """Return a decorator that runs a whole function as one `Api.call` of its first argument."""

    def decorate(request: Callable[Concatenate[A, P], R]) -> Callable[Concatenate[A, P], R]:
        @functools.wraps(request)
        def called(github: A, /, *args: P.args, **kwargs: P.kwargs) -> R:
            return github.call(doing, needs, lambda: request(github, *args, **kwargs))

        return called

    return decorate
