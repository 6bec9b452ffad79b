"""Which test of one run is which test of another, and the roster by which evidence remembers them.

A test's identity is its suite, group and name, less what changes from run to run. Where two tests of one run
would then be confused, it takes in as much more as tells them apart.
"""

import base64
import functools
import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from pinbot.core import formats
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import Case

_PASSING_DETAIL = re.compile(
    r"""
    0x[0-9a-f]{6,}                                     # an address
    | (?<=@)[0-9a-f]{4,8}\b                            # Java's
    | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}      # a UUID
    | \d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)? # a time
    | (?<=/tmp/)[\w.-]+                                # a temporary folder
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A suite's name may hold a shard, a process, a container or a version.
_NUMBER = re.compile(r"\b[0-9a-f]{7,}\b|\d+")
# The steadiest first. Runners add a `file` or a `root` in new versions, and a host's or report's name may be random.
_DISTINCTIONS = "suite", "file", "root", "report", "host", "group", "name"
_HASH_BYTES = 4


def identify(runs: Sequence[Collection[Case]]) -> list[dict[Case, Case]]:
    """Return each run's tests by identity: the name, less what changes between runs, and unique within each."""
    found: list[dict[Case, Case]] = [{} for _ in runs]
    confused: dict[Case, dict[int, list[Case]]] = defaultdict(dict)  # by identity, then by run
    shared: dict[Case, Case] = {}  # one copy of each identity, for all runs
    for number, run in enumerate(runs):
        for test in run:
            steady = _stable_identity(test)
            identity = shared.setdefault(steady, steady)
            first = found[number].setdefault(identity, test)
            if first is not test:
                confused[identity].setdefault(number, [first]).append(test)

    for identity, by_run in confused.items():
        for number, tests in enumerate(found):
            if identity in tests:
                by_run.setdefault(number, [tests.pop(identity)])

    for identity, by_run in confused.items():
        parts = distinctions(list(by_run.values()))
        for number, namesakes in by_run.items():
            for test in namesakes:
                found[number][identity._replace(**{part: getattr(test, part) for part in parts})] = test
    return found


def distinctions(runs: Sequence[Collection[Case]]) -> list[str]:
    """Return the fields of `Case` that it takes to tell apart the tests of each run."""

    def distinct(parts: list[str]) -> int:
        return sum(len({tuple(getattr(test, part) for part in parts) for test in run}) for run in runs)

    needed: list[str] = []
    for part in _DISTINCTIONS:
        if distinct([*needed, part]) > distinct(needed):
            needed.append(part)
    return needed


def _stable_identity(test: Case) -> Case:
    """Return a test's name, group and suite, less what changes from run to run."""
    group, suite = _stable_place(test.group, test.suite)
    return Case(_PASSING_DETAIL.sub("\0", test.name), group, suite)


@functools.lru_cache(maxsize=1024)
def _stable_place(group: str, suite: str) -> tuple[str, str]:
    return _PASSING_DETAIL.sub("\0", group), _NUMBER.sub("\0", _PASSING_DETAIL.sub("\0", suite))


def is_in_roster(test: Case, roster: set[bytes], *, has_namesakes: bool) -> bool:
    """Return whether a roster (tests' hashes) lists a test: by title, or if others share that, by all its fields."""
    return _hash(test if has_namesakes else [test.title]) in roster


def write_roster(tests: Iterable[Case]) -> str:
    """Return the hashes of a check's tests, for its evidence. docs/checks.md has the format."""
    return base64.b64encode(b"".join(_hash([test.title]) + _hash(test) for test in tests)).decode()


def read_roster(check: str, promoted: Sequence[Evidence]) -> set[bytes] | None:
    """Return the hashes of the tests that an image had when it was promoted, or None if its evidence lists none."""
    sources = [evidence for evidence in promoted if evidence.check == check]
    if not sources:  # the check is new, or had another name
        sources = [evidence for evidence in promoted if evidence.counts or evidence.result == formats.NOT_RUN]
    if not all(evidence.roster for evidence in sources):
        return None
    hashes: set[bytes] = set()
    for evidence in sources:
        try:
            packed = base64.b64decode(evidence.roster, validate=True)
        except (ValueError, TypeError):  # a damaged roster vouches for no test
            continue
        hashes.update(packed[start : start + _HASH_BYTES] for start in range(0, len(packed), _HASH_BYTES))
    return hashes


def _hash(parts: Sequence[str]) -> bytes:
    return hashlib.sha256("\n".join(parts).encode()).digest()[:_HASH_BYTES]
