"""`pinbot try` and `run --local`: the work tree's images, on this machine alone."""

import pytest
from validation.candidates import junit

from support import images
from support.project import INI

FIT = '[check fit]\nrun: test "$(cat /version)" != bad'


@pytest.fixture(autouse=True)
def remove_local_images(project):
    yield
    listed = project.docker("image", "ls", "--quiet", f"--filter=label=test={project.namespace}").split()
    if listed:
        project.docker("image", "rm", "--force", *listed)


def dockerfile(project, base="@BASE@"):
    return f"FROM {base}\nLABEL test={project.namespace}\nCOPY version /version\n"


def local_tags(project):
    filters = f"--filter=label=test={project.namespace}", "--filter=reference=localhost/pinbot/*"
    return project.docker("image", "ls", "--format={{.Repository}}:{{.Tag}}", *filters).split()


def git_files(project):
    """All that git keeps. The folder of logs and local evidence is pinbot's."""
    files = (path for path in (project.root / ".git").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if "pinbot" not in path.relative_to(project.root).parts}


def test_a_newcomer_edits_and_tries_with_no_registry_and_no_commit(project):
    project.write({"Dockerfile": dockerfile(project), "version": "1\n"})
    project.pinbot("init")
    before = git_files(project)

    first = project.pinbot("try")

    assert first.out.split()[-7:] == ["widgets", "passed", "it", "has", "no", "pin", "yet"]
    assert "linux/amd64 is" in first.out
    assert git_files(project) == before

    project.write({INI: f"{project.read()}checks: fit\n\n{FIT}\n", "version": "bad\n"})
    broken = project.pinbot("try", code=1)
    assert "check fit on linux/amd64 failed" in broken.err
    assert "pinbot run widgets --local --platform linux/amd64 --check fit" in broken.err

    project.write({"version": "2\n"})
    assert project.pinbot("run", "widgets", "--local", "--", "cat", "/version").out == "2\n"
    mended = project.pinbot("try", "--json")
    assert "the engine has it already" in mended.err
    assert [mended.images["widgets"]["reference"]] == local_tags(project)
    assert "**1 check passed.**" in mended.json["text"]

    again = project.pinbot("try")
    assert "started" not in again.err
    assert again.err.count("earlier") == 2

    project.commit({})
    (spared,) = project.pinbot("prune", "--local", "--json").json["spared"]
    assert spared["digests"] == project.docker("images", "--quiet", "--no-trunc", *local_tags(project)).split()


def test_only_what_changed_is_tried_and_children_build_on_local_parents(project, proxy):
    recipes = """
        [image ci_child]
        dockerfile: images/ci_child/Dockerfile
        args: BASE={image:ci_base}
    """
    files = {
        "images/ci_base/Dockerfile": dockerfile(project),
        "images/ci_child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY own /own\n",
        "images/ci_child/own": "1\n",
    }
    project.with_images("ci_base", "ci_other", more=recipes, files=files)
    project.pinbot("bump")
    project.merge()
    assert "No image has changed" in project.pinbot("try").out
    proxy.requests.clear()

    project.write({"images/ci_child/own": "2\n"})
    assert list(project.pinbot("try", "--json").images) == ["ci_child"]
    project.write({"images/ci_base/version": "2\n"})
    tried = project.pinbot("try", "--json").images

    assert {name: image["reasons"] for name, image in tried.items()} == {
        "ci_base": ["images/ci_base/version changed"],
        "ci_child": ["images/ci_child/own changed"],
    }
    reference = tried["ci_child"]["reference"]
    assert project.docker("run", "--rm", "--network=none", reference, "cat", "/version", "/own").split() == ["2", "2"]
    assert not proxy.writes


def test_the_pinned_image_is_the_baseline(project, registry):
    script = f"echo '{junit(good='passed', old='failure')}' > $PINBOT_OUT/r.xml; exit 1"
    check = "[check unit]\nrun: sh test.sh\nresults: junit\nknown_failures: auto"
    images.push_image(registry, f"{project.namespace}/ci-cpu", "1", busybox=True)
    recipe = f"[image ci_cpu]\ndockerfile: Dockerfile\nchecks: unit\n{check}"
    files = {"Dockerfile": dockerfile(project), "version": "1\n", "test.sh": script}
    project.configure(recipe, files, pins="ci_cpu: @REGISTRY@/ci-cpu:1")

    tried = project.pinbot("try", "ci_cpu")

    assert "passed, with 1 known failure" in tried.out.splitlines()[-1]


def test_other_platforms_a_base_in_the_engine_alone_and_a_pin_out_of_reach(project):
    only_here = f"{project.registry}/never-pushed:1"
    project.docker("pull", "--quiet", "--platform=linux/amd64", project.base)
    project.docker("tag", project.base, only_here)
    recipes = """
        [image ci_own]
        dockerfile: own/Dockerfile

        [image ci_arm]
        dockerfile: arm/Dockerfile
        platforms: linux/arm64
    """
    files = {"own/Dockerfile": dockerfile(project, only_here), "own/version": "1\n"}
    files |= {"arm/Dockerfile": dockerfile(project), "arm/version": "1\n"}
    project.configure(recipes, files, pins="ci_own: @REGISTRY@/gone:1\nci_arm:")

    tried = project.pinbot("try", "ci_own", "ci_arm", "--json")

    assert f"using the engine's {only_here}" in tried.err
    checks = {name: [(c["platform"], c["result"]) for c in image["checks"]] for name, image in tried.images.items()}
    assert checks == {"ci_own": [("linux/amd64", "passed")], "ci_arm": [("linux/arm64", "passed")]}
    wrong = project.pinbot("try", "ci_arm", "--platform", "linux/amd64", code=2)
    assert "none of these images is built for linux/amd64" in wrong.err


def test_a_platform_that_only_the_parent_has_is_refused(project):
    recipes = """
        [image ci_base]
        dockerfile: base/Dockerfile
        platforms: linux/amd64, linux/arm64

        [image ci_child]
        dockerfile: child/Dockerfile
        platforms: linux/amd64
        args: BASE={image:ci_base}
    """
    files = {"base/Dockerfile": dockerfile(project), "base/version": "1\n"}
    project.configure(recipes, files | {"child/Dockerfile": "ARG BASE\nFROM $BASE\n"}, pins="ci_base:\nci_child:")

    for command in (["try"], ["run", "--local"]):
        wrong = project.pinbot(*command, "ci_child", "--platform", "linux/arm64", code=2)
        assert "none of these images is built for linux/arm64" in wrong.err
