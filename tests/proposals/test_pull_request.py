"""One pull request, kept up to date."""

import json
import re

import pytest

from support import images
from support.faults import Lose, Reply, once
from support.project import INI


@pytest.fixture
def waiting(project, github, shared_builds):
    """ci_cpu is pinned, and a newer one is proposed."""
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.merge()
    project.change("ci_cpu", 2)
    project.pinbot("bump")
    return github.pulls[1]


def test_is_updated_in_place(project, github, waiting):
    first = project.proposed["ci_cpu"]
    commit = project.change("ci_cpu", "in place")

    assert "Pull request updated" in project.pinbot("bump").out

    assert github.open_pulls == [waiting] and len(github.pulls) == 2
    assert project.proposed["ci_cpu"] != first and commit[:9] in waiting.title
    assert github.git("rev-parse", "pinbot/bump^") == commit


def test_an_unrelated_commit_on_the_base_causes_no_write(project, github, waiting):
    project.commit({"README.md": "Widgets\n"})
    writes = len(github.writes)

    assert "Pull request unchanged" in project.pinbot("bump", env=project.without_engine()).out
    assert len(github.writes) == writes


def test_an_untouched_branch_is_remade_when_its_base_conflicts(project, github, waiting):
    proposed = project.proposed["ci_cpu"]
    commit = project.commit({INI: project.read().replace("ci_cpu: ", "# For most jobs.\nci_cpu = ")})

    project.pinbot("bump", env=project.without_engine())

    assert github.git("rev-parse", "pinbot/bump^") == commit
    project.merge()
    assert f"# For most jobs.\nci_cpu = {proposed}\n" in project.read()


def test_is_closed_with_the_reason_when_it_is_no_longer_needed(project, github, waiting):
    project.change("ci_cpu", 1)

    project.pinbot("bump", env=project.without_engine())

    assert waiting.state == "closed" and "its pin is up to date" in waiting.comments[0]
    assert github.git("branch", "--list", "pinbot/*") == ""
    project.change("ci_cpu", 2)
    assert "Pull request opened" in project.pinbot("bump").out  # pinbot's own closing declines nothing


def test_is_left_as_it_is_while_the_registry_is_down(project, proxy, github, waiting):
    project.change("ci_cpu", 1)
    proxy.intercept = lambda request: Reply(503, {"Retry-After": "0"})
    writes = len(github.writes)

    project.pinbot("bump", code=3)

    assert waiting.state == "open" and len(github.writes) == writes


def test_keeps_its_image_when_a_newer_one_fails(project, github, waiting):
    proposed = project.proposed
    project.commit({"images/ci_cpu/Dockerfile": "FROM @BASE@\nNONSENSE\n"})

    project.pinbot("bump", code=1)

    assert waiting.state == "open" and project.proposed == proposed


def test_bumping_one_image_keeps_the_others_that_wait(project, github, shared_builds):
    project.with_images("ci_cpu", "ci_lint")
    project.pinbot("bump", "ci_cpu")
    first = project.proposed
    project.change("ci_cpu", 2)

    project.pinbot("bump", "ci_lint")

    (pull,) = github.pulls
    assert first["ci_lint"] == "" and project.proposed["ci_lint"]
    assert project.proposed["ci_cpu"] == first["ci_cpu"]
    assert pull.title == "Bump ci_cpu and ci_lint"


def test_companion_changes_come_along_from_a_branch(project, github, shared_builds, share):
    project.with_images("ci_cpu")
    project.git("switch", "--quiet", "--create", "new-compiler")
    share({"CMakeLists.txt": "set(CMAKE_CXX_STANDARD 23)\n"})

    project.pinbot("bump")

    assert github.git("diff", "--name-only", "main", "pinbot/bump").split() == ["CMakeLists.txt", INI]
    assert github.pulls[0].base == "main" and "also merges 1 commit" in github.pulls[0].body


def test_a_checkout_that_is_behind_does_not_undo_newer_pins(project, github, waiting):
    tip = github.git("rev-parse", "pinbot/bump")
    project.git("reset", "--quiet", "--hard", "HEAD^")

    assert "pull main first" in project.pinbot("bump", code=2).err
    assert github.git("rev-parse", "pinbot/bump") == tip


def test_takes_its_branch_labels_reviewers_and_identity_from_the_settings(project, github, shared_builds):
    settings = """
        branch: bot/images
        base: release
        labels: ci, needs review
        reviewers: outsider, acme/infra
        author: Image bot <images@example.com>
        signoff: yes
    """
    project.with_images("ci_cpu", settings=settings)
    github.git("branch", "release", "main")
    github.non_collaborators.add("outsider")

    result = project.pinbot("bump")

    (pull,) = github.pulls
    assert (pull.head, pull.base) == ("bot/images", "release")
    assert (pull.labels, pull.team_reviewers) == (["ci", "needs review"], ["infra"])
    assert "warning: cannot request a review from outsider" in result.err
    commit = github.git("log", "-1", "--format=%an <%ae>%n%(trailers:key=Signed-off-by)", "bot/images")
    assert commit.strip() == "Image bot <images@example.com>\nSigned-off-by: Image bot <images@example.com>"


def test_a_lost_reply_makes_no_second_pull_request(project, github, shared_builds):
    project.with_images("ci_cpu")
    lose = once("POST", "/pulls$", Lose())
    github.intercept = lambda request: lose(request) if github.git("branch", "--list", "pinbot/bump") else None

    result = project.pinbot("bump")

    (pull,) = github.pulls
    assert [request.status for request in github.writes if request.path.endswith("/pulls")][-1] == 422
    assert pull.html_url in result.out


def test_labels_that_are_refused_at_first_are_added_later(project, github, shared_builds):
    project.with_images("ci_cpu", settings="labels: ci")
    github.intercept = once("POST", "/labels$", Reply(403))
    project.pinbot("bump", code=3)
    github.intercept = once("POST", "/labels$", Reply(404))

    project.pinbot("bump")

    (pull,) = github.pulls
    assert pull.labels == ["ci"]
    pull.labels.clear()  # a person takes it off
    project.pinbot("bump")
    assert pull.labels == []


def test_a_changed_file_may_have_any_name(project, github, shared_builds, tmp_path):
    """Today's BuildKit takes no name that is not UTF-8, so the reason comes by way of a plan."""
    project.with_images("ci_cpu")
    plan = project.pinbot("plan", "--json").json
    plan["images"][0]["reasons"] = ["caf\udce9 changed", "a\nPinbot-Here: b was added"]
    (tmp_path / "plan.json").write_text(json.dumps(plan))

    project.pinbot("bump", "--plan", tmp_path / "plan.json")

    assert "caf" in github.git("log", "-1", "pinbot/bump") and "caf" in github.pulls[0].body
    assert "Pull request unchanged" in project.pinbot("bump").out


def test_comes_back_with_an_image_that_production_lost(project, github, waiting):
    images.delete(project.proposed["ci_cpu"])

    project.pinbot("bump")

    assert images.digest_of(project.proposed["ci_cpu"])
    assert github.open_pulls == [waiting]


def test_says_what_moves_why_and_what_validated_it(project, github, waiting):
    old, new = (re.search(r":([^:/]+)@", pins["ci_cpu"])[1] for pins in (project.pins(), project.proposed))
    text = waiting.body.replace("\\", "")

    assert old in text and new in text
    assert "images/ci_cpu/version changed" in text and "built-in gates" in text
