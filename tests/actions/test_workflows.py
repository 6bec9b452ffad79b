"""This repository's own workflow files, run by act."""

import re
from pathlib import Path

from support import images

ROOT = Path(__file__).parents[2]
BUMP, CHECK = ".github/workflows/bump.yml", ".github/workflows/check.yml"

RECIPES = """
    [image ci_base]
    dockerfile: images/base/Dockerfile
    platforms: linux/amd64, linux/arm64

    [image ci_child]
    dockerfile: images/child/Dockerfile
    args: BASE={image:ci_base}
    checks: here, elsewhere

    [check here]
    run: test -f /base

    [check elsewhere]
    run: test -f /child
    runner: big

    [runner big]
    labels: big-memory
"""
DOCKERFILES = {
    "images/base/Dockerfile": "FROM @BASE@\nCOPY Dockerfile /base\n",
    "images/child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY Dockerfile /child\n",
}


def own(path):
    return {path: (ROOT / path).read_bytes()}


def test_the_bump_goes_from_plan_to_pull_request_and_then_has_nothing_to_do(project, github, act):
    settings = "staging_branch: ci-staging\nrequired_checks: tests"
    project.configure(RECIPES, DOCKERFILES | own(BUMP), settings=settings)
    github.on_push = lambda branch, sha: branch == "ci-staging" and github.add_check(sha, "tests")

    first = act(BUMP, "schedule")

    assert first.succeeded, first.log
    assert [job for job, _, _ in first.jobs] == ["plan", "wave-1", "wave-1", "wave-2", "checks", "propose"]
    assert first.jobs[4][1] == "ci_child (linux/amd64, big)"
    (ran,) = re.findall(r"\[(.*?)\].*check elsewhere on linux/amd64: passed .native., in", first.log)
    assert "ci_child (linux/amd64, big)" in ran
    (pull,) = github.pulls
    assert pull.title == "Bump ci_base and ci_child" and "Validated in" in pull.body
    assert all(images.digest_of(pin) for pin in project.proposed.values())
    assert github.token not in first.log

    writes = len(github.writes)
    second = act(BUMP, "schedule")

    assert second.succeeded, second.log
    assert [job for job, _, _ in second.jobs] == ["plan", "propose"]
    assert len(github.writes) == writes


def test_the_bump_fails_and_still_proposes_what_passed(project, github, act):
    files = {"images/ci_gone/Dockerfile": "FROM @REGISTRY@/deleted:1\n", **own(BUMP)}
    recipe, check = "checks: fit", '[check fit]\nrun: test "$PINBOT_IMAGE" != ci_bad'
    project.with_images("ci_bad", "ci_gone", "ci_good", "ci_other", recipe=recipe, more=check, files=files)

    result = act(BUMP, "workflow_dispatch", {"inputs": {"images": "ci_bad, ci_go*"}})

    assert not result.succeeded
    assert result.jobs[-1] == ("propose", None, "failure"), result.log
    assert [name for name, pin in project.proposed.items() if pin] == ["ci_good"]
    assert "| ci\\_bad | failed | check fit on linux/amd64 failed: it exited with 1 |" in result.log


def test_a_dry_run_only_plans(project, github, act):
    project.with_images("ci_cpu", files=own(BUMP))

    result = act(BUMP, "workflow_dispatch", {"inputs": {"dry-run": "true"}})

    assert result.jobs == [("plan", None, "success")], result.log
    assert "it has no pin yet" in result.log
    assert github.writes == []


def test_the_check_fails_a_pull_request_whose_pin_does_not_resolve(project, act):
    project.configure("", own(CHECK), pins="ci_cpu:")
    project.configure("", pins="ci_cpu: @REGISTRY@/ci-cpu:never-promoted")

    result = act(CHECK, "pull_request")

    assert result.jobs == [("check", None, "failure")], result.log
    assert "file=ci/docker-images.ini,line=2::ci_cpu: " in result.log


def test_a_job_gets_a_pin_from_the_action(project, act):
    workflow = """
        on: push
        jobs:
          pins:
            runs-on: ubuntu-24.04
            outputs:
              cpu: ${{ steps.pin.outputs.ref }}
            steps:
              - uses: actions/checkout@v7
              - id: pin
                uses: ./
                with:
                  command: get ci_cpu
          test:
            needs: pins
            runs-on: ubuntu-24.04
            steps:
              - run: echo "the image is ${{ needs.pins.outputs.cpu }}"
    """
    shadow = {"argparse.py": "raise SystemExit('a file of the repository was imported')"}
    project.configure("", {"ci.yml": workflow, **shadow}, pins="ci_cpu: @REGISTRY@/ci-cpu:1")

    result = act("ci.yml", "push")

    assert f"] the image is {project.registry}/ci-cpu:1" in result.log


def test_init_writes_the_workflow_that_this_repository_runs(project):
    project.commit({"ci/docker-images.ini": (ROOT / "ci/docker-images.ini").read_bytes()})

    project.pinbot("init", "--workflow", "--action", "./", env={"PINBOT_REGISTRY": "ghcr.io/acme/widgets"})

    assert project.read(BUMP) == (ROOT / BUMP).read_text()


def test_init_asks_where_the_action_is_before_writing_anything(project):
    project.commit({"docker/Dockerfile.ci_cpu": "FROM @BASE@\n"})
    repositories = "--staging", "localhost/s/{name}", "--production", "localhost/{name}"

    assert "--action OWNER/pinbot@COMMIT" in project.pinbot("init", "--workflow", *repositories, code=2).err
    assert project.git("status", "--porcelain") == ""

    project.pinbot("init", "--workflow", "--action", "acme/pinbot@0123abc", *repositories)
    assert "uses: &pinbot acme/pinbot@0123abc" in project.read(BUMP)
    assert 'paths: ["ci/docker-images.ini", "docker/**"]' in project.read(BUMP)
