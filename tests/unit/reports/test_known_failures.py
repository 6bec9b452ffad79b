"""`known_failures`, and the roster that tells `auto` which tests are new."""

import pytest
from unit.reports.runs import JUNIT, case, check_of, judged, problem, ran, reported, suite

from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.verdict import is_worth_retrying, judge

BOTH = ran(old="passed", imports="failure")
GATES = Evidence("built-in gates", result="passed")


def knowing(value):
    return check_of(f"results: junit\nknown_failures: {value}")


def test_a_test_that_came_after_the_pinned_image_is_not_already_failing():
    said = problem(BOTH, pinned=BOTH, promoted=[GATES, judged(ran(old="passed"))])

    assert said.startswith("1 test newly failed: imports; the pinned image fails imports too, but was promoted before")


@pytest.mark.parametrize("then", ["passed", "skipped", "failure"])
def test_a_test_that_existed_then_is_already_failing(then):
    run = ran(old="passed", imports=then)

    found = judged(BOTH, pinned=BOTH, promoted=[GATES, judged(run, pinned=run)])

    assert (found.result, found.tests, found.warnings) == ("passed", {"already failing": ["imports"]}, [])


def test_a_new_check_has_only_new_tests_and_a_renamed_one_keeps_its_own():
    renamed = judged(ran(old="passed", imports="passed"), check=check_of("results: junit", name="before"))

    assert judged(BOTH, pinned=BOTH, promoted=[GATES]).result == "failed"
    assert judged(BOTH, pinned=BOTH, promoted=[GATES, renamed]).result == "passed"


def test_a_new_namesake_is_new_and_a_renamed_suite_is_not():
    png, jpeg = (suite(case("opens", "failure", "k"), name=name) for name in ("png", "jpeg"))
    promoted = [judged(reported(png), pinned=reported(png))]

    both = judged(reported(png + jpeg), pinned=reported(png + jpeg), promoted=promoted)

    assert both.tests == {"already failing": ["k.opens (png)"], "newly failing": ["k.opens (jpeg)"]}
    assert problem(reported(jpeg), pinned=reported(jpeg), promoted=promoted) == ""


@pytest.mark.parametrize(
    "then",
    [
        Evidence("unit", result="passed", counts={"passed": 1}),
        Evidence("renamed", result="passed", counts={"passed": 1}),
        Evidence("unit", result="not run"),
    ],
)
def test_a_summary_without_a_roster_shows_nothing_and_says_so(then):
    found = judged(BOTH, pinned=BOTH, promoted=[GATES, then])

    assert (found.result, found.counts["already failing"]) == ("passed", 1)
    assert found.warnings == ["the pinned image's summary lists no tests, so one that is already failing may be new"]


def test_a_damaged_roster_excuses_nothing():
    assert judged(BOTH, pinned=BOTH, promoted=[Evidence("unit", roster="not base64")]).result == "failed"


def test_a_roster_takes_11_bytes_a_test_whatever_its_name():
    run = ran(**{f"{'long' * 50}{number}": "passed" for number in range(1000)})

    assert 10_000 < len(judged(run).roster) <= 11_000


def test_none_lets_every_failure_block():
    assert problem(BOTH, pinned=BOTH, check=knowing("None")) == "1 test failed: imports"


@pytest.mark.parametrize(
    "globs", ["io.test_read[fp16]", "io.*", "test_read*", "a, *fp1?]", "\n  a b\n  io.test_?ead[*]", "none, io.*"]
)
@pytest.mark.parametrize("pinned", [None, ran(a="passed")])
def test_a_named_test_never_blocks_and_is_counted(globs, pinned):
    run = reported(suite(case("a"), case("test_read[fp16]", "failure", "io")))

    found = judged(run, pinned=pinned, check=knowing(globs), promoted=[GATES])

    assert (found.result, found.counts) == ("passed", {"passed": 1, "known to fail": 1})
    assert not is_worth_retrying(knowing(globs), [run], pytest.fail)


def test_the_tests_that_no_glob_names_are_as_auto():
    run = ran(named="failure", known="failure", broken="failure")

    found = judged(run, pinned=ran(named="passed", known="failure", broken="passed"), check=knowing("named"))

    assert found.tests == {"known to fail": ["named"], "already failing": ["known"], "newly failing": ["broken"]}


def test_a_named_test_hides_no_crash():
    pinned, check = ran(named="passed", later="passed"), knowing("named")

    assert problem(ran(named="failure"), pinned=pinned, check=check).endswith("1 test never ran")
    assert "do not explain" in problem(ran(3, named="failure", later="passed"), pinned=pinned, check=check)
    assert "SIGSEGV" in problem(ran(139, named="failure", later="passed"), pinned=pinned, check=check)


def test_brackets_are_part_of_a_name_with_their_commas():
    run = reported(suite(*(case(name, "failure") for name in ("t[1]", "t1", "t[x,y]"))))

    found = judged(run, check=knowing("t[1], t[x,y]"))

    assert found.tests == {"known to fail": ["t[1]", "t[x,y]"], "failed": ["t1"]}


@pytest.mark.parametrize("size", range(2, 6))
def test_fewer_tests_than_at_the_last_promotion_are_compared_with_the_pinned_image(size):
    whole = ran(**{f"t{number}": "passed" for number in range(size)})
    shrunk = ran(**{f"t{number}": "passed" for number in range(1, size)})
    promoted = [GATES, judged(whole)]

    assert judged(shrunk, pinned=whole, promoted=promoted).tests == {"newly skipped": ["t0"]}
    assert judged(shrunk, pinned=shrunk, promoted=promoted).tests == {}  # the tree has lost it
    assert judge(JUNIT, [whole], pytest.fail, lambda: promoted).result == "passed"


REPORT = '--junitxml="$PINBOT_OUT/unit.xml"'


@pytest.mark.parametrize(
    ("run", "said"),
    [
        (f"pytest {REPORT} && ./smoke", "a command after the tests"),
        (f"pytest {REPORT} &&\n  ./smoke", "a command after the tests"),
        (f"pytest a {REPORT} && pytest b --junitxml=$PINBOT_OUT/b.xml", "a command after the tests"),
        (f"pytest {REPORT}\n  ./smoke\nshell: bash -ec", "a command after the tests"),
        (f"set -e; pytest {REPORT}; ./smoke", "a command after the tests"),
        (f"pytest -x {REPORT}", "with -x,"),
        (f"python -m pytest \\\n  -xvs {REPORT}", "with -xvs,"),
        (f"pytest --maxfail=3 {REPORT}", "with --maxfail=3,"),
        ("ctest --stop-on-failure --output-junit $PINBOT_OUT/a.xml", "with --stop-on-failure,"),
        (f"make && pytest {REPORT}", ""),
        (f"mkdir -p $PINBOT_OUT/a && pytest {REPORT}", ""),
        (f"export OUT=$PINBOT_OUT\n  pytest {REPORT}\nshell: sh -ec", ""),
        (f"pytest {REPORT} || code=$?\n  ./smoke\n  exit $code\nshell: sh -ec", ""),
        (f"tar -x < data.tar && pytest {REPORT}", ""),
        (f"pytest -k 'not -x' {REPORT}", ""),
    ],
)
def test_an_excused_failure_that_keeps_something_from_running_is_a_warning(run, said):
    check = check_of(f"run: {run}\nresults: junit")

    excused = judged(BOTH, pinned=BOTH, check=check)

    assert excused.result == "passed"
    assert [said in warning for warning in excused.warnings] == ([True] if said else [])
    assert judged(ran(old="passed"), check=check).warnings == []
