"""JUnit's XML. It has no standard: docs/checks.md lists the runners whose dialects were tried."""

import re
from dataclasses import dataclass

from pinbot.core.validation.reports.format import Files, ReportFormat
from pinbot.core.validation.reports.untidy_xml import read_elements
from pinbot.core.validation.results import (
    ERROR,
    FAILED,
    FAILURES,
    FLAKY,
    OUTCOMES,
    PASSED,
    SKIPPED,
    BadReport,
    Case,
    Results,
    shortened,
)
from pinbot.util import limits
from pinbot.util.text import one_line

Attributes = dict[str, str]

_COLOUR = re.compile(r"\ufffd\[[0-9;]*[A-Za-z]")  # mending the XML has replaced the escape that starts it
_SUITES = "testsuites", "testsuite"
_FAILURE_ELEMENTS = {
    "failure": FAILED,
    "error": ERROR,
    "rerunfailure": FAILED,  # Surefire's reruns of a test that never passed
    "rerunerror": ERROR,
    "flakyfailure": FLAKY,
    "flakyerror": FLAKY,
}
_SKIP_ELEMENTS = "skipped", "ignored"
_REMARKS = "system-out", "system-err", "properties", "property", "attachments", "attachment", "warning", "passed"
_STATUSES = {
    **dict.fromkeys(("", "run", "completed", "pass", "passed", "success", "successful", "ok"), PASSED),
    **dict.fromkeys(("notrun", "disabled", "suppressed", "skip", "skipped", "ignored", "pending", "untested"), SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure", "timeout", "timedout"), FAILED),
    **dict.fromkeys(("error", "errored", "aborted", "interrupted", "panicked", "undefined"), ERROR),
}
# Most runners; make; CTest; Catch2 3; nextest; cargo. Older Catch2 and Mocha give their number of failures.
_USUAL_EXIT_CODES = {1, 2, 8, 42, 100, 101}


class JUnit(ReportFormat):
    source = "$PINBOT_OUT/**/*.xml"

    def read_files(self, files: Files, results: Results) -> None:
        total = 0
        for path, size, file in files:
            if not path.lower().endswith(".xml"):
                continue
            total += size
            try:
                if total > limits.REPORT_BYTES:
                    raise BadReport(f"the reports are larger than {limits.REPORT_BYTES // limits.MB} MB")
                report = _Report(one_line(path, 1000), results)
                read_elements(file, report.start, report.end)
            except BadReport as error:
                raise BadReport(f"{one_line(path)}: {error}") from None

    def usual_exit_codes(self, failures: int) -> set[int]:
        return {*_USUAL_EXIT_CODES, failures}


@dataclass
class _Suite:
    name: str
    place: Case  # what its tests have in common
    declared: int  # the failures that its attributes count
    listed_before: int  # the report's failures when it began


@dataclass
class _Test:
    case: Case
    status: str
    outcome: str
    is_skipped: bool = False
    is_expected_to_fail: bool = False
    has_failure_element: bool = False


class _Report:
    """Reads one file."""

    def __init__(self, path: str, results: Results) -> None:
        self._results = results
        self._suites = [_Suite("", Case("", report=path), 0, 0)]
        # None is an element that holds no outcome: a remark, a failure's text, or one outside every suite.
        self._open: list[_Suite | _Test | None] = [None]
        self._listed = 0  # failures, so far

    def start(self, tag: str, attributes: Attributes) -> None:
        parent = self._open[-1]
        if tag in _SUITES:
            self._suites.append(self._start_suite(tag, attributes))
            self._open.append(self._suites[-1])
        elif tag == "testcase":
            self._open.append(self._start_test(attributes))
        else:
            if parent or (tag in _FAILURE_ELEMENTS and len(self._open) == 1):
                self._read_child(parent or self._suites[0], tag, attributes)
            self._open.append(None)

    def end(self) -> None:
        element = self._open.pop()
        if isinstance(element, _Test):
            self._end_test(element)
        elif isinstance(element, _Suite):
            self._suites.pop()
            if element.declared > self._listed - element.listed_before:
                self._record_stray_failure(element, "counts a failure that none of its tests has")

    def _start_suite(self, tag: str, attributes: Attributes) -> _Suite:
        name, outer = _text_attribute(attributes, "name"), self._suites[-1].place
        if tag == "testsuites":
            # gotestsum's root counts any line on standard error as an error.
            return _Suite("", outer._replace(root=name), _count_or_zero(attributes, "failures"), self._listed)
        path = " > ".join(filter(None, (outer.suite, _text_attribute(attributes, "package"), name)))
        place = outer._replace(
            suite=shortened(path),
            file=_text_attribute(attributes, "file") or outer.file,
            host=_text_attribute(attributes, "hostname") or outer.host,
        )
        # Not their sum: some runners count each failure as both.
        declared = max(_count_or_zero(attributes, "failures"), _count_or_zero(attributes, "errors"))
        return _Suite(name, place, declared, self._listed)

    def _start_test(self, attributes: Attributes) -> _Test:
        suite = self._suites[-1]
        name = _text_attribute(attributes, "name")
        group = _text_attribute(attributes, "classname") if "classname" in attributes else suite.name
        file = _text_attribute(attributes, "file") or suite.place.file
        case = suite.place._replace(name=name, group="" if group == name else group, file=file)

        status, result = (attributes.get(key, "").strip().lower() for key in ("status", "result"))
        outcome = PASSED
        for word in (status, result):
            if word not in _STATUSES:
                raise BadReport(f"test {one_line(case.title)} has the unknown status '{one_line(word, 40)}'")
            outcome = _combined_outcome(outcome, _STATUSES[word])
        if attributes.get("failure"):
            outcome = FAILED
        return _Test(case, status, outcome)

    def _read_child(self, parent: _Suite | _Test, tag: str, attributes: Attributes) -> None:
        """Apply an element inside a suite or test, such as <failure>, to its outcome. Refuse an unknown one."""
        if tag not in (*_FAILURE_ELEMENTS, *_SKIP_ELEMENTS, *_REMARKS):
            raise BadReport(f"it has the unknown element <{one_line(tag, 40)}>, which may be a failure")
        if tag in _FAILURE_ELEMENTS:
            self._listed += 1
            if isinstance(parent, _Suite):
                self._record_stray_failure(parent, f"has <{tag}> outside its tests")
            else:
                parent.outcome = _combined_outcome(parent.outcome, _FAILURE_ELEMENTS[tag])
                parent.has_failure_element = True
        elif tag in _SKIP_ELEMENTS and isinstance(parent, _Test):
            message = attributes.get("message", "SKIP")
            # CTest writes a test that it could not start as skipped; a real skip's message is SKIP_*.
            never_started = parent.status == "notrun" and not message.startswith("SKIP")
            parent.outcome = _combined_outcome(parent.outcome, ERROR if never_started else SKIPPED)
            parent.is_skipped = not never_started
            # Node and Catch2 list an expected failure as both skipped and failed.
            if attributes.get("type") == "todo" or "!mayfail" in message:
                parent.is_expected_to_fail = True

    def _end_test(self, test: _Test) -> None:
        if test.outcome in FAILURES and not test.has_failure_element:
            self._listed += 1
        # Where the report does not mark the failure as expected, only the runner's exit code can.
        is_allowed = test.is_skipped and test.outcome == FAILED and self._results.exit_code == 0
        outcome = SKIPPED if test.is_expected_to_fail or is_allowed else test.outcome
        if test.case.name:
            self._results.record(test.case, outcome)
        elif outcome in FAILURES:  # else it is the test at which pytest was interrupted
            self._record_stray_failure(self._suites[-1], "has a failure outside its tests")

    def _record_stray_failure(self, suite: _Suite, what: str) -> None:
        """Record a failure that belongs to no test, if it is the first."""
        if not self._results.unattributed:
            where = f"suite {one_line(suite.name)} in " if suite.name else ""
            self._results.unattributed = f"{where}{one_line(suite.place.report)} {what}"


def _combined_outcome(first: str, second: str) -> str:
    """Return the outcome of a test of which two are reported. It has passed only if both say so."""
    return max(first, second, key=lambda outcome: (outcome != PASSED, OUTCOMES.index(outcome)))


def _text_attribute(attributes: Attributes, key: str) -> str:
    if key not in attributes:
        return ""
    return shortened(_COLOUR.sub("", attributes[key]).strip())


def _count_or_zero(attributes: Attributes, key: str) -> int:
    text = attributes.get(key, "").strip()
    return int(text.lstrip("0")[:9] or 0) if text.isascii() and text.isdigit() else 0
