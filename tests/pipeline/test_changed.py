"""--changed and --candidate: the images of a branch, before and after it is merged."""

import pytest

from support import images
from support.project import INI


def changed(project):
    return {name: image["reasons"] for name, image in project.pinbot("plan", "--changed", "--json").images.items()}


def candidates(project):
    return project.pinbot("list", "--candidate", "--json").json


def digest(reference):
    return reference.rpartition("@")[2]


def test_a_branchs_build_serves_its_ci_the_base_and_the_bump(project, registry):
    def push_base():
        images.push_image(registry, f"{project.namespace}/base", "1", busybox=True, files={"id": next(ids)})

    def cache_tags():
        staging = f"{project.namespace}/staging/ci_cpu"
        tags = [tag for tag in images.tags_of(registry, staging) if tag.startswith("cache-")]
        return {tag: images.digest_of(f"{registry}/{staging}:{tag}") for tag in tags}

    ids = iter([b"1", b"2", b"3"])
    push_base()
    child = "[image ci_child]\ndockerfile: child/Dockerfile\nargs: BASE={image:ci_cpu}"
    dockerfile = "FROM @REGISTRY@/base:1\nCOPY version /version\n"
    files = {"images/ci_cpu/Dockerfile": dockerfile, "images/ci_doc/Dockerfile": dockerfile}
    project.with_images("ci_cpu", "ci_doc", more=child, files=files | {"child/Dockerfile": "ARG BASE\nFROM $BASE\n"})
    project.pinbot("bump")
    project.merge()
    pins, base_cache = project.pins(), cache_tags()
    push_base()
    assert changed(project) == {}
    assert candidates(project) == pins

    project.git("switch", "--quiet", "--create", "feature")
    project.change("ci_cpu", 2)
    assert changed(project) == {"ci_cpu": ["images/ci_cpu/version changed"], "ci_child": ["parent ci_cpu changed"]}
    assert "ci_cpu: it is not built for this tree" in project.pinbot("get", "ci_cpu", "--candidate", code=1).err
    assert "ci_cpu is behind its inputs: images/ci_cpu/version changed" in project.pinbot("check").out

    built = project.pinbot("build", "--changed", "--json").images
    on_branch = candidates(project)
    assert on_branch == {name: image["reference"] for name, image in built.items()} | {"ci_doc": pins["ci_doc"]}
    assert base_cache.items() < cache_tags().items()

    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--squash", "feature")
    project.commit(message="Move to version 2")
    push_base()
    assert candidates(project) == on_branch

    ids = iter([b"2"])  # only a build on today's base is promoted
    push_base()
    assert "pushed, in" not in project.pinbot("bump", "--changed").err
    assert {name: digest(pin) for name, pin in project.proposed.items()} == {n: digest(r) for n, r in on_branch.items()}
    project.pinbot("resolve", "ci_cpu", "--candidate")
    assert project.read(".docker-image-names/ci_cpu") == project.proposed["ci_cpu"]


def test_a_change_that_is_taken_back_or_rolled_back_keeps_ci_in_the_pin(project):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.merge()
    good = project.pins()["ci_cpu"]
    project.change("ci_cpu", 2)
    project.pinbot("bump", "--changed")

    project.change("ci_cpu", 1)
    assert project.pinbot("bump", "--changed", "--json").json["pull_request"]["outcome"] == "closed"

    project.change("ci_cpu", 2)
    project.pinbot("bump", "--changed")
    project.merge()
    project.pinbot("rollback", "ci_cpu")
    project.git("merge", "--quiet", "--no-edit", "pinbot/rollback-ci_cpu")
    found = project.pinbot("get", "ci_cpu", "--candidate")
    assert found.out.strip() == good
    assert "keeps its pin: it was declined" in found.err


@pytest.mark.parametrize("shallow", [False, True])
def test_a_pin_without_stored_inputs_is_compared_with_the_commit_that_moved_it(project, github, registry, shallow):
    images.push_image(registry, f"{project.namespace}/ci-cpu", "1")
    pins = "[pins]\nci_cpu: @REGISTRY@/ci-cpu:1\n"
    moved = project.commit({INI: pins, "Dockerfile": "FROM @BASE@\nARG A\nCOPY version /\n", "version": "1\n"})
    settings = "[pinbot]\nstaging: @REGISTRY@/staging/{name}\n[image ci_cpu]\ndockerfile: Dockerfile\n"
    project.commit({INI: pins + settings, "README": "Adopt pinbot\n"})
    assert changed(project) == {}

    project.commit({INI: pins + settings + "args: A=1\n", "version": "2\n"})
    if shallow:
        (project.root / ".git/shallow").write_text(project.git("rev-parse", "HEAD") + "\n")

    since = f"since its pin moved in {moved[:9]}"
    assert changed(project) == {"ci_cpu": [f"argument A added {since}", f"version changed {since}"]}


def test_an_uncommitted_edit_is_a_change_also_where_the_last_commit_moved_the_pin(project, registry):
    images.push_image(registry, f"{project.namespace}/ci-cpu", "1")
    recipe = "[image ci_cpu]\ndockerfile: Dockerfile\nargs:\n  A=1\n  B={file:VERSION}"
    files = {"Dockerfile": "FROM @BASE@\nARG A B\n", "VERSION": "1\n"}
    since = f"since its pin moved in {project.configure(recipe, files, pins='ci_cpu: @REGISTRY@/ci-cpu:1')[:9]}"
    assert changed(project) == {}

    project.write({"VERSION": "2\n"})
    assert changed(project) == {"ci_cpu": [f"argument B changed from '1' to '2' (VERSION) {since}"]}

    project.write({"VERSION": "1\n", INI: project.read().replace("A=1", "A=2")})
    assert changed(project) == {"ci_cpu": [f"argument A changed from '1' to '2' {since}"]}
    assert list(project.pinbot("try", "--json").images) == ["ci_cpu"]
