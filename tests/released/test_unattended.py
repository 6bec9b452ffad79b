"""Today's pinbot takes over what cb36e8c left between two nights. unattended.py says what became of each image."""

import pytest
from released import recordings


@pytest.fixture(scope="module")
def released():
    return recordings.load("unattended", "cb36e8c")


@pytest.fixture
def project(restored):
    return restored


def test_a_followed_image_keeps_its_pin_and_its_summary(project, released):
    planned = project.pinbot("plan", "vendor", "tested", "tool", "--json").images
    assert {image["action"] for image in planned.values()} == {"current"}

    shown = project.pinbot("show", "vendor", "--json", env=project.without_engine()).json
    assert len(released["checks"]) == 2 and not recordings.lost(released["checks"], shown["checks"])


def test_upgrades_are_known_by_their_trailers(project):
    for pull in project.github.pulls:
        if pull.state != "open":
            pull.body = ""  # so that its marker cannot tell

    found = project.pinbot("upgrade", "tool", "app", "--dry-run", "--json").json

    assert {each["new"]: each["result"] for each in found["upgrades"]} == {"2.0.1": "declined", "1.0.1": "proposed"}


def test_the_alert_keeps_its_rows_and_gains_the_failure_that_a_stage_left(project, released, tmp_path):
    (issue,) = project.github.issues
    (large,) = (line for line in issue.body.splitlines() if line.startswith("| `large` |"))
    issue.body = issue.body.replace(large, "")  # so that only its marker can tell
    (tmp_path / "plan.json").write_text(released["plan"])

    project.pinbot("propose", "--plan", tmp_path / "plan.json", code=1)

    assert project.github.issues == [issue]
    assert large in issue.body and "exit code: 7" in issue.body
