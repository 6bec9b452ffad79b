"""The distribution API. None means that a thing is confirmed missing; doubt raises.

`ours` marks a repository that pinbot pushes to. Docker Hub and others deny a repository that does not exist yet,
as they do a forbidden one, so an account that may push there and still sees nothing has found it empty. That is
enough to build and copy on, but not to write a production tag.
"""

import contextlib
import re
import threading
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

from pinbot.core.oci.manifest import MEDIA_TYPES, OCI_INDEX, Json, Manifest, digest_of
from pinbot.core.oci.reference import DIGEST, Reference, Repository
from pinbot.errors import Refusal
from pinbot.services.registry.credentials import Credentials, find_credentials
from pinbot.services.registry.errors import Corrupt, Denied, RegistryError, TooLarge, retrying
from pinbot.services.registry.host import Host
from pinbot.services.registry.transport import Reply, TransientReply, Transport, Upload, with_query
from pinbot.util import limits
from pinbot.util.parallel import Once

_ACCEPT = {"Accept": ", ".join(MEDIA_TYPES)}
_PULL, _PUSH = "pull", "pull,push"  # the actions of a token's scope
_PAGE_SIZE = 1000  # ECR refuses more


class TagHeld(RegistryError):
    """The registry would not move a tag that names something else."""


