"""Standard streams that never raise, so that no command stops halfway because it cannot print."""

import io
import os
import sys
from typing import Any

# Where results could not be written, and why. It is reported once the command has ended.
losses: dict[str, OSError] = {}


def protect() -> None:
    """Replace the standard streams with ones that take any text, and survive being closed, full or a broken pipe."""
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            _reserve(descriptor)
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    # A caller in the same process that has redirected a stream keeps it.
    if sys.stdout is sys.__stdout__:
        sys.stdout = _text_stream(_Sink(1, "standard output"), like=sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _text_stream(_Sink(2, None), like=sys.stderr)


class _Sink(io.FileIO):
    """A stream that drops everything from its first failed write on. With a `title`, that counts as a loss."""

    def __init__(self, descriptor: int, title: str | None) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._title = title
        self._has_failed = False

    def write(self, data: Any) -> int:
        if not self._has_failed:
            try:
                return os.write(self.fileno(), data)
            except OSError as error:
                self._has_failed = True
                if self._title:
                    losses[self._title] = error
        return len(data)


def _text_stream(sink: _Sink, like: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(
        io.BufferedWriter(sink),
        encoding=like.encoding if like else "utf-8",
        errors="backslashreplace",  # a commit's subject may not fit the locale
        line_buffering=not like or like.line_buffering or like.write_through,
    )


def _reserve(descriptor: int) -> None:
    """Occupy a closed standard stream's descriptor, which the next file or connection would otherwise get.

    The stand-in is opened for reading, so that writes to it still fail.
    """
    os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
