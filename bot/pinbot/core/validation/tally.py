"""What became of each test, over a check's attempts and its run on the pinned image. Sets hold identities."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from pinbot.core.config.checks import KnownFailures
from pinbot.core.validation.identity import distinctions, identify
from pinbot.core.validation.results import FAILED, FAILURES, FLAKY, PASSED, PASSES, SKIPPED, Case, Results
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line


class Outcomes:
    """One run's tests, by their identities."""

    def __init__(self, results: Results, tests: dict[Case, Case]) -> None:
        self.results = results
        self.tests = tests

    def having(self, *outcomes: str) -> set[Case]:
        return {identity for identity, test in self.tests.items() if self.results.tests[test] in outcomes}

    def failed_listings(self, identity: Case) -> set[int]:
        return self.results.failed_listings(self.tests[identity])


class Tally:
    def __init__(self, attempts: Sequence[Results], pinned: Results | None, known: KnownFailures) -> None:
        runs = [*attempts, pinned or Results()]
        identified = identify([run.tests for run in runs])
        *self._attempts, self.pinned = map(Outcomes, runs, identified)
        self.last = self._attempts[-1]

        self.failing = self._in_any_attempt(*FAILURES) - self._in_any_attempt(*PASSES)  # they never passed
        self.flaky = self._in_any_attempt(*FAILURES, FLAKY) - self.failing
        self.passed = self.last.having(PASSED) - self.flaky
        self.skipped = self.last.having(SKIPPED) - self.failing - self.flaky
        # Those that `known_failures` names, whether they passed in some attempt or not.
        self.named = {test for test in self.failing | self.flaky if self._is_named(test, known)}
        self.ran_before = self.pinned.having(*PASSES, FAILED)

    @once_property
    def tests(self) -> dict[Case, Case]:
        """Every test of the candidate, as it was last listed."""
        return {identity: test for run in self._attempts for identity, test in run.tests.items()}

    def failing_on_both(self) -> set[Case]:
        """Those that never passed, and of whose listings none failed that did not fail on the pinned image."""
        both = self.failing & self.pinned.having(*FAILURES)
        for run in self._attempts:
            failed = both & run.having(*FAILURES)
            both -= {test for test in failed if not run.failed_listings(test) <= self.pinned.failed_listings(test)}
        return both

    def vanished(self) -> set[Case]:
        """Those that ran on the pinned image, and that no attempt lists."""
        return self._less_the_renamed(self.ran_before - self.tests.keys())

    def never_reached(self) -> set[Case]:
        """Those that ran on the pinned image, and that the last attempt neither ran nor skipped."""
        # Of a module that it skips whole, pytest lists the module and none of its tests.
        modules = {test.title for test in self.skipped}
        absent = self.ran_before - self.last.tests.keys()
        return self._less_the_renamed({test for test in absent if not _is_in_any(test.title, modules)})

    def has_namesakes(self, test: Case) -> bool:
        return test.title in self._namesakes

    def labels(self, tests: set[Case], most: int) -> list[str]:
        """The first of them, as they are shown."""
        return [one_line(label) for label in heapq.nsmallest(most, map(self._label, tests))]

    def _label(self, identity: Case) -> str:
        """Its title, and where others have the same, what tells it from them."""
        test = self.tests.get(identity) or self.pinned.tests[identity]
        parts = [part for part in self._namesakes.get(identity.title, []) if part not in ("group", "name")]
        place = ", ".join(filter(None, (getattr(test, part) for part in parts)))
        return f"{test.title} ({place})" if place else test.title

    @once_property
    def _namesakes(self) -> dict[str, list[str]]:
        """For each title that several tests have, the parts in which they differ."""
        titles = Counter(identity.title for identity in self.tests)
        shared = defaultdict(list)
        for identity, test in self.tests.items():
            if titles[identity.title] > 1:
                shared[identity.title].append(test)
        return {title: distinctions([tests]) for title, tests in shared.items()}

    def _is_named(self, identity: Case, known: KnownFailures) -> bool:
        if not known.globs:
            return False
        test = self.tests[identity]
        return any(map(known.names, (test.name, test.title, self._label(identity))))

    def _less_the_renamed(self, absent: set[Case]) -> set[Case]:
        """Both images run the same tree. So a group that has gained as many names as it lost makes them up."""
        gained = self.last.having(*PASSES) - self.pinned.tests.keys()
        gains, losses = Counter(map(_group_of, gained)), Counter(map(_group_of, absent))
        return {test for test in absent if losses[_group_of(test)] > gains[_group_of(test)]}

    def _in_any_attempt(self, *outcomes: str) -> set[Case]:
        return {test for run in self._attempts for test in run.having(*outcomes)}


def _group_of(test: Case) -> tuple[str, str]:
    return test.suite, test.group


def _is_in_any(title: str, modules: set[str]) -> bool:
    return any(title[:end] in modules for end, character in enumerate(title) if character == ".")
