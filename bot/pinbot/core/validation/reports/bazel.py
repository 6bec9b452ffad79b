"""The summary that `bazel test` prints: a line for each target."""

import re

from pinbot.core.validation.reports.format import ReportFormat
from pinbot.core.validation.results import ERROR, FAILED, FLAKY, PASSED, SKIPPED, Case, Results, shortened

_OUTCOMES = {
    "PASSED": PASSED,
    "FLAKY": FLAKY,
    "SKIPPED": SKIPPED,
    "FAILED TO BUILD": ERROR,
    "NO STATUS": ERROR,
    "INCOMPLETE": ERROR,
    "FAILED": FAILED,
    "TIMEOUT": FAILED,
}
_TARGET, _CACHED = r"(?:@[^\s/]*)?//\S+", r"\([\w/ ]*cached\)"
_LINE = re.compile(rf"^({_TARGET})[ \t]+(?:{_CACHED}[ \t]+)?({'|'.join(_OUTCOMES)})\b", re.MULTILINE)
_BUILD_FAILED, _TESTS_FAILED = 1, 3


class Bazel(ReportFormat):
    source = "its output"

    def read_lines(self, lines: str, results: Results) -> None:
        if "//" not in lines:
            return
        for target, status in _LINE.findall(lines):
            results.record(Case(shortened(target)), _OUTCOMES[status])

    def usual_exit_codes(self, failures: int) -> set[int]:
        return {_TESTS_FAILED}

    def may_explain(self, exit_code: int, results: Results) -> bool:
        # The target that did not build need not be a test.
        return exit_code != _BUILD_FAILED or results.has(ERROR)
