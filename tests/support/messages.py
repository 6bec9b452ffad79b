"""Requests and responses, as handlers and tests see them."""

import base64
import json
import time
from functools import cached_property
from urllib.parse import parse_qs, unquote

from support.wire import Body, Headers


class Request:
    """A request while it is handled, and its record afterwards. `status` stays None if it was dropped."""

    def __init__(self, connection):
        start_line, self.headers = connection.read_head()
        self.start = self.end = time.monotonic()
        self.method, self.target, _ = start_line.split(" ")
        path, _, self.query_string = self.target.partition("?")
        self.path = unquote(path)
        self.authorized = "Authorization" in self.headers
        self.stream = Body(connection, self.headers)
        self.status = None
        self.response_bytes = 0

    def __repr__(self):
        return f"<{self.method} {self.target} {self.status}>"

    @property
    def is_pinbots(self):
        """From its registry client, and not from the engine, git or PyGithub."""
        return self.headers.get("User-Agent", "").startswith("pinbot/")

    @property
    def request_bytes(self):
        return self.stream.count

    @cached_property
    def query(self):
        """Each parameter's last value."""
        return {name: values[-1] for name, values in parse_qs(self.query_string).items()}

    @cached_property
    def body(self):
        return b"".join(self.stream)

    def credential(self, *schemes):
        """What follows one of these schemes in Authorization, or None."""
        scheme, _, value = self.headers.get("Authorization", "").partition(" ")
        return value if scheme.lower() in schemes else None

    @property
    def basic(self):
        """The user and password of Basic authentication, or None."""
        if not (encoded := self.credential("basic")):
            return None
        user, _, password = base64.b64decode(encoded).decode().partition(":")
        return user, password


class Response:
    """The body is bytes, or an iterable of blocks with its Content-Length in the headers."""

    def __init__(self, status, headers=(), body=b"", close=lambda: None):
        self.status = status
        self.headers = Headers(headers)
        self.body = body
        self.close = close

    def read(self):
        if not isinstance(self.body, bytes):
            self.body = b"".join(self.body)
            self.close()
        return self.body


def json_response(status, document, headers=()):
    headers = {"Content-Type": "application/json; charset=utf-8", **dict(headers)}
    return Response(status, headers, json.dumps(document).encode())
