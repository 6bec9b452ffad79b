"""A pull request's CI runs in that pull request's images: the workflows that `init` writes, run by act."""

import json
import re

import pytest

from support import images
from support.project import INI

# The project's own CI. Under act a job cannot have a container, so this one says what it was given.
CI = """
    on: [push, pull_request, merge_group]
    jobs:
      images:
        uses: ./.github/workflows/images.yml
        permissions: { contents: read, packages: write, pull-requests: read }
        secrets:
          PINBOT_REGISTRY_PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD }}
      test:
        needs: images
        if: ${{ !cancelled() }}
        runs-on: ubuntu-24.04
        env:
          IMAGES: ${{ needs.images.outputs.images }}
        steps:
          - if: needs.images.result != 'success'
            run: exit 1
          - run: echo "given $IMAGES"
"""
CHECK = '[check fit]\nrun: read version </version && test "$version" != broken'


def start(project, *names, **options):
    """A project with the workflows and a pin for each image."""
    project.with_images(*names, **options)
    project.pinbot("init", "--workflow", "--action", "./")
    project.commit({".github/workflows/ci.yml": CI})
    project.pinbot("bump")
    project.merge()
    return project.pins()


def open_pull(project, branch, files):
    project.git("switch", "--quiet", "--create", branch, "main")
    project.commit(files)
    project.git("push", "--quiet", str(project.github.bare), branch)
    project.git("switch", "--quiet", "main")
    return project.github.open_pull(branch, "main")


def squash(project, pull):
    project.github.merge(pull.number, squash=True)
    project.git("pull", "--quiet", "--ff-only", str(project.github.bare), "main")


def given(run):
    said = re.search(r"\] given (\{.*)", run.log)
    assert run.succeeded and said, run.log
    return json.loads(said[1])


def built(run):
    return sorted(re.findall(r"build (\w+) \(linux/(\w+)\): (?:pushed|built), in", run.log))


def digest(reference):
    return reference.partition("@")[2]


@pytest.mark.long
def test_two_image_changes_each_get_their_own_build_and_the_merge_builds_on_todays_base_image(project, github, act):
    def move_the_base(version):
        repository = f"{project.namespace}/base"
        platforms = "linux/amd64", "linux/arm64"
        options = {"busybox": True, "labels": {"version": version}}
        children = [images.push_image(project.host, repository, platform=each, **options) for each in platforms]
        images.push_index(project.host, repository, "1", children)

    move_the_base("1")
    project.base = f"{project.registry}/base:1"
    wide = "[image ci_wide]\ndockerfile: images/wide/Dockerfile\nplatforms: linux/amd64, linux/arm64\n"
    files = {"images/wide/Dockerfile": "FROM @BASE@\nCOPY version /version\n", "images/wide/version": "1"}
    pins = start(project, "ci_cpu", recipe="checks: fit", more=wide + CHECK, files=files)
    first = open_pull(project, "wide-2", {"images/wide/version": "2"})
    second = open_pull(project, "cpu-2", {"images/ci_cpu/version": "2\n"})
    writes = len(github.writes)

    run = act.pull_request("ci.yml", first)

    wide = given(run)["ci_wide"]
    assert run.jobs == ["plan", "wave-1", "wave-1", "collect", "test"]
    assert built(run) == [("ci_wide", "amd64"), ("ci_wide", "arm64")]
    assert given(run)["ci_cpu"] == pins["ci_cpu"] and wide.startswith(f"{project.registry}/staging/ci_wide@")
    assert project.docker("run", "--rm", "--network=none", wide, "cat", "/version") == "2"

    run = act.pull_request("ci.yml", second)

    cpu = given(run)["ci_cpu"]
    assert built(run) == [("ci_cpu", "amd64")] and given(run)["ci_wide"] == pins["ci_wide"]
    assert re.search(r"\| fit \| linux/amd64 \| passed", run.summary), run.summary
    assert len(github.writes) == writes
    assert not images.digest_of(f"{project.registry}/ci-cpu@{digest(cpu)}")

    # The first is squashed, and the base image moves before the bump starts.
    squash(project, first)
    move_the_base("2")

    run = act.push("ci.yml")

    assert given(run) == pins | {"ci_wide": wide} and run.jobs == ["plan", "test"]

    run = act.push("bump.yml")

    assert run.succeeded and built(run) == [("ci_wide", "amd64"), ("ci_wide", "arm64")], run.log
    assert digest(project.proposed["ci_wide"]) != digest(wide) and project.proposed["ci_cpu"] == pins["ci_cpu"]

    # In the merge queue, the second is built on today's base image too, and gets the first's promoted image.
    run = act.merge_group("ci.yml", second)

    assert built(run) == [("ci_cpu", "amd64")] and given(run)["ci_wide"] == project.proposed["ci_wide"]
    assert given(run)["ci_cpu"].startswith(f"{project.registry}/staging/ci_cpu@") and given(run)["ci_cpu"] != cpu


@pytest.mark.long
def test_a_fork_is_tried_on_hosted_runners_and_its_jobs_get_the_pins(project, github, proxy, act):
    pins = start(project, "ci_cpu", recipe="checks: fit", more=CHECK)
    ours = "platforms: linux/amd64, linux/arm64\nrunner: big\nchecks: fit\n[runner big]\nlabels: big-memory\n"
    pull = open_pull(project, "patch-1", {INI: project.read().replace("checks: fit\n", ours)})
    act.secrets["PINBOT_REGISTRY_PASSWORD"] = "only-for-branches"
    writes = len(github.writes), len(proxy.writes)

    run = act.pull_request("ci.yml", pull, repository="a-contributor/widgets")

    assert given(run) == pins
    assert sorted(run.jobs) == ["fork", "test", "try-amd64", "try-arm64"]
    assert built(run) == [("ci_cpu", "amd64"), ("ci_cpu", "arm64")]
    assert re.search(r"\| fit \| linux/arm64 \| passed", run.summary), run.summary
    assert "Login Succeeded" not in run.log
    assert (len(github.writes), len(proxy.writes)) == writes

    # Until the bump has built it, the base goes on in the same images.
    act.secrets.clear()
    squash(project, pull)

    run = act.push("ci.yml")

    assert given(run) == pins and "ci_cpu: it is not built for this tree" in run.log and built(run) == []


def test_no_change_costs_one_job_and_an_unproven_image_stops_the_projects_jobs(project, github, act):
    pins = start(project, "ci_cpu", "ci_gpu", recipe="checks: fit", more=CHECK)
    prose = open_pull(project, "prose", {"README": "Widgets"})
    act.log_in_with_json_key()

    run = act.pull_request("ci.yml", prose)

    assert given(run) == pins and run.jobs == ["plan", "test"]

    run = act.pull_request("images.yml", prose, author="dependabot[bot]")

    assert run.succeeded and run.jobs == ["fork"], run.log

    # One image fails its check. The other's runner has no GPU, which fails no step there.
    gpu = project.read().replace("ci_gpu/Dockerfile\nchecks: fit", "ci_gpu/Dockerfile\nchecks: kernel")
    files = {"images/ci_cpu/version": "broken\n", "images/ci_gpu/version": "2\n"}
    bad = open_pull(project, "bad", files | {INI: gpu + "[check kernel]\nrun: true\ngpu: yes\n"})

    run = act.pull_request("ci.yml", bad)

    assert not run.succeeded and "collect" in run.failed and "] given" not in run.log, run.log
    assert "| ci\\_cpu | failed | check fit on linux/amd64 failed" in run.summary
    assert "| ci\\_gpu | failed | there is no evidence for check kernel" in run.summary
