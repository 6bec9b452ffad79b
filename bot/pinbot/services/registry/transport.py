"""HTTP for the registry client: requests and replies, with time-outs, proxies, CAs and redirects.

`requests` is loaded at the first request, so that a command that stays offline never waits for it.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urljoin, urlsplit

from pinbot import __version__
from pinbot.services.registry.errors import Corrupt, NoTls, RegistryError, TooLarge, Transient
from pinbot.util import limits
from pinbot.util.parallel import Once, once_property
from pinbot.util.text import one_line

if TYPE_CHECKING:
    import requests

# Seconds to connect or send, and to wait for the answer.
_TIMEOUTS = 10, 60
_UPLOAD_TIMEOUTS = 60, 600  # a registry may hash or move a whole layer before it answers
_IN_FLIGHT = 64
_PIECE_BYTES = 1 << 20
_REDIRECTS = (301, 302, 303, 307, 308)
_CHECK_REPOSITORY = "check that the repository exists, and that the registry's settings allow this"


@dataclass(frozen=True)
class Upload:
    """A body that is sent as it arrives. It is opened anew each time that it has to be sent."""

    open: Callable[[], Iterable[bytes]]
    size: int

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.open())

    def __len__(self) -> int:
        return self.size


class Reply:
    def __init__(self, method: str, url: str, response: requests.Response) -> None:
        self.url = url
        self.status = response.status_code
        self.headers = response.headers
        self.body = b""
        self.is_html = "text/html" in self.headers.get("Content-Type", "")
        self.is_redirected = False  # to another host
        self.request = _describe(method, url)
        self._response = response

    def _pieces(self) -> Iterator[bytes]:
        try:
            with self._response:
                yield from self._response.iter_content(_PIECE_BYTES)
        except OSError as error:  # as all errors of `requests` are
            raise Transient(f"{self.request} broke off: {_root_cause(error)}") from None

    def verified_pieces(self, repository: str, digest: str, size: int) -> Iterator[bytes]:
        """Yield a blob's pieces. The last is held back until the size and the digest are checked."""
        algorithm, _, expected = digest.partition(":")
        running = hashlib.new(algorithm)
        received, held = 0, b""
        for piece in self._pieces():
            received += len(piece)
            if received > size:
                break
            yield held
            held = piece
            running.update(piece)
        if received != size or running.hexdigest() != expected:
            raise Corrupt(repository, digest)
        yield held

    def read(self, limit: int) -> None:
        body = bytearray()
        for piece in self._pieces():
            body += piece
            if len(body) > limit:
                raise TooLarge(f"{self.request} gave more than {limit // limits.MB} MB")
        self.body = bytes(body)

    def expect(self, *statuses: int, help: str = _CHECK_REPOSITORY) -> Reply:
        if self.status not in statuses:
            raise RegistryError(self.failure(), help, self.status)
        return self

    def json(self) -> dict[str, Any]:
        try:
            return {**json.loads(self.body)}
        except (ValueError, TypeError, RecursionError):
            raise self.malformed("did not give JSON") from None

    def location(self) -> str:
        if "Location" not in self.headers:
            raise self.malformed("named no Location")
        return self._resolve(self.headers["Location"])

    def next_page(self) -> str:
        link = self._response.links.get("next")
        return self._resolve(link["url"]) if link else ""

    def retry_after(self) -> float | None:
        """Return the seconds that Retry-After asks for. The header holds either those or a date."""
        import urllib3

        try:
            return urllib3.Retry().parse_retry_after(self.headers.get("Retry-After", ""))
        except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
            return None

    def failure(self) -> str:
        """Return the request, the status and the registry's reason, for a message."""
        try:
            said = self.json()  # the APIs of GitHub and Docker Hub give a message, and no list
            detail = "; ".join(map(_error_line, said["errors"])) if "errors" in said else str(said["message"])
        except (RegistryError, KeyError, TypeError):
            detail = self._response.reason or ""
        return f"{self.request} answered {self.status} ({one_line(detail)})"

    def malformed(self, what: str) -> RegistryError:
        """Return the error for a reply that no registry would give."""
        return RegistryError(f"{self.request} {what}", "check that the host is a registry, and any proxy before it")

    def _resolve(self, link: str) -> str:
        try:
            return urljoin(self.url, link)
        except ValueError:
            raise self.malformed("named a malformed URL") from None


