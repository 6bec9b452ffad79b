"""Replays what real runners wrote. tests/runners/record.py records it, and says what each side is."""

import json
from pathlib import Path

import pytest
from unit.reports.runs import AUTO, JUNIT, judged, problem, read

RECORDED = Path(__file__).parents[2] / "runners/recorded"
EXIT_CODES = {path.parent.name: json.loads(path.read_text())["exit_codes"] for path in RECORDED.glob("*/runs.json")}
RUNNERS = sorted(EXIT_CODES)
SIDES = [(runner, side) for runner in RUNNERS for side in EXIT_CODES[runner]]

# Only the exit code tells of these.
UNREPORTED = {("node", "teardown"), ("jest", "unimportable"), ("tox", "crashed"), ("surefire", "crashed")}
# gotestsum's reruns look just like these.
LIKE_A_RERUN = {("node", "twin"), ("jest", "twin")}


def replay(runner, side, code=None):
    files = {path.name.partition(".")[2]: path.read_bytes() for path in sorted((RECORDED / runner).glob(f"{side}.*"))}
    return read(JUNIT, EXIT_CODES[runner][side] if code is None else code, files)


def test_every_project_is_recorded():
    assert sorted(path.name for path in (RECORDED.parent / "projects").iterdir()) == RUNNERS


@pytest.mark.parametrize(("runner", "side"), SIDES)
def test_pinbot_agrees_with_the_runner(runner, side):
    is_green = EXIT_CODES[runner][side] == 0

    assert is_green == (side in ("green", "flaky"))
    assert (problem(replay(runner, side), pinned=replay(runner, "green")) == "") == is_green


@pytest.mark.parametrize(("runner", "side"), [pair for pair in SIDES if pair not in UNREPORTED | LIKE_A_RERUN])
def test_the_report_alone_says_the_same(runner, side):
    assert (problem(replay(runner, side, code=0)) == "") == (EXIT_CODES[runner][side] == 0)


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_second_run_fails_the_same_tests(runner):
    green = judged(replay(runner, "green"))
    red = judged(replay(runner, "red"), pinned=replay(runner, "green"))

    again = judged(replay(runner, "again"), pinned=replay(runner, "red"), check=AUTO, promoted=[green])

    assert again.problems == [] and "newly skipped" not in again.counts
    assert "on the pinned image too" in problem(replay(runner, "again"), pinned=replay(runner, "red"))
    assert again.tests["already failing"] == red.tests["newly failing"]


@pytest.mark.parametrize(
    ("runner", "side"), [pair for pair in SIDES if pair[1] not in ("green", "flaky", "red", "again")]
)
def test_other_failures_are_not_excused_by_those(runner, side):
    assert problem(replay(runner, side), pinned=replay(runner, "red"), check=AUTO) != ""


@pytest.mark.parametrize("runner", ["gotestsum", "surefire"])
def test_reruns_that_a_report_lists_are_shown(runner):
    assert judged(replay(runner, "flaky")).counts["flaky"] == 1
