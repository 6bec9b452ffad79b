"""A person's commits on the bot's branch."""

import json

import pytest

from support import images
from support.project import INI

CHECK = '[check fit]\nrun: test "$(cat /version)" = 1 || test -f fix.txt'


@pytest.fixture(autouse=True)
def waiting(project, github, shared_builds):
    project.with_images("ci_cpu", "ci_lint", recipe="checks: fit", more=CHECK)
    project.pinbot("bump")
    return github.pulls[0]


def revision(project, name):
    """The commit that a proposed image names, in its label and its tag alike."""
    commit = images.config_of(project.proposed[name])["config"]["Labels"]["org.opencontainers.image.revision"]
    assert f"-{commit[:9]}@" in project.proposed[name]
    return commit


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
    theirs = push({"images/ci_lint/version": "theirs\n", "fix.txt": ""})
    ours = project.change("ci_cpu", "ours")

    project.pinbot("bump")

    assert holds(github, theirs)
    assert project.docker("run", "--rm", "--network=none", project.proposed["ci_lint"], "cat", "/version") == "theirs\n"
    assert (revision(project, "ci_lint"), revision(project, "ci_cpu")) == (theirs, ours)

    # Once both sides change one image, only their merge holds its inputs.
    project.commit({"images/ci_lint/Dockerfile": "FROM @BASE@\nCOPY version /version\nLABEL side=ours\n"})
    project.pinbot("bump")
    assert revision(project, "ci_lint") == github.git("rev-parse", "pinbot/bump^")
    project.merge()
    assert "Nothing to do" in project.pinbot("bump", env=project.without_engine()).out


def test_their_commits_are_listed_and_their_words_stay(project, github, push, waiting):
    theirs = push({"fix.txt": ""})
    waiting.title = f"[CI] {waiting.title}"
    waiting.body = f"Wait for Friday.\r\n{waiting.body}\r\nFixes #7"
    old = project.proposed["ci_cpu"]
    project.pinbot("bump", env=project.without_engine())
    assert f"- {theirs[:9]} Mend the tests" in waiting.body
    project.commit({INI: project.read().replace("[image ci_lint]", "[image ci_lint]\nhold: not now")})
    project.change("ci_cpu", 2)

    project.pinbot("bump")

    assert waiting.title.startswith("[CI] Bump ci_cpu to ") and project.proposed["ci_cpu"] in waiting.body
    assert waiting.body.startswith("Wait for Friday.\n") and waiting.body.count("Fixes #7") == 1
    assert old not in waiting.body and waiting.body.count("Mend the tests") == 1


def test_pins_that_they_put_back_are_not_waiting(project, github, push):
    proposed = project.proposed
    theirs = push({INI: project.read()})

    assert "Pull request updated" in project.pinbot("bump", env=project.without_engine()).out
    assert holds(github, theirs) and project.proposed == proposed


@pytest.mark.parametrize("where", ["on the branch", "on the base"])
def test_an_old_name_does_not_return(project, github, push, where):
    def renamed():
        return {INI: project.read().replace("ci_lint:", "ci_style:").replace("[image ci_lint]", "[image ci_style]")}

    if where == "on the branch":
        push(renamed)
    else:
        push({INI: project.read(), "fix.txt": ""})
        project.commit(renamed())

    project.pinbot("bump")

    assert list(project.proposed) == ["ci_cpu", "ci_style"] and all(project.proposed.values())


def test_a_conflict_gets_one_comment_and_no_push(project, github, push, waiting):
    theirs = push({"fix.txt": "theirs"})
    project.commit({"fix.txt": "the base's", "images/ci_cpu/version": "2\n"})

    for _ in range(2):
        assert "fix.txt" in project.pinbot("bump", code=1, env=project.without_engine()).err

    assert github.git("rev-parse", "pinbot/bump") == theirs
    assert len(waiting.comments) == 1 and "fix.txt" in waiting.comments[0]


def test_pins_on_neighbouring_lines_merge_by_name(project, github, push, tmp_path):
    copies = "copies.txt"
    project.merge()
    listed = "".join(f"{pin}\n" for pin in project.pins().values())
    project.commit({INI: project.read().replace("[pinbot]", f"[pinbot]\ncopies: {copies}"), copies: listed})
    project.commit({"fix.txt": "", "images/ci_cpu/version": "2\n"})
    project.pinbot("bump")
    theirs = push({"theirs.txt": ""})
    project.change("ci_lint", 2)
    project.pinbot("bump", "ci_lint", "--here")
    project.commit()
    wanted = {"ci_cpu": project.proposed["ci_cpu"], "ci_lint": project.pins()["ci_lint"]}
    plan = tmp_path / "plan.json"
    plan.write_text(project.pinbot("plan", "--json").out)
    project.git("prune")
    project.pinbot("build", "--plan", plan)  # each job has to make the merged tree again
    assert project.git("show", f"{json.loads(plan.read_text())['tree']}:{copies}").split() == list(wanted.values())

    project.pinbot("propose", "--plan", plan)

    writes = len(github.writes)
    project.pinbot("bump")
    assert len(github.writes) == writes
    assert holds(github, theirs) and not github.pulls[-1].comments
    project.merge()
    assert project.pins() == wanted and project.read(copies).split() == list(wanted.values())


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
