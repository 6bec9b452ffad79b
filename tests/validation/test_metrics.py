"""Numbers catch a check that exits 0 with a wrong or slow result."""

from validation.attempts import WAITING, conduct
from validation.candidates import Image, evidence, prepare_checks, problems, take


def measuring(run, limit=""):
    return f"run: {run}\nmetric.error: Error: (\\S+)\n" + (f"limit.error: {limit}" if limit else "")


def test_absolute_limits(project):
    checks = {
        "within": measuring("echo Error: 3.5e-06", "<= 1e-4"),
        "at_the_limit": measuring("echo Error: 90", ">= 90"),
        "strict": measuring("echo Error: 90", "> 90"),
        "barely": measuring("echo Error: 1.0000001", "<= 1"),
        "no_newline": measuring("printf 'gpu:0: Error: 0.9866'", "<= 1e-4"),
        "worst_of_many": measuring("echo Error: 0; echo Error: 5; echo Error: 0", "<= 1"),
        "coloured": measuring(r"printf 'Error: \033[31m0.5\033[0m\r\n' >&2", "<= 1"),
        "in_pieces": measuring("printf 'Error: 1'; sleep 0.2; echo noise >&2; sleep 0.2; echo 000", "<= 10"),
        "no_limit": measuring("echo Error: 7; echo Error: 3"),
    }
    prepare_checks(project, checks)

    found = evidence(take(project, "validate", code=1))

    assert problems(found) == {
        **dict.fromkeys(("within", "at_the_limit", "coloured", "no_limit"), ""),
        "strict": "metric error is 90; the limit is > 90",
        "barely": "metric error is 1.0000001; the limit is <= 1",
        "no_newline": "metric error is 0.9866; the limit is <= 0.0001",
        "worst_of_many": "metric error is 5; the limit is <= 1",
        "in_pieces": "metric error is 1000; the limit is <= 10",
    }
    assert found["no_limit"]["metrics"] == {"error": {"value": 3}}


def test_a_metric_that_is_missing_or_not_a_number_fails(project):
    checks = {
        "missing": measuring("echo done", "<= 1"),
        "missing_without_limit": measuring("echo done"),
        "nan": measuring("echo Error: -nan; echo Error: 0", "<= 1"),
        "infinite": measuring("echo Error: inf", ">= 1"),
        "word": measuring("echo Error: unknown"),
    }
    prepare_checks(project, checks)

    assert problems(evidence(take(project, "validate", code=1))) == {
        **dict.fromkeys(("missing", "missing_without_limit"), "metric error is missing"),
        **dict.fromkeys(("nan", "infinite", "word"), "metric error is not a number"),
    }


def test_limits_against_the_pinned_image(project):
    checks = {
        "slower": measuring("cat /time", "<= 1.2x"),
        "tolerated": measuring("cat /time", "<= 1.5x"),
        "too_low": measuring("cat /time", ">= 2x"),
        "unknown_before": measuring("cat /new; true", "<= 1.2x"),
    }
    prepare_checks(project, checks, Image({"time": "Error: 0.026", "new": "Error: 1"}), Image({"time": "Error: 0.02"}))

    found = evidence(take(project, "validate", code=1))

    assert problems(found) == {
        "slower": "metric error is 0.026; the limit is <= 1.2x of the pinned 0.02",
        "tolerated": "",
        "too_low": "metric error is 0.026; the limit is >= 2x of the pinned 0.02",
        "unknown_before": "the pinned image gives no metric error, so the limit <= 1.2x cannot hold",
    }
    assert found["tolerated"]["metrics"] == {"error": {"value": 0.026, "limit": "<= 1.5x", "pinned": 0.02}}


def test_a_first_image_has_nothing_to_be_slower_than(project):
    prepare_checks(project, {"speed": measuring("echo Error: 9", "<= 1.2x")})

    body = take(project, "bump").json["pull_request"]["body"]

    assert "metric error has no pinned image to be compared with" in body.partition("###")[0]


def test_a_noisy_metric_is_retried_and_the_pinned_image_runs_once(project):
    prepare_checks(project, {"speed": measuring(WAITING.removeprefix("run: "), "<= 1.2x\nretries: 3")}, pinned=Image())

    result, sides = conduct(project, "echo Error: 20", "echo Error: 10", "echo Error: 11")

    assert (result.code, sides) == (0, ["candidate", "pinned", "candidate"])
    assert "flaky: on attempt 1, metric error is 20; the limit is <= 1.2x of the pinned 10" in result.err
