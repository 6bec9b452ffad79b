"""Stand-ins for how GHCR and Docker Hub delete, over the real registry.

Each is an HTTPS proxy on loopback that answers for the service's names itself, and connects to none of them.
"""

import itertools
import json
import re
import secrets
from contextlib import suppress
from urllib.parse import quote, unquote

from support import logins, oci
from support.certificate import Certificate
from support.github import schema
from support.images.client import Repository
from support.messages import Response, json_response
from support.proxy import ROUTE, Proxy
from support.proxy.bearer import Bearer


class _Hosted(Proxy):
    def __init__(self, upstream_host, folder):
        super().__init__(upstream_host, bearer=True)
        self._bearer = Bearer(self.REALM)
        self._registry = upstream_host
        self._certificate = Certificate(folder, self.NAMES)

    def serve(self, project):
        project.env |= {"https_proxy": self.url, "SSL_CERT_FILE": str(self._certificate.path)}
        logins.use(project, logins.auths(self.LOGIN, self.username, self.password))

    def _serve(self, sock):
        with suppress(OSError):
            with sock.makefile("rb") as head:
                method, target, _ = head.readline().decode().split()
                while head.readline().strip():
                    pass
            if method != "CONNECT" or target.removesuffix(":443") not in self.NAMES:
                self.problems.append(f"{method} {target} is not for this service")
                sock.close()
                return
            sock.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            sock = self._certificate.server_context().wrap_socket(sock, server_side=True)
            self._sockets.add(sock)
            super()._serve(sock)

    def handle(self, request):
        request.headers["X-Forwarded-Proto"] = "https"  # for the addresses of uploads
        return self.api(request) if request.headers["Host"] == self.NAMES[-1] else super().handle(request)

    def _tagged(self, path):
        """Each tag's manifest."""
        repository = Repository(self._registry, path)
        return {tag: repository.get_manifest(tag).content for tag in repository.tags()}


class Ghcr(_Hosted):
    NAMES = ("ghcr.io", "api.github.com")
    REALM, LOGIN = "https://ghcr.io/token", "ghcr.io"
    PAGE = 4

    owner_kind = "orgs"
    may_delete = True
    limited = 0  # deletions that are yet to meet the secondary rate limit

    def __init__(self, upstream_host, folder):
        super().__init__(upstream_host, folder)
        self.popular = set()  # paths and digests of public versions with more than 5,000 downloads
        self._versions = {}  # by package, then id
        self._ids = itertools.count(1)

    def _write(self, request, repository, kind, name):
        if request.method == "DELETE":
            return oci.error(405, "UNSUPPORTED", "The operation is unsupported.")
        response = super()._write(request, repository, kind, name)
        if kind == "manifests" and response.status == 201:  # a version stays when its tag moves on
            self._note(repository, oci.digest(request.body))
        return response

    def _note(self, path, digest):
        versions = self._versions.setdefault(path, {})
        if digest not in versions.values():
            versions[next(self._ids)] = digest

    def api(self, request):
        if request.credential("bearer", "token") != self.password:
            return _message(401, "Bad credentials")
        pattern = rf"/{self.owner_kind}/([^/]+)/packages/container/([^/]+)/versions(?:/(\d+))?"
        route = re.fullmatch(pattern, request.target.partition("?")[0])
        path = f"{route[1]}/{unquote(route[2])}" if route else ""
        tagged = self._tagged(path) if route else {}
        if not tagged:
            return _message(404, "Package not found.")
        versions, tags = self._versions.setdefault(path, {}), {}
        for tag, raw in tagged.items():
            tags.setdefault(oci.digest(raw), []).append(tag)
            for digest in (oci.digest(raw), *_children(raw)):
                self._note(path, digest)
        if request.method == "GET":
            return self._list(request, versions, tags)

        if self.limited:
            self.limited -= 1
            said = {"message": "You have exceeded a secondary rate limit. Please wait a few minutes."}
            return json_response(403, said, {"Retry-After": "0"})
        digest = versions.get(int(route[3]))
        if not digest or not self.may_delete:
            return _message(404, "Package not found.")
        if (path, digest) in self.popular:
            return _message(400, "Publicly visible package versions with more than 5000 downloads cannot be deleted.")
        if list(tags) == [digest]:
            return _message(400, "You cannot delete the last tagged version of a package.")
        Repository(self._registry, path).delete("manifests", versions.pop(int(route[3])))
        return Response(204)

    def _list(self, request, versions, tags):
        url, page = f"https://api.github.com{quote(request.path)}", int(request.query.get("page", 1))
        times = dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z")
        listed = [
            {"id": id, "name": digest, "url": f"{url}/{id}", "package_html_url": url, **times}
            | {"metadata": {"package_type": "container", "container": {"tags": tags.get(digest, [])}}}
            for id, digest in versions.items()
        ]
        link = {"Link": f'<{url}?page={page + 1}>; rel="next"'} if page * self.PAGE < len(listed) else {}
        response = json_response(200, listed[(page - 1) * self.PAGE : page * self.PAGE], link)
        assert not schema.violation("list[PackageVersion]", response.body)
        return response


