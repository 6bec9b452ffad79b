"""`known_failures`, and the roster that tells `auto` which tests are new."""

import pytest
from unit.reports.runs import AUTO, case, check_of, judged, problem, ran, reported, suite

from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.verdict import is_worth_retrying

BOTH = ran(old="passed", imports="failure")
GATES = Evidence("built-in gates", result="passed")


def knowing(value):
    return check_of(f"results: junit\nknown_failures: {value}")


def with_auto(run, promoted=()):
    """The verdict on a run that is the same on both images."""
    return judged(run, pinned=run, check=AUTO, promoted=promoted)


@pytest.mark.parametrize(
    ("value", "edit"),
    [
        ("", "'known_failures: imports' to"),
        ("None", "'known_failures: imports' to"),
        ("other", "'imports' to the list under known_failures in"),
    ],
)
def test_without_auto_a_failure_on_both_images_blocks_and_is_explained(value, edit):
    assert problem(BOTH, pinned=BOTH, check=knowing(value)) == (
        "1 test fails, and fails on the pinned image too: imports; "
        f"to allow that, add {edit} [check unit], though nothing after the failing command would run"
    )


@pytest.mark.parametrize("value", ["auto", "*"])
@pytest.mark.parametrize("code", [0, 1])
def test_nothing_excuses_a_check_in_which_no_test_passed(value, code):
    run = ran(code, a="failure", b="failure", c="skipped")

    assert problem(run, pinned=run, check=knowing(value)) == "no test passed, which known_failures cannot excuse"


@pytest.mark.parametrize(
    "name", ["t[x,y]", "t[1]", "a, b", "it's", "100%", "${HOME}", "{file:x}", "#1", "auto", "None of it", "a*", "é (x)"]
)
def test_the_suggested_line_excuses_the_test_whatever_its_name(name):
    run = reported(suite(case("passes"), case(name, "failure"), case(f"{name}2", "failure")))
    line = problem(run, pinned=run).partition(" add '")[2].rpartition("' to ")[0]

    assert judged(run, check=check_of(f"results: junit\n{line}")).counts == {"passed": 1, "known to fail": 2}


def test_a_test_that_came_after_the_pinned_image_is_not_already_failing():
    (said,) = with_auto(BOTH, [GATES, judged(ran(old="passed"))]).problems

    assert "'auto' excuses no test that is newer than that image; to allow that, add 'imports' to the list" in said


@pytest.mark.parametrize("then", ["passed", "skipped", "failure"])
def test_a_test_that_existed_then_is_already_failing(then):
    run = ran(old="passed", imports=then)

    found = with_auto(BOTH, [GATES, with_auto(run)])

    assert (found.result, found.tests, found.warnings) == ("passed", {"already failing": ["imports"]}, [])


def test_a_new_check_has_only_new_tests_and_a_renamed_one_keeps_its_own():
    renamed = judged(ran(old="passed", imports="passed"), check=check_of("results: junit", name="before"))

    assert with_auto(BOTH, [GATES]).result == "failed"
    assert with_auto(BOTH, [GATES, renamed]).result == "passed"


def test_a_new_namesake_is_new_and_a_renamed_suite_is_not():
    png, jpeg = (suite(case("opens", "failure", "k"), name=name) for name in ("png", "jpeg"))
    passing = suite(case("a"))
    promoted = [with_auto(reported(passing + png))]

    both = with_auto(reported(passing + png + jpeg), promoted)

    assert both.tests == {"already failing": ["k.opens (png)"], "failed": ["k.opens (jpeg)"]}
    assert with_auto(reported(passing + jpeg), promoted).problems == []


@pytest.mark.parametrize(
    "then",
    [
        Evidence("unit", result="passed", counts={"passed": 1}),
        Evidence("renamed", result="passed", counts={"passed": 1}),
        Evidence("unit", result="not run"),
    ],
)
def test_a_summary_without_a_roster_shows_nothing_and_says_so(then):
    found = with_auto(BOTH, [GATES, then])

    assert (found.result, found.counts["already failing"]) == ("passed", 1)
    assert found.warnings == ["the pinned image's summary lists no tests, so one that is already failing may be new"]


def test_a_damaged_roster_excuses_nothing():
    assert with_auto(BOTH, [Evidence("unit", roster="not base64")]).result == "failed"


def test_a_roster_takes_11_bytes_a_test_whatever_its_name():
    run = ran(**{f"{'long' * 50}{number}": "passed" for number in range(1000)})

    assert 10_000 < len(judged(run).roster) <= 11_000


@pytest.mark.parametrize(
    "globs", ["io.test_read[fp16]", "io.*", "test_read*", "a, *fp1?]", "\n  a b\n  io.test_?ead[*]", "none, io.*"]
)
@pytest.mark.parametrize("pinned", [None, ran(a="passed")])
def test_a_named_test_never_blocks_and_is_counted(globs, pinned):
    run = reported(suite(case("a"), case("test_read[fp16]", "failure", "io")))

    found = judged(run, pinned=pinned, check=knowing(globs), promoted=[GATES])

    assert (found.result, found.counts) == ("passed", {"passed": 1, "known to fail": 1})
    assert not is_worth_retrying(knowing(globs), [run], lambda: pinned)


def test_globs_excuse_no_other_test_unless_auto_is_among_them():
    run = ran(named="failure", known="failure", broken="failure")
    pinned = ran(named="passed", known="failure", broken="passed")

    alone, and_auto = (judged(run, pinned=pinned, check=knowing(value)).tests for value in ("named", "named, Auto"))

    assert alone == {"known to fail": ["named"], "failed": ["known"], "newly failing": ["broken"]}
    assert and_auto == {"known to fail": ["named"], "already failing": ["known"], "newly failing": ["broken"]}


def test_a_named_test_hides_no_crash():
    pinned, check = ran(named="passed", later="passed"), knowing("named")

    assert "skipped or absent here: later" in problem(ran(named="failure"), pinned=pinned, check=check)
    assert "do not explain" in problem(ran(3, named="failure", later="passed"), pinned=pinned, check=check)
    assert "SIGSEGV" in problem(ran(139, named="failure", later="passed"), pinned=pinned, check=check)


def test_brackets_are_part_of_a_name_with_their_commas():
    run = reported(suite(*(case(name, "failure") for name in ("t[1]", "t1", "t[x,y]"))))

    found = judged(run, check=knowing("t[1], t[x,y]"))

    assert found.tests == {"known to fail": ["t[1]", "t[x,y]"], "failed": ["t1"]}
