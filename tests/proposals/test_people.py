"""A person's commits on the bot's branch."""

import pytest

from support.project import INI

CHECK = '[check fit]\nrun: test "$(cat /version)" = 1 || test -f fix.txt'


@pytest.fixture(autouse=True)
def waiting(project, github):
    project.with_images("ci_cpu", "ci_lint", recipe="checks: fit", more=CHECK)
    project.pinbot("bump")
    return github.pulls[0]


@pytest.fixture
def push(project, github):
    """Commits on the bot's branch as a person would, and leaves no trace of it in the project's clone."""

    def push(files, *flags):
        bare = str(github.bare)
        project.git("fetch", "--quiet", bare, "pinbot/bump")
        project.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        project.write(files() if callable(files) else files)
        project.git("add", "--all")
        project.git("commit", "--quiet", *(flags or ("--message", "Mend the tests")))
        project.git("push", "--quiet", "--force", bare, "HEAD:pinbot/bump")
        project.git("switch", "--quiet", "main")
        project.git("reflog", "expire", "--expire=now", "--all")
        project.git("prune")
        return github.git("rev-parse", "pinbot/bump")

    return push


def holds(github, commit, branch="pinbot/bump"):
    return commit in github.git("rev-list", branch)


@pytest.mark.parametrize("flags", [(), ("--amend", "--no-edit")], ids=["added", "amended"])
def test_newer_pins_go_on_top_and_are_validated_with_their_changes(project, github, push, flags):
    first = project.proposed
    theirs = push({"fix.txt": "without this, the check fails from version 2 on"}, *flags)
    project.change("ci_cpu", 2)

    project.pinbot("bump")

    assert holds(github, theirs) and len(github.pulls) == 1
    assert project.proposed["ci_cpu"] != first["ci_cpu"] and project.proposed["ci_lint"] == first["ci_lint"]
    writes = len(github.writes)
    project.pinbot("bump", env=project.without_engine())
    assert len(github.writes) == writes


def test_a_change_of_theirs_to_an_image_is_built(project, github, push):
    theirs = push({"images/ci_lint/version": "2\n", "fix.txt": ""})

    project.pinbot("bump")

    assert holds(github, theirs)
    assert project.docker("run", "--rm", "--network=none", project.proposed["ci_lint"], "cat", "/version") == "2\n"
    project.merge()
    assert "Nothing to do" in project.pinbot("bump", env=project.without_engine()).out


def test_a_conflict_gets_one_comment_and_no_push(project, github, push, waiting):
    theirs = push({"fix.txt": "theirs"})
    project.commit({"fix.txt": "the base's", "images/ci_cpu/version": "2\n"})

    for _ in range(2):
        assert "fix.txt" in project.pinbot("bump", code=1, env=project.without_engine()).err

    assert github.git("rev-parse", "pinbot/bump") == theirs
    assert len(waiting.comments) == 1 and "fix.txt" in waiting.comments[0]


def test_a_pin_that_they_changed_is_not_overwritten(project, github, push, waiting):
    proposed = project.proposed["ci_cpu"]
    theirs = push(lambda: {INI: project.read().replace(proposed, "@BASE@"), "fix.txt": ""})
    project.change("ci_cpu", 2)

    assert "changes the pin of ci_cpu" in project.pinbot("bump", code=1).err

    assert github.git("rev-parse", "pinbot/bump") == theirs and len(waiting.comments) == 1


def test_a_commit_that_arrives_just_before_the_push_survives(project, github, push):
    theirs = push({"late.txt": ""})
    github.git("update-ref", "refs/heads/pinbot/bump", f"{theirs}^")
    project.commit({"images/ci_cpu/version": "2\n", "fix.txt": ""})
    project.pinbot("build")
    project.pinbot("validate")
    project.pinbot("promote")

    def arrive(request):
        if "git-receive-pack" in request.target:
            github.git("update-ref", "refs/heads/pinbot/bump", theirs)

    github.intercept = arrive
    assert "someone pushed to pinbot/bump" in project.pinbot("propose", code=1).err
    github.intercept = None
    project.pinbot("bump")

    assert holds(github, theirs)


def test_commits_of_a_closed_pull_request_are_kept_on_another_branch(project, github, push, waiting):
    theirs = push({"abandoned.txt": ""})
    github.close(waiting.number)

    project.pinbot("bump", "--retry")

    assert holds(github, theirs, f"pinbot/bump-kept-{theirs[:9]}") and not holds(github, theirs)


def test_a_shallow_clone_fetches_the_history_that_it_needs(project, github, push, tmp_path):
    theirs = push({"fix.txt": ""})
    project.commit({"README.md": ""})
    project.change("ci_cpu", 2)
    project.git("clone", "--quiet", "--depth=1", f"file://{github.bare}", str(tmp_path / "shallow"))
    project.git("-C", str(tmp_path / "shallow"), "remote", "set-url", "origin", github.clone_url)

    project.pinbot("bump", cwd=tmp_path / "shallow")

    assert holds(github, theirs) and holds(github, project.git("rev-parse", "HEAD"))
    assert github.git("log", "-1", "--format=%an", "pinbot/bump") == "github-actions[bot]"
