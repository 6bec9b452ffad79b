"""Images that others publish, in a repository that refuses every write."""

import shutil

import pytest

from support import images
from support.faults import Reply, once
from support.project import INI

SMOKE = "[check smoke]\nrun: test ! -e /broken\n"
JANUARY, FEBRUARY, MARCH = (f"20260{month}01-000000-0a1b2c3d4" for month in (1, 2, 3))


@pytest.fixture
def publish(project, registry, proxy):
    """Pushes `upstream/NAME:TAG` with a version of a package, and returns its digest."""
    proxy.read_only = "/upstream/"

    def run(name, version, broken=False, **options):
        path, _, tag = name.partition(":")
        files = {"lib/apk/db/installed": f"P:zlib\nV:{version}\n\n".encode(), "owner": project.namespace.encode()}
        files |= {"name": path.encode()} | ({"broken": b""} if broken else {})
        repository = f"{project.namespace}/upstream/{path}"
        return images.push_image(registry, repository, tag, files=files, busybox=True, **options)["digest"]

    return run


def another_machine(project):
    """All that a run kept outside the registry and GitHub is lost."""
    shutil.rmtree(project.root / ".git/pinbot")


def actions(project, *flags):
    return {name: image["action"] for name, image in project.pinbot("plan", "--json", *flags).images.items()}


def test_moving_tags_from_bump_to_rollback_with_no_staging(project, github, proxy, publish):
    cpu, gpu = publish("cpu:main", "1.0"), publish("gpu:main", "1.0")
    ini = f"""
        [pins]
        cpu: @REGISTRY@/upstream/cpu:main@{cpu}
        gpu: @REGISTRY@/upstream/gpu:main@{gpu}
        [pinbot]
        copies.cpu: run.sh#IMAGE_TAG
        [image {{kind}}]
        matrix.kind: cpu, gpu
        follow: main
        checks: smoke
        [check smoke]
        run: test ! -e /broken
    """
    project.commit({INI: ini, "run.sh": f'IMAGE_TAG="main@{cpu}"  # of cpu\r\n'.encode()})
    new_cpu = publish("cpu:main", "2.0")
    publish("gpu:main", "2.0", broken=True)
    assert project.pinbot("check", "--json").json == [] and actions(project, "--changed") == {}
    assert [each["newer_tag"] for each in project.pinbot("status", "--json").json] == ["main", "main"]

    assert "gpu: check smoke on linux/amd64 failed" in project.pinbot("bump", code=1).err

    assert project.proposed == project.pins() | {"cpu": f"{project.registry}/upstream/cpu:main@{new_cpu}"}
    assert github.git("show", "pinbot/bump:run.sh") == f'IMAGE_TAG="main@{new_cpu}"  # of cpu\r'
    assert github.pulls[0].title == f"Bump cpu to main@{new_cpu[:19]}"

    another_machine(project)
    publish("gpu:main", "3.0")
    assert project.pinbot("bump", "--json").images["cpu"]["checks"] == []

    (pull,) = github.open_pulls
    assert "2 checks passed" in pull.body and "`1.0` | `2.0`" in pull.body and "`1.0` | `3.0`" in pull.body
    project.merge(squash=True)
    assert project.pinbot("check", "--json", "--against", "HEAD^").json == []
    assert "zlib" in project.pinbot("diff", "cpu").out

    project.pinbot("rollback", "cpu")
    project.merge()
    assert project.pins()["cpu"].endswith(f":main@{cpu}") and cpu in project.read("run.sh")
    assert actions(project) == {"cpu": "declined", "gpu": "current"}
    assert not [request for request in proxy.requests if proxy.is_write(request)]


