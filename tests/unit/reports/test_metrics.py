"""Numbers catch a check that exits 0 with a wrong or slow result."""

import pytest
from unit.reports.runs import check_of, judged, problem, read

from pinbot.core.validation.reader import RunReader
from pinbot.core.validation.results import STDERR, STDOUT
from pinbot.util import limits


def measuring(limit="", pattern=r"Error: (\S+)"):
    return check_of(f"metric.error: {pattern}\n" + (f"limit.error: {limit}" if limit else ""))


@pytest.mark.parametrize(
    ("output", "limit", "expected"),
    [
        ("Error: 3.5e-06\n", "<= 1e-4", ""),
        ("Error: 90\n", ">= 90", ""),
        ("Error: \x1b[31m0.5\x1b[0m\r\n", "<= 1", ""),
        ("Error: 90\n", "> 90", "is 90; the limit is > 90"),
        ("Error: 1.0000001\n", "<= 1", "is 1.0000001; the limit is <= 1"),
        ("gpu:0: Error: 0.9866", "<= 1e-4", "is 0.9866; the limit is <= 0.0001"),
        ("Error: 0\nError: 5\nError: 0\n", "<= 1", "is 5; the limit is <= 1"),
        ("done\n", "<= 1", "is missing"),
        ("done\n", "", "is missing"),
        ("Error: -nan\nError: 0\n", "<= 1", "is not a number"),
        ("Error: inf\n", ">= 1", "is not a number"),
        ("Error: unknown\n", "", "is not a number"),
    ],
)
def test_absolute_limits(output, limit, expected):
    check = measuring(limit)

    assert problem(read(check, output=output), check=check) == (expected and f"metric error {expected}")


def test_without_a_limit_the_last_value_is_shown():
    check = measuring()

    assert judged(read(check, output="Error: 7\nError: 3\n"), check=check).metrics == {"error": {"value": 3}}


@pytest.mark.parametrize(
    "pieces",
    [
        [(b"Error: 1", STDOUT), (b"noise\n", STDERR), (b"000\n", STDOUT)],
        [(b"Error: 1000 ", STDERR), *[(b"." * 60_000, STDERR)] * 4, (b" Error: 1\n", STDERR)],
        [(b"." * 200_000 + b" Error: 1000e", STDOUT), (b"0\n", STDOUT)],
    ],
    ids=["between the other stream's", "at the start of a long line", "where a long line is cut"],
)
def test_a_value_is_read_whole_from_output_in_pieces(pieces):
    check = measuring("<= 10")
    reader = RunReader(check)
    for piece, stream in pieces:
        reader.feed(piece, stream)

    assert problem(reader.finish(0, []), check=check) == "metric error is 1000; the limit is <= 10"


@pytest.mark.parametrize(
    ("before", "limit", "expected"),
    [
        ("Error: 0.02", "<= 1.2x", "metric error is 0.026; the limit is <= 1.2x of the pinned 0.02"),
        ("Error: 0.02", "<= 1.5x", ""),
        ("Error: 0.02", ">= 2x", "metric error is 0.026; the limit is >= 2x of the pinned 0.02"),
        ("", "<= 1.2x", "the pinned image gives no metric error, so the limit <= 1.2x cannot hold"),
    ],
)
def test_limits_against_the_pinned_image(before, limit, expected):
    check = measuring(limit)

    found = judged(read(check, output="Error: 0.026"), pinned=read(check, output=before), check=check)

    assert "; ".join(found.problems) == expected
    assert found.metrics == {"error": {"value": 0.026, "limit": limit} | ({"pinned": 0.02} if before else {})}


def test_a_regex_that_backtracks_without_end_fails_its_check(monkeypatch):
    monkeypatch.setattr(limits, "METRIC_SECONDS", 0.05)
    check = measuring("<= 1", r"(?:a|aa)+ (\d+)$")

    said = problem(read(check, output=f"a 1\n{'a' * 100} 1x\n"), check=check)

    assert said.startswith("metric error cannot be read: its regex is too slow")
