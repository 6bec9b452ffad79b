"""What became of each test, over a check's attempts and its run on the pinned image. Sets hold identities."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pinbot.core.config.checks import glob_for, matches_test
from pinbot.core.validation.identity import distinctions, identify
from pinbot.core.validation.results import FAILURES, FLAKY, PASSED, PASSES, SKIPPED, Case, Results
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property
from pinbot.util.secrets import masked_log
from pinbot.util.text import one_line

_NAMES_IN_A_LINE, _GLOBS_IN_A_LINE = 20, 100


class Outcomes(NamedTuple):
    """One run's tests, by their identities."""

    results: Results
    tests: dict[Case, Case]

    def having(self, *outcomes: str) -> set[Case]:
        """Return the tests whose outcome is one of these."""
        return {identity for identity, test in self.tests.items() if self.results.tests[test] in outcomes}

    def listings(self, identity: Case, *outcomes: str) -> set[int]:
        """Return the positions, among the times that the run lists a test, of those with one of these outcomes."""
        if not (test := self.tests.get(identity)):
            return set()
        listed = self.results.repeats.get(test) or [self.results.tests[test]]
        return {position for position, outcome in enumerate(listed) if outcome in outcomes}


class Tally:
    """Sorts a check's tests into failing, flaky, passed and skipped."""

    def __init__(self, attempts: Sequence[Results], pinned: Results | None) -> None:
        runs = [*attempts, pinned or Results()]
        identified = identify([run.tests for run in runs])
        *self._attempts, self.pinned = map(Outcomes, runs, identified)
        self.last = self._attempts[-1]
        # Every test of the candidate, as it was last listed.
        self.tests = {identity: test for run in self._attempts for identity, test in run.tests.items()}

        self.failing = self._in_any_attempt(*FAILURES) - self._in_any_attempt(*PASSES)  # they never passed
        self.flaky = self._in_any_attempt(*FAILURES, FLAKY) - self.failing
        self.passed = self.last.having(PASSED) - self.flaky
        self.skipped = self.last.having(SKIPPED) - self.failing - self.flaky

    def failing_on_both(self) -> set[Case]:
        """Return the tests that never passed, and whose every failure the pinned image has too."""
        both = self.failing & self.pinned.having(*FAILURES)
        for run in self._attempts:
            failed = both & run.having(*FAILURES)
            both -= {test for test in failed if run.listings(test, *FAILURES) - self.pinned.listings(test, *FAILURES)}
        return both

    def lost(self) -> set[Case]:
        """Return the tests that pass on the pinned image, and that the last attempt skipped or did not list."""
        last, pinned = self.last, self.pinned

        def is_lost(test: Case) -> bool:
            # Where two tests are listed alike, the one that still runs must not stand in for the other.
            has_more_skips = len(last.listings(test, SKIPPED)) > len(pinned.listings(test, SKIPPED))
            return has_more_skips or not last.listings(test, *PASSES, *FAILURES)

        return set(filter(is_lost, pinned.having(*PASSES) - self.failing))

    def matching(self, globs: list[str], tests: set[Case]) -> set[Case]:
        """Return the tests whose bare name, title or label one of the globs matches."""

        def matches(identity: Case) -> bool:
            test = self._as_listed(identity)
            return any(matches_test(globs, name) for name in (test.name, test.title, self._label(identity)))

        return set(filter(matches, tests)) if globs else set()

    def globs(self, tests: set[Case]) -> list[str]:
        """Return globs that name these tests: one each or, if they are many, one for each class or module."""
        globs = set()
        for identity in tests:
            group = self._as_listed(identity).group if len(tests) > _NAMES_IN_A_LINE else ""
            globs.add(f"{glob_for(group)}.*" if group else glob_for(self._label(identity)))
        return heapq.nsmallest(_GLOBS_IN_A_LINE, globs)

    def has_namesakes(self, test: Case) -> bool:
        return test.title in self._namesakes

    def labels(self, tests: set[Case], most: int) -> list[str]:
        """Return the names to show for the first `most` of these tests."""
        return [one_line(masked_log(label)) for label in heapq.nsmallest(most, map(self._label, tests))]

    def _label(self, identity: Case) -> str:
        """Return a test's title and, where others have the same, what tells it from them."""
        test = self._as_listed(identity)
        parts = [part for part in self._namesakes.get(identity.title, []) if part not in ("group", "name")]
        place = ", ".join(filter(None, (getattr(test, part) for part in parts)))
        return f"{test.title} ({place})" if place else test.title

    @once_property
    def _namesakes(self) -> dict[str, list[str]]:
        """For each title that several tests have, the parts in which they differ."""
        tests = self.pinned.tests | self.tests
        titles = Counter(identity.title for identity in tests)
        shared = grouped((identity.title, test) for identity, test in tests.items() if titles[identity.title] > 1)
        return {title: distinctions([tests]) for title, tests in shared.items()}

    def _as_listed(self, identity: Case) -> Case:
        return self.tests.get(identity) or self.pinned.tests[identity]

    def _in_any_attempt(self, *outcomes: str) -> set[Case]:
        return {test for run in self._attempts for test in run.having(*outcomes)}
