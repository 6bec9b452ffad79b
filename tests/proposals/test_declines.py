"""What a person said no to does not come back."""

import pytest

from support import images
from support.project import INI

pytestmark = pytest.mark.usefixtures("shared_builds")


def result(project, *args, **options):
    return project.pinbot("bump", "--json", *args, **options).images["ci_cpu"]["result"]


@pytest.fixture
def closed(project, github):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    github.close(1)


def revert(project, squash):
    project.merge(squash=squash)
    project.git("revert", "--no-edit", *(() if squash else ("--mainline=1",)), "HEAD")
    project.commit(message="Go on working")


def test_closing_declines_until_retry(project, github, closed):
    writes = len(github.writes)

    declined = project.pinbot("bump", env=project.without_engine())

    assert f"declined by closing {github.pulls[0].html_url}; --retry proposes it again" in declined.out
    assert len(github.writes) == writes
    assert result(project, "--retry") == "proposed"
    assert result(project) == "proposed"  # and stays so, while the new pull request is open
    assert [pull.state for pull in github.pulls] == ["closed", "open"]


def test_closing_declines_until_the_inputs_change(project, github, closed):
    github.git("branch", "-D", "pinbot/bump")
    project.commit({INI: project.read() + "max_age: 1s\n", "README.md": ""})
    assert result(project) == result(project, "--force") == "declined"

    project.change("ci_cpu", 2)

    assert result(project) == "proposed" and len(github.open_pulls) == 1


def test_an_image_built_elsewhere_is_declined_by_its_digest(project, github):
    staging = project.env["STAGING"].partition("/")[2] + "/ci_cpu"
    for tag, content in (("1", b"first"), ("2", b"first"), ("3", b"second")):
        images.push_image(project.host, staging, tag, busybox=True, files={"content": content})
    project.configure("", pins="ci_cpu:")
    project.pinbot("bump", "--tag", "1")
    github.close(1)

    assert [result(project, "--tag", tag) for tag in "123"] == ["declined", "declined", "proposed"]


@pytest.mark.parametrize("squash", [False, True], ids=["merged", "squashed"])
def test_reverting_declines_even_in_a_shallow_clone(project, github, tmp_path, squash):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.merge(squash=squash)
    project.change("ci_cpu", 2)
    project.pinbot("bump")
    revert(project, squash)
    project.git("clone", "--quiet", "--depth=1", f"file://{github.bare}", str(tmp_path / "shallow"))
    project.git("-C", str(tmp_path / "shallow"), "remote", "set-url", "origin", github.clone_url)

    assert result(project, cwd=tmp_path / "shallow") == "declined"
    assert github.open_pulls == []
    assert result(project, "--retry") == "proposed"
    project.merge(squash=squash)
    assert result(project) == "current"


def test_reverting_the_first_bump_declines_it_even_once_its_image_is_deleted(project, github):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    pin = project.proposed["ci_cpu"]
    revert(project, squash=False)
    assert result(project) == "declined"

    images.delete(pin)

    assert result(project) == "declined"


def test_going_back_to_earlier_inputs_is_no_decline(project, github):
    project.with_images("ci_cpu")
    for version in (2, 1):
        project.pinbot("bump")
        project.merge()
        project.change("ci_cpu", version)

    assert result(project) == "proposed"
    project.merge()
    project.pinbot("check", "--against", "HEAD^1")
    project.change("ci_cpu", 2)
    assert result(project) == "proposed"


def test_reverting_the_last_of_two_bumps_that_were_merged_together_declines_it(project):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.git("switch", "--quiet", "pinbot/bump")
    project.change("ci_cpu", 2)
    project.git("switch", "--quiet", "main")
    project.pinbot("bump")
    project.git("merge", "--quiet", "--no-ff", "--no-edit", "pinbot/bump")

    project.git("revert", "--no-edit", "HEAD^2")

    assert result(project) == "declined"
