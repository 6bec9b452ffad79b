"""The set of tests that a check had, in a form small enough to stand in its evidence. docs/checks.md has the format."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Sequence

from pinbot.core import formats
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import Case

_HASH_BYTES = 4


class TestSet:
    """Tests are given by their identities."""

    def __init__(self, hashes: set[bytes]) -> None:
        self._hashes = hashes

    def has(self, test: Case, *, has_namesakes: bool) -> bool:
        """A title that only one test has is enough, so that a suite can be renamed."""
        return _hash(test if has_namesakes else [test.title]) in self._hashes


def write_roster(tests: Iterable[Case]) -> str:
    packed = bytearray()
    for test in tests:
        packed += _hash([test.title]) + _hash(test)
    return base64.b64encode(packed).decode()


def read_roster(check: str, promoted: Sequence[Evidence]) -> TestSet | None:
    """The tests that existed when an image was promoted on this evidence; None if it does not tell."""
    if not promoted:
        return None
    sources = [each for each in promoted if each.check == check]
    if not sources:  # the check is new, or had another name
        sources = [each for each in promoted if each.counts or each.result == formats.NOT_RUN]
    if not all(each.roster for each in sources):
        return None
    hashes: set[bytes] = set()
    for each in sources:
        try:
            packed = base64.b64decode(each.roster, validate=True)
        except (ValueError, TypeError):  # a damaged roster vouches for no test
            continue
        hashes.update(packed[start : start + _HASH_BYTES] for start in range(0, len(packed), _HASH_BYTES))
    return TestSet(hashes)


def _hash(parts: Sequence[str]) -> bytes:
    return hashlib.sha256("\n".join(parts).encode()).digest()[:_HASH_BYTES]
