"""The requests of the distribution API. None means that a thing is confirmed missing; doubt raises."""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from urllib.parse import urlencode, urljoin

from pinbot.core import limits
from pinbot.core.manifest import MEDIA_TYPES, OCI_INDEX, Json, Manifest, digest_of
from pinbot.core.parallel import Once
from pinbot.core.reference import DIGEST, Reference, Repository
from pinbot.errors import Refusal
from pinbot.services.registry.credentials import Credentials
from pinbot.services.registry.host import Denied, Host
from pinbot.services.registry.transport import RegistryError, Reply, Transport, Upload, retrying

_ACCEPT = {"Accept": ", ".join(MEDIA_TYPES)}


class Registry:
    """A client for every registry that a project uses."""

    def __init__(self, config_folder: Callable[[Repository], str], insecure: Collection[str] = ()) -> None:
        self._config_folder = config_folder
        self._insecure = insecure
        self._transport = Transport()
        self._hosts: Once[Host] = Once()
        self._writable: Once[None] = Once()
        self._manifests: dict[tuple[Repository, str], Manifest] = {}
        self._blobs: dict[tuple[Repository, str], bytes] = {}

    def credentials(self, reference: Reference) -> Credentials:
        return self._host(reference).credentials

    def digest(self, reference: Reference, *, ours: bool = False) -> str | None:
        """What a reference resolves to, by HEAD, which Docker Hub does not count as a pull.

        `ours` is for repositories that pinbot pushes to: see `_look_up`.
        """
        if not (reply := self._look_up("HEAD", reference, f"manifests/{reference.version}", ours)):
            return None
        if re.fullmatch(DIGEST, digest := reference.digest or reply.headers.get("Docker-Content-Digest", "")):
            return digest
        manifest = self.manifest(reference)
        return manifest.digest if manifest else None

    def manifest(self, reference: Reference, *, ours: bool = False) -> Manifest | None:
        if known := self._manifests.get((reference.repository, reference.digest)):
            return known
        if not (reply := self._look_up("GET", reference, f"manifests/{reference.version}", ours)):
            return None
        claimed = reference.digest or reply.headers.get("Docker-Content-Digest", "")
        claimed = claimed if re.fullmatch(DIGEST, claimed) else ""
        if claimed and digest_of(reply.body, claimed) != claimed:
            raise _corrupt(reference, claimed)
        manifest = _parse(reply, claimed)
        self._manifests[reference.repository, manifest.digest] = manifest
        return manifest

    def put_manifest(self, reference: Reference, manifest: Manifest) -> Reply:
        headers = {"Content-Type": manifest.media_type}
        path = f"manifests/{reference.version}"
        reply = self._request("PUT", reference, path, push=True, headers=headers, body=manifest.raw)
        self._expect(reply, 200, 201)
        self._manifests[reference.repository, manifest.digest] = manifest
        return reply

    def referrers(self, subject: Reference) -> list[Json] | None:
        """What refers to a digest, or None where the registry has no referrers API."""
        found: list[Json] = []
        for reply in self._pages(subject, f"referrers/{subject.digest}"):
            if reply.status in (400, 404, 405, 406, 501):
                return None
            found += _parse(self._expect(reply, 200), "", OCI_INDEX).children
        return found

    def tags(self, repository: Reference) -> list[str]:
        """All of them, or an error: a partial list could hide the newest."""
        tags: list[str] = []
        for page, reply in enumerate(self._pages(repository, "tags/list?n=1000")):
            if reply.status == 404 and not page:
                break
            tags += map(str, self._expect(reply, 200).json().get("tags") or [])
        return tags

    def has_blob(self, repository: Reference, digest: str, *, ours: bool = False) -> bool:
        return bool(self._look_up("HEAD", repository, f"blobs/{digest}", ours))

    def blob(self, repository: Reference, digest: str) -> bytes | None:
        """A small blob, such as a config or a piece of evidence."""
        if known := self._blobs.get((repository.repository, digest)):
            return known
        if not (reply := self._look_up("GET", repository, f"blobs/{digest}", False, limits.DOCUMENT_BYTES)):
            return None
        if digest_of(reply.body, digest) != digest:
            raise _corrupt(repository, digest)
        self._blobs[repository.repository, digest] = reply.body
        return reply.body

    def stream_blob(self, repository: Reference, digest: str) -> Iterator[bytes]:
        """One attempt at a blob of any size. Its last piece is held back until the digest is checked."""
        path = f"{repository.repository.path}/blobs/{digest}"
        reply = self._host(repository).attempt("GET", path, [_scope(repository)], limit=None)
        if reply.status == 404:
            raise Refusal(f"{repository.name} has lost the blob {digest}", "rebuild the image with --force")
        return _verified(self._expect(reply, 200).pieces(), repository, digest)

    def put_blob(
        self,
        repository: Reference,
        digest: str,
        content: Callable[[], bytes | Upload],
        mount_from: Reference | None = None,
    ) -> None:
        """Mount a blob if that is possible, or upload it in one request: some registries take no chunks."""

        def attempt() -> None:
            reply = self._open_upload(repository, digest, mount_from)
            if reply.status != 201:
                location = self._expect(reply, 202).location()
                url = f"{location}{'&' if '?' in location else '?'}{urlencode({'digest': digest})}"
                headers = {"Content-Type": "application/octet-stream"}
                host, scopes = self._host(repository), [_scope(repository, push=True)]
                self._expect(host.attempt("PUT", url, scopes, headers, content()), 201)

        retrying(attempt)

    def require_push(self, repository: Reference) -> None:
        """Open an upload and cancel it. Holding a token proves nothing: servers grant less in silence."""

        def probe() -> None:
            try:
                reply = self._expect(retrying(lambda: self._open_upload(repository)), 202)
            except Denied as error:
                raise Denied(f"cannot push to {repository.name}: {error.message}", error.help) from None
            with contextlib.suppress(RegistryError):  # registries that cannot cancel let it expire
                self._host(repository).attempt("DELETE", reply.location(), [_scope(repository, push=True)])

        self._writable.get(repository.repository, probe)

    def _open_upload(self, target: Reference, digest: str = "", source: Reference | None = None) -> Reply:
        host, path = self._host(target), f"{target.repository.path}/blobs/uploads/"
        scopes = [_scope(target, push=True)]
        if source:
            query = urlencode({"mount": digest, "from": source.repository.path})
            with contextlib.suppress(Denied):
                reply = host.attempt("POST", f"{path}?{query}", [*scopes, _scope(source)])
                if reply.status in (201, 202):
                    return reply
        return host.attempt("POST", path, scopes)

    def _look_up(
        self, method: str, reference: Reference, path: str, ours: bool, limit: int = limits.MANIFEST_BYTES
    ) -> Reply | None:
        try:
            reply = self._request(method, reference, path, headers=_ACCEPT, limit=limit)
        except Denied:
            if not ours:
                raise
            # Docker Hub answers 401 for a repository that does not exist yet. If this account may push
            # there, then it would be allowed to read what was there, so nothing is.
            self.require_push(reference)
            return None
        return None if reply.status == 404 else self._expect(reply, 200)

    def _pages(self, repository: Reference, path: str) -> Iterator[Reply]:
        host, url = self._host(repository), f"{repository.repository.path}/{path}"
        for _ in range(limits.TAG_PAGES):
            reply = retrying(partial(host.attempt, "GET", url, [_scope(repository)], limit=limits.DOCUMENT_BYTES))
            yield reply
            if "next" not in reply.links:
                return
            url = urljoin(reply.url, reply.links["next"]["url"])
        raise RegistryError(
            f"{repository.name} lists more than {limits.TAG_PAGES:,} pages, which is pinbot's limit",
            "delete old tags, or name the tag outright",
        )

    def _request(
        self,
        method: str,
        reference: Reference,
        path: str,
        *,
        push: bool = False,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        limit: int = limits.MANIFEST_BYTES,
    ) -> Reply:
        host, scopes = self._host(reference), [_scope(reference, push=push)]
        return retrying(
            lambda: host.attempt(method, f"{reference.repository.path}/{path}", scopes, headers, body, limit)
        )

    def _host(self, reference: Reference) -> Host:
        name, folder = reference.repository.host, self._config_folder(reference.repository)
        return self._hosts.get(
            (name, folder), lambda: Host(self._transport, name, folder, insecure=name in self._insecure)
        )

    @staticmethod
    def _expect(reply: Reply, *statuses: int) -> Reply:
        if reply.status not in statuses:
            help = "check that the repository exists, and that the registry's settings allow this"
            raise RegistryError(reply.failure(), help, reply.status)
        return reply


