"""HTTP/1.1 framing, for the servers and for the proxy's upstream side.

`http.server` and `http.client` parse headers with the email package, which costs enough to show in a
benchmark that runs through the proxy.
"""

import socket

from requests.structures import CaseInsensitiveDict as Headers

BLOCK = 512 * 1024


class Connection:
    def __init__(self, sock):
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = sock
        self.send = sock.sendall
        self._reader = sock.makefile("rb", 64 * 1024)

    def read(self, size):
        data = self._reader.read(size)
        if len(data) < size:
            raise ConnectionError("closed within a body")
        return data

    def read_line(self):
        line = self._reader.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("closed")
        return line.decode("latin-1").rstrip()

    def read_head(self):
        """The start line and the headers, with repeated headers joined."""
        if self._reader.peek(1)[:1] == b"\x16":
            # Docker and crane try TLS first, and go on to plain HTTP when they get this answer.
            self.send(b"HTTP/1.0 400 Bad Request\r\n\r\n")
            raise ConnectionError("TLS on a plain port")
        start, headers = self.read_line(), Headers()
        while line := self.read_line():
            name, _, value = line.partition(":")
            headers[name] = f"{headers[name]}, {value.strip()}" if name in headers else value.strip()
        return start, headers

    def close(self):
        self._reader.close()
        self.socket.close()


class Body:
    """An incoming body, read once, in blocks. Its `length` is None if it comes in chunks."""

    def __init__(self, connection, headers):
        chunked = headers.get("Transfer-Encoding", "").lower() == "chunked"
        self.length = None if chunked else int(headers.get("Content-Length", 0))
        self.count = 0
        self.done = False
        self._connection = connection
        self._blocks = self._chunks() if chunked else self._exactly(self.length)

    def __iter__(self):
        for block in self._blocks:
            self.count += len(block)
            yield block
        self.done = True

    def _exactly(self, size):
        for offset in range(0, size, BLOCK):
            yield self._connection.read(min(BLOCK, size - offset))

    def _chunks(self):
        # Small chunks are gathered, so that a chunked upload costs no more to relay than a sized one.
        gathered = bytearray()
        while size := int(self._connection.read_line().partition(";")[0], 16):
            for piece in self._exactly(size):
                gathered += piece
                if len(gathered) >= BLOCK:
                    yield gathered
                    gathered = bytearray()
            self._connection.read_line()
        while self._connection.read_line():  # trailers
            pass
        if gathered:
            yield gathered


def head(start, headers):
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"{start}\r\n{lines}\r\n".encode("latin-1")


def chunked(blocks):
    for block in blocks:
        yield b"%x\r\n%b\r\n" % (len(block), block)
    yield b"0\r\n\r\n"
