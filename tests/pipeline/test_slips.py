"""Slips that leave the INI readable must not reach production unremarked."""

import pytest

from support import images
from support.project import INI


@pytest.fixture
def pinned(project):
    """Production is not set, so it is that of each pin."""
    lines = ["[pins]", *(f"ci_{name}: @REGISTRY@/ci-{name}:1" for name in ("cpu", "gpu", "lint"))]
    lines += ["[pinbot]", "staging: @REGISTRY@/staging/{name}"]
    for name in ("cpu", "gpu", "lint"):
        images.push_image(project.host, f"{project.namespace}/ci-{name}", "1", busybox=True)
        lines += [f"[image ci_{name}]", "dockerfile: Dockerfile"]
    project.commit({INI: "\n".join(lines), "Dockerfile": "FROM @BASE@\n"})


def slip(project, old, new):
    project.commit({INI: project.read().replace(old, new)})


def test_a_misspelt_repository_is_not_made(project, pinned):
    slip(project, "ci-lint", "ci-lnit")

    result = project.pinbot("bump", "ci_lint", code=1)

    assert f"the other pins suggest {project.registry}/ci-lint" in result.err
    assert images.tags_of(project.host, f"{project.namespace}/ci-lnit") == []


def test_a_pin_in_anothers_repository_stops_a_bump_and_can_be_set_right(project, pinned):
    slip(project, "ci-lint", "ci-cpu")

    assert f"{INI}:4: ci_cpu and ci_lint would both be" in project.pinbot("bump", "ci_lint", code=2).err
    assert "the other pins suggest" in project.pinbot("check", "--offline").out
    project.pinbot("set", "ci_lint", f"{project.registry}/ci-lint:1")
    assert project.pinbot("plan", "--json").json["changed"]


def test_a_misspelt_copy_is_a_warning(project, pinned):
    slip(project, "[pinbot]", "[pinbot]\ncopies: jenkinsfile")

    said = project.pinbot("plan").err

    assert "copies: jenkinsfile does not exist" in said


def test_a_branch_that_is_checked_out_is_found_before_the_build(project):
    project.with_images("ci_cpu")
    project.git("switch", "--quiet", "--create", "pinbot/bump")

    assert "pinbot/bump is checked out" in project.pinbot("bump", code=1, env=project.without_engine()).err


def test_taking_the_build_of_a_change_that_was_given_up_says_so(project):
    commit = project.with_images("ci_cpu")
    project.pinbot("build")
    project.change("ci_cpu", 2)

    assert f"built from another commit than this one, {commit[:9]}" in project.pinbot("plan", "--tag", "newest").out
