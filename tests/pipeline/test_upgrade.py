"""`upgrade`, with small images that stand for nvidia/cuda and the others."""

import json
import re

import pytest

from pinbot.core.oci.reference import Reference
from support import images
from support.project import INI

BRANCH = "pinbot/upgrade"


def publish(project, repository, tag, *, platforms=("linux/amd64",), files=None, **options):
    name = f"{project.namespace}/{repository}"
    files = {"release": tag.encode()} | (files or {})
    built = [images.push_image(project.host, name, platform=p, busybox=True, files=files, **options) for p in platforms]
    return images.push_index(project.host, name, tag, built)["digest"]


def publish_cuda(project, version, variant="devel-ubuntu22.04", **options):
    release = version.rpartition(".")[0]
    env = {"CUDA_VERSION": version, "NVIDIA_REQUIRE_CUDA": f"cuda>={release}"}
    nvcc = f"#!/bin/sh\necho 'Cuda compilation tools, release {release}, V{version}'\n".encode()
    files = {"usr/local/cuda/bin/nvcc": (nvcc, 0o755)}
    return publish(project, "nvidia/cuda", f"{version}-{variant}", env=env, files=files, **options)


def by_version(done):
    """The result and the reason for each."""
    short = {f"{u['subject'].rpartition('/')[2]} {u['new'] or u['old']}": u for u in done["upgrades"]}
    return {name: (each["result"], each["why"]) for name, each in short.items()}


def upgrade(project, *args, **options):
    done = project.pinbot("upgrade", "--json", *args, **options).json
    return by_version(done), done


def results(project, *args, **options):
    return {name: result for name, (result, _) in upgrade(project, *args, **options)[0].items()}


def on_branch(project, path):
    return (project.github or project).git("show", f"{BRANCH}:{path}")


def test_tvm_moves_to_cuda_11_7_once_sm_20_is_out_of_the_way(project, proxy):
    variant = "cudnn8-devel-ubuntu18.04"
    for version in ("11.0.3", "11.7.1"):
        publish_cuda(project, version, variant)
    publish_cuda(project, "11.8.0", "cudnn8-devel-ubuntu22.04")
    recipe = "[image ci_gpu]\ndockerfile: docker/Dockerfile.ci_gpu\ncuda: 11.0\ncuda_archs: sm_20, sm_35, sm_75\n"
    project.configure(recipe, {"docker/Dockerfile.ci_gpu": f"FROM @REGISTRY@/nvidia/cuda:11.0.3-{variant}\n"})
    written = len(proxy.writes)

    found, done = upgrade(project, "--level", "minor", env=project.without_engine())

    assert found == {"cuda 11.7.1": ("blocked", "11.7.1 exists; it cannot compile for sm_20 (CUDA 9.0 dropped sm_20)")}
    assert (done["changed"], done["pull_request"], len(proxy.writes)) == (False, None, written)
    assert "Nothing to upgrade. '--level major' looks further." in project.pinbot("upgrade").out

    project.commit({INI: project.read().replace("sm_20, ", "")})
    found, done = upgrade(project, "--level", "minor")

    assert found["cuda 11.7.1"][0] == "proposed"
    assert on_branch(project, "docker/Dockerfile.ci_gpu") == f"FROM {project.registry}/nvidia/cuda:11.7.1-{variant}"
    assert "cuda: 11.7\ncuda_archs: sm_35, sm_75" in on_branch(project, INI)
    assert "nvcc 11.7.1" in done["pull_request"]["body"]


