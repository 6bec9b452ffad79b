"""What runs do to an alert, and the text of its issue."""

import hashlib

import pytest

from pinbot.core.bases import Scope
from pinbot.errors import Refusal
from pinbot.features.alerts.alert import Alert, Failure, issue_body
from pinbot.features.alerts.failures import in_one_line

MAIN = Scope("main", "")
IMAGES = ["a", "b", "c"]
BROKEN, STOP = Failure.of("it broke", "pinbot build"), Failure.of("no token", "pinbot bump")


def test_a_run_speaks_only_for_its_images_and_for_those_that_are_gone():
    known = Alert({"a": BROKEN, "b": BROKEN, "retired": BROKEN})

    assert known.after_run({"c": BROKEN}, ["a", "c"], IMAGES) == Alert({"b": BROKEN, "c": BROKEN})
    assert not known.after_run({}, IMAGES, IMAGES)


@pytest.mark.parametrize(
    ("stops", "covered", "stays"),
    [
        ([[]], IMAGES, False),
        ([[]], ["a", "b"], True),
        ([["a"]], ["a"], False),
        ([["a"]], [], True),
        ([["a"], ["b"]], ["b"], True),
        ([[], ["a"]], ["a"], True),
    ],
)
def test_a_stop_lasts_until_a_run_for_its_images_ends(stops, covered, stays):
    alert = Alert()
    for names in stops:
        alert = alert.after_stop(STOP, names, {})

    assert bool(alert.after_run({}, covered, IMAGES)) == stays


def test_a_stop_clears_no_image():
    assert Alert({"a": BROKEN}).after_stop(STOP, [], {"b": BROKEN}).failures.keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("ci:20260301-120000-0123abcde is taken", "ci:20260302-021700-9f8e7d6c5 is taken", True),
        ("metric speed is 1.31, over 1.2", "metric speed is 1.4, over 1.2", True),
        ("tests failed: https://ci/runs/7", "tests failed: https://ci/runs/8", True),
        ("1 test failed: a; changed since the pinned image: x", "1 test failed: a; changed since the pinned: y", True),
        ("1 test failed: test_resnet18", "1 test failed: test_resnet50", False),
        ("it exited with 1", "it exited with 137", False),
    ],
)
def test_the_same_fault_keeps_its_first_wording(one, other, is_same):
    known = Alert({"a": Failure.of(one, "pinbot bump a")})

    assert (known.after_run({"a": Failure.of(other, "pinbot bump a")}, IMAGES, IMAGES) == known) == is_same


def test_the_text_reads_back_for_its_own_base_and_ini_and_images_words_stay_text():
    alert = Alert({"a": Failure.of("@everyone | <!-- --> #1", "pinbot build a")}, STOP, ["b"])

    body = issue_body(alert, MAIN, "https://ci.invalid/7")

    assert Alert.in_text(body.replace("\n", "\r\n"), MAIN) == alert
    assert Alert.in_text(body, Scope("release/1", "")) is Alert.in_text(body, Scope("main", "gpu.ini")) is None
    assert Alert.in_text(body[:-20] + " -->", MAIN) == Alert()
    assert "@everyone" not in body and "#1" not in body and body.count("<!--") - body.count("\\<!--") == 1


def test_a_thousand_failing_images_fit_and_none_is_forgotten():
    def noise(number):
        return " ".join(hashlib.sha256(f"{number} {word}".encode()).hexdigest()[:8] for word in range(60))

    alert = Alert({f"ci_{n}": Failure.of(noise(n), f"pinbot build ci_{n}") for n in range(1000)})

    body = issue_body(alert, MAIN, "")

    stored = Alert.in_text(body, MAIN)
    assert len(body) <= 65_536 and "1,000 images" in body
    assert stored.after_run(alert.failures, alert.failures, alert.failures) == stored


def test_a_reason_has_the_builds_last_error_and_neither_its_log_nor_a_credential(monkeypatch):
    monkeypatch.setenv("MIRROR_PASSWORD", "hunter2-for-alerts")
    log = "\n  | #5 0.1 noise\n  | ERROR: curl https://me:pw@mirror/x -u hunter2-for-alerts\n  the whole log: /x.log"

    assert in_one_line(Refusal(f"the build failed{log}")) == "the build failed: curl https://***@mirror/x -u ***"