class Registry:
    """A client for every registry that a project uses. What has a digest is read only once."""

    def __init__(self, config_folder: Callable[[Repository], str], insecure: Collection[str] = ()) -> None:
        self.config_folder = config_folder
        self._insecure = insecure
        self._transport = Transport()
        self._hosts: Once[Host] = Once()
        self._writable: Once[None] = Once()
        self._manifests: dict[tuple[Repository, str], Manifest] = {}
        self._blobs: dict[tuple[Repository, str], bytes] = {}
        self._turns: Once[threading.Lock] = Once()
        self._written: set[tuple[Repository, str]] = set()

    def credentials(self, reference: Reference) -> Credentials:
        """Look up a repository's login anew, since that of the run's start may have run out."""
        repository = reference.repository
        return find_credentials(repository.host, self.config_folder(repository))

    def require_push(self, repository: Reference) -> None:
        """Raise Denied unless an upload can be opened. A token proves nothing: servers grant less in silence."""

        def probe() -> None:
            try:
                opened = self._request("POST", repository, "blobs/uploads/", _PUSH).expect(202)
            except Denied as error:
                raise Denied(f"cannot push to {repository.name}: {error.message}", error.help) from None
            self._try_cancel_upload(repository, opened)

        self._writable.get(repository.repository, probe)

    def tags(self, repository: Reference) -> list[str]:
        """Return all of a repository's tags, or raise: a partial list could hide the newest."""
        found: dict[str, None] = {}  # a set that keeps its order
        first_url = url = f"tags/list?n={_PAGE_SIZE}"
        for page in _page_numbers(repository):
            reply = self._request("GET", repository, url, limit=limits.DOCUMENT_BYTES)
            if page == 0 and reply.status == 404:
                break
            listed = _tags_in(reply.expect(200))
            url = reply.next_page()
            is_full = len(listed) == _PAGE_SIZE and listed[-1] not in found
            if is_full and not url:  # a full page need not have a link
                url = with_query(first_url, [("last", listed[-1])])
            found |= dict.fromkeys(listed)
            if not url:
                break
        return list(found)

    def referrers(self, subject: Reference) -> list[Json] | None:
        """Return the descriptors of all that refers to a digest, or None where the registry has no referrers API."""

        def attempt(url: str) -> Reply:
            try:
                return self._attempt("GET", subject, url, limit=limits.DOCUMENT_BYTES)
            except TransientReply as error:
                if _is_from_web_site(error.reply, subject):
                    return error.reply
                raise

        found: list[Json] = []
        url = f"referrers/{subject.digest}"
        for page in _page_numbers(subject):
            reply = retrying(partial(attempt, url))
            if page == 0 and _lacks_referrers_api(reply, subject):
                return None
            found += _parse_manifest(reply.expect(200), OCI_INDEX).children
            url = reply.next_page()
            if not url:
                break
        return found

    def digest(self, reference: Reference, *, ours: bool = False) -> str | None:
        """Return the digest that a reference names. It asks by HEAD, which Docker Hub does not count as a pull.

        None if it is missing. With `ours`, a denial counts as missing too, if this login may push there.
        """
        reply = self._look_up("HEAD", reference, f"manifests/{reference.version}", ours=ours)
        if reply and (claimed := _claimed_digest(reference, reply)):
            return claimed
        manifest = self.manifest(reference, ours=ours) if reply else None
        return manifest.digest if manifest else None

    def manifest(self, reference: Reference, *, ours: bool = False) -> Manifest | None:
        known = self._manifests.get((reference.repository, reference.digest))
        if known:
            return known
        reply = self._look_up("GET", reference, f"manifests/{reference.version}", ours=ours)
        if not reply:
            return None
        claimed = _claimed_digest(reference, reply)
        if claimed and digest_of(reply.body, claimed) != claimed:
            raise Corrupt(reference.name, claimed)
        manifest = _parse_manifest(reply, reply.headers.get("Content-Type", ""), claimed)
        self._manifests[reference.repository, manifest.digest] = manifest
        return manifest

    def put_manifest(self, reference: Reference, manifest: Manifest) -> None:
        headers = {"Content-Type": manifest.media_type}
        path = f"manifests/{reference.version}"
        reply = self._request("PUT", reference, path, _PUSH, headers=headers, body=manifest.raw)
        # Where tags are immutable, a retry is refused if only the reply to the first try was lost.
        held = self.digest(reference, ours=True) if reply.status in (400, 409, 412) else None
        if not held:
            reply.expect(200, 201)
        elif held != manifest.digest:
            help = "where tags are immutable, exempt sha256-* in production; tags in staging must be free to move"
            raise TagHeld(reply.failure(), help, reply.status)
        self._manifests[reference.repository, manifest.digest] = manifest

    def delete_manifest(self, reference: Reference) -> Reply:
        """Ask to delete a digest or a tag, and return the reply. Registries differ in it: see deleting.py."""
        path = f"manifests/{reference.version}"
        try:
            return self._request("DELETE", reference, path, f"{_PUSH},delete")
        except Denied as error:
            if error.status != 400:  # Quay's token server refuses the action `delete`, and pushing covers it
                raise
        return self._request("DELETE", reference, path, _PUSH)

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
        return self._look_up("HEAD", repository, f"blobs/{digest}", ours=ours) is not None

    def blob(self, repository: Reference, digest: str) -> bytes | None:
        """Return a small blob, such as a config or a piece of evidence."""
        known = self._blobs.get((repository.repository, digest))
        if known:
            return known
        reply = self._look_up("GET", repository, f"blobs/{digest}", limit=limits.DOCUMENT_BYTES)
        if not reply:
            return None
        if digest_of(reply.body, digest) != digest:
            raise Corrupt(repository.name, digest)
        self._blobs[repository.repository, digest] = reply.body
        return reply.body

    def stream_blob(self, repository: Reference, digest: str, size: int) -> Iterator[bytes]:
        """Return the pieces of a blob of any size, as they arrive. It makes one attempt."""
        reply = self._attempt("GET", repository, f"blobs/{digest}", limit=None)
        if reply.status == 404:
            raise Refusal(f"{repository.name} has lost the blob {digest}", "rebuild the image with --force")
        return reply.expect(200).verified_pieces(repository.name, digest, size)

    def mount_blob(self, target: Reference, digest: str, source: Reference) -> bool:
        """Link another repository's blob. Return False if the registry declines, with an upload or with an error."""
        url = with_query("blobs/uploads/", [("mount", digest), ("from", source.repository.path)])
        try:
            reply = self._request("POST", target, url, _PUSH, also_reads=source)
        except RegistryError as error:
            if isinstance(error, Denied) or error.status == 500:
                return False
            raise
        if reply.status == 202:
            self._try_cancel_upload(target, reply)
        return reply.status == 201

    def put_blob(self, repository: Reference, digest: str, body: bytes | Upload) -> None:
        """Upload a blob, in one request, since some registries take no chunks."""
        headers = {"Content-Type": "application/octet-stream"}

        def attempt() -> None:
            opened = self._attempt("POST", repository, "blobs/uploads/", _PUSH).expect(202)
            url = with_query(opened.location(), [("digest", digest)])
            reply = self._attempt("PUT", repository, url, _PUSH, headers=headers, body=body)
            if reply.status in (404, 416):  # the registry has lost track of the upload
                raise TransientReply(reply)
            reply.expect(201)

        retrying(attempt)

    def _try_cancel_upload(self, target: Reference, opened: Reply) -> None:
        with contextlib.suppress(RegistryError):  # registries that cannot cancel let it expire
            self._attempt("DELETE", target, opened.location(), _PUSH)

    def _look_up(self, method: str, reference: Reference, path: str, ours: bool = False, **send: Any) -> Reply | None:
        """Return the reply for a manifest or blob, or None if it is missing. With `ours`, a denial may mean that."""
        ask = partial(self._request, method, reference, path, headers=_ACCEPT, **send)
        try:
            reply = ask(actions=_PULL)
        except Denied:
            if not ours:
                raise
            try:
                reply = ask(actions=_PUSH)
            except Denied:
                self.require_push(reference)
                return None
        return None if reply.status == 404 else reply.expect(200)

    def _request(self, method: str, reference: Reference, path: str, actions: str = _PULL, **send: Any) -> Reply:
        return retrying(lambda: self._attempt(method, reference, path, actions, **send))

    def _attempt(
        self,
        method: str,
        reference: Reference,
        path: str,
        actions: str = _PULL,
        also_reads: Reference | None = None,
        **send: Any,
    ) -> Reply:
        """Make one attempt at a request, as the repository's account. The path starts below it, or is a whole URL."""
        repository, folder = reference.repository, self.config_folder(reference.repository)
        connect = partial(Host, self._transport, repository.host, folder, insecure=repository.host in self._insecure)
        scopes = [f"repository:{repository.path}:{actions}"]  # some registries read only the first
        if also_reads:
            scopes.append(f"repository:{also_reads.repository.path}:{_PULL}")
        url = path if "://" in path else f"{repository.path}/{path}"
        return self._hosts.get((repository.host, folder), connect).attempt(method, url, scopes, **send)


