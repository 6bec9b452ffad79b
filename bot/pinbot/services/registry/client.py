"""The distribution API. None means that a thing is confirmed missing; doubt raises.

`ours` marks a repository that pinbot pushes to: see `Session.look_up`.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Collection, Iterator

from pinbot.core.oci.manifest import Json, Manifest
from pinbot.core.oci.reference import DIGEST, Reference, Repository
from pinbot.errors import Refusal
from pinbot.services.registry import content, listings
from pinbot.services.registry.credentials import Credentials, find_credentials
from pinbot.services.registry.errors import RegistryError, Transient, retrying
from pinbot.services.registry.host import Denied
from pinbot.services.registry.messages import Reply, Upload
from pinbot.services.registry.session import Session, scope
from pinbot.services.registry.urls import with_query
from pinbot.util import limits
from pinbot.util.parallel import Once


class TagHeld(RegistryError):
    """The registry would not move a tag that names something else."""


class Registry:
    """A client for every registry that a project uses. What has a digest is read only once."""

    def __init__(self, config_folder: Callable[[Repository], str], insecure: Collection[str] = ()) -> None:
        self.config_folder = config_folder
        self._session = Session(config_folder, insecure)
        self._manifests: dict[tuple[Repository, str], Manifest] = {}
        self._blobs: dict[tuple[Repository, str], bytes] = {}
        self._turns: Once[threading.Lock] = Once()
        self._written: set[tuple[Repository, str]] = set()

    def credentials(self, reference: Reference) -> Credentials:
        """As they are now: those of the run's start may have run out."""
        repository = reference.repository
        return find_credentials(repository.host, self.config_folder(repository))

    def require_push(self, repository: Reference) -> None:
        self._session.require_push(repository)

    def tags(self, repository: Reference) -> list[str]:
        """All of them, or an error: a partial list could hide the newest."""
        return listings.tags(self._session, repository)

    def referrers(self, subject: Reference) -> list[Json] | None:
        """What refers to a digest, or None where the registry has no referrers API."""
        return listings.referrers(self._session, subject)

    def digest(self, reference: Reference, *, ours: bool = False) -> str | None:
        """What a reference resolves to, by HEAD, which Docker Hub does not count as a pull."""
        reply = self._session.look_up("HEAD", reference, f"manifests/{reference.version}", ours=ours)
        if not reply:
            return None
        claimed = _claimed_digest(reference, reply)
        if claimed:
            return claimed
        manifest = self.manifest(reference, ours=ours)
        return manifest.digest if manifest else None

    def manifest(self, reference: Reference, *, ours: bool = False) -> Manifest | None:
        known = self._manifests.get((reference.repository, reference.digest))
        if known:
            return known
        reply = self._session.look_up("GET", reference, f"manifests/{reference.version}", ours=ours)
        if not reply:
            return None
        claimed = _claimed_digest(reference, reply)
        if claimed:
            content.verify(reply.body, reference, claimed)
        manifest = content.parse_manifest(reply, claimed)
        self._manifests[reference.repository, manifest.digest] = manifest
        return manifest

    def put_manifest(self, reference: Reference, manifest: Manifest) -> None:
        headers = {"Content-Type": manifest.media_type}
        path = f"manifests/{reference.version}"
        reply = self._session.request("PUT", reference, path, push=True, headers=headers, body=manifest.raw)
        # Where tags are immutable, a retry is refused if only the reply to the first try was lost.
        held = self.digest(reference, ours=True) if reply.status in (400, 409, 412) else None
        if not held:
            reply.expect(200, 201)
        elif held != manifest.digest:
            help = "where tags are immutable, exempt sha256-* in production; tags in staging must be free to move"
            raise TagHeld(reply.failure(), help, reply.status)
        self._manifests[reference.repository, manifest.digest] = manifest

    def delete_manifest(self, reference: Reference) -> Reply:
        """Delete a digest or a tag. Registries differ in what they answer: see services/registry/deleting/."""
        url = f"{reference.repository.path}/manifests/{reference.version}"
        host, pushing = self._session.host(reference), scope(reference, push=True)
        try:
            return retrying(lambda: host.attempt("DELETE", url, [f"{pushing},delete"]))
        except Denied as error:
            if error.status != 400:  # Quay's token server refuses the action `delete`, and pushing covers it
                raise
        return retrying(lambda: host.attempt("DELETE", url, [pushing]))

    def write_once(self, repository: Reference, digest: str, write: Callable[[], None]) -> None:
        """Call `write`, unless this run has written that digest to the repository. Others who want it there wait.

        While a registry links a blob a second time, it may refuse the manifests that name it.
        """
        key = repository.repository, digest
        with self._turns.get(key, threading.Lock):
            if key not in self._written:
                write()
                self._written.add(key)

    def has_blob(self, repository: Reference, digest: str, *, ours: bool = False) -> bool:
        return self._session.look_up("HEAD", repository, f"blobs/{digest}", ours=ours) is not None

    def blob(self, repository: Reference, digest: str) -> bytes | None:
        """A small blob, such as a config or a piece of evidence."""
        known = self._blobs.get((repository.repository, digest))
        if known:
            return known
        reply = self._session.look_up("GET", repository, f"blobs/{digest}", limit=limits.DOCUMENT_BYTES)
        if not reply:
            return None
        content.verify(reply.body, repository, digest)
        self._blobs[repository.repository, digest] = reply.body
        return reply.body

    def stream_blob(self, repository: Reference, digest: str, size: int) -> Iterator[bytes]:
        """One attempt at a blob of any size."""
        url = f"{repository.repository.path}/blobs/{digest}"
        reply = self._session.host(repository).attempt("GET", url, [scope(repository)], limit=None)
        if reply.status == 404:
            raise Refusal(f"{repository.name} has lost the blob {digest}", "rebuild the image with --force")
        return content.verified(reply.expect(200).pieces(), repository, digest, size)

    def mount_blob(self, target: Reference, digest: str, source: Reference) -> bool:
        """False where the registry will not, which it may say with an upload or with an error."""
        query = [("mount", digest), ("from", source.repository.path)]
        url = with_query(f"{target.repository.path}/blobs/uploads/", query)
        scopes = [scope(target, push=True), scope(source)]  # some registries read only the first
        try:
            reply = retrying(lambda: self._session.host(target).attempt("POST", url, scopes))
        except RegistryError as error:
            if isinstance(error, Denied) or error.status == 500:
                return False
            raise
        if reply.status == 202:
            self._session.cancel_upload(target, reply)
        return reply.status == 201

    def put_blob(self, repository: Reference, digest: str, body: bytes | Upload) -> None:
        """In one request, since some registries take no chunks."""
        headers = {"Content-Type": "application/octet-stream"}
        scopes = [scope(repository, push=True)]

        def attempt() -> None:
            opened = self._session.open_upload(repository)
            url = with_query(opened.location(), [("digest", digest)])
            reply = self._session.host(repository).attempt("PUT", url, scopes, headers, body)
            if reply.status in (404, 416):  # the registry has lost track of the upload
                raise Transient(reply.failure(), reply)
            reply.expect(201)

        retrying(attempt)


def _claimed_digest(reference: Reference, reply: Reply) -> str:
    """The digest that was asked for, or else the one that the registry names, if it names one."""
    claimed = reference.digest or reply.headers.get("Docker-Content-Digest", "")
    return claimed if re.fullmatch(DIGEST, claimed) else ""
