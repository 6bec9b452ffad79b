"""A test that passes on the pinned image must run on the candidate, unless `may_skip` names it."""

import pytest
from unit.reports.runs import JUNIT, case, check_of, judged, problem, ran, read, reported, suite

from pinbot.core.validation.verdict import is_worth_retrying, judge

PINNED = ran(a="passed", gpu="passed")
MAY_FAIL = '<testcase name="gpu"><skipped/><failure/></testcase>'
LOSSES = {
    "skipped": [ran(a="passed", gpu="skipped")],
    "absent": [ran(a="passed")],
    "replaced by others": [ran(a="passed", cpu="passed", new="passed")],
    "in the last attempt only": [ran(a="failure", gpu="passed"), ran(a="passed")],
    "allowed to fail": [reported(suite(case("a"), MAY_FAIL), 0)],
    "its twin still runs": [reported(suite(case("a"), case("gpu"), case("gpu", "skipped")))],
}


def skipping(value):
    return check_of(f"results: junit\nmay_skip: {value}")


@pytest.mark.parametrize("name", LOSSES)
def test_a_lost_test_blocks_unless_it_is_named(name):
    allowed = judged(*LOSSES[name], pinned=PINNED, check=skipping("g?u"))

    assert problem(*LOSSES[name], pinned=PINNED, check=skipping("other")) == (
        "1 test passes on the pinned image, and is skipped or absent here: gpu; "
        "to allow that, add 'gpu' to the list under may_skip in [check unit]"
    )
    assert (allowed.result, allowed.tests["newly skipped"]) == ("passed", ["gpu"])
    assert is_worth_retrying(JUNIT, LOSSES[name], lambda: PINNED)


@pytest.mark.parametrize("end", ["skipped", "failure"])
def test_one_that_the_pinned_image_does_not_pass_is_not_lost(end):
    assert judged(ran(a="passed"), pinned=ran(a="passed", gpu=end)).counts == {"passed": 1}


def test_each_key_allows_only_its_own_kind():
    assert "newly failed" in problem(ran(a="passed", gpu="failure"), pinned=PINNED, check=skipping("*"))
    assert "absent" in problem(ran(a="passed"), pinned=PINNED, check=check_of("results: junit\nknown_failures: *"))


def test_many_lost_tests_are_suggested_by_their_modules():
    lost = [case(f"t{number}", group=f"tests.{module}") for number in range(11) for module in ("gpu", "net")]

    said = problem(ran(a="passed"), pinned=reported(suite(case("a"), *lost)))

    assert said.endswith("and 19 more; to allow that, add 'may_skip: tests.gpu.*, tests.net.*' to [check unit]")


@pytest.mark.parametrize("pinned", [read(JUNIT, 1), ran(139, a="passed"), ran(2, module="error")])
def test_a_broken_pinned_image_can_be_replaced_but_not_quietly(pinned):
    found = judged(ran(a="passed"), pinned=pinned)

    assert found.result == "passed" and "could not all be compared: on the pinned image" in found.warnings[0]


def test_the_pinned_image_need_not_run_if_every_test_may_be_skipped():
    assert judge(skipping("*"), [ran(a="passed", b="skipped")], pytest.fail).result == "passed"
