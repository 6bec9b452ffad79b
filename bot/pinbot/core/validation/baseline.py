"""What a pinned image gave, as it is stored so that the next candidate can be compared without it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Self

from pinbot.core import formats
from pinbot.core.oci.manifest import hex_of
from pinbot.core.validation.inventory import Inventory, Probe
from pinbot.core.validation.results import OUTCOMES, Case, Results
from pinbot.util.secrets import masked_log

_PARTS = len(formats.BASELINE_TEST_FIELDS)


@dataclass
class PinnedRun(formats.Document):
    """Of one check, or else of the listing of its packages. It has no metric: those hold for one machine and hour."""

    FORMAT = formats.BASELINE

    digest: str
    exit_code: int = 0
    tests: list[list[str]] = field(default_factory=list)  # a test's parts, its outcome, and any of each listing
    inventory: Inventory = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.exit_code, int) or not all(map(_is_test, self.tests)):
            raise ValueError("these are no test results")

    @classmethod
    def of_check(cls, digest: str, results: Results) -> Self | None:
        """None for a run that went wrong as a whole, which the next may not, or that names a credential."""
        if results.was_cut_short or results.unreadable or results.unattributed or not results.tests:
            return None
        tests = []
        for test, outcome in results.tests.items():
            parts = [getattr(test, name) for name in formats.BASELINE_TEST_FIELDS]
            tests.append([*parts, outcome, *results.repeats.get(test, ())])
        names = "\n".join(map("\n".join, results.tests))
        return cls(digest, results.exit_code or 0, tests) if masked_log(names) == names else None

    @property
    def results(self) -> Results:
        results = Results(self.exit_code)
        for row in self.tests:
            test = Case(**dict(zip(formats.BASELINE_TEST_FIELDS, row, strict=False)))
            results.tests[test], *repeats = row[_PARTS:]
            if repeats:
                results.repeats[test] = repeats
        return results

    @property
    def probe(self) -> Probe:
        return Probe(self.inventory, self.broken)


def baseline_tag(digest: str, key: str) -> str:
    return formats.BASELINE_TAG.format(digest=hex_of(digest), key=key)


def _is_test(row: list[str]) -> bool:
    is_text = isinstance(row, list) and all(isinstance(part, str) for part in row)
    return is_text and len(row) > _PARTS and all(outcome in OUTCOMES for outcome in row[_PARTS:])