class DockerHub(_Hosted):
    NAMES = ("registry-1.docker.io", "auth.docker.io", "hub.docker.com")
    REALM, LOGIN = "https://auth.docker.io/token", "https://index.docker.io/v1/"
    TOKEN_USES = 3

    deletes_digests = True
    is_slow = False  # it answers the deletion of a digest with 500, and goes on with it later

    def __init__(self, upstream_host, folder):
        super().__init__(upstream_host, folder)
        self._deleted = set()  # paths and tags; the real registry cannot delete a tag alone
        self._uses = {}

    def tags(self, path):
        return [tag for tag in Repository(self._registry, path).tags() if (path, tag) not in self._deleted]

    def _read(self, request, repository, kind, name):
        if kind == "tags":
            return json_response(200, {"name": repository, "tags": self.tags(repository)})
        if (repository, name) in self._deleted:
            return oci.error(404, "MANIFEST_UNKNOWN", "manifest unknown")
        return super()._read(request, repository, kind, name)

    def _write(self, request, repository, kind, name):
        if request.method == "DELETE" and ROUTE.fullmatch(request.path)[2] == "manifests":
            live = [raw for tag, raw in self._tagged(repository).items() if (repository, tag) not in self._deleted]
            is_referenced = any(name in (oci.digest(raw), *_children(raw)) for raw in live)
            if is_referenced or not self.deletes_digests or not name.startswith("sha256:"):
                return oci.error(403, "DENIED", "the manifest is still referenced")
            if self.is_slow:
                return oci.error(500, "UNKNOWN", "unknown error", {"Retry-After": "0"})
        self._deleted.discard((repository, name))
        return super()._write(request, repository, kind, name)

    def api(self, request):
        if (request.method, request.path) == ("POST", "/v2/auth/token"):
            if json.loads(request.body) != {"identifier": self.username, "secret": self.password}:
                return _message(401, "unauthorized")
            token = secrets.token_hex(16)
            self._uses[token] = itertools.count()
            return json_response(200, {"access_token": token})
        uses = self._uses.get(request.credential("bearer"))
        if not uses or next(uses) >= self.TOKEN_USES:
            return _message(401, "unauthorized")
        if request.path.startswith("/v2/repositories/"):
            return _message(403, "token issued from organization access token is not allowed")
        route = re.fullmatch(r"/v2/namespaces/([^/]+)/repositories/([^/]+)/tags/([^/]+)", request.path)
        if request.method != "DELETE" or not route or route[3] not in self.tags(f"{route[1]}/{route[2]}"):
            return _message(404, "object not found")
        self._deleted.add((f"{route[1]}/{route[2]}", route[3]))
        return Response(204)


def _children(raw):
    return [entry["digest"] for entry in json.loads(raw).get("manifests", [])]


def _message(status, text):
    return json_response(status, {"message": text})
