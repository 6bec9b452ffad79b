"""A loopback HTTP server that records its requests and injects faults."""

import socket
import ssl
import threading
import time
import traceback
from contextlib import closing, suppress
from http.client import responses

from support import wire
from support.faults import Cut, Drop, Lose, Reply, Stall
from support.messages import Request, Response

DISCONNECTED = (ConnectionError, ssl.SSLError)


class Server:
    """Subclasses define `handle`. What goes wrong in it, or in a test's hooks, is raised on exit."""

    def __init__(self, tls=None):
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._tls = tls
        self._sockets = set()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self.host = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        self.requests = []
        self.problems = []
        self.intercept = None
        self.after = None

    def handle(self, request):
        raise NotImplementedError

    def is_write(self, request):
        return request.method not in ("GET", "HEAD")

    def wait(self):
        """Runs before each request, whether or not it meets a fault."""

    @property
    def writes(self):
        """The requests that tried to change state, including those refused."""
        return [request for request in self.requests if self.is_write(request)]

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        for sock in self._sockets.copy():
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
        if self.problems:
            raise AssertionError(f"{type(self).__name__} went wrong:\n" + "\n".join(self.problems))

    def _accept(self):
        with suppress(OSError):  # the listener was shut down
            while True:
                sock, _ = self._listener.accept()
                if self._tls:
                    sock = self._tls.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
                self._sockets.add(sock)
                threading.Thread(target=self._serve, args=(sock,), daemon=True).start()

    def _serve(self, sock):
        with closing(wire.Connection(sock)) as connection:
            try:
                while self._exchange(connection):
                    pass
            except DISCONNECTED:
                pass
            except Exception:
                self.problems.append(traceback.format_exc())
            finally:
                self._sockets.discard(sock)

    def _exchange(self, connection):
        """Serves one request, and says whether the connection stays open."""
        request = Request(connection)
        self.requests.append(request)
        if request.headers.get("Expect", "").lower() == "100-continue":
            connection.send(b"HTTP/1.1 100 Continue\r\n\r\n")
        self.wait()
        fault, response = self._respond(request)
        request.end = time.monotonic()
        if response is None:
            return False
        with closing(response):
            request.status = response.status
            if isinstance(fault, Lose):
                return False
            for _ in request.stream:  # an unread body would pass for the next request
                pass
            _send(connection, request, response, cut=isinstance(fault, Cut))
        if isinstance(fault, Stall):
            connection.read(1)
        return not isinstance(fault, Cut) and request.headers.get("Connection", "").lower() != "close"

    def _respond(self, request):
        try:
            intercept = self.intercept
            fault = intercept(request) if intercept else None
            if isinstance(fault, Drop):
                return fault, None
            if isinstance(fault, Reply):
                return fault, Response(fault.status, fault.headers, fault.body)
            if not isinstance(fault, Lose | Cut | None):
                raise TypeError(f"intercept returned {fault!r}, which is not a fault")
            response = self.handle(request)
            request.status = response.status
            if after := self.after:
                after(request)
            return fault, response
        except DISCONNECTED:
            raise
        except BaseException:  # pytest's own failures are not Exceptions
            self.problems.append(f"{request.method} {request.target}\n{traceback.format_exc()}")
            return None, Response(500)


def _send(connection, request, response, cut):
    blocks = response.body
    if isinstance(blocks, bytes):
        response.headers.setdefault("Content-Length", len(blocks))
        blocks = [blocks]
    length = 0 if request.method == "HEAD" else int(response.headers["Content-Length"])
    pending = wire.head(f"HTTP/1.1 {response.status} {responses.get(response.status, '')}", response.headers)
    if cut and not length:
        pending = pending[:10]  # within the status, since clients accept headers that end early
    limit = length // 2 if cut else length
    for block in blocks:
        block = block[: limit - request.response_bytes]
        # The record is complete before the client can see the last byte.
        request.response_bytes += len(block)
        request.end = time.monotonic()
        connection.send(pending + block)
        pending = b""
        if cut and request.response_bytes == limit:
            break
