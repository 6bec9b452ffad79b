"""Bazel's summary."""

import pytest
from unit.reports.runs import check_of, judged, problem, read

from pinbot.util import limits

BAZEL = check_of("results: bazel\nknown_failures: auto")
SUMMARY = """\
INFO: Found 6 test targets...
FAIL: //lib:known_test (see /cache/testlogs/lib/known_test/test.log)
//lib:cached_test                                     (cached) PASSED in 0.4s
//lib:sharded_test                                (1/4 cached) PASSED in 9.1s
  Stats over 4 runs: max = 9.1s, min = 2.0s, avg = 4.4s, dev = 2.8s
@@zlib+//:all_test                                             \x1b[32mPASSED\x1b[0m in 0.1s
//lib:windows_test                                            SKIPPED
//lib:network_test                                              FLAKY, failed in 1 out of 2 in 3.0s
//lib:known_test                                               FAILED in 3 out of 3 in 1.2s
  /cache/testlogs/lib/known_test/test.log
"""
FINE, NEW = "PASSED in 0.2s\n", "1 test newly failed: //lib:other_test"
UNEXPLAINED = "it exited with 1, which its known failures do not explain: the pinned image gives {}"


def ending(status, code):
    return read(BAZEL, code, output=f"{SUMMARY}//lib:other_test {status}")


@pytest.mark.parametrize(
    ("candidate", "pinned", "expected"),
    [
        (("FAILED in 0.2s", 3), (FINE, 3), NEW),
        (("TIMEOUT in 300.0s\n", 3), (FINE, 3), NEW),
        (("FAILED TO BUILD\n", 1), (FINE, 3), NEW),
        (("FAILED TO BUILD\n", 1), ("FAILED TO BUILD\n", 1), ""),
        ((FINE, 3), ("FAILED TO BUILD\n", 1), ""),
        ((FINE, 1), (FINE, 3), UNEXPLAINED.format(3)),  # a library did not build
        ((FINE, 1), (FINE, 1), UNEXPLAINED.format(1)),  # nothing shows that it is the same library
        ((FINE, 3), (FINE, 1), ""),
    ],
)
def test_endings(candidate, pinned, expected):
    assert problem(ending(*candidate), pinned=ending(*pinned), check=BAZEL) == expected


def test_each_status():
    found = judged(ending(FINE, 3), pinned=ending(FINE, 3), check=BAZEL)

    assert (found.result, found.counts) == ("passed", {"passed": 4, "skipped": 1, "flaky": 1, "already failing": 1})
    assert found.tests == {"flaky": ["//lib:network_test"], "already failing": ["//lib:known_test"]}


def test_many_tests_are_all_counted_and_few_are_named(monkeypatch):
    monkeypatch.setattr(limits, "REPORT_TESTS", 5000)
    many, too_many = (read(BAZEL, 3, output="".join(f"//t:{n} FAILED\n" for n in range(end))) for end in (5000, 5001))

    found = judged(many, pinned=many, check=BAZEL)

    assert (found.counts, len(found.tests["already failing"])) == ({"already failing": 5000}, 100)
    assert problem(too_many, check=BAZEL).startswith("its report cannot be read: it has more than 5,000 tests")
