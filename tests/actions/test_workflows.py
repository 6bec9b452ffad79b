"""This repository's own workflows for bumps and for auditing pins, run by act."""

from pathlib import Path

import pytest
from released import recordings

from support import images

ROOT = Path(__file__).parents[2]
BUMP, CHECK = "bump.yml", "check.yml"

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


def own(workflow):
    paths = f".github/workflows/{workflow}", ".github/workflows/waves.yml", ".github/actions/pinbot-setup/action.yml"
    return {path: (ROOT / path).read_bytes() for path in paths}


@pytest.mark.long
def test_the_bump_goes_from_plan_to_pull_request_and_then_has_nothing_to_do(project, github, act):
    settings = "staging_branch: ci-staging\nrequired_checks: tests"
    project.configure(RECIPES, DOCKERFILES | own(BUMP), settings=settings)
    github.on_push = lambda branch, sha: branch == "ci-staging" and github.add_check(sha, "tests")

    first = act.schedule(BUMP)

    assert first.succeeded, first.log
    assert first.jobs == ["plan", "wave-1", "wave-1", "wave-2", "checks", "propose"]
    (ran,) = [each for each in first.events if "check elsewhere on linux/amd64: passed (native), in" in each["msg"]]
    assert ran["jobID"] == "checks" and "big-memory" in ran["matrix"]["runs-on"]
    (pull,) = github.pulls
    assert pull.title == "Bump ci_base and ci_child" and "Validated in" in pull.body
    assert all(images.digest_of(pin) for pin in project.proposed.values())
    assert github.token not in first.log

    writes = len(github.writes)
    second = act.schedule(BUMP)

    assert second.succeeded, second.log
    assert second.jobs == ["plan", "propose"]
    assert len(github.writes) == writes


@pytest.mark.long
def test_running_the_failed_jobs_again_finishes_a_run_with_its_first_build(project, github, act):
    mended = f"http://{project.host}/v2/{project.namespace}/mended/tags/list"
    check = f"[check fit]\nrun: busybox wget -qO- {mended}\nrun_flags: --network=host"
    recipe = "checks: fit\nargs: A=${MIRROR:-}\nsecrets: id=token,env=BUILD_TOKEN\nnetwork: host"
    dockerfile = (
        "FROM @BASE@\nARG A\nRUN --mount=type=secret,id=token test $A = of-acme && test -s /run/secrets/token\n"
    )
    project.with_images("ci_cpu", recipe=recipe, more=check, files={"images/ci_cpu/Dockerfile": dockerfile})
    project.pinbot("init", "--workflow", "--action", "./")
    project.commit()
    act.secrets |= {"MIRROR": "of-acme", "BUILD_TOKEN": "for-the-build"}

    first = act.schedule(BUMP)

    assert first.failed == ["propose"] and "check fit on linux/amd64 failed" in first.summary, first.log

    images.push_image(project.host, f"{project.namespace}/mended", "1")

    second = act.schedule_again(BUMP, first)

    assert second.succeeded and project.proposed["ci_cpu"], second.log
    assert "pushed, in" in first.log and "pushed, in" not in second.log
    assert len(list(act.artifacts.glob("pinbot-receipts-wave-1-*"))) == 2


def test_by_hand_it_plans_alone_or_proposes_what_passed_of_the_images_named(project, github, act):
    files = {"images/ci_gone/Dockerfile": "FROM @REGISTRY@/deleted:1\n", **own(BUMP)}
    recipe, check = "checks: fit", '[check fit]\nrun: test "$PINBOT_IMAGE" != ci_bad'
    project.with_images("ci_bad", "ci_gone", "ci_good", "ci_other", recipe=recipe, more=check, files=files)

    act.log_in_with_json_key()

    dry = act.dispatch(BUMP, inputs={"dry-run": "true", "images": "ci_good"})

    assert dry.succeeded and dry.jobs == ["plan"], dry.log
    assert "it has no pin yet" in dry.summary and github.writes == []

    run = act.dispatch(BUMP, inputs={"images": "ci_bad, ci_go*"})

    assert not run.succeeded and run.failed[-1] == "propose", run.log
    assert [name for name, pin in project.proposed.items() if pin] == ["ci_good"]
    assert "| ci\\_bad | failed | check fit on linux/amd64 failed: it exited with 1 |" in run.summary


@pytest.mark.long
def test_each_base_gets_its_own_pull_request_and_another_branch_gets_the_pins_pushed(project, github, act):
    def push_branch(branch, start, version):
        project.git("switch", "--quiet", "--create", branch, start)
        project.change("ci_cpu", version)
        project.git("push", "--quiet", str(github.bare), branch)

    def version_in(branch):
        return project.docker("run", "--rm", "--network=none", project.pins(branch)["ci_cpu"], "cat", "/version")

    project.git("push", "--quiet", str(github.bare), f"{project.commit()}:refs/heads/release/before-pinbot")
    project.with_images("ci_cpu", settings="base: main, release/*", files=own(BUMP))
    push_branch("release/1.0", "main", "fixed")

    nightly = act.schedule(BUMP)

    assert nightly.succeeded and "release/before-pinbot gets no bump" in nightly.log, nightly.log
    assert github.dispatches == [(BUMP, "release/1.0", {"base": "release/1.0"})]

    dispatched = act.dispatch(*github.dispatches[0])

    assert dispatched.succeeded and len(github.dispatches) == 1, dispatched.log
    main, release = github.pulls
    assert (main.base, main.head, release.base) == ("main", "pinbot/bump", "release/1.0")
    assert (version_in(main.head), version_in(release.head)) == ("1\n", "fixed\n")

    # A push to the release branch finds its own proposal.
    writes = len(github.writes)

    pushed = act.push(BUMP, "release/1.0")

    assert pushed.succeeded and pushed.jobs == ["plan", "propose"] and len(github.writes) == writes, pushed.log

    push_branch("feature", "main", "feature")
    pull = github.open_pull("feature", "main")

    by_hand = act.dispatch(BUMP, "feature")

    assert by_hand.succeeded, by_hand.log
    assert version_in("feature") == "feature\n"
    assert github.git("rev-parse", "feature^") == project.git("rev-parse", "HEAD")
    assert len(pull.comments) == 1 and github.open_pulls == [main, release, pull]
    assert version_in(main.head) == "1\n"


def test_the_first_releases_workflow_still_bumps_where_staging_is_trusted(project, github, act):
    released = (recordings.FOLDER / recordings.FIRST / "workflow.yml").read_bytes()
    project.with_images("ci_cpu", settings="trust: staging", files={f".github/workflows/{BUMP}": released})

    run = act.schedule(BUMP)

    assert run.succeeded and run.jobs == ["plan", "wave-1", "propose"] and project.proposed["ci_cpu"], run.log


def test_the_check_fails_a_pull_request_whose_pin_does_not_resolve(project, github, act):
    shadow = {"argparse.py": "raise SystemExit('a file of the repository was imported')"}
    project.configure("", own(CHECK) | shadow, pins="ci_cpu:")
    project.git("switch", "--quiet", "--create", "repin")
    project.configure("", pins="ci_cpu: @REGISTRY@/ci-cpu:never-promoted")
    project.git("push", "--quiet", str(github.bare), "repin")

    run = act.pull_request(CHECK, github.open_pull("repin", "main"))

    assert run.failed == ["check"], run.log
    assert "file=ci/docker-images.ini,line=2::ci_cpu: " in run.log
