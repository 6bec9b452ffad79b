"""After `production` changes, a bump copies the pinned images there, and builds nothing."""

import pytest

from support import images
from support.project import INI
from support.registry import Registry

TAG = "20260101-000000-0a1b2c3d4"


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with Registry(tmp_path / "other") as second:
        yield second.host


def actions(project, **options):
    return {name: image["action"] for name, image in project.pinbot("plan", "--json", **options).images.items()}


def test_pins_move_by_digest_with_their_summaries_and_signatures(project, github, other):
    recipes = """
        [image base]
        dockerfile: Dockerfile
        checks: unit
        [image child]
        dockerfile: Dockerfile
        args: BASE={image:base}
        checks: unit
        [check unit]
        run: true
    """
    files = {"Dockerfile": "ARG BASE=@BASE@\nFROM $BASE\nCOPY version /\n", "version": project.namespace}
    project.configure(recipes, files, pins="base:\nchild:")
    project.commit({INI: project.read().replace(f"production: {project.host}", "production: ${HOST}")})
    project.env["HOST"] = project.host
    project.pinbot("bump")
    project.merge()
    old = project.pins()
    signature = old["base"].partition("@")[2].replace(":", "-") + ".sig"
    images.push_image(project.host, f"{project.namespace}/base", signature)
    before = project.commit(
        {"ci.yml": f"image: {old['child']}\n", INI: project.read().replace("[pinbot]", "[pinbot]\ncopies: ci.yml")}
    )
    project.env |= {"HOST": other, **project.without_engine()}

    project.pinbot("bump")

    assert project.proposed == {name: pin.replace(project.host, other) for name, pin in old.items()}
    assert github.open_pulls[0].title == f"Move base, child to {other}/{project.namespace}"
    for name in old:
        tags = [sorted(images.tags_of(host, f"{project.namespace}/{name}")) for host in (project.host, other)]
        assert tags[0] == tags[1] and len(tags[0]) >= 2
    assert "Nothing to do" in project.pinbot("bump").out
    assert {row["status"] for row in project.pinbot("status", "--json").json} == {"waiting"}

    github.close(github.open_pulls[0].number)
    assert actions(project) == {"base": "declined", "child": "declined"}
    project.pinbot("bump", "--retry")
    project.merge()

    assert actions(project) == {"base": "current", "child": "current"} and other in project.read("ci.yml")
    assert "0 errors, 0 warnings" in project.pinbot("check", "--against", before).out


def test_only_a_pin_that_was_once_in_production_follows_it(project, other):
    for path in ("ci-cpu", "ci-gpu", "vendor/tools"):
        images.push_image(project.host, f"{project.namespace}/{path}", TAG)
    pins = f"""
        tag: {TAG}
        ci_cpu: @REGISTRY@/ci-cpu:%(tag)s
        ci_gpu: @REGISTRY@/ci-gpu:%(tag)s
        tools: @REGISTRY@/vendor/tools:{TAG}
    """
    project.configure("", pins=pins)
    old = project.pins()
    assert set(actions(project).values()) == {"manual"}

    project.commit({INI: project.read().replace(f"production: {project.host}", f"production: {other}")})
    project.pinbot("bump")

    assert project.proposed == old | {name: old[name].replace(project.host, other) for name in ("ci_cpu", "ci_gpu")}
    assert actions(project) == {"ci_cpu": "proposed", "ci_gpu": "proposed", "tools": "manual"}


def test_stale_images_are_copied_too_and_built_after_the_merge(project, github, other):
    recipes = """
        [image base]
        dockerfile: Dockerfile
        [image child]
        dockerfile: Dockerfile
        args: BASE={image:base}
    """
    files = {"Dockerfile": "ARG BASE=@BASE@\nFROM $BASE\nCOPY version /\n", "version": project.namespace}
    project.configure(recipes, files, pins="base:\nchild:")
    project.pinbot("bump")
    project.merge()
    old = project.pins()
    moved = project.read().replace(f"production: {project.host}", f"production: {other}")
    project.commit({INI: moved, "version": "newer"})
    assert project.pinbot("plan", "--json", "--force").images["base"]["action"] == "build"

    project.pinbot("bump", env=project.without_engine())

    assert project.proposed == {name: pin.replace(project.host, other) for name, pin in old.items()}
    assert actions(project) == {"base": "proposed", "child": "proposed"}
    github.close(github.open_pulls[0].number)
    assert actions(project) == {"base": "build", "child": "build"}  # saying no to the move stops no build

    project.pinbot("bump", "--retry", env=project.without_engine())
    project.merge()

    assert actions(project) == {"base": "build", "child": "build"}
