"""What the client needs to know of a URL."""

from __future__ import annotations

import re
from urllib.parse import urlencode, urlsplit


def origin(url: str) -> tuple[str, str]:
    """The scheme, and the host with its port unless that is the default."""
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return parts.scheme, parts.netloc.lower().removesuffix(default_port)


def with_query(url: str, fields: list[tuple[str, str]]) -> str:
    """Adds to a query that the server gave, and needs back as it is."""
    separator = "&" if "?" in url else "?"
    return url + separator + urlencode(fields)


def redacted(url: str) -> str:
    """For messages. Queries carry signatures and upload state."""
    return url.partition("?")[0]


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", host))
