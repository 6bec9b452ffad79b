"""One container: putting files in, running it to its end or its time-out, and reading files out."""

import contextlib
import posixpath
import tarfile
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from docker.errors import APIError, NotFound

from pinbot.core.validation.results import STDERR, STDOUT
from pinbot.services.docker import failures
from pinbot.services.docker.connection import FAULTS, engine_errors
from pinbot.util.text import one_line

_PIECE_BYTES = 1 << 18


@contextlib.contextmanager
def translating_refusals(*, wants_gpu: bool) -> Iterator[None]:
    """Turn the engine's refusal to create or start a container into the error that `of_refusal` gives for it."""
    try:
        yield
    except APIError as error:
        raise failures.of_refusal(str(error.explanation), wants_gpu=wants_gpu) or error from None


class Container:
    def __init__(self, api: Any, id: str, *, wants_gpu: bool) -> None:
        self._api = api
        self._id = id
        self._wants_gpu = wants_gpu

    def unpack(self, archive: IO[bytes]) -> None:
        """Extract a tar file at the container's root."""
        with engine_errors("copy the tree into a container"):
            self._api.put_archive(self._id, "/", archive)

    def run(self, on_output: Callable[[bytes, int], object], timeout: float) -> int | None:
        """Run the command, and return its exit code, or None if the time ran out.

        `on_output` gets each piece of output, with its stream's number.
        """
        timed_out = threading.Event()

        def stop() -> None:
            timed_out.set()
            with contextlib.suppress(*FAULTS):
                self._api.kill(self._id)

        timer = threading.Timer(timeout, stop)
        timer.daemon = True
        start = b""
        with (
            engine_errors("run a container"),
            contextlib.closing(self._api.attach(self._id, stream=True, demux=True)) as output,
        ):
            with translating_refusals(wants_gpu=self._wants_gpu):
                self._api.start(self._id)
            timer.start()
            try:
                for out, err in output:
                    start += (out or err)[: failures.RUNTIME_MESSAGE_BYTES - len(start)]
                    on_output(out or err, STDOUT if out else STDERR)
                exit_code = int(self._api.wait(self._id, timeout=None)["StatusCode"])
            finally:
                timer.cancel()
        if exit_code and failures.says_wrong_format(start):
            raise failures.WrongFormat(one_line(start.decode(errors="replace")))
        return None if timed_out.is_set() else exit_code

    def files(self, folder: str) -> Iterator[tuple[str, int, IO[bytes]]]:
        """Yield the path, size and content of each regular file below a folder. Read each before the next."""
        from pinbot.core.contents.archive import Stream  # with the layer reader, which `run` does not need

        with engine_errors("read files from a container"):
            try:
                pieces, _ = self._api.get_archive(self._id, f"{folder}/.", _PIECE_BYTES)  # the dot follows a link
            except APIError as error:
                if _leads_nowhere(error):
                    return
                raise
            with tarfile.open(fileobj=cast(IO[bytes], Stream(pieces)), mode="r|") as archive:
                while member := archive.next():
                    if member.isfile() and (file := archive.extractfile(member)):
                        yield posixpath.normpath(member.name), member.size, file
                    archive.members.clear()  # type: ignore[attr-defined]  # or it would keep them all


def _leads_nowhere(error: APIError) -> bool:
    """Whether an error says that a path leads nowhere, and not that the container is gone."""
    said = str(error.explanation).lower()
    is_absent = isinstance(error, NotFound) and not said.startswith("no such container")
    return is_absent or "not a directory" in said or "too many links" in said
