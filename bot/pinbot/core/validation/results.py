"""What one run of a check came to: its exit code, its tests and its metrics."""

import hashlib
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.util import limits

# From least to most telling: a test that is listed twice keeps the later of these.
OUTCOMES = SKIPPED, PASSED, FLAKY, ERROR, FAILED = "skipped", "passed", "flaky", "error", "failed"
PASSES, FAILURES = (PASSED, FLAKY), (ERROR, FAILED)
STDOUT, STDERR = 1, 2

# From here up, an exit code is a shell's or a signal's, and not a test runner's.
FIRST_SHELL_CODE = 124
_LONGEST_NAME = 300


class BadReport(Exception):
    """Says why a report cannot be read."""


class Case(NamedTuple):
    """A test, with all that a report says about which one it is."""

    name: str
    group: str = ""  # its class, module or package
    suite: str = ""
    file: str = ""  # of its source
    host: str = ""  # or the browser, for runners that put it there
    root: str = ""  # the report's own title
    report: str = ""  # the report's path

    @property
    def title(self) -> str:
        return f"{self.group}.{self.name}" if self.group else self.name


@dataclass
class Results:
    exit_code: int | None = None  # None: it was stopped at its time-out
    tests: dict[Case, str] = field(default_factory=dict)  # the most telling outcome of each
    repeats: dict[Case, list[str]] = field(default_factory=dict)  # every outcome of those listed twice
    metrics: dict[str, float] = field(default_factory=dict)  # the value nearest to breaking the limit, or the last
    unmeasured: dict[str, str] = field(default_factory=dict)  # why a metric could not be looked for
    unreadable: str = ""  # why its report could not be read
    unattributed: str = ""  # where its report first has a failure that belongs to no test
    _listed: int = 0

    def record(self, test: Case, outcome: str) -> None:
        """Add a test's outcome."""
        self._listed += 1
        if self._listed > limits.REPORT_TESTS:
            raise BadReport(f"it has more than {limits.REPORT_TESTS:,} tests")
        earlier = self.tests.get(test)
        if earlier is None:
            self.tests[test] = outcome
        else:
            self.tests[test] = max(earlier, outcome, key=OUTCOMES.index)
            self.repeats.setdefault(test, [earlier]).append(outcome)

    def mark_reruns(self) -> None:
        """Mark as flaky each name that failed and then passed, if exit code 0 shows that it is not two tests."""
        if self.exit_code != 0:
            return
        for test, outcomes in self.repeats.items():
            if self.tests[test] in FAILURES and outcomes[-1] in PASSES:
                self.tests[test] = FLAKY

    def has(self, *outcomes: str) -> bool:
        return any(outcome in outcomes for outcome in self.tests.values())

    @property
    def was_cut_short(self) -> bool:
        return self.exit_code is None or self.exit_code >= FIRST_SHELL_CODE


def shortened(name: str) -> str:
    """Return a name of bounded length. It keeps a hash of the whole, as parameters may differ only at their end."""
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}…{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    return sys.intern(name)  # retries and the pinned image's run share the names
