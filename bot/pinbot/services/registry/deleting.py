"""Deletes manifests, in the way that their registry wants."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from pinbot.core.oci.manifest import digest_of
from pinbot.core.oci.reference import DOCKER_HUB, Reference
from pinbot.errors import Refusal
from pinbot.services.github.replies import rate_limit_pause
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import Denied, Outage, RegistryError, Transient, retrying
from pinbot.services.registry.transport import Reply, TransientReply, Transport
from pinbot.util import limits
from pinbot.util.secrets import conceal

GHCR = "ghcr.io"

_NO_MANIFEST = digest_of(b"pinbot: checking access")
_UNSUPPORTED = (405, 501)
_HELP = "turn deleting on in the registry, or give the list from 'pinbot prune --json' to the registry's own tool"
_HUB_API = "https://hub.docker.com/v2"
_HUB_HELP = "run 'docker login' with an access token that may read, write and delete, as an admin of the repository"
_GHCR_API = "https://api.github.com"  # even for a project on another server: GHCR's packages are only there
_GHCR_HELP = (
    f"log in to {GHCR} with a classic token that has write:packages and delete:packages; "
    "for a job's token, give its repository the Admin role in the package's settings"
)


class LeftUntagged(Refusal):
    """No tag names the manifest any more, so its parts and attachments may follow."""


class Deleter:
    """Deletes from one repository through the distribution API: by digest, which takes the tags along."""

    def __init__(self, registry: Registry, repository: Reference) -> None:
        self._registry = registry
        self._repository = repository
        self._transport = Transport()  # for the registries that have an API of their own

    def require_access(self) -> None:
        """Raise now what is known to stop every deletion. It changes nothing."""
        reply = self._registry.delete_manifest(self._repository.at(_NO_MANIFEST))
        if reply.status in _UNSUPPORTED or (reply.status == 400 and "UNSUPPORTED" in reply.failure()):
            raise self._unsupported(reply)

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        """Delete a manifest and its tags, unless it is gone already. A Refusal is about this manifest alone."""
        manifest = self._repository.at(digest)
        reply = self._registry.delete_manifest(manifest)
        if reply.status == 400 and "GOOGLE_MANIFEST_DANGLING_TAG" in reply.failure():  # its tags must go first
            self._delete_tags(digest, tags)
            reply = self._registry.delete_manifest(manifest)
        if reply.status in _UNSUPPORTED:
            raise self._unsupported(reply)
        if reply.status in (400, 409, 412):
            raise Refusal(reply.failure(), "see whether a rule of the registry, such as immutable tags, protects it")
        reply.expect(200, 202, 204, 404)
        if reply.status == 404 and self._registry.digest(manifest):  # it is the route that is missing
            raise self._unsupported(reply)

    def _delete_tags(self, digest: str, tags: Sequence[str]) -> None:
        """Delete those of the tags that still name the digest: a build may have moved one since it was listed."""
        for tag in tags:
            if self._registry.digest(self._repository.tagged(tag)) == digest:
                self._delete_tag(tag)

    def _delete_tag(self, tag: str) -> None:
        self._registry.delete_manifest(self._repository.tagged(tag))

    def _unsupported(self, reply: Reply) -> RegistryError:
        problem = f"{self._repository.repository.host} does not delete through the distribution API"
        return RegistryError(f"{problem}: {reply.failure()}", _HELP, reply.status)


class DockerHubDeleter(Deleter):
    """Deletes the tags through Hub's own API, and then the digest, which is refused while it has one."""

    def require_access(self) -> None:
        """Log in to Hub's API."""
        login = self._registry.credentials(self._repository)
        if not login.password:
            raise RegistryError("there is no password or access token for Docker Hub", _HUB_HELP)
        body = json.dumps({"identifier": login.username, "secret": login.password}).encode()
        headers = {"Content-Type": "application/json"}
        reply = retrying(lambda: self._transport.send("POST", f"{_HUB_API}/auth/token", headers, body, is_secret=True))
        self._token = str(reply.expect(200, help=_HUB_HELP).json().get("access_token", ""))
        conceal(self._token)

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        self._delete_tags(digest, tags)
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
        url = f"{_HUB_API}/namespaces/{namespace}/repositories/{name}/tags/{tag}"
        reply = self._send_delete(url)
        if reply.status == 401:  # the token lasts only minutes
            self.require_access()
            reply = self._send_delete(url)
        is_gone = reply.status == 404 and not self._registry.digest(self._repository.tagged(tag))
        if not is_gone:
            reply.expect(200, 202, 204, help=_HUB_HELP)

    def _send_delete(self, url: str) -> Reply:
        return retrying(lambda: self._transport.send("DELETE", url, {"Authorization": f"Bearer {self._token}"}))


class GhcrDeleter(Deleter):
    """Deletes through GitHub's packages API, with the login's token. A version there is a digest, with its tags."""

    def require_access(self) -> None:
        self._versions = self._read_versions()

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        if digest not in self._versions:
            self._versions = self._read_versions()
        if digest in self._versions:
            reply = self._send("DELETE", self._versions.pop(digest))
            if reply.status == 204:
                return
            if reply.status == 400:
                raise Refusal(reply.failure(), "GitHub's support can delete a public version with many downloads")
            reply.expect(404, help=_GHCR_HELP)
        if self._registry.digest(self._repository.at(digest)):  # GitHub also hides what a token may not do
            raise RegistryError(f"GitHub does not let this token delete {self._repository.at(digest)}", _GHCR_HELP)

    def _read_versions(self, kind: str = "orgs") -> dict[str, str]:
        """Return the address of each version, by digest. A package's name does not tell its `kind` of owner."""
        owner, _, name = self._repository.repository.path.partition("/")
        url = f"{_GHCR_API}/{kind}/{owner}/packages/container/{quote(name, safe='')}/versions"
        versions: dict[str, str] = {}
        for page in range(1, limits.TAG_PAGES + 1):
            reply = self._send("GET", f"{url}?per_page=100&page={page}")
            if reply.status == 404 and kind == "orgs":
                return self._read_versions("users")
            reply.expect(200, help=_GHCR_HELP)
            try:
                versions |= {str(each["name"]): f"{url}/{int(each['id'])}" for each in json.loads(reply.body)}
            except (ValueError, KeyError, TypeError):
                raise reply.malformed("did not list versions") from None
            if not reply.next_page():
                break
        return versions

    def _send(self, method: str, url: str) -> Reply:
        token = self._registry.credentials(self._repository).password
        if not token:
            raise RegistryError(f"there is no login for {GHCR}", _GHCR_HELP)
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}

        def attempt() -> Reply:
            try:
                reply = self._transport.send(method, url, headers)
            except TransientReply as error:
                if error.status != 429:
                    raise
                reply = error.reply
            pause = rate_limit_pause(reply.status, reply.failure(), reply.headers)
            if pause is None:
                return reply
            limited = Transient(reply.failure(), reply.status, pause)
            limited.help = "wait for the limit to reset; a rerun goes on where this run stopped"
            raise limited

        return retrying(attempt)


def deleter_for(registry: Registry, repository: Reference) -> Deleter:
    """Return a repository's deleter, once nothing is known to stop every deletion."""
    kind = {GHCR: GhcrDeleter, DOCKER_HUB: DockerHubDeleter}.get(repository.repository.host, Deleter)
    deleter = kind(registry, repository)
    deleter.require_access()
    return deleter


def must_keep_a_tag(repository: Reference) -> bool:
    """Whether a repository's last tag has to stay. GHCR lets it go only with the package and its settings."""
    return repository.repository.host == GHCR
