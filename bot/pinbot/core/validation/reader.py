"""Turns one run of a check into results. It reads streams, so that their size costs no memory."""

import math
import re
from collections.abc import Callable

from pinbot.core.config.checks import Check
from pinbot.core.validation.reports import FORMATS
from pinbot.core.validation.reports.format import Files, ReportFormat
from pinbot.core.validation.results import STDERR, STDOUT, BadReport, Results
from pinbot.util import limits

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LONGEST_LINE = 100_000
_LONGEST_MATCH = 1000  # of a metric, in a longer line than that


class RunReader:
    """Reads a check's tests and metrics. Feed it the output as that arrives, then call `finish`."""

    def __init__(self, check: Check) -> None:
        self._format = FORMATS.get(check.results)
        self._patterns, self._limits = check.metrics, check.limits
        self._results = Results()
        # Each stream has its own lines: one may write while the other is in the middle of a number.
        self._unfinished = {STDOUT: bytearray(), STDERR: bytearray()}

    def feed(self, piece: bytes, stream: int = STDOUT) -> None:
        if not self._format and not self._patterns:
            return
        unfinished = self._unfinished[stream]
        lines, newline, rest = piece.replace(b"\r", b"\n").rpartition(b"\n")
        if newline:
            whole = _plain_text(unfinished + lines)
            self._read_metrics(whole)
            self._read_report(lambda report: report.read_lines(whole, self._results))
            unfinished.clear()
        unfinished += rest
        if len(unfinished) > _LONGEST_LINE:
            text = _plain_text(unfinished)
            self._read_metrics(text, ending_by=len(text) - _LONGEST_MATCH // 2)
            del unfinished[: -2 * _LONGEST_MATCH]

    def finish(self, exit_code: int | None, files: Files) -> Results:
        """Read the report files, and return the results. `exit_code` is None after a time-out."""
        self._results.exit_code = exit_code
        for stream, unfinished in self._unfinished.items():
            if unfinished:
                self.feed(b"\n", stream)
        self._read_report(lambda report: report.read_files(files, self._results))
        self._results.mark_reruns()
        return self._results

    def _read_metrics(self, text: str, *, ending_by: int | None = None) -> None:
        """Record the metrics in some output. `ending_by` leaves out later matches, where it stops in mid-line."""
        results = self._results
        for name, pattern in self._patterns.items():
            if name in results.unmeasured:
                continue
            import regex  # the standard `re` cannot be stopped while it backtracks, not even by a signal to a thread

            try:
                for match in regex.finditer(pattern, text, regex.MULTILINE, timeout=limits.METRIC_SECONDS):
                    if ending_by is None or match.end() <= ending_by:
                        self._record_metric(name, match[1] or "")
            except (TimeoutError, MemoryError):
                results.unmeasured[name] = "its regex is too slow on this output; start it with fixed text"
            except (regex.error, RecursionError) as error:
                results.unmeasured[name] = f"its regex cannot be used: {error}"

    def _record_metric(self, name: str, text: str) -> None:
        """Keep the value that is nearest to breaking the metric's limit or, with no limit, its last."""
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        seen = self._results.metrics.get(name, value)
        if not math.isfinite(value) or math.isnan(seen):  # one bad value spoils the metric, whatever follows it
            value = math.nan
        elif limit := self._limits.get(name):
            value = max(value, seen) if limit.operator.startswith("<") else min(value, seen)
        self._results.metrics[name] = value

    def _read_report(self, read: Callable[[ReportFormat], None]) -> None:
        """Read a part of the report, unless an earlier one was unreadable. A BadReport is recorded, not raised."""
        try:
            if self._format and not self._results.unreadable:
                read(self._format)
        except BadReport as error:
            self._results.unreadable = str(error)


def _plain_text(output: bytearray) -> str:
    return _COLOUR.sub("", output.decode(errors="replace"))
