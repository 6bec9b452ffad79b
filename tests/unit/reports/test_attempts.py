"""Retries, exit codes, and what failing on both images does not excuse."""

import pytest
from unit.reports.runs import AUTO, JUNIT, case, check_of, judged, problem, ran, read, reported, suite

from pinbot.core.validation.verdict import is_worth_retrying

KNOWN = {"a": "passed", "b": "failure"}
NOTHING = "no test ran, going by $PINBOT_OUT/**/*.xml"
UNEXPLAINED = "it exited with {}, which its known failures do not explain: {}"
LOST = "1 test passes on the pinned image, and is skipped or absent here"

# The candidate's run, the pinned image's if it differs, and what blocks.
ON_BOTH = {
    "known": (ran(**KNOWN), None, ""),
    "no report": (read(JUNIT), None, NOTHING),
    "no tests": (reported("<testsuites/>"), None, NOTHING),
    "all skipped": (ran(a="skipped"), None, "no test ran: every one was skipped"),
    "unexplained": (ran(1, a="passed"), None, "it exited with 1, which its results do not explain"),
    "timed out": (read(JUNIT, None, {"a.xml": case("a")}), None, "it timed out after 60m"),
    "killed": (
        ran(137, **KNOWN),
        None,
        "it exited with 137 (SIGKILL, as when memory runs out), which its results do not explain; 1 test failed: b",
    ),
    "other code": (ran(3, **KNOWN), ran(**KNOWN), UNEXPLAINED.format(3, "the pinned image gives 1")),
    "lower code": (ran(1, **KNOWN), ran(8, **KNOWN), UNEXPLAINED.format(1, "the pinned image gives 8")),
    "later line fails": (ran(1, **KNOWN), ran(0, **KNOWN), UNEXPLAINED.format(1, "the pinned image gives 0")),
    "fewer failures counted": (ran(1, **KNOWN), ran(2, a="failure", b="failure"), ""),
    "pin crashes at its end": (ran(**KNOWN), ran(139, **KNOWN), ""),
    "stopped early": (
        ran(**KNOWN),
        ran(**KNOWN, c="passed"),
        f"{LOST}: c; to allow that, add 'may_skip: c' to [check unit]",
    ),
    "none passes": (ran(b="failure"), None, "no test passed, which known_failures cannot excuse"),
    "exit hidden": (ran(0, a="failure"), ran(a="passed"), "1 test newly failed: a"),
    "added": (ran(**KNOWN), ran(a="passed"), "1 test newly failed: b"),
    "skipped before": (ran(**KNOWN), ran(a="passed", b="skipped"), "1 test newly failed: b"),
    "pin crashes": (
        ran(a="failure"),
        read(JUNIT, 139),
        "1 test failed: a; the pinned image gave no results to compare with",
    ),
}


@pytest.mark.parametrize("name", ON_BOTH)
def test_what_auto_excuses(name):
    candidate, pinned, expected = ON_BOTH[name]

    assert problem(candidate, pinned=pinned or candidate, check=AUTO) == expected


def test_without_results_the_exit_code_decides():
    plain = check_of()

    assert problem(read(plain, 1), pinned=read(plain, 1), check=plain) == "it exited with 1"
    assert judged(read(plain, 1), read(plain, 0), check=plain).warnings == ["flaky: on attempt 1, it exited with 1"]


def test_with_nothing_to_compare_with_every_failure_blocks():
    assert problem(ran(**KNOWN)) == "1 test failed: b"


def test_a_failure_that_is_skipped_on_retry_has_not_passed():
    first, second, pinned = (ran(a=outcome, b="passed") for outcome in ("failure", "skipped", "passed"))

    assert problem(first, second, pinned=pinned) == "1 test newly failed: a"


def test_retries_stop_at_the_first_pass():
    attempts = [read(JUNIT, 139), ran(a="failure"), ran(a="passed")]

    worth = [is_worth_retrying(JUNIT, attempts[:number], lambda: None) for number in (1, 2, 3)]
    found = judged(*attempts)

    assert worth == [True, True, False]
    assert (found.result, found.tests) == ("passed", {"flaky": ["a"]})
    assert found.warnings[0].startswith("flaky: on attempt 1, it exited with 139")


@pytest.mark.parametrize("known_failures", ["auto", "none", "a"])
def test_a_flaky_test_does_not_hide_a_later_command_that_always_fails(known_failures):
    """`tests && smoke`, where the last attempt never gets to `smoke`."""
    check = check_of(f"results: junit\nknown_failures: {known_failures}")
    smoke_fails, flaky_fails = ran(1, a="passed", b="passed"), ran(a="failure", b="passed")

    said = problem(smoke_fails, smoke_fails, flaky_fails, pinned=flaky_fails, check=check)

    assert said == "no attempt passed: on attempt 1, it exited with 1 though no test failed"
    assert is_worth_retrying(check, [smoke_fails, flaky_fails], lambda: flaky_fails)


@pytest.mark.parametrize("code", [0, 1])
def test_tests_that_take_turns_to_fail_are_retried_and_do_not_add_up_to_a_pass(code):
    turns = [ran(code, a="failure", b="passed"), ran(code, a="passed", b="failure")]

    assert is_worth_retrying(JUNIT, turns, pytest.fail)
    assert problem(*turns) == "no attempt passed: in the last, 1 flaky test failed: b"
    assert judged(*turns, ran(a="passed", b="passed")).counts == {"flaky": 2}


@pytest.mark.parametrize("code", [0, 1])
@pytest.mark.parametrize(
    "stray",
    [
        "<error/>",
        "<failure>in a hook</failure>",
        '<testcase name=""><failure/></testcase>',
        '<testsuite name="inner"><error message="cannot load"/></testsuite>',
        '<testsuite name="inner" errors="1"/>',
        f'<testsuite name="inner" failures="2">{case("c", "failure")}</testsuite>',
    ],
)
def test_a_failure_of_no_test_is_never_excused(stray, code):
    run = reported(suite(case("a"), case("b", "failure"), stray, name="all"), code)
    lenient = check_of("results: junit\nknown_failures: *")

    assert " in unit.xml " in problem(run, pinned=run)
    assert " in unit.xml " in problem(run, pinned=run, check=lenient)
    assert judged(reported(suite(case("a"), stray.replace('"c"', '"a"')), code)).result == "failed"


def test_a_retry_can_clear_a_failure_of_no_test():
    found = judged(reported(suite(case("a")) + "<error/>"), ran(a="passed"))

    assert found.warnings == ["flaky: on attempt 1, unit.xml has <error> outside its tests"]
