"""A failure is excused only by the same test's failure."""

from functools import partial

import pytest
from unit.reports import runs
from unit.reports.runs import AUTO, case, reported, suite

judged, problem = partial(runs.judged, check=AUTO), partial(runs.problem, check=AUTO)

# Ways in which reports tell two tests of one name apart: what holds a test, and the report's path.
PLACES = {
    "suite": ('<testsuite name="{place}">{test}</testsuite>', "unit.xml"),
    "outer suite": ('<testsuite name="{place}"><testsuite name="k">{test}</testsuite></testsuite>', "unit.xml"),
    "package": ('<testsuite package="{place}" name="k">{test}</testsuite>', "unit.xml"),
    "source file": ('<testsuite name="k" file="{place}.js">{test}</testsuite>', "unit.xml"),
    "browser": ('<testsuite name="k" hostname="{place}">{test}</testsuite>', "unit.xml"),
    "root": ('<testsuites name="{place}"><testsuite name="k">{test}</testsuite></testsuites>', "unit.xml"),
    "report": ('<testsuite name="pytest">{test}</testsuite>', "{place}.xml"),
    "folder": ('<testsuite name="pytest">{test}</testsuite>', "{place}/unit.xml"),
}


def placed(kind, ends):
    holder, path = PLACES[kind]
    files = {}
    for place, end in ends.items():
        own = path.format(place=place)
        files[own] = files.get(own, "") + holder.format(place=place, test=case("opens", end, "k"))
    return reported(files)


@pytest.mark.parametrize("places", [("png", "jpeg"), ("py311", "py312")])
@pytest.mark.parametrize("kind", PLACES)
def test_namesakes_are_told_apart_in_any_order(kind, places):
    first, second = places
    pinned = placed(kind, {first: "failure", second: "passed"})

    same = placed(kind, {second: "passed", first: "failure"})
    swapped = placed(kind, {second: "failure", first: "passed"})

    assert judged(same, pinned=pinned).counts == {"passed": 1, "already failing": 1}
    assert problem(swapped, pinned=pinned).startswith(f"1 test newly failed: k.opens ({second}")


@pytest.mark.parametrize("kind", PLACES)
def test_a_namesakes_pass_is_no_retry(kind):
    both = placed(kind, {"png": "failure", "jpeg": "passed"})

    assert problem(both, placed(kind, {"jpeg": "passed"})).startswith("1 test failed: k.opens (png")


def test_a_test_of_another_suite_is_another_test():
    assert "newly failed" in problem(placed("suite", {"png": "failure"}), pinned=placed("suite", {"jpeg": "failure"}))


def test_one_name_that_fails_in_one_more_report_is_newly_failing():
    known, good = suite(case("a"), case("b", "failure")), suite(case("a"))

    said = problem(reported({"1.xml": known, "2.xml": known}, 0), pinned=reported({"1.xml": known, "2.xml": good}, 0))

    assert said == "1 test newly failed: b (2.xml)"


def listed(*ends, code=None, more=""):
    return reported(suite(*(case("t", end) for end in ends), more), code)


def test_twins_are_told_apart_by_their_order():
    pinned = listed("failure", "passed")

    assert problem(listed("failure", "passed", more=case("a")), pinned=pinned) == ""
    assert problem(listed("passed", "failure"), pinned=pinned) == "1 test newly failed: t"
    assert problem(listed("failure", "failure"), pinned=pinned) == "1 test newly failed: t"
    assert problem(listed("failure", "error"), pinned=listed("failure")) == "1 test newly failed: t"


def test_failed_and_then_passed_is_a_rerun_only_if_the_runner_says_so():
    assert judged(listed("failure", "error", "passed", code=0)).counts == {"flaky": 1}
    assert problem(listed("failure", "passed", code=1)) == "1 test failed: t"
    assert problem(listed("passed", "failure", code=0)) == "1 test failed: t"
    assert problem(listed("failure", "skipped", code=0)) == "1 test failed: t"


def test_a_known_failure_does_not_make_a_rerun_of_two_listings():
    pinned = reported(suite(case("known", "failure"), case("t")))
    run = reported(suite(case("known", "failure"), case("t", "failure"), case("t")))

    assert problem(run, pinned=pinned) == "1 test newly failed: t"


CHANGING = [
    ("opens[Decoder@1b6d3586]", "opens[Decoder@fcd6521]"),
    ("opens[&lt;Decoder object at 0x7f3a5c0d2e80&gt;]", "opens[&lt;Decoder object at 0x7f99aa01b310&gt;]"),
    ("opens[/tmp/tmpab3_x/a.png]", "opens[/tmp/tmpzz91q/a.png]"),
    ("opens 123e4567-e89b-12d3-a456-426614174000", "opens 9b2f0c1e-0000-4abc-8def-0123456789ab"),
    ("opens at 2026-01-02T03:04:05.678", "opens at 2026-01-03T09:00:01.002"),
]


@pytest.mark.parametrize("names", CHANGING)
def test_a_passing_test_may_change_its_name_beside_a_known_failure(names):
    candidate, pinned = (reported(suite(case(name, group="k"), case("known", "failure"))) for name in names)

    found = judged(candidate, pinned=pinned)

    assert (found.result, found.counts) == ("passed", {"passed": 1, "already failing": 1})


@pytest.mark.parametrize("names", CHANGING)
def test_a_failing_test_is_known_through_what_changes_in_its_name(names):
    candidate, pinned = (reported(suite(case("a"), case(name, "failure"))) for name in names)

    assert judged(candidate, pinned=pinned).counts == {"passed": 1, "already failing": 1}


def test_constants_that_look_like_addresses_still_tell_tests_apart():
    def run(*ends):
        return reported(suite(*map(case, ("reads[0xdeadbeef]", "reads[0xcafebabe]"), ends)))

    said = problem(run("passed", "failure"), pinned=run("failure", "passed"))

    assert said == "1 test newly failed: reads[0xcafebabe]"


def test_a_report_may_change_its_path_title_host_and_numbers():
    def run(word, number):
        tests = case("a", group="k") + case("b", "failure", "k")
        xml = f'<testsuites name="{word}"><testsuite name="run {number}" hostname="{word}">{tests}</testsuite>'
        return reported({f"{word}.xml": f"{xml}</testsuites>"})

    assert judged(run("qzx", 17), pinned=run("abw", 4242)).counts == {"passed": 1, "already failing": 1}
