"""HTTP for registries: time-outs, bounded retries, and redirects that keep credentials at home."""

from __future__ import annotations

import email.utils
import json
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

import requests
import urllib3

from pinbot import __version__
from pinbot.errors import ServiceError
from pinbot.util import limits
from pinbot.util.parallel import Once
from pinbot.util.retry import LONGEST_PAUSE, retry
from pinbot.util.text import one_line

R = TypeVar("R")

_PAUSES = (0.25, 1, 2, 4)  # seconds before each retry, unless the server names its own
_CONNECT_TIMEOUT = 10
_READ_TIMEOUT = 60
_UPLOAD_TIMEOUT = 600  # a registry may hash or move a whole layer before it answers
_IN_FLIGHT = 64
_PIECE = 1 << 20


class RegistryError(ServiceError):
    def __init__(self, message: str, help: str, status: int = 0) -> None:
        super().__init__(message, help)
        self.status = status


class Transient(RegistryError):
    """A failure that a retry can help with."""

    def __init__(self, message: str, status: int = 0, pause: float | None = None) -> None:
        wait = "log in, or wait for the limit to reset" if status == 429 else "check the registry"
        super().__init__(message, f"{wait}; a rerun goes on where this run stopped", status)
        self.pause = pause


class NoTls(RegistryError):
    """The host answered TLS with plain HTTP."""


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
        self.request = f"{method} {_redacted(url)}"
        self._response = response

    def pieces(self) -> Iterator[bytes]:
        try:
            with self._response:
                yield from self._response.iter_content(_PIECE)
        except requests.RequestException as error:
            raise Transient(f"{self.request} broke off: {_cause(error)}") from None

    def read(self, limit: int) -> None:
        body = bytearray()
        for piece in self.pieces():
            body += piece
            if len(body) > limit:
                raise RegistryError(
                    f"{self.request} gave more than {limit // limits.MB} MB, which is pinbot's limit",
                    "check that the reference names an image",
                )
        self.body = bytes(body)

    def json(self) -> dict[str, Any]:
        try:
            return {**json.loads(self.body)}
        except (ValueError, TypeError, RecursionError):
            raise RegistryError(f"{self.request} did not give JSON", "check that the host is a registry") from None

    def location(self) -> str:
        if "Location" not in self.headers:
            raise RegistryError(f"{self.request} named no Location", "check that the host is a registry")
        return self._resolve(self.headers["Location"])

    def next_page(self) -> str:
        link = self._response.links.get("next")
        return self._resolve(link["url"]) if link else ""

    def failure(self) -> str:
        try:
            detail = "; ".join(f"{each['code']}: {each.get('message', '')}" for each in self.json()["errors"])
        except (RegistryError, KeyError, TypeError):
            detail = self._response.reason or ""
        return f"{self.request} answered {self.status} ({one_line(detail)})"

    def _resolve(self, link: str) -> str:
        try:
            return urljoin(self.url, link)
        except ValueError:
            raise RegistryError(f"{self.request} named a malformed URL", "check the registry and any proxy") from None


def retrying(attempt: Callable[[], R]) -> R:
    try:
        return retry(attempt, Transient, _PAUSES, asked_pause=lambda error: error.pause)
    except Transient as error:
        message = error.message
        if error.pause and error.pause > LONGEST_PAUSE:
            message += f", and asks for a pause of {error.pause:.0f}s"
        # No longer Transient, so that an outer retry does not multiply the tries.
        raise RegistryError(message, error.help, error.status) from None


def origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")


def with_query(url: str, fields: list[tuple[str, str]]) -> str:
    """Adds to a query that the server gave, and needs back as it is."""
    return f"{url}{'&' if '?' in url else '?'}{urlencode(fields)}"


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", host))


class Transport:
    """Sends through the adapter, not a session: sessions add cookies and .netrc credentials of their own."""

    def __init__(self) -> None:
        self._adapter = requests.adapters.HTTPAdapter(pool_connections=32, pool_maxsize=4 * _IN_FLIGHT)
        self._environments: Once[Any] = Once()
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
        """One attempt. With no limit, the body of a good reply is left for the caller to stream.

        A body that `is_secret` follows no redirect to another host.
        """
        for _ in range(limits.REDIRECTS + 1):
            reply = self._exchange(method, url, headers, body)
            if limit or reply.status != 200:
                reply.read(limit or limits.MANIFEST_BYTES)
            if reply.status in (408, 429) or (reply.status >= 500 and reply.status != 501):
                raise Transient(reply.failure(), reply.status, _retry_after(reply))
            if reply.status not in (301, 302, 303, 307, 308):
                return reply
            if origin(target := reply.location()) != origin(url):
                if is_secret:
                    return reply
                headers = {name: value for name, value in headers.items() if name != "Authorization"}
            url = target
        raise RegistryError(f"{reply.request} redirects without end", "check the registry and any proxy")

    def _exchange(self, method: str, url: str, headers: Mapping[str, str], body: bytes | Upload | None) -> Reply:
        timeout = _CONNECT_TIMEOUT, _READ_TIMEOUT
        request = requests.PreparedRequest()
        request.method, request.url = method, url
        request.prepare_headers({"User-Agent": f"pinbot/{__version__}", **headers})
        try:
            request.prepare_body(body or None, None)
            settings = self._environments.get(origin(url), lambda: _environment(url))
            if isinstance(body, Upload):  # it waits on a download, so it must not hold up others
                response = self._adapter.send(request, timeout=(_READ_TIMEOUT, _UPLOAD_TIMEOUT), **settings)
            else:
                with self._in_flight:
                    response = self._adapter.send(request, timeout=timeout, **settings)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise _explained(f"{method} {_redacted(url)} failed: {_cause(error)}") from None
        return Reply(method, url, response)


def _explained(failure: str) -> RegistryError:
    if "CERTIFICATE_VERIFY_FAILED" in failure:
        return RegistryError(failure, "name a bundle with its CA in $REQUESTS_CA_BUNDLE")
    if "TLS CA certificate bundle" in failure or "[X509" in failure:
        return RegistryError(
            failure, "$REQUESTS_CA_BUNDLE, or else $SSL_CERT_FILE, must name a file of PEM certificates"
        )
    if "WRONG_VERSION_NUMBER" in failure or "RECORD_LAYER_FAILURE" in failure:  # by OpenSSL's version
        return NoTls(failure, "list a host on plain HTTP under 'insecure' in [pinbot]")
    return Transient(failure)


def _environment(url: str) -> dict[str, Any]:
    """Proxies and CAs. As Docker does, it never proxies loopback, and knows $SSL_CERT_FILE."""
    settings = dict(requests.Session().merge_environment_settings(url, {}, True, None, None))
    if settings["verify"] is True:
        settings["verify"] = os.environ.get("SSL_CERT_FILE") or True
    return settings | ({"proxies": {}} if is_loopback(origin(url)[1]) else {})


def _redacted(url: str) -> str:
    """Queries carry signatures and upload state."""
    return url.partition("?")[0]


def _cause(error: BaseException) -> str:
    """The innermost error, without the layers that repeat the URL."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return one_line(str(error)) or type(error).__name__


def _retry_after(reply: Reply) -> float | None:
    header = reply.headers.get("Retry-After", "").strip()
    if header.isdecimal():
        return float(header)
    try:
        date = email.utils.parsedate_tz(header)
        return max(email.utils.mktime_tz(date) - time.time(), 0) if date else None
    except (ValueError, OverflowError):
        return None
