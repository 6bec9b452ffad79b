"""What a report format has to say. Each is a file here, and a row of the table in __init__.py."""

from collections.abc import Iterable
from typing import IO, Protocol

from pinbot.core.validation.results import Results

# The files under $PINBOT_OUT: path, size and content. They leave the container only if they are iterated.
Files = Iterable[tuple[str, int, IO[bytes]]]


class ReportFormat(Protocol):
    """A format reads the output, the files or both. It raises BadReport at what it cannot understand."""

    source: str  # where it looks for tests, for the message that it found none

    def read_lines(self, lines: str, results: Results) -> None:
        """Record the tests in some whole lines of output, which have no colours."""
        return

    def read_files(self, files: Files, results: Results) -> None:
        """Record the tests in the files that the run left."""
        return

    def usual_exit_codes(self, failures: int) -> set[int]:
        """Return what this format's test runners exit with when so many tests failed, and nothing else went wrong."""

    def may_explain(self, exit_code: int, results: Results) -> bool:
        """Return whether failed tests can be the cause of this exit code at all."""
        return True
