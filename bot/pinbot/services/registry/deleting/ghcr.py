"""Deletes from GHCR, through GitHub's packages API. A version there is a digest, with all its tags."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from urllib.parse import quote

from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import RegistryError, Transient, retrying
from pinbot.services.registry.messages import Reply
from pinbot.services.registry.transport import Transport
from pinbot.util import limits
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line

GHCR = "ghcr.io"

_API = "https://api.github.com"  # even for a project on another server: GHCR's packages are only there
_PAGE = 100
_HELP = (
    f"log in to {GHCR} with a classic token that has write:packages and delete:packages; "
    "for a job's token, give its repository the Admin role in the package's settings"
)


class Packages:
    """The password of a login to GHCR is a GitHub token, and it is the one that is used."""

    def __init__(self, registry: Registry, repository: Reference) -> None:
        self._registry = registry
        self._repository = repository
        self._transport = Transport()
        self._ids: dict[str, int] = {}

    def require_access(self) -> None:
        self._ids = self._read_ids()

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        if digest not in self._ids:
            self._ids = self._read_ids()
        id = self._ids.pop(digest, None)
        if id is not None:
            reply = self._send("DELETE", f"{self._versions}/{id}")
            if reply.status == 204:
                return
            if reply.status == 400:
                raise Refusal(_failure(reply), "GitHub's support can delete a public version with many downloads")
            if reply.status != 404:
                raise _error(reply)
        if self._registry.digest(self._repository.at(digest)):  # GitHub also hides what a token may not do
            raise RegistryError(f"GitHub does not let this token delete {self._repository.at(digest)}", _HELP)

    @once_property
    def _versions(self) -> str:
        """The address of the package's versions. Its name does not tell whether the owner is an organization."""
        owner, _, name = self._repository.repository.path.partition("/")
        for kind in ("orgs", "users"):
            url = f"{_API}/{kind}/{owner}/packages/container/{quote(name, safe='')}/versions"
            reply = self._send("GET", f"{url}?per_page=1")
            if reply.status != 404:
                break
        if reply.status != 200:
            raise _error(reply)
        return url

    def _read_ids(self) -> dict[str, int]:
        ids: dict[str, int] = {}
        for page in range(1, limits.TAG_PAGES + 1):
            reply = self._send("GET", f"{self._versions}?per_page={_PAGE}&page={page}")
            if reply.status != 200:
                raise _error(reply)
            try:
                ids |= {str(version["name"]): int(version["id"]) for version in json.loads(reply.body)}
            except (ValueError, KeyError, TypeError):
                raise RegistryError(f"{reply.request} did not list versions", "check any proxy in between") from None
            if not reply.next_page():
                break
        return ids

    @once_property
    def _token(self) -> str:
        token = self._registry.credentials(self._repository).password
        if not token:
            raise RegistryError(f"there is no login for {GHCR}", _HELP)
        return token

    def _send(self, method: str, url: str) -> Reply:
        headers = {"Authorization": f"Bearer {self._token}", "Accept": "application/vnd.github+json"}

        def attempt() -> Reply:
            try:
                reply = self._transport.send(method, url, headers)
            except Transient as error:
                if error.reply and error.status == 429:
                    raise _RateLimited(error.reply) from None
                raise
            if reply.status == 403 and "rate limit" in _failure(reply).lower():
                raise _RateLimited(reply)
            return reply

        return retrying(attempt)


class _RateLimited(Transient):
    def __init__(self, reply: Reply) -> None:
        super().__init__(_failure(reply), reply)
        self.help = "wait for the limit to reset; a rerun goes on where this run stopped"
        reset = reply.headers.get("X-RateLimit-Reset", "")
        is_spent = reply.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal()
        if self.pause is None:
            self.pause = max(int(reset) - time.time(), 0) + 1 if is_spent else 60  # as GitHub's docs ask


def _error(reply: Reply) -> RegistryError:
    return RegistryError(_failure(reply), _HELP, reply.status)


def _failure(reply: Reply) -> str:
    try:
        return f"{reply.request} answered {reply.status} ({one_line(str(reply.json()['message']))})"
    except (RegistryError, KeyError):
        return reply.failure()
