"""Numbers catch a check that exits 0 with a wrong or slow result. Their tables are in tests/unit/reports."""

from validation.attempts import WAITING, conduct
from validation.candidates import Image, prepare_checks, take


def measuring(run, limit=""):
    return f"run: {run}\nmetric.error: Error: (\\S+)\n" + (f"limit.error: {limit}" if limit else "")


def test_a_first_image_has_nothing_to_be_slower_than(project):
    prepare_checks(project, {"speed": measuring("echo Error: 9", "<= 1.2x")})

    body = take(project, "bump").json["pull_request"]["body"]

    assert "metric error has no pinned image to be compared with" in body.partition("###")[0]


def test_a_noisy_metric_is_retried_and_the_pinned_image_runs_once(project):
    prepare_checks(project, {"speed": measuring(WAITING.removeprefix("run: "), "<= 1.2x\nretries: 3")}, pinned=Image())

    result, sides = conduct(project, "echo Error: 20", "echo Error: 10", "echo Error: 11")

    assert (result.code, sides) == (0, ["candidate", "pinned", "candidate"])
    assert "flaky: on attempt 1, metric error is 20; the limit is <= 1.2x of the pinned 10" in result.err
