"""The requests of the distribution API. None means that a thing is confirmed missing; doubt raises."""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial

from pinbot.core.oci.manifest import MEDIA_TYPES, OCI_INDEX, Json, Manifest, digest_of
from pinbot.core.oci.reference import DIGEST, Reference, Repository
from pinbot.errors import Refusal
from pinbot.services.registry.credentials import Credentials, find_credentials
from pinbot.services.registry.host import Denied, Host
from pinbot.services.registry.transport import RegistryError, Reply, Transient, Transport, Upload, retrying, with_query
from pinbot.util import limits
from pinbot.util.parallel import Once

_ACCEPT = {"Accept": ", ".join(MEDIA_TYPES)}
_PAGE = 1000  # ECR refuses more


class TagHeld(RegistryError):
    """The registry would not move a tag that names something else."""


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
        """As they are now: those of the run's start may have run out."""
        return find_credentials(reference.repository.host, self._config_folder(reference.repository))

    def digest(self, reference: Reference, *, ours: bool = False) -> str | None:
        """What a reference resolves to, by HEAD, which Docker Hub does not count as a pull.

        `ours` is for repositories that pinbot pushes to: see `_look_up`.
        """
        if not (reply := self._look_up("HEAD", reference, f"manifests/{reference.version}", ours)):
            return None
        if re.fullmatch(DIGEST, digest := reference.digest or reply.headers.get("Docker-Content-Digest", "")):
            return digest
        manifest = self.manifest(reference, ours=ours)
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

    def put_manifest(self, reference: Reference, manifest: Manifest) -> None:
        headers = {"Content-Type": manifest.media_type}
        path = f"manifests/{reference.version}"
        reply = self._request("PUT", reference, path, push=True, headers=headers, body=manifest.raw)
        # Where tags are immutable, a retry is refused if only the reply to the first try was lost.
        if not (held := reply.status in (400, 409) and self.digest(reference, ours=True)):
            self._expect(reply, 200, 201)
        elif held != manifest.digest:
            help = "where tags are immutable, exempt sha256-* in production; tags in staging must be free to move"
            raise TagHeld(reply.failure(), help, reply.status)
        self._manifests[reference.repository, manifest.digest] = manifest

    def referrers(self, subject: Reference) -> list[Json] | None:
        """What refers to a digest, or None where the registry has no referrers API."""
        found: list[Json] = []
        url = f"{subject.repository.path}/referrers/{subject.digest}"
        for page in _page_numbers(subject):
            reply = self._page(subject, url)
            is_web_page = reply.status == 200 and "text/html" in reply.headers.get("Content-Type", "")
            if not page and (is_web_page or reply.status in (400, 404, 405, 406, 501)):
                return None
            found += _parse(self._expect(reply, 200), "", OCI_INDEX).children
            if not (url := reply.next_page()):
                break
        return found

    def tags(self, repository: Reference) -> list[str]:
        """All of them, or an error: a partial list could hide the newest."""
        tags: dict[str, None] = {}
        url = first = f"{repository.repository.path}/tags/list?n={_PAGE}"
        for page in _page_numbers(repository):
            if (reply := self._page(repository, url)).status == 404 and not page:
                break
            listed, url = _tags_in(self._expect(reply, 200)), reply.next_page()
            if not url and len(listed) == _PAGE and listed[-1] not in tags:  # a full page need not have a link
                url = with_query(first, [("last", listed[-1])])
            tags |= dict.fromkeys(listed)
            if not url:
                break
        return list(tags)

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

    def stream_blob(self, repository: Reference, digest: str, size: int) -> Iterator[bytes]:
        """One attempt at a blob of any size. Its last piece is held back until the digest is checked."""
        path = f"{repository.repository.path}/blobs/{digest}"
        reply = self._host(repository).attempt("GET", path, [_scope(repository)], limit=None)
        if reply.status == 404:
            raise Refusal(f"{repository.name} has lost the blob {digest}", "rebuild the image with --force")
        return _verified(self._expect(reply, 200).pieces(), repository, digest, size)

    def mount_blob(self, target: Reference, digest: str, source: Reference) -> bool:
        """False where the registry will not, which it may say with an upload or with an error."""
        query = [("mount", digest), ("from", source.repository.path)]
        url = with_query(f"{target.repository.path}/blobs/uploads/", query)
        scopes = [_scope(target, push=True), _scope(source)]  # some registries read only the first
        try:
            reply = retrying(partial(self._host(target).attempt, "POST", url, scopes))
        except RegistryError as error:
            if isinstance(error, Denied) or error.status == 500:
                return False
            raise
        if reply.status == 202:
            self._cancel_upload(target, reply)
        return reply.status == 201

    def put_blob(self, repository: Reference, digest: str, content: bytes | Upload) -> None:
        """In one request, since some registries take no chunks."""

        def attempt() -> None:
            url = with_query(self._open_upload(repository).location(), [("digest", digest)])
            headers, scopes = {"Content-Type": "application/octet-stream"}, [_scope(repository, push=True)]
            reply = self._host(repository).attempt("PUT", url, scopes, headers, content)
            if reply.status in (404, 416):  # the registry has lost track of the upload
                raise Transient(reply.failure(), reply.status)
            self._expect(reply, 201)

        retrying(attempt)

    def require_push(self, repository: Reference) -> None:
        """Open an upload and cancel it. Holding a token proves nothing: servers grant less in silence."""

        def probe() -> None:
            try:
                self._cancel_upload(repository, retrying(partial(self._open_upload, repository)))
            except Denied as error:
                raise Denied(f"cannot push to {repository.name}: {error.message}", error.help) from None

        self._writable.get(repository.repository, probe)

    def _open_upload(self, target: Reference) -> Reply:
        path = f"{target.repository.path}/blobs/uploads/"
        return self._expect(self._host(target).attempt("POST", path, [_scope(target, push=True)]), 202)

    def _cancel_upload(self, target: Reference, opened: Reply) -> None:
        with contextlib.suppress(RegistryError):  # registries that cannot cancel let it expire
            self._host(target).attempt("DELETE", opened.location(), [_scope(target, push=True)])

    def _look_up(
        self, method: str, reference: Reference, path: str, ours: bool, limit: int = limits.MANIFEST_BYTES
    ) -> Reply | None:
        """Docker Hub and others deny a repository that does not exist yet, as they do a forbidden one.

        For one of `ours`, an account that may push there and still sees nothing has found it empty. That is
        enough to build and copy on, but not to write a production tag.
        """
        ask = partial(self._request, method, reference, path, headers=_ACCEPT, limit=limit)
        try:
            reply = ask()
        except Denied:
            if not ours:
                raise
            try:
                reply = ask(push=True)
            except Denied:
                self.require_push(reference)
                return None
        return None if reply.status == 404 else self._expect(reply, 200)

    def _page(self, repository: Reference, url: str) -> Reply:
        host = self._host(repository)
        return retrying(partial(host.attempt, "GET", url, [_scope(repository)], limit=limits.DOCUMENT_BYTES))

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


def _page_numbers(repository: Reference) -> Iterator[int]:
    yield from range(limits.TAG_PAGES)
    raise RegistryError(
        f"{repository.name} lists more than {limits.TAG_PAGES:,} pages, which is pinbot's limit",
        "delete old tags, or name the tag outright",
    )


def _tags_in(reply: Reply) -> list[str]:
    listing = reply.json()
    if "errors" in listing or not isinstance(tags := listing.get("tags") or [], list):
        raise RegistryError(f"{reply.request} did not give a list of tags", "check that the host is a registry")
    return [str(tag) for tag in tags]


def _verified(pieces: Iterable[bytes], repository: Reference, digest: str, size: int) -> Iterator[bytes]:
    algorithm, _, expected = digest.partition(":")
    running, held = hashlib.new(algorithm), b""
    for piece in pieces:
        if (size := size - len(piece)) < 0:
            break
        yield held
        running.update(held := piece)
    if size or running.hexdigest() != expected:
        raise _corrupt(repository, digest)
    yield held


def _corrupt(repository: Reference, digest: str) -> RegistryError:
    return RegistryError(
        f"{repository.name} sent content that does not match {digest}", "check the registry and any proxy before it"
    )
