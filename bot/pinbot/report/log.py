"""The output of a build or a check: on disk up to a limit, with its end at hand."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pinbot.report import progress
from pinbot.util import limits
from pinbot.util.secrets import masked_log
from pinbot.util.text import clean

_TAIL_BYTES = 64_000
_TAIL_LINES = 25
_LONGEST_LINE = 1_000_000
_FOLDED_BYTES = 4_000_000


class Log:
    def __init__(self, path: Path, file: IO[str]) -> None:
        self.path = path
        self._file = file
        self._size = 0
        self._unfinished = b""
        self._tail = b""

    def write(self, piece: bytes) -> None:
        self._tail = (self._tail + piece)[-_TAIL_BYTES:]
        if self._size < limits.LOG_BYTES:
            # Whole lines only, or a credential could slip through in two halves.
            data = self._unfinished + piece
            end = data.rfind(b"\n") + 1
            if not end and len(data) > _LONGEST_LINE:
                end = len(data)
            self._unfinished = data[end:]
            self._file.write(_safe_text(data[:end]))
        self._size += len(piece)

    def start_again(self) -> None:
        """Mark the start of another try. The tail then holds nothing of the one before."""
        self.write(b"\n[trying again]\n")
        self._tail = b""

    def finish(self) -> None:
        self._file.write(_safe_text(self._unfinished))
        if self._size > limits.LOG_BYTES:
            self._file.write(f"\n[{self._size:,} bytes in all; the end follows]\n{_safe_text(self._tail)}")

    @property
    def tail(self) -> str:
        return _safe_text(self._tail)

    @property
    def latest_line(self) -> str:
        return _safe_text(self._tail[-2000:]).rstrip().rpartition("\n")[2]

    def ending(self) -> str:
        """Return the log's last lines and its path, to follow a message."""
        lines = [f"\n  | {line[:300]}" for line in self.tail.rstrip().splitlines()[-_TAIL_LINES:]]
        return f"{''.join(lines)}\n  the whole log: {self.path}"


@contextmanager
def open_log(folder: Path, title: str) -> Iterator[Log]:
    """Yield a new log file. On Actions, it is printed as a folded group when the block ends."""
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^A-Za-z0-9_.]+", "-", title).strip("-")
    path = folder / f"{name}.log"
    with path.open("w", encoding="utf-8", buffering=1) as file:
        log = Log(path, file)
        try:
            yield log
        finally:
            log.finish()
            file.flush()
            progress.fold(title, _last_lines(path))


def _last_lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _FOLDED_BYTES, 0))
        yield from map(_safe_text, file)


def _safe_text(data: bytes) -> str:
    return clean(masked_log(data.decode(errors="replace")))
