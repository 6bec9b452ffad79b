"""Checkouts that a pull request must not be made from."""

import pytest

from support import images
from support.project import INI

RELEASE = "release/1.0"
STAGING = "staging_branch: trial\nrequired_checks: tests\nstaging_timeout: 5s"


@pytest.fixture
def take(project):
    """Runs a command on an image that is in staging already, so that nothing is built."""

    def take(*args, tag="1", **options):
        images.push_image(project.host, f"{project.namespace}/staging/ci_cpu", tag, labels={"tag": tag})
        return project.pinbot(*args, "ci_cpu", "--tag", tag, **options)

    return take


def commit_privately(project, files):
    project.write(files)
    project.git("add", "--all")
    project.git("commit", "--quiet", "--message", "Not for the public yet")
    return project.git("rev-parse", "HEAD")


def test_no_command_publishes_commits_that_were_not_pushed(project, github, take):
    project.configure("[image ci_cpu]", pins="ci_cpu:")
    for tag in "01":
        take("bump", tag=tag)
        project.merge()
    take("bump", tag="2")
    private = commit_privately(project, {"notes.txt": "private\n"})
    writes = len(github.writes)

    refused = [take("bump", tag="3", code=2), take("plan", "--check-access", tag="3", code=2)]
    refused += [project.pinbot(*words, code=2) for words in (["bump"], ["upgrade"], ["rollback", "ci_cpu"])]
    commit_privately(project, {INI: project.read().replace("[pinbot]", "[pinbot]\n" + STAGING)})
    refused += [take("bump", "--here", tag="3", code=2), take("validate", tag="3", code=2)]

    for result in refused:
        assert "no branch on GitHub has" in result.err and "'git push'" in result.err and "--here" in result.err
    assert len(github.writes) == writes and private not in github.git("rev-list", "--all")


def test_a_detached_release_is_not_proposed_into_main(project, github, take, share):
    project.configure("[image ci_cpu]", pins="ci_cpu:", settings="base: main, release/*")
    project.git("switch", "--quiet", "--create", RELEASE)
    share({"fix.txt": ""})
    project.git("switch", "--quiet", "--detach")

    assert "--base" in take("bump", code=2).err and not github.pulls
    take("bump", "--base", RELEASE)
    project.git("switch", "--quiet", "--detach", "main")
    take("bump")

    assert [pull.base for pull in github.pulls] == [RELEASE, "main"]
