"""What validation found, as it is stored in the registry."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

from pinbot.core import formats
from pinbot.core.contents.differences import Differences
from pinbot.core.formats import GATES, NOT_RUN, Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.validation.inventory import Inventory, PackageChange, compare
from pinbot.core.validation.results import OUTCOMES, Case, Results
from pinbot.util.parallel import once_property
from pinbot.util.secrets import masked_log

_PARTS = len(formats.BASELINE_TEST_FIELDS)


@dataclass
class Evidence(Document):
    """One check's verdict on one platform's manifest."""

    FORMAT = formats.EVIDENCE

    check: str
    platform: str = ""
    digest: str = ""
    result: str = NOT_RUN
    commit: str = ""
    where: str = ""  # "native", "emulated", "NVIDIA GPU" or "AMD GPU"
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    roster: str = ""  # every test that a passing check had, as identity.py writes it
    counts: dict[str, int] = field(default_factory=dict)  # of tests, by what became of them
    tests: dict[str, list[str]] = field(default_factory=dict)  # the first names of those worth showing
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)  # "value", and any "limit" and "pinned"
    links: list[list[str]] = field(default_factory=list)  # label and address: the staging commit, then its checks
    sizes: dict[str, int] = field(default_factory=dict)  # compressed: "image", "pinned", and "new" to pull; or "local"
    inventory: Inventory = field(default_factory=dict)
    pinned_inventory: Inventory = field(default_factory=dict)
    differences: Differences | None = None  # from the pinned image, besides the packages
    culprits: list[dict[str, Any]] = field(default_factory=list)  # the changes that made a check fail, if known
    waived: dict[str, list[str]] = field(default_factory=dict)  # by gate, the problems that did not block
    failed_gates: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # what the gates' findings only count, as "and 6 more"
    command: list[str] = field(default_factory=list)  # a check's, with its shell
    provenance: dict[str, str] = field(default_factory=dict)  # of the run that stored it

    @property
    def waivers(self) -> list[str]:
        """A warning for each problem that the recipe's `waive` let pass."""
        return [f"{gate} is waived: {problem}" for gate, problems in self.waived.items() for problem in problems]

    @property
    def changes(self) -> list[PackageChange] | None:
        """How the packages differ from the pinned image's, in the gates' evidence. None unless both are listed."""
        return compare(self.pinned_inventory, self.inventory) if self.pinned_inventory and self.inventory else None

    def to_brief_json(self) -> dict[str, Any]:
        """Return it for a command's output, without the fields that can run to megabytes."""
        bulky = "inventory", "pinned_inventory", "roster"
        return {name: value for name, value in self.to_json().items() if name not in bulky}


@dataclass
class Summary(Document):
    """Why an image was promoted and what validated it. It stands beside the production digest."""

    FORMAT = formats.SUMMARY

    name: str
    digest: str
    commit: str
    reasons: list[str]
    pinned_digest: str  # of the image that it was compared with
    checks: list[dict[str, Any]]
    provenance: dict[str, str] = field(default_factory=dict)  # of the promotion
    promoter: str = ""  # the `project_id` of the git repository that promoted it
    rules: list[str] = field(default_factory=list)  # a hash of each check and set of gates that it passed

    @property
    def evidence(self) -> list[Evidence]:
        return [Evidence.from_json(check) for check in self.checks]

    @property
    def gates(self) -> dict[str, Evidence]:
        return {found.platform: found for found in self.evidence if found.check == GATES}

    @once_property
    def changes(self) -> dict[str, list[PackageChange]]:
        """The packages that changed, for each platform on which both images list theirs."""
        found = {platform: gates.changes for platform, gates in self.gates.items()}
        return {platform: changes for platform, changes in found.items() if changes is not None}


@dataclass
class PinnedRun(Document):
    """A pinned image's test results or toolchain, stored so that the next candidate can be compared without it.

    It has no metric: those hold for one machine and hour.
    """

    FORMAT = formats.BASELINE

    digest: str
    exit_code: int = 0
    tests: list[list[str]] = field(default_factory=list)  # a test's parts, its outcome, and any of each listing
    inventory: Inventory = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)  # only earlier releases wrote any

    def __post_init__(self) -> None:
        if not isinstance(self.exit_code, int) or not all(map(_is_test_row, self.tests)):
            raise ValueError("these are no test results")

    @classmethod
    def of_check(cls, digest: str, results: Results) -> Self | None:
        """Return the results to store, or None if the run went wrong as a whole or a test's name has a credential."""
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


def project_id(remote_url: str) -> str:
    """Return a hash of a git remote's host and path, the same over SSH and HTTP and with any login."""
    address = re.sub(r"^(\w+://)?([^/]*@)?|(\.git)?/*$", "", remote_url.lower())
    return hash_of(re.sub(r":(\d+(?=/))?/*", "/", address, count=1))


def evidence_tag(digest: str, key: str) -> str:
    return formats.EVIDENCE_TAG.format(digest=hex_of(digest), key=key)


def summary_tag(digest: str) -> str:
    return formats.SUMMARY_TAG.format(digest=hex_of(digest))


def baseline_tag(digest: str, key: str) -> str:
    return formats.BASELINE_TAG.format(digest=hex_of(digest), key=key)


def _is_test_row(row: list[str]) -> bool:
    is_text = isinstance(row, list) and all(isinstance(part, str) for part in row)
    return is_text and len(row) > _PARTS and all(outcome in OUTCOMES for outcome in row[_PARTS:])
