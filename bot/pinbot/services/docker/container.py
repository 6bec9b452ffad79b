"""One container: putting files in, running it to its end or its time-out, and reading files out."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
import selectors
import subprocess
import tarfile
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any

from pinbot.core.validation.results import STDERR, STDOUT
from pinbot.services.docker import failures
from pinbot.services.docker.cli import docker, engine_error, output_of, reason_in
from pinbot.util.text import one_line

_PIECE_BYTES = 1 << 16
# A path that leads nowhere. A container that is gone is "no such container: ID".
_NO_SUCH_PATH = re.compile("(?i)could not find the file|no such container:path|not a directory|too many links")


class Container:
    def __init__(self, id: str, *, wants_gpu: bool) -> None:
        self._id = id
        self._wants_gpu = wants_gpu

    def unpack(self, archive: IO[bytes]) -> None:
        """Extract a tar file at the container's root."""
        output_of(docker("cp", "-", f"{self._id}:/", stdin=archive), "copy the tree into a container")

    def run(self, on_output: Callable[[bytes, int], object], timeout: float) -> int | None:
        """Run the command, and return its exit code, or None if the time ran out.

        `on_output` gets each piece of output, with its stream's number.
        """
        is_engine_error = True  # docker's own errors share the container's stderr, so a start like theirs is held back
        start = held = b""
        with _streaming("start", "--attach", self._id) as process, self._killed_after(timeout) as timed_out:
            for piece, stream in _read_output(process):
                is_engine_error &= stream == STDERR and len(held) < _PIECE_BYTES and _is_engine_error(held + piece)
                if is_engine_error:
                    held += piece
                    continue
                if held:
                    on_output(held, STDERR)
                    held = b""
                start += piece[: failures.RUNTIME_MESSAGE_BYTES - len(start)]
                on_output(piece, stream)
        self._require_exited(process.returncode, held.decode(errors="replace"))
        if held:
            on_output(held, STDERR)
        if process.returncode and failures.says_wrong_format(start):
            raise failures.WrongFormat(one_line(start.decode(errors="replace")))
        return None if timed_out.is_set() else process.returncode

    @contextlib.contextmanager
    def _killed_after(self, seconds: float) -> Iterator[threading.Event]:
        """Kill the container if the block lasts longer. The event is set if it did."""
        ended, timed_out = threading.Event(), threading.Event()

        def watch() -> None:
            while not ended.wait(1 if timed_out.is_set() else seconds):  # again, as it may not have started yet
                timed_out.set()
                docker("kill", self._id)

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield timed_out
        finally:
            ended.set()

    def _require_exited(self, exit_code: int, stderr: str) -> None:
        """Raise unless the engine confirms the exit code of `docker start`, which has codes of its own too."""
        state = docker("container", "inspect", "--format={{.State.Status}} {{.State.ExitCode}}", self._id)
        if state.stdout.split() == ["exited", str(exit_code)]:
            return
        may_be_refused = state.returncode or state.stdout.startswith("created")
        refusal = failures.of_refusal(reason_in(stderr), wants_gpu=self._wants_gpu) if may_be_refused else None
        raise refusal or engine_error("run a container", stderr or state.stderr or "its output broke off")

    def files(self, folder: str) -> Iterator[tuple[str, int, IO[bytes]]]:
        """Yield the path, size and content of each regular file below a folder. Read each before the next."""
        for member, file in self._copy_out(f"{folder}/."):  # the dot follows a link
            yield posixpath.normpath(member.name), member.size, file

    def first_bytes(self, path: str, number: int) -> bytes:
        """Return the start of a file, following links, without running anything. Empty if there is no such file."""
        starts = [file.read(number) for member, file in self._copy_out(path, "--follow-link") if "/" not in member.name]
        return b"".join(starts)

    def _copy_out(self, path: str, *flags: str) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
        """Yield the regular files at or below a path, as `docker cp` streams them."""
        with _streaming("cp", *flags, f"{self._id}:{path}", "-") as process, contextlib.suppress(_NoSuchPath):
            output: Any = _CopiedArchive(process)
            with tarfile.open(fileobj=output, mode="r|") as archive:
                while member := archive.next():
                    if member.isfile() and (file := archive.extractfile(member)):
                        yield member, file
                    archive.members.clear()  # type: ignore[attr-defined]  # or it would keep them all
            while output.read(_PIECE_BYTES):  # only its end tells that no file is missing
                pass


class _NoSuchPath(Exception):
    pass


class _CopiedArchive:
    """The output of `docker cp`, as a file that raises at its end if the command failed."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process

    def read(self, size: int) -> bytes:
        assert self._process.stdout and self._process.stderr
        data = self._process.stdout.read(size)
        if data or not self._process.wait():
            return data
        stderr = self._process.stderr.read().decode(errors="replace")
        raise _NoSuchPath if _NO_SUCH_PATH.search(stderr) else engine_error("read files from a container", stderr)


def _is_engine_error(stderr: bytes) -> bool:
    return stderr.startswith(b"Error response from daemon: ")


@contextlib.contextmanager
def _streaming(*args: str) -> Iterator[subprocess.Popen[bytes]]:
    """Start a docker command whose output the block reads. It is killed if the block fails."""
    pipe = subprocess.PIPE
    # In pinbot's own session, it would pass a terminal's Ctrl-C on to a check, which would seem to have failed.
    with subprocess.Popen(["docker", *args], stdout=pipe, stderr=pipe, start_new_session=True) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


def _read_output(process: subprocess.Popen[bytes]) -> Iterator[tuple[bytes, int]]:
    """Yield each piece of a process's output as it arrives, with its stream's number."""
    assert process.stdout and process.stderr
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, STDOUT)
        selector.register(process.stderr, selectors.EVENT_READ, STDERR)
        while selector.get_map():
            for key, _ in selector.select():
                if piece := os.read(key.fd, _PIECE_BYTES):
                    yield piece, key.data
                else:
                    selector.unregister(key.fd)