def test_names_each_obstacle_and_falls_back_to_a_version_that_has_none(project, closed_port):
    both = "linux/amd64", "linux/arm64"
    for version in ("12.4.0", "12.4.1", "13.0.1"):
        publish_cuda(project, version, platforms=both)
    publish_cuda(project, "12.5.1")
    publish(project, "torch", "2.4", env={"CUDA_VERSION": "12.9.1"})
    publish(project, "plain", "latest")
    recipes = """
        [runner gpu]
        labels: gpu
        platform: linux/amd64
        driver: 555.42
        [image gpu]
        dockerfile: gpu/Dockerfile
        platforms: linux/amd64, linux/arm64
        cuda: 12.4.0
        [image child]
        dockerfile: child/Dockerfile
        args: BASE={image:gpu}
        cuda_archs: sm_50, sm_90
        runner: gpu
        [image plain]
        dockerfile: plain/Dockerfile
        [image torch]
        dockerfile: torch/Dockerfile
        cuda: 12.9
        [image unreachable]
        dockerfile: unreachable/Dockerfile
    """
    dockerfiles = {
        "gpu/Dockerfile": "ARG CUDA_VERSION\nFROM @REGISTRY@/nvidia/cuda:${CUDA_VERSION}-devel-ubuntu22.04\n",
        "child/Dockerfile": "ARG BASE\nFROM $BASE\n",
        "plain/Dockerfile": "FROM @REGISTRY@/plain:latest\n",
        "torch/Dockerfile": "FROM @REGISTRY@/torch:2.4\n",
        "unreachable/Dockerfile": f"FROM {closed_port}/far:1.0\n",
    }
    project.configure(recipes, dockerfiles)

    found, _ = upgrade(project, "--level", "major", "--dry-run", code=3)

    assert found["cuda 13.0.1"][1] == "13.0.1 exists; it drops sm_50, and needs driver 580, where runner gpu has 555.42"
    assert found["cuda 12.5.1"] == ("blocked", "12.5.1 exists; it has no linux/arm64")
    assert found["cuda 12.4.1"] == ("ready", "it rebuilds gpu, child")
    assert found["cuda 13.0"][1].endswith(f"is not in the base image {project.registry}/torch:2.4, which has CUDA 12.9")
    assert [found[name][0] for name in ("torch 2.4", "plain latest", "far 1.0")] == [
        "current",
        "unversioned",
        "unknown",
    ]


def test_tags_whose_words_change_and_numbers_that_mislead(project):
    tags = {
        "cuda": ["12.2.2-cudnn8-devel", "12.4.1-cudnn-devel"],
        "wheels": ["2021-02-06-3d322a5", "2022-01-09-0a1b2c3"],
        "rocm": ["rocm6.2_py3.10_release_2.3.0", "rocm6.3_py3.10_release_2.4.0"],
        "app": ["2.13.4", "2.14.0", "2021.12.16"],
        "own": ["20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"],
    }
    for name, listed in tags.items():
        for tag in listed:
            publish(project, name, tag, created="2026-01-01T00:00:00Z")
    publish(project, "app", "21.11.1", created="2021-11-01T00:00:00Z")
    project.configure(
        "".join(f"[image on_{name}]\ndockerfile: {name}/Dockerfile\n" for name in tags),
        {f"{name}/Dockerfile": f"FROM @REGISTRY@/{name}:{listed[0]}\n" for name, listed in tags.items()},
        pins=f"own: @REGISTRY@/own:{tags['own'][0]}",
    )

    found, _ = upgrade(project, "--level", "major", "--dry-run")

    assert {name: result for name, (result, _) in found.items()} == {
        "cuda 12.4.1": "ready",
        "wheels 2022-01-09": "ready",
        "rocm 2.3.0": "unknown",
        "app 21.11.1": "blocked",
        "app 2.14.0": "ready",
        f"own {tags['own'][0]}": "unversioned",
    }
    assert tags["rocm"][1] in found["rocm 2.3.0"][1] and "a year before 2.13.4" in found["app 21.11.1"][1]