def _scope(reference: Reference, *, push: bool = False) -> str:
    return f"repository:{reference.repository.path}:{'pull,push' if push else 'pull'}"


def _parse(reply: Reply, digest: str, default_type: str = "") -> Manifest:
    try:
        manifest = Manifest.parse(reply.body, default_type or reply.headers.get("Content-Type", ""), digest)
    except ValueError:
        raise RegistryError(
            f"{reply.request} did not give an OCI or Docker version 2 manifest",
            "push the image again with a current Docker",
        ) from None
    if len(manifest.children) > limits.INDEX_ENTRIES:
        raise RegistryError(
            f"{reply.request} gave an index of more than {limits.INDEX_ENTRIES:,} entries, which is pinbot's limit",
            "check that the reference names an image",
        )
    return manifest


def _verified(pieces: Iterable[bytes], repository: Reference, digest: str) -> Iterator[bytes]:
    algorithm, _, expected = digest.partition(":")
    running, held = hashlib.new(algorithm), b""
    for piece in pieces:
        yield held
        running.update(held := piece)
    if running.hexdigest() != expected:
        raise _corrupt(repository, digest)
    yield held


def _corrupt(repository: Reference, digest: str) -> RegistryError:
    return RegistryError(
        f"{repository.name} sent content that does not match {digest}", "check the registry and any proxy before it"
    )
