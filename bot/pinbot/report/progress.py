"""Standard error: what is going on, errors, and warnings, each once. Live on a terminal, plain lines elsewhere."""

from __future__ import annotations

import os
import re
import shlex
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError, Place
from pinbot.report import actions
from pinbot.util.text import clean, duration, first_few, one_line

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_lock = threading.RLock()
_board: Progress | None = None
COMMAND = re.compile(
    r"pinbot (?=(build|bump|check|diff|doctor|get|history|plan|promote|rollback|run|set|status|try|upgrade|validate)\b)"
)
ini_file = ""  # as -f named it


def say(text: str, style: str = "") -> None:
    """Print a line on standard error."""
    with _lock:
        if _board or (style and _is_watched()):
            from rich.console import Console

            console = _board.console if _board else Console(stderr=True)
            console.print(clean(text), style=style, markup=False, emoji=False, highlight=False, soft_wrap=True)
        else:
            print(actions.inert(clean(text)), file=sys.stderr, flush=True)


def warn(message: str, place: Place | None = None) -> None:
    with _lock:
        where = f"{place}: " if place else ""
        say(f"warning: {where}{message}", "yellow")
        actions.annotate("warning", message, place)


def pasteable(advice: str) -> str:
    """Return advice with this run's -f in each command that it names."""
    is_whole = not ini_file or " -f " in advice
    return advice if is_whole else COMMAND.sub(lambda _: f"pinbot -f {shlex.quote(ini_file)} ", advice)


def show_error(error: PinbotError) -> None:
    with _lock:
        say(f"error: {error}", "red")
        if error.help:
            say(f"help: {pasteable(error.help)}")
        actions.annotate("error", f"{error.message}\n{error.help}".strip(), error.place)


def fold(title: str, lines: Iterator[str]) -> None:
    """Print a log as a folded group, on Actions only: its file is gone when the job ends."""
    if actions.is_running():
        with _lock:
            actions.command("group", title)
            for line in lines:
                say(f"| {line.rstrip()}")
            actions.command("endgroup")


class Task:
    def __init__(self, title: str, row: TaskID | None) -> None:
        self._title = title
        self._row = row
        self._started = time.monotonic()
        self._steps: set[str] = set()
        self.is_live = row is not None

    @property
    def elapsed(self) -> str:
        return duration(time.monotonic() - self._started)

    def update(self, line: str, *, is_step: bool = False) -> None:
        """Show a task's latest line on a terminal. A plain log gets it only if it `is_step`, and only once."""
        board = _board  # another thread may stop it
        if self._row is not None and board:
            board.update(self._row, line=one_line(line, 120))
        elif is_step and line not in self._steps:  # BuildKit repeats a step whenever it turns back to it
            self._steps.add(line)
            say(f"{self._title}: {one_line(line, 120)}")


@contextmanager
def task(title: str, *, announce: bool = True) -> Iterator[Task]:
    """Show that something is under way while the block lasts. `announce` prints "started" in a plain log."""
    row = _add_row(title) if _is_watched() else None
    if row is None and announce:
        say(f"{title}: started")
    try:
        yield Task(title, row)
    finally:
        with _lock:
            if _board and row is not None:
                _board.remove_task(row)
                if not _board.tasks:
                    stop()


def stop() -> None:
    """End the live display of tasks, and restore the terminal."""
    global _board
    with _lock:
        if _board:
            _board.stop()
        _board = None


def _is_watched() -> bool:
    """Whether a person watches a terminal. Some CI services give a job one, and keep all that is drawn on it."""
    return sys.stderr.isatty() and not os.environ.get("CI") and not actions.is_running()


def _add_row(title: str) -> TaskID:
    """Add a task to the terminal's live display, which the first one starts."""
    global _board
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    with _lock:
        if not _board:
            latest = Column(ratio=1, no_wrap=True, overflow="ellipsis")
            _board = Progress(
                SpinnerColumn(),
                TextColumn("{task.description}", markup=False),
                TimeElapsedColumn(),
                TextColumn("{task.fields[line]}", style="dim", markup=False, table_column=latest),
                console=Console(stderr=True),
                transient=True,
                expand=True,
                redirect_stdout=False,
            )
            _board.start()
        return _board.add_task(title, line="")


def warn_each(warnings: Iterable[tuple[str, str, Place | None]]) -> None:
    """Print each message once, with the images that it holds for. Each warning is a name, a message and a place."""
    alike: dict[str, dict[str, Place | None]] = defaultdict(dict)
    for name, message, place in warnings:
        alike[message][name] = place
    for message, places in alike.items():
        warn(f"{first_few(list(places))}: {message}", next(iter(places.values())))


def general_message(error: PinbotError, image: Reference) -> str:
    """Return an error's message without what is one image's own, so that an outage reads alike for all."""
    message = error.message.replace(str(image), "the image")
    for own, general in ((image.digest, "DIGEST"), (image.repository.path, "REPOSITORY")):
        if own:
            message = re.sub(rf"(?<![\w.-]){re.escape(own)}(?![\w-])", general, message)
    return message.replace(f"/manifests/{image.version}", "/manifests/VERSION")


class Repeats:
    """Warnings of work that takes hours: each shows at once, and `close` says where else it came up."""

    def __init__(self, *, holds_back: bool) -> None:
        """With `holds_back`, a message is printed for its first image only, and `close` lists the others."""
        self._holds_back = holds_back
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        self._lock = threading.Lock()

    def warn(self, name: str, message: str) -> None:
        with self._lock:
            is_repeat = message in self._names
            self._names[message][name] = None
        if not (is_repeat and self._holds_back):
            warn(f"{name}: {message}")

    def close(self) -> None:
        for message, (first, *others) in self._names.items():
            if others and self._holds_back:
                warn(f"as for {first}, so for {first_few(others)}: {message}")