@pytest.mark.long
def test_a_failing_upgrade_holds_up_nothing_and_the_merge_leaves_nothing_to_build(project, github):
    for repository in ("os", "tool"):
        publish(project, repository, "1.0.0")
    dockerfile = (
        "ARG TOOL\nFROM @REGISTRY@/tool:$TOOL AS tool\nFROM @REGISTRY@/os:1.0.0\nCOPY --from=tool /release /tool\n"
    )
    project.with_images(
        "app",
        settings="automerge: squash",
        recipe="args: TOOL={file:versions.json#tool}\nchecks: sound",
        more="[check sound]\nrun: test ! -e /broken",
        files={"images/app/Dockerfile": dockerfile, "versions.json": b'{"was": "1.0.0",\t"tool":"1.0.0"}\r\n'},
    )
    project.pinbot("bump")
    project.merge()
    publish(project, "os", "1.0.1", files={"broken": b""})
    publish(project, "tool", "1.0.1")

    github.auto_merge.allowed = True
    github.auto_merge.required_checks["main"] = ["tests"]

    failing = project.pinbot("upgrade", "--json", code=1)
    found, done = by_version(failing.json), failing.json

    assert {name: result for name, (result, _) in found.items()} == {"os 1.0.1": "failed", "tool 1.0.1": "proposed"}
    (pull,) = github.open_pulls
    assert (pull.head, pull.title, done["pull_request"]["outcome"]) == (BRANCH, "Upgrade tool to 1.0.1", "opened")
    assert "`versions.json:1`" in pull.body
    assert "1 check passed" in pull.body
    assert pull.auto_merge is None
    assert github.git("diff", "--name-only", "main", BRANCH).split() == [INI, "versions.json"]
    pin = project.pins(BRANCH)["app"]
    assert images.config_of(pin)["config"]["Labels"]["org.opencontainers.image.revision"] == github.git(
        "rev-parse", f"{BRANCH}^"
    )
    assert project.git("status", "--porcelain") == ""
    reproduction = re.search(r"to reproduce it: pinbot (.*)", failing.err)[1].split()
    project.pinbot(*reproduction, code=1)
    # What is not merged is not offered to `--tag newest`.
    assert Reference.parse(pin).tag not in images.tags_of(project.host, f"{project.namespace}/staging/app")
    assert project.pinbot("bump", "--json").json["changed"] is False

    project.merge(squash=True)
    assert (project.root / "versions.json").read_bytes() == b'{"was": "1.0.0",\t"tool":"1.0.1"}\r\n'
    assert project.pinbot("plan", "--json").images["app"]["action"] == "current"

    project.git("revert", "--no-edit", "HEAD")
    found, _ = upgrade(project, "--dry-run")
    assert found["tool 1.0.1"] == (
        "declined",
        f"it was declined by going back from {done['pull_request']['url']}; --retry proposes it again",
    )


@pytest.mark.long
def test_a_proposal_is_kept_up_to_date_until_it_is_declined(project, github, tmp_path):
    for tag in ("1.0.0", "1.0.1"):
        publish(project, "os", tag)
    dockerfile = "images/app/Dockerfile"
    project.with_images("app", files={dockerfile: "FROM @REGISTRY@/os:1.0.0\nCOPY version /version\n"})
    assert results(project) == {"os 1.0.1": "proposed"}
    first = project.pins(BRANCH)

    assert upgrade(project, env=project.without_engine())[1]["pull_request"]["outcome"] == "unchanged"
    (tmp_path / "plan.json").write_text(json.dumps(upgrade(project, "--dry-run")[1]["plan"]))
    project.pinbot("upgrade", "--dispatch", "upgrade.yml", "--plan", tmp_path / "plan.json")
    assert github.dispatches == []

    project.commit({dockerfile: "# The lines move.\n" + project.read(dockerfile)})
    assert results(project) == {"os 1.0.1": "proposed"}
    assert on_branch(project, dockerfile) == project.read(dockerfile).replace("os:1.0.0", "os:1.0.1").strip()
    assert project.pins(BRANCH) != first

    (pull,) = github.open_pulls
    github.close(pull.number)
    project.change("app", 2)
    assert results(project, env=project.without_engine()) == {"os 1.0.1": "declined"}
    assert github.open_pulls == []
    assert results(project, "--dry-run", "--retry") == {"os 1.0.1": "ready"}

    publish(project, "os", "1.0.2")
    assert results(project) == {"os 1.0.2": "proposed"}

    project.commit({dockerfile: project.read(dockerfile).replace("os:1.0.0", "os:1.0.2")})
    assert upgrade(project)[1]["pull_request"]["outcome"] == "closed"
    assert github.open_pulls == []


