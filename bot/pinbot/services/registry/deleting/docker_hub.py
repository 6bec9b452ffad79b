"""Deletes from Docker Hub: the tags through Hub's own API, then the digest, which is refused while it has one."""

from __future__ import annotations

import json
from collections.abc import Sequence

from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import Outage, RegistryError, retrying
from pinbot.services.registry.host import Denied
from pinbot.services.registry.messages import Reply
from pinbot.services.registry.transport import Transport
from pinbot.util.secrets import conceal

_API = "https://hub.docker.com/v2"
_HELP = "run 'docker login' with an access token that may read, write and delete, as an admin of the repository"


class LeftUntagged(Refusal):
    """No tag names the manifest any more, so its parts and attachments may follow."""


class DockerHub:
    def __init__(self, registry: Registry, repository: Reference) -> None:
        self._registry = registry
        self._repository = repository
        self._transport = Transport()
        self._token = ""

    def require_access(self) -> None:
        self._log_in()

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        for tag in tags:
            # A build may have moved it since it was listed.
            if self._registry.digest(self._repository.tagged(tag)) == digest:
                self._delete_tag(tag)
        manifest = self._repository.at(digest)
        try:
            self._registry.delete_manifest(manifest).expect(202, 404)
        except Denied:
            help = "delete it under Image Management, on the repository's page"
            raise LeftUntagged(f"Docker Hub has deleted the tags of {manifest}, but not the image", help) from None
        except Outage as error:
            if error.status != 500:  # which is how it says that it goes on in the background
                raise
            raise Refusal(f"Docker Hub is still deleting {manifest}", "the next run deletes its parts") from None

    def _delete_tag(self, tag: str) -> None:
        namespace, _, name = self._repository.repository.path.partition("/")
        url = f"{_API}/namespaces/{namespace}/repositories/{name}/tags/{tag}"
        reply = self._send_delete(url)
        if reply.status == 401:  # the token lasts only minutes
            self._log_in()
            reply = self._send_delete(url)
        is_gone = reply.status == 404 and not self._registry.digest(self._repository.tagged(tag))
        if reply.status not in (200, 202, 204) and not is_gone:
            raise RegistryError(reply.failure(), _HELP, reply.status)

    def _send_delete(self, url: str) -> Reply:
        return retrying(lambda: self._transport.send("DELETE", url, {"Authorization": f"Bearer {self._token}"}))

    def _log_in(self) -> None:
        login = self._registry.credentials(self._repository)
        if not login.password:
            raise RegistryError("there is no password or access token for Docker Hub", _HELP)
        body = json.dumps({"identifier": login.username, "secret": login.password}).encode()
        headers = {"Content-Type": "application/json"}
        reply = retrying(lambda: self._transport.send("POST", f"{_API}/auth/token", headers, body, is_secret=True))
        if reply.status != 200:
            raise RegistryError(reply.failure(), _HELP, reply.status)
        self._token = str(reply.json().get("access_token", ""))
        conceal(self._token)
