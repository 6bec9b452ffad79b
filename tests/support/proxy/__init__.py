"""A streaming proxy that gives the real registry the quirks of other registries."""

import json
import re
import secrets
import threading
import time
from contextlib import nullcontext

from support import oci
from support.messages import Response
from support.proxy.bearer import Bearer
from support.proxy.listings import Referrers, tag_page
from support.proxy.rules import Rate, unknown_type
from support.proxy.upstream import Upstream
from support.server import Server

ROUTE = re.compile(r"/v2/(.+)/(manifests|blobs/uploads|blobs|tags|referrers)/([^/]*)")


class Proxy(Server):
    """Each quirk is a keyword argument, and an attribute that may be set later. Regexes are searched for."""

    delay = 0  # seconds added to each request
    page_size = None  # tags on a page
    redirect_blobs = False  # a blob's GET goes on to `storage`, on another port
    bearer = False  # token authentication, for `username` and `password`
    accounts = None  # in place of those two: from each user and password to a regex of its repositories
    dialect = None  # the scopes that it wants: "Quay" or "ACR"
    token_uses = None  # requests that a token lasts for
    missing_is_401 = False  # for a repository with no manifest, except to a push
    mounts = "ok"  # or "ignore", or "error"
    no_chunks = False  # the engine always uses PATCH, so it cannot push
    no_digest_header = False  # on reads; the engine cannot push without it
    referrers_api = False
    referrers_redirect = None  # as GHCR: that endpoint leads to a web page, which answers with this status
    known_types = False  # as GitLab: a manifest may name only the media types of a list
    needs_subject = False  # a referrer is refused, as on GitLab, and so is their list, as on Quay, without the subject
    interval = None  # as public ECR: a read of a manifest within so many seconds of the last gets 429
    immutable = None  # regex of repositories whose tags cannot move
    harbor = False  # such a tag is refused with 412, even for the manifest that it has
    untag_first = False  # as Artifact Registry: a digest is deleted only once its tags have been
    read_only = None  # regex of repositories that refuse writes
    corrupt = frozenset()  # digests whose bytes are altered on the way out
    rival = None  # another writer: it is called after each request for a manifest, while no other is under way

    def __init__(self, upstream_host, **quirks):
        if unknown := quirks.keys() - vars(Proxy).keys():
            raise TypeError(f"unknown quirks: {sorted(unknown)}")
        super().__init__()
        self.corrupt = set()
        vars(self).update(quirks)
        self.username, self.password = "writer", "password-" + secrets.token_hex(8)
        self._upstream = Upstream(upstream_host)
        self._bearer = Bearer(f"{self.url}/token")
        self._referrers = Referrers(self._upstream)
        self._pushed_to = set()
        self._untagged = set()  # the real registry cannot delete a tag alone
        self._tagging = threading.Lock()
        self._turn = threading.Lock()
        self._rate = Rate()
        self.storage = Storage(self)
        self.storage_requests = self.storage.requests

    def __enter__(self):
        self.storage.__enter__()
        return super().__enter__()

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            self._upstream.close()
            self.storage.__exit__()

    def wait(self):
        if self.delay:
            time.sleep(self.delay)

    def expire_tokens(self):
        self._bearer.expire()

    def handle(self, request):
        if not (self.rival and "/manifests/" in request.path):
            return self._route(request)
        with self._turn:  # the real registry rewrites a tag or manifest in place, and fails those who read it meanwhile
            response = self._route(request)
            self.rival(request)
        return response

    def _route(self, request):
        self._bearer.dialect = self.dialect
        if self.bearer and request.path == "/token" and request.method == "GET":
            return self._bearer.issue(request, self.accounts or {(self.username, self.password): ""})
        route = ROUTE.fullmatch(request.path)
        repository, kind, name = route.groups() if route else (None, None, None)
        guarded = self.bearer and request.path.startswith("/v2")
        if guarded and (refusal := self._bearer.refusal(request, repository, self.token_uses)):
            return refusal
        if not route:
            return self.relay(request)
        if self.is_write(request):
            return self._write(request, repository, kind, name)
        response = self._read(request, repository, kind, name)
        if self.no_digest_header:
            response.headers.pop("Docker-Content-Digest", None)
        return response

    def relay(self, request):
        response = self._upstream.forward(request)
        if request.method == "GET" and response.headers.get("Docker-Content-Digest") in self.corrupt:
            body = response.body
            response.body = _alter(body) if isinstance(body, bytes) else _alter_first(iter(body))
        return response

    def _read(self, request, repository, kind, name):
        if self.missing_is_401 and not kind.startswith("blobs") and self._hides(request, repository):
            if self.bearer:
                return self._bearer.challenge(request, repository, "insufficient_scope")
            return oci.error(401, "UNAUTHORIZED", "authentication required")
        if kind == "tags" and self.page_size:
            return tag_page(self._upstream, request, self.page_size)
        if kind == "manifests" and self.interval and not self._rate.allows(self.interval):
            return oci.error(429, "TOOMANYREQUESTS", "Rate exceeded")
        if kind == "referrers" and self.referrers_redirect:
            return Response(303, {"Location": f"{self.storage.url}{Storage.WEB_PAGE}"})
        if kind == "referrers" and self.needs_subject and not self._has(repository, name):
            return oci.error(400, "MANIFEST_INVALID", "manifest invalid")
        if kind == "referrers" and self.referrers_api:
            return self._referrers.list(repository, name, request)
        redirect = kind == "blobs" and request.method == "GET" and self.redirect_blobs
        if redirect and self._upstream.look_up("HEAD", request.path).status == 200:
            return Response(307, {"Location": f"{self.storage.url}{request.path}?{Storage.SIGNATURE}"})
        return self.relay(request)

    def _has(self, repository, digest):
        return self._upstream.look_up("HEAD", f"/v2/{repository}/manifests/{digest}").status == 200

    def _hides(self, request, repository):
        # Clients look for a manifest before they push it, and a 401 there would stop them.
        if repository in self._pushed_to or self._bearer.allows(request, repository, "push"):
            return False
        tags = self._upstream.look_up("GET", f"/v2/{repository}/tags/list")
        return tags.status == 404 or (tags.status == 200 and not json.loads(tags.body)["tags"])

    def _write(self, request, repository, kind, name):
        if self.read_only and re.search(self.read_only, repository):
            return oci.error(403, "DENIED", "requested access to the resource is denied")
        if request.method == "PATCH" and self.no_chunks:
            return oci.error(405, "UNSUPPORTED", "chunked uploads are not supported")
        if "mount" in request.query and self.mounts == "error":
            return oci.error(400, "UNSUPPORTED", "blobs cannot be mounted")
        if "mount" in request.query and self.mounts == "ignore":
            return self._upstream.forward(request, target=request.path)
        if request.method == "PUT" and kind == "manifests":
            return self._put_manifest(request, repository, name)
        if request.method == "DELETE" and kind == "manifests" and self.untag_first:
            return self._delete_untagged(request, repository, name)
        return self.relay(request)

    def _delete_untagged(self, request, repository, name):
        if not name.startswith("sha256:"):
            self._untagged.add((repository, name))
            return Response(202)
        for tag in json.loads(self._upstream.look_up("GET", f"/v2/{repository}/tags/list").body)["tags"] or []:
            named = self._upstream.look_up("HEAD", f"/v2/{repository}/manifests/{tag}").headers
            if named.get("Docker-Content-Digest") == name and (repository, tag) not in self._untagged:
                return oci.error(400, "GOOGLE_MANIFEST_DANGLING_TAG", f"Manifest is still referenced by tag: {tag}")
        return self.relay(request)

    def _put_manifest(self, request, repository, name):
        digest, manifest = oci.digest(request.body), json.loads(request.body)
        if self.known_types and (unknown := unknown_type(manifest)):
            return oci.error(400, "MANIFEST_INVALID", "manifest invalid", detail=f"unknown media type: {unknown}")
        subject = manifest.get("subject", {}).get("digest")
        if self.needs_subject and subject and not self._has(repository, subject):
            return oci.error(400, "MANIFEST_BLOB_UNKNOWN", "blob unknown to registry", detail=subject)
        frozen = self.immutable and re.search(self.immutable, repository)
        with self._tagging if frozen else nullcontext():
            held = self._upstream.look_up("HEAD", request.path).headers if frozen else {}
            if self.harbor and "Docker-Content-Digest" in held and name != digest:
                return oci.error(412, "PRECONDITION", f"'{repository}:{name}' configured as immutable")
            if held.get("Docker-Content-Digest", digest) != digest:
                return oci.error(409, "TAG_IMMUTABLE", f"tag '{name}' is immutable and cannot be overwritten")
            response = self.relay(request)
        if response.status == 201:
            self._pushed_to.add(repository)
            subject = self._referrers.add(repository, request)
            if subject and self.referrers_api:
                response.headers["OCI-Subject"] = subject
        return response


class Storage(Server):
    """Where blobs are redirected to. Like an object store, it wants the query that came with the redirect."""

    SIGNATURE = "signature=presigned"
    WEB_PAGE = "/-/v2/packages/container/package/name%2Freferrers%2Fsha256"

    def __init__(self, proxy):
        super().__init__()
        self._proxy = proxy

    def wait(self):
        self._proxy.wait()

    def handle(self, request):
        if request.path == self.WEB_PAGE:
            return Response(self._proxy.referrers_redirect, {"Content-Type": "text/html"}, b"<html></html>")
        if self.is_write(request) or request.query_string != self.SIGNATURE:
            return Response(403)
        response = self._proxy.relay(request)
        response.headers.pop("Docker-Content-Digest", None)
        return response


def _alter(data):
    """Changes one byte: within a digest if there is one, so that a manifest or config stays valid JSON."""
    at = data.find(b"sha256:") + len("sha256:") if b"sha256:" in data else len(data) // 2
    return data and data[:at] + (b"1" if data[at : at + 1] == b"0" else b"0") + data[at + 1 :]


def _alter_first(blocks):
    yield _alter(next(blocks))
    yield from blocks