def test_a_group_takes_the_newest_tag_that_passes_with_its_stages_on_several_machines(project, github, publish):
    for tag, version in ((JANUARY, "1.0"), (FEBRUARY, "2.0"), (MARCH, "3.0")):
        publish(f"a:{tag}", version, broken=tag == MARCH)
        publish(f"b:{tag}", "1.0")
    pins = f"tag: {JANUARY}\na: @REGISTRY@/upstream/a:%(tag)s\nb: @REGISTRY@/upstream/b:%(tag)s"
    recipes = f"[image {{kind}}]\nmatrix.kind: a, b\nfollow: newest\nchecks: smoke\n{SMOKE}"
    project.configure(recipes, {"tags.yml": f"image: {JANUARY}\n"}, settings="copies.tag: tags.yml#image", pins=pins)
    project.env["PINBOT_RECEIPTS"] = str(project.root.parent / "receipts")
    project.pinbot("bump", code=1)
    assert not github.pulls

    plan = project.root.parent / "plan.json"
    plan.write_text(project.pinbot("plan", "--json", "--check-access").out)
    project.pinbot("validate", "--plan", plan)
    another_machine(project)
    github.intercept = once("POST", "git-receive-pack", Reply(403))
    assert "cannot push refs/pinbot/summaries/" in project.pinbot("propose", "--plan", plan, code=3).err
    assert not github.pulls
    project.pinbot("propose", "--plan", plan, env=project.without_engine())

    assert project.proposed["tag"] == FEBRUARY and github.git("show", "pinbot/bump:tags.yml") == f"image: {FEBRUARY}"
    assert "`1.0` | `2.0`" in github.pulls[0].body
    github.close(1)
    assert actions(project) == {"a": "declined", "b": "current"}


def test_stages_on_several_machines_say_that_they_need_staging(project, publish):
    publish("ci:1.0", "1.0"), publish("ci:1.1", "1.1")
    project.commit({INI: "[pins]\nci: @REGISTRY@/upstream/ci:1.0\n[image ci]\nfollow: newest\n"})

    assert "evidence stays on the machine that ran the checks" in project.pinbot("propose", code=1).err
    assert project.git("branch") == "* main"


def test_a_child_is_tried_and_built_on_the_followed_image(project, registry, publish):
    old = publish("os:stable", "1.0")
    recipes = """
        [image os]
        follow: stable
        platforms: linux/amd64
        [image child]
        dockerfile: child/Dockerfile
        args: BASE={image:os}
        checks: version
        [check version]
        run: grep V:2.0 /lib/apk/db/installed
    """
    dockerfile = {"child/Dockerfile": "ARG BASE\nFROM ${BASE}\nCOPY Dockerfile /\n"}
    project.configure(recipes, dockerfile, pins="os: @REGISTRY@/upstream/os:stable\nchild:")
    assert f"pinbot set os {project.registry}/upstream/os:stable@{old}" in project.pinbot("plan", code=1).err
    assert "its pin needs a digest" in project.pinbot("check", "--offline", code=1).out

    repository = f"{project.namespace}/upstream/os"
    files = {"lib/apk/db/installed": b"P:zlib\nV:2.0\n\n", "owner": project.namespace.encode()}
    platforms = [
        images.push_image(registry, repository, files=files, busybox=True),
        images.push_image(registry, repository, platform="linux/s390x"),  # which nothing here could run
    ]
    images.push_index(registry, repository, "stable", platforms)
    new = platforms[0]["digest"]  # a pin on one platform stays there
    project.pinbot("set", "os", f"{project.registry}/upstream/os:stable@{old}")
    project.commit()

    tried = project.pinbot("try", "os", "child", "--json")
    assert [image["result"] for image in tried.images.values()] == ["passed", "passed"] and "zlib" in tried.json["text"]
    project.pinbot("bump")

    assert project.proposed["os"].endswith(f":stable@{new}") and project.proposed["child"]
    project.merge()
    assert actions(project) == {"os": "current", "child": "current"}


def test_a_group_on_a_moving_tag_moves_only_what_changed_and_goes_back_together(project, publish):
    def pins(a, b):
        ini = f"[pins]\ntag: main\na: @REGISTRY@/upstream/a:%(tag)s@{a}\nb: @REGISTRY@/upstream/b:%(tag)s@{b}\n"
        project.commit({INI: ini + "[image {kind}]\nmatrix.kind: a, b\nfollow: main\n"})
        return project.pins()

    first = pins(publish("a:main", "1.0"), publish("b:main", "1.0"))
    pins(publish("a:main", "2.0"), publish("b:main", "2.0"))
    publish("a:main", "3.0")
    assert actions(project) == {"a": "take", "b": "current"}

    project.pinbot("rollback", "a")

    assert project.pins("pinbot/rollback-a") == first


def test_following_another_tag_is_a_change_for_a_pull_requests_ci(project, publish):
    old, new = publish("ci:v1", "1.0"), publish("ci:v2", "2.0")
    project.commit({INI: f"[pins]\nci: @REGISTRY@/upstream/ci:v1@{old}\n[image ci]\nfollow: v2\n"})

    assert project.pinbot("get", "ci", "--candidate").out == f"{project.registry}/upstream/ci@{new}\n"
