"""Follows docs/tutorial.md, with its workflows under act."""

import pytest

from support.reader import Reader


@pytest.mark.long
def test_the_tutorial_ends_with_the_change_pinned(project, github, act):
    def succeeds(run):
        assert run.succeeded, run.log

    reader = Reader(project, "tutorial.md", {"busybox:1.37": project.base, "OWNER/pinbot@COMMIT": "./"})

    reader.follow(8)
    succeeds(act.push("bump.yml"))
    github.merge(1)
    reader.follow()
    first_pin = project.pins()["ci"]

    reader.follow(2)
    change = github.open_pull("refuse-two-names", "main", "Refuse two names")
    succeeds(act.pull_request("images.yml", change))
    reader.follow()

    github.merge(change.number, squash=True)
    succeeds(act.push("bump.yml"))
    reader.follow()
    github.merge(3)
    reader.finish()

    assert first_pin != project.pins()["ci"]