class TransientReply(Transient):
    """A reply that a retry can help with, such as 503."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.failure(), reply.status, reply.retry_after())
        self.reply = reply


class Transport:
    def __init__(self) -> None:
        self._settings: Once[dict[str, Any]] = Once()
        self._in_flight = threading.Semaphore(_IN_FLIGHT)

    def send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | Upload | None = None,
        limit: int | None = limits.MANIFEST_BYTES,
        *,
        is_secret: bool = False,
    ) -> Reply:
        """Make one attempt at a request, following redirects. Credentials never follow one to another host.

        Nor does a body that `is_secret`. With no `limit`, the body of a good reply is left for the caller to stream.
        """
        home = origin(url)
        for _ in range(limits.REDIRECTS + 1):
            reply = self._exchange(method, url, headers, body)
            reply.is_redirected = origin(url) != home
            if limit or reply.status != 200:
                reply.read(limit or limits.MANIFEST_BYTES)
            if reply.status in (408, 429) or (reply.status >= 500 and reply.status != 501):
                raise TransientReply(reply)
            if reply.status not in _REDIRECTS:
                return reply
            target = reply.location()
            if origin(target) != origin(url):
                if is_secret:
                    return reply
                headers = {name: value for name, value in headers.items() if name != "Authorization"}
            url = target
        raise reply.malformed("redirects without end")

    @once_property
    def _adapter(self) -> requests.adapters.HTTPAdapter:
        """The pool of connections. A session would add cookies and .netrc credentials of its own."""
        import requests

        return requests.adapters.HTTPAdapter(pool_connections=32, pool_maxsize=4 * _IN_FLIGHT)

    def _exchange(self, method: str, url: str, headers: Mapping[str, str], body: bytes | Upload | None) -> Reply:
        import requests
        import urllib3

        request = requests.PreparedRequest()
        request.method, request.url = method, url
        request.prepare_headers({"User-Agent": f"pinbot/{__version__}", **headers})
        try:
            request.prepare_body(body or None, None)
            settings = self._settings.get(origin(url), lambda: _settings_for(url))
            if isinstance(body, Upload):  # it waits on a download, so it must not hold up others
                response = self._adapter.send(request, timeout=_UPLOAD_TIMEOUTS, **settings)
            else:
                with self._in_flight:
                    response = self._adapter.send(request, timeout=_TIMEOUTS, **settings)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise _connection_error(f"{_describe(method, url)} failed: {_root_cause(error)}") from None
        return Reply(method, url, response)


def _settings_for(url: str) -> dict[str, Any]:
    """Return the proxies and CAs for a URL. As Docker does, it never proxies loopback, and knows $SSL_CERT_FILE."""
    import requests

    settings = dict(requests.Session().merge_environment_settings(url, {}, True, None, None))
    if settings["verify"] is True:
        settings["verify"] = os.environ.get("SSL_CERT_FILE") or True
    _, host = origin(url)
    if is_loopback(host):
        settings["proxies"] = {}
    return settings


def _connection_error(failure: str) -> RegistryError:
    if re.search(r"CERTIFICATE_VERIFY_FAILED|TLS CA certificate bundle|\[X509", failure):
        help = "$REQUESTS_CA_BUNDLE, or else $SSL_CERT_FILE, must name a file of PEM certificates that has its CA"
        return RegistryError(failure, help)
    if "WRONG_VERSION_NUMBER" in failure or "RECORD_LAYER_FAILURE" in failure:  # by OpenSSL's version
        return NoTls(failure, "list a host on plain HTTP under 'insecure' in [pinbot]")
    return Transient(failure)


def _error_line(error: dict[str, Any]) -> str:
    """Return a registry's error as a line. GitLab gives its reason only as a text in `detail`."""
    words = f"{error['code']}: {error.get('message', '')}"
    detail = error.get("detail")
    return f"{words}: {detail}" if isinstance(detail, str) and detail not in words else words


def _root_cause(error: BaseException) -> str:
    """Return the innermost error's text, without the layers that repeat the URL."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return one_line(str(error)) or type(error).__name__


def _describe(method: str, url: str) -> str:
    """Return a request as messages name it: without its query, which carries signatures and upload state."""
    return f"{method} {url.partition('?')[0]}"


def origin(url: str) -> tuple[str, str]:
    """Return the scheme, and the host with its port unless that is the default."""
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return parts.scheme, parts.netloc.lower().removesuffix(default_port)


def with_query(url: str, fields: list[tuple[str, str]]) -> str:
    """Return the URL with more fields in its query. Those that the server gave stay as they are."""
    separator = "&" if "?" in url else "?"
    return url + separator + urlencode(fields)


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", host))
