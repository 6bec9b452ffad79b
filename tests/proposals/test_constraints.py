"""`constraints`: the pip package that broke a check is held back, and the line is proposed with the pins."""

import subprocess

import pytest

from support.project import INI
from support.releases import CONSTRAINTS, DOCKERFILE, pin_then_break, release

OTHERS = """
    [image reader]
    dockerfile: images/reader.Dockerfile
    [image apart]
    dockerfile: images/apart.Dockerfile
"""
OTHER_FILES = {
    "images/reader.Dockerfile": "FROM @BASE@\nCOPY constraints.txt /\n",
    "images/apart.Dockerfile": "FROM @BASE@\n",
}


def proposed_file(github):
    return subprocess.check_output(["git", "-C", github.bare, "show", f"pinbot/bump:{CONSTRAINTS}"])


def results(result):
    return {name: image["result"] for name, image in result.images.items()}


def test_the_line_is_proposed_kept_added_to_and_declined(project, github):
    written = b"\xef\xbb\xbf# held\r\nsix<2"
    pin_then_break(project, OTHERS, OTHER_FILES | {CONSTRAINTS: written}, "automerge: squash\nalerts: yes")
    project.commit({"images/apart.Dockerfile": "FROM @BASE@\nENV A=1\n"})

    bumped = project.pinbot("bump", "ci", "apart", "--json")

    assert results(bumped) == {"apart": "proposed", "ci": "proposed", "reader": "proposed"}
    assert bumped.json["pull_request"]["outcome"] == "opened" and not github.issues
    assert proposed_file(github) == written + b"\r\nmarkupsafe!=2.1.0\r\n"
    (pull,) = github.open_pulls
    assert "`markupsafe!=2.1.0`, which broke check fit of ci: " in pull.body
    assert "does not turn on auto-merge:**\n\n- it adds markupsafe" in pull.body and "also merges" not in pull.body

    project.commit({"README": "The base branch moves on.\n"})
    idle = project.pinbot("bump", "--json", env=project.without_engine())
    assert not idle.json["changed"] and set(results(idle).values()) == {"proposed"}
    assert {image["status"] for image in project.pinbot("status", "--json").json} == {"waiting"}

    project.commit(release("2.2.0"))
    project.pinbot("bump")
    assert proposed_file(github) == written + b"\r\nmarkupsafe!=2.1.0\r\n\r\nmarkupsafe!=2.2.0\r\n"

    github.close(pull.number)
    declined = project.pinbot("bump", "ci", code=1)
    assert "markupsafe!=2.2.0 was declined in http" in declined.err and not github.open_pulls


def test_after_the_merge_the_next_release_is_tried(project, github):
    pin_then_break(project, files={CONSTRAINTS: b""})
    project.pinbot("bump")
    github.close(github.open_pulls[0].number)
    project.pinbot("bump", "--retry")
    project.merge()

    assert project.read(CONSTRAINTS) == "markupsafe!=2.1.0\n"
    assert results(project.pinbot("bump", "--json")) == {"ci": "current"}
    project.commit(release("2.3.0"))
    project.pinbot("bump")
    assert "2.3.0" in github.open_pulls[0].body and "holds back" not in github.open_pulls[0].body


def test_pins_leave_the_pull_request_with_their_line(project, github):
    pin_then_break(project, OTHERS, OTHER_FILES)
    project.pinbot("bump")
    project.commit({INI: project.read().replace("[image reader]", "[image reader]\nhold: for now")})

    project.pinbot("bump", "apart")

    assert not github.open_pulls
    assert "reader reads the same file, and is on hold" in project.pinbot("bump", code=1).err


def test_a_reader_that_fails_with_the_line_keeps_it_out(project, github):
    strict = {"images/reader.Dockerfile": "FROM @BASE@\nCOPY constraints.txt /c\nRUN --network=none test ! -s /c\n"}
    pin_then_break(project, OTHERS, OTHER_FILES | strict)

    found = results(project.pinbot("bump", "--json", code=1))

    assert found == {"apart": "current", "ci": "failed", "reader": "failed"} and not github.open_pulls


@pytest.mark.parametrize(
    ("old", "new", "sign"),
    [
        ("--mount=source=constraints.txt,target=/c", "", "the file is not among its inputs"),
        ('$v" /c', '$v" /dev/null', "it still has markupsafe 2.1.0"),
    ],
)
def test_says_if_the_build_does_not_read_the_file(project, github, old, new, sign):
    pin_then_break(project, files={"images/Dockerfile": DOCKERFILE.replace(old, new)})

    failed = project.pinbot("bump", "--json", code=1)

    assert f"its build does not read {CONSTRAINTS} ({sign})" in failed.err and not github.open_pulls
    assert failed.images["ci"]["error"]["message"].startswith("Culprit: markupsafe 2.0.0 → 2.1.0")
