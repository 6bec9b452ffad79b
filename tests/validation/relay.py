"""Stands between pinbot and the real engine, to see what is asked of it and to inject faults."""

import json
import os
import socket
import threading
from contextlib import suppress


class EngineRelay:
    """`tamper` gets each piece that pinbot sends and returns what to pass on, or None to hang up.

    `answer` does the same for what the engine sends back. `engine_says` and `refusal` make its usual kinds.
    """

    def __init__(self, tamper=bytes, answer=bytes):
        self._tamper, self._answer = tamper, answer
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.env = {"DOCKER_HOST": f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"}
        self.sent = bytearray()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):  # the listener was shut down
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        def from_client(piece):
            self.sent += piece
            return self._tamper(piece)

        with client, socket.socket(socket.AF_UNIX) as engine:
            engine.connect(os.environ["DOCKER_HOST"].removeprefix("unix://"))
            answers = threading.Thread(target=_copy, args=(engine, client, self._answer), daemon=True)
            answers.start()
            _copy(client, engine, from_client)
            answers.join()


def engine_says(piece, old, new):
    """Another text in an answer, padded to the length that the answer has stated."""
    assert len(new) <= len(old)
    return piece.replace(old, new.ljust(len(old)))


def refusal(piece, old, message):
    """Another error in place of the one that holds these words."""
    if old not in piece:
        return piece
    body = json.dumps({"message": message}).encode()
    head = f"HTTP/1.1 500 Internal Server Error\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n".encode() + body


def _copy(source, target, change):
    how = socket.SHUT_RDWR
    with suppress(OSError):
        while (piece := source.recv(1 << 16)) and (piece := change(piece)):
            target.sendall(piece)
        if piece is not None:  # docker closes its half of a container's streams, and goes on reading
            how = socket.SHUT_WR
    with suppress(OSError):
        target.shutdown(how)
