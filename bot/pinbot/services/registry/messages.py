"""A request's streamed body, and a reply with what can be read from it."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from pinbot.services.registry.errors import RegistryError, Transient
from pinbot.services.registry.urls import redacted
from pinbot.util import limits
from pinbot.util.text import one_line

if TYPE_CHECKING:
    import requests

_PIECE_BYTES = 1 << 20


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
        self.is_redirected = False  # to another host
        self.request = f"{method} {redacted(url)}"
        self._response = response

    def pieces(self) -> Iterator[bytes]:
        try:
            with self._response:
                yield from self._response.iter_content(_PIECE_BYTES)
        except OSError as error:  # as all errors of `requests` are
            raise Transient(f"{self.request} broke off: {root_cause(error)}") from None

    def read(self, limit: int) -> None:
        body = bytearray()
        for piece in self.pieces():
            body += piece
            if len(body) > limit:
                megabytes = limit // limits.MB
                raise RegistryError(
                    f"{self.request} gave more than {megabytes} MB, which is pinbot's limit",
                    "check that the reference names an image",
                )
        self.body = bytes(body)

    def expect(self, *statuses: int) -> Reply:
        if self.status not in statuses:
            help = "check that the repository exists, and that the registry's settings allow this"
            raise RegistryError(self.failure(), help, self.status)
        return self

    def json(self) -> dict[str, Any]:
        try:
            return {**json.loads(self.body)}
        except (ValueError, TypeError, RecursionError):
            raise self.nonsense("did not give JSON") from None

    def location(self) -> str:
        if "Location" not in self.headers:
            raise self.nonsense("named no Location")
        return self._resolve(self.headers["Location"])

    def next_page(self) -> str:
        link = self._response.links.get("next")
        return self._resolve(link["url"]) if link else ""

    def retry_after(self) -> float | None:
        """In seconds. The header holds either those or a date."""
        import email.utils

        header = self.headers.get("Retry-After", "").strip()
        if header.isdecimal():
            return float(header)
        try:
            date = email.utils.parsedate_tz(header)
            return max(email.utils.mktime_tz(date) - time.time(), 0) if date else None
        except (ValueError, OverflowError):
            return None

    def failure(self) -> str:
        try:
            errors = self.json()["errors"]
            detail = "; ".join(map(_in_words, errors))
        except (RegistryError, KeyError, TypeError):
            detail = self._response.reason or ""
        return f"{self.request} answered {self.status} ({one_line(detail)})"

    def nonsense(self, what: str) -> RegistryError:
        """The error for a reply that no registry would give."""
        return RegistryError(f"{self.request} {what}", "check that the host is a registry")

    def _resolve(self, link: str) -> str:
        try:
            return urljoin(self.url, link)
        except ValueError:
            help = "check the registry and any proxy"
            raise RegistryError(f"{self.request} named a malformed URL", help) from None


def _in_words(error: dict[str, Any]) -> str:
    """GitLab gives its reason only as `detail`. Where that is no text, it repeats the request."""
    words = f"{error['code']}: {error.get('message', '')}"
    detail = error.get("detail")
    return f"{words}: {detail}" if isinstance(detail, str) and detail not in words else words


def root_cause(error: BaseException) -> str:
    """The innermost error, without the layers that repeat the URL."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return one_line(str(error)) or type(error).__name__
