"""Streaming requests to the real registry, over kept-alive connections."""

import socket
from contextlib import suppress

from support import oci, wire
from support.messages import Response

HOP_BY_HOP = ("Connection", "Keep-Alive", "Transfer-Encoding", "Expect", "Authorization")


class Upstream:
    def __init__(self, host):
        name, _, port = host.rpartition(":")
        self._host, self._address = host, (name, int(port))
        self._idle = []

    def close(self):
        while self._idle:
            self._idle.pop().close()

    def look_up(self, method, target):
        """A request of the proxy's own."""
        response = self._request(method, target, {"Host": self._host, **oci.ACCEPT}, [])
        response.read()
        return response

    def forward(self, request, target=None):
        """The client's Host goes along, so the registry's Location and Link headers name the proxy."""
        headers = _end_to_end(request.headers)
        if request.stream.done:  # the proxy, or a test's hook, has read it
            headers["Content-Length"], blocks = len(request.body), [request.body]
        elif request.stream.length is None:
            headers["Transfer-Encoding"], blocks = "chunked", wire.chunked(request.stream)
        else:
            blocks = request.stream
        return self._request(request.method, target or request.target, headers, blocks)

    def _request(self, method, target, headers, blocks):
        connection = None
        try:
            connection = self._connect()
            connection.send(wire.head(f"{method} {target} HTTP/1.1", headers))
            for block in blocks:
                try:
                    connection.send(block)
                except ConnectionError:  # refused early; the answer may still be there to read
                    break
            return self._receive(connection, method)
        except ConnectionError as failure:
            if connection:
                connection.close()
            return oci.error(502, "UNAVAILABLE", f"upstream: {failure}")

    def _receive(self, connection, method):
        start_line, headers = connection.read_head()
        body = wire.Body(connection, {} if method == "HEAD" else headers)
        held = [connection]

        def release():
            if held and body.done and headers.get("Connection") != "close":
                self._idle.append(held.pop())
            elif held:
                held.pop().close()

        response = Response(int(start_line.split()[1]), _end_to_end(headers), body, release)
        if (body.length or 0) <= wire.BLOCK:  # blobs always come with their length
            response.read()
        return response

    def _connect(self):
        with suppress(IndexError):
            while True:
                connection = self._idle.pop()
                if _is_open(connection.socket):
                    return connection
                connection.close()
        sock = socket.create_connection(self._address)
        return wire.Connection(sock)


def _is_open(sock):
    try:
        sock.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as failure:
        return isinstance(failure, BlockingIOError)
    return False


def _end_to_end(headers):
    headers = headers.copy()
    for name in HOP_BY_HOP:
        headers.pop(name, None)
    return headers
