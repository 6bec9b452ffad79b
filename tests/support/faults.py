"""What a server's `intercept` may return in place of None."""

import itertools
import re
from dataclasses import dataclass, field


@dataclass
class Reply:
    """Answer with this, without handling the request."""

    status: int
    headers: dict = field(default_factory=dict)
    body: bytes = b""


class Drop:
    """Close the connection without handling the request."""


class Lose:
    """Handle the request, then close without answering."""


class Cut:
    """Handle the request, send half of the body (of the head, if there is no body), then close."""


def once(method, path_regex, fault, times=1):
    """An intercept for the first requests in whose path, with or without its query, the regex is found."""
    pattern, seen = re.compile(path_regex), itertools.count()

    def intercept(request):
        matches = request.method == method and any(map(pattern.search, (request.path, request.target)))
        return fault if matches and next(seen) < times else None

    return intercept
