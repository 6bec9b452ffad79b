"""What a server's `intercept` may return in place of None."""

import itertools
import math
import re
from dataclasses import dataclass, field


@dataclass
class Reply:
    """Answer with this, without handling the request."""

    status: int
    headers: dict = field(default_factory=dict)
    body: bytes = b""


@dataclass
class Drop:
    """Close the connection without handling the request."""


@dataclass
class Lose:
    """Handle the request, then close without answering."""


@dataclass
class Cut:
    """Handle the request, send half of the body (of the head, if there is no body), then close."""


@dataclass
class Stall(Cut):
    """As `Cut`, but stay silent until the client hangs up."""


def once(method, path_regex, fault, times=1):
    """An intercept for the first requests in whose path, with or without its query, the regex is found."""
    pattern, seen = re.compile(path_regex), itertools.count()

    def intercept(request):
        matches = request.method == method and any(map(pattern.search, (request.path, request.target)))
        return fault if matches and next(seen) < times else None

    return intercept


def always(method, path_regex, fault):
    return once(method, path_regex, fault, times=math.inf)


def busy(status=503, retry_after=0):
    """An outage that a client which honours Retry-After gives up on without waiting."""
    return Reply(status, {"Retry-After": retry_after})