def _claimed_digest(reference: Reference, reply: Reply) -> str:
    """Return the digest that was asked for, or else the one that the registry names, if it names one."""
    claimed = reference.digest or reply.headers.get("Docker-Content-Digest", "")
    return claimed if re.fullmatch(DIGEST, claimed) else ""


def _parse_manifest(reply: Reply, media_type: str, digest: str = "") -> Manifest:
    try:
        manifest = Manifest.parse(reply.body, media_type, digest)
    except ValueError:
        problem = f"{reply.request} did not give an OCI or Docker version 2 manifest"
        raise RegistryError(problem, "push the image again with a current Docker") from None
    if len(manifest.children) > limits.INDEX_ENTRIES:
        raise TooLarge(f"{reply.request} gave an index of more than {limits.INDEX_ENTRIES:,} entries")
    return manifest


def _page_numbers(repository: Reference) -> Iterator[int]:
    yield from range(limits.TAG_PAGES)
    raise TooLarge(f"{repository.name} lists more than {limits.TAG_PAGES:,} pages", "delete old tags, or name the tag")


def _tags_in(reply: Reply) -> list[str]:
    listing = reply.json()
    listed = listing.get("tags") or []
    if "errors" in listing or not isinstance(listed, list):
        raise reply.malformed("did not give a list of tags")
    return [str(tag) for tag in listed]


def _lacks_referrers_api(reply: Reply, subject: Reference) -> bool:
    is_web_page = reply.status == 200 and reply.is_html
    return is_web_page or reply.status in (400, 404, 405, 406, 501) or _is_from_web_site(reply, subject)


def _is_from_web_site(reply: Reply, subject: Reference) -> bool:
    """Whether a web site turned the request away. GHCR redirects a path that it does not know to GitHub's."""
    is_endpoint = reply.request.endswith(f"/referrers/{subject.digest}") and not reply.is_html
    return reply.is_redirected and reply.status in (403, 429) and not is_endpoint