def test_adds_a_variant_to_a_group_and_keeps_a_persons_commits(project, github):
    for tag in ("3.12", "3.13"):
        publish(project, "python", tag)
    recipe = "[image py{py}]\ndockerfile: py/Dockerfile\nmatrix.py: 3.12\nargs: BASE=@REGISTRY@/python:{py}\n"
    old = "20230318-060139-2ff41c615"
    digest = publish(project, "py3.12", old)
    files = {"py/Dockerfile": "ARG BASE\nFROM $BASE\n"}
    project.configure(recipe, files, pins=f"tag: {old}\npy3.12: @REGISTRY@/py3.12:%(tag)s")

    assert results(project, "--level", "minor") == {"python 3.13": "proposed"}

    pins = project.pins(BRANCH)
    assert "matrix.py: 3.12, 3.13" in on_branch(project, INI)
    assert pins["py3.13"] == f"{project.registry}/py3.13:{pins['tag']}"
    assert (pins["tag"] != old, images.digest_of(pins["py3.12"])) == (True, digest)

    project.git("fetch", "--quiet", str(github.bare), f"{BRANCH}:work")
    project.git("switch", "--quiet", "work")
    theirs = project.commit({"py/Dockerfile": "ARG BASE\nFROM $BASE\nENV MENDED=1\n"})
    project.git("push", "--quiet", str(github.bare), f"work:{BRANCH}")
    project.git("switch", "--quiet", "main")
    publish(project, "python", "3.14")

    assert results(project, "--level", "minor") == {"python 3.13": "proposed", "python 3.14": "waiting"}
    assert github.git("rev-parse", f"{BRANCH}^") == theirs
    assert "MENDED=1" in images.config_of(project.pins(BRANCH)["py3.13"])["config"]["Env"]
    assert github.open_pulls[0].title == "Upgrade python to 3.13"


def test_the_stages_follow_a_plan_and_leave_out_the_whole_of_an_upgrade_that_fails(project, tmp_path):
    for repository in ("shared", "own"):
        publish(project, repository, "1.0.0")
        publish(project, repository, "1.0.1")
    recipes = """
        [image good]
        dockerfile: shared/Dockerfile
        [image bad]
        dockerfile: shared/Dockerfile
        max_size: 0.001MB
        [image other]
        dockerfile: own/Dockerfile
    """
    project.configure(recipes, {f"{name}/Dockerfile": f"FROM @REGISTRY@/{name}:1.0.0\n" for name in ("shared", "own")})
    _, done = upgrade(project, "--dry-run")
    plan = tmp_path / "plan.json"
    plan.write_text(json.dumps(done["plan"]))
    project.git("prune")  # as on another machine, which lacks the edited tree

    project.pinbot("build", "--plan", plan)
    for stage in ("validate", "promote"):
        project.pinbot(stage, "--plan", plan, code=1)
    proposed = project.pinbot("propose", "--plan", plan, "--json", code=1)

    assert proposed.images["good"]["result"] == "failed"
    assert images.tags_of(project.host, f"{project.namespace}/good") == []
    assert list(project.pins(BRANCH)) == ["other"]
    assert project.git("diff", "--name-only", "main", BRANCH).split() == [INI, "own/Dockerfile"]
    tried = ",".join(each["id"] for each in done["upgrades"])
    assert results(project, "--dry-run", "--skip", tried) == {"own 1.0.1": "proposed", "shared 1.0.1": "skipped"}

    project.git("switch", "--quiet", "--create", "release/1")
    other_base = upgrade(project, "other", "--base", "release/1")[1]["pull_request"]
    assert other_base["outcome"] == "opened" and other_base["branch"].startswith(f"{BRANCH}-release-1-")
