"""Per-test outcomes and metrics, read as streams so that their size costs no memory."""

from __future__ import annotations

import hashlib
import math
import re
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from pinbot.util import limits

# From least to most telling: a test that is reported twice keeps the later of these.
OUTCOMES = SKIPPED, PASSED, FLAKY, ERROR, FAILED = "skipped", "passed", "flaky", "error", "failed"
STDOUT, STDERR = 1, 2

_BAZEL_OUTCOMES = {
    "PASSED": PASSED,
    "FLAKY": FLAKY,
    "SKIPPED": SKIPPED,
    "FAILED TO BUILD": ERROR,
    "NO STATUS": ERROR,
    "INCOMPLETE": ERROR,
    "FAILED": FAILED,
    "TIMEOUT": FAILED,
}
_BAZEL_LINE = re.compile(
    rf"^((?:@[^\s/]*)?//\S+)[ \t]+(?:\([\w/ ]*cached\)[ \t]+)?({'|'.join(_BAZEL_OUTCOMES)})\b", re.MULTILINE
)
_JUNIT_OUTCOMES = {"failure": FAILED, "error": ERROR, "skipped": SKIPPED, "flakyFailure": FLAKY, "flakyError": FLAKY}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LONGEST_LINE = 100_000
_LONGEST_NAME = 300


class BadReport(Exception):
    pass


@dataclass
class Metric:
    """The values that one metric took in a run."""

    last: float
    least: float
    most: float


@dataclass
class Results:
    """What one run of a check came to."""

    exit_code: int | None = None  # None: it was stopped at its time-out
    tests: dict[str, str] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    unreadable: str = ""  # why its report could not be read
    repeats: Counter[str] = field(default_factory=Counter)  # further failures under one name, as from two programs

    def record(self, test: str, outcome: str) -> None:
        if len(test) > _LONGEST_NAME:  # long parameters may differ only at their end
            test = f"{test[:_LONGEST_NAME]}…{hashlib.sha256(test.encode()).hexdigest()[:12]}"
        test = sys.intern(test)  # retries and the baseline share the names
        if outcome == self.tests.get(test) == FAILED:
            self.repeats[test] += 1
        self.tests[test] = max(outcome, self.tests.get(test, SKIPPED), key=OUTCOMES.index)
        if len(self.tests) > limits.REPORT_TESTS:
            raise BadReport(f"it has more than {limits.REPORT_TESTS:,} tests")

    def having(self, *outcomes: str) -> set[str]:
        return {test for test, outcome in self.tests.items() if outcome in outcomes}


class OutputReader:
    """Finds metrics and Bazel's summary in output that arrives in pieces."""

    def __init__(self, results: Results, metrics: Mapping[str, re.Pattern[str]], *, bazel: bool) -> None:
        self._results = results
        self._metrics = metrics
        self._bazel = bazel
        self._unfinished = {STDOUT: b"", STDERR: b""}

    def feed(self, piece: bytes, stream: int = STDOUT) -> None:
        """Each stream has its own lines: one may write while the other is in the middle of a number."""
        if self._metrics or self._bazel:
            lines, newline, rest = (self._unfinished[stream] + piece.replace(b"\r", b"\n")).rpartition(b"\n")
            self._unfinished[stream] = rest[-_LONGEST_LINE:]
            if newline:
                self._read(lines)

    def close(self) -> None:
        for stream, rest in self._unfinished.items():
            if rest:
                self.feed(b"\n", stream)

    def _read(self, lines: bytes) -> None:
        text = _COLOUR.sub("", lines.decode(errors="replace"))
        for name, pattern in self._metrics.items():
            for match in pattern.finditer(text):
                self._measure(name, match[1] or "")
        if self._bazel and "//" in text and not self._results.unreadable:
            try:
                for target, status in _BAZEL_LINE.findall(text):
                    self._results.record(target, _BAZEL_OUTCOMES[status])
            except BadReport as error:
                self._results.unreadable = str(error)

    def _measure(self, name: str, text: str) -> None:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        seen = self._results.metrics.get(name, Metric(value, value, value))
        if math.isfinite(value) and math.isfinite(seen.last):
            self._results.metrics[name] = Metric(value, min(value, seen.least), max(value, seen.most))
        else:  # one bad value spoils the metric, whatever follows it
            self._results.metrics[name] = Metric(math.nan, math.nan, math.nan)


def read_junit(file: IO[bytes], results: Results) -> None:
    """Add a JUnit report's tests, in the dialects of pytest, CTest, GoogleTest and Surefire."""
    open_elements: list[str] = []
    suite = test = outcome = status = ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal suite, test, outcome, status
        if tag == "testsuite":
            suite = attributes.get("name", "")
        elif tag == "testcase":
            group, name = attributes.get("classname", suite), attributes.get("name", "")
            test = name if not name or group in ("", name) else f"{group}.{name}"
            status = attributes.get("status", "")
            is_skipped = status in ("notrun", "disabled") or attributes.get("result") == "skipped"
            outcome = SKIPPED if is_skipped else FAILED if status == "fail" else PASSED
        elif tag in _JUNIT_OUTCOMES and open_elements[-1:] == ["testcase"] and outcome != FAILED:
            # CTest writes a test that it could not start as skipped; a real skip's message is SKIP_*.
            never_started = status == "notrun" and not attributes.get("message", "SKIP").startswith("SKIP")
            outcome = ERROR if never_started else _JUNIT_OUTCOMES[tag]
        open_elements.append(tag)
        if len(open_elements) > limits.REPORT_DEPTH:
            raise BadReport(f"it is nested more than {limits.REPORT_DEPTH} deep")

    def end(tag: str) -> None:
        # A nameless test is the one at which pytest was interrupted, or GoogleTest's failure outside any test.
        if open_elements.pop() == "testcase" and (test or outcome in (FAILED, ERROR)):
            results.record(test or suite or "(no name)", outcome)

    def refuse_entity(*_: object) -> None:
        raise BadReport("it declares XML entities")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse_entity
    size = 0
    try:
        while piece := file.read(1 << 20):
            parser.Parse(piece)
            if (size := size + len(piece)) - parser.CurrentByteIndex > limits.REPORT_TAG_BYTES:
                raise BadReport(f"it has a tag or comment longer than {limits.REPORT_TAG_BYTES // limits.MB} MB")
        parser.Parse(b"", True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise BadReport(f"it is not well-formed XML ({error})") from None
