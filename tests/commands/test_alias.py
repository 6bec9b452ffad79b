"""Aliases follow the merged pins, and nothing else."""

import signal

import pytest

from support import images
from support.faults import Lose, Reply, once

ONE, TWO, THREE = (f"2026010{day}-000000-0a1b2c3d4" for day in (1, 2, 3))
RECIPE = "[image ci]\naliases: latest, stable"


@pytest.fixture
def digests(push):
    return {tag: push(f"ci:{tag}", "linux/amd64", "linux/arm64") for tag in (ONE, TWO, THREE)}


@pytest.fixture
def at(project, registry, digests):
    """The pinned tag that an alias stands at."""
    tags = {digest: tag for tag, digest in digests.items()}
    return lambda alias: tags.get(images.digest_of(f"{registry}/{project.namespace}/ci:{alias}"))


def results(done):
    return {each["alias"].rpartition(":")[2]: each["result"] for each in done.json["aliases"]}


def lagging(project):
    return [each["message"] for each in project.pinbot("check", "--json").json if "lag" in each["message"]]


def test_aliases_follow_a_merge_and_a_rollback_and_nothing_before(project, github, proxy, pin, at):
    project.write({"run.sh": "docker run @REGISTRY@/ci:latest\n"})
    pin(RECIPE, settings="copies: *.sh", ci=f"ci:{ONE}")
    assert lagging(project) == ["ci: the aliases latest, stable lag behind its pin"]
    assert results(project.pinbot("alias", "--dry-run", "--json"))["latest"] == "would move" and not at("latest")
    project.pinbot("alias", env=project.without_engine())
    assert (at("latest"), at("stable")) == (ONE, ONE)

    project.git("switch", "--quiet", "--create", "newer")
    project.pinbot("set", "ci", f"{project.registry}/ci:latest", code=2)
    project.pinbot("set", "ci", f"{project.registry}/ci:{TWO}", "--copies")
    project.commit()
    assert "newer is not a base branch" in project.pinbot("alias", code=1).err
    assert lagging(project) == [] and project.read("run.sh").endswith("/ci:latest\n")
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "newer")
    assert "is not part of main on origin" in project.pinbot("alias", code=1).err and at("latest") == ONE

    project.commit()
    proxy.intercept = once("PUT", "/manifests/stable", Reply(403))
    assert results(project.pinbot("alias", "--json", code=3)) == {"latest": "moved", "stable": "failed"}
    assert lagging(project) == ["ci: the alias stable lags behind its pin"]
    assert results(project.pinbot("alias", "--json")) == {"latest": "current", "stable": "moved"}

    project.pinbot("rollback", "ci")
    assert at("latest") == TWO
    project.merge(squash=True)
    proxy.intercept = once("PUT", "/manifests/latest", Lose())
    project.pinbot("alias", "ci")
    assert (at("latest"), at("stable")) == (ONE, ONE)


def shallow_clone(project, github, name):
    """As a job has it."""
    project.git("clone", "--quiet", "--depth=1", f"file://{github.bare}", f"../{name}")
    project.git("-C", f"../{name}", "remote", "set-url", "origin", github.clone_url)
    return f"../{name}"


@pytest.mark.parametrize(
    ("overtaken_at", "last"),
    [("HEAD", THREE), ("PUT", THREE), ("PUT", ONE)],
    ids=["before it looks", "before it writes", "by a rollback, which has nothing to write"],
)
def test_a_run_that_is_overtaken_does_not_leave_the_older_pin(project, github, proxy, pin, at, overtaken_at, last):
    recipe = "[image ci]\naliases: latest"
    images.retag(f"{project.registry}/ci:{ONE}", "latest")
    pin(recipe, ci=f"ci:{TWO}")
    slow, overtaken = shallow_clone(project, github, "slow"), []

    def overtake(request):
        if request.method == overtaken_at and request.path.endswith("/manifests/latest") and not overtaken:
            overtaken.append(pin(recipe, ci=f"ci:{last}"))
            project.pinbot("alias")

    proxy.intercept = overtake
    project.pinbot("alias", cwd=slow)

    assert overtaken and at("latest") == last


def test_a_late_run_follows_the_tip_and_mends_one_that_was_killed(project, github, proxy, pin, at):
    pin(RECIPE, ci=f"ci:{ONE}")
    late = shallow_clone(project, github, "late")
    pin(RECIPE, ci=f"ci:{TWO}")
    proxy.intercept = lambda request: process.kill() if request.method == "PUT" else None
    with project.start("alias") as process:
        process.communicate()
    assert process.returncode == -signal.SIGKILL
    proxy.intercept = lambda request: None

    assert "main has moved on since this checkout" in project.pinbot("alias", cwd=late).err
    assert (at("latest"), at("stable")) == (TWO, TWO)


def test_a_release_leaves_alone_what_a_base_above_it_names(project, github, pin, at):
    def release(version, tag, aliases):
        project.git("switch", "--quiet", "--create", f"release/{version}")
        pin(f"[image ci]\naliases: {aliases}", settings=f"base: release/{version}", ci=f"ci:{tag}")
        project.git("push", "--quiet", str(github.bare), "HEAD")

    pin("[image ci]\naliases: latest", settings="base: main, release/*", ci=f"ci:{THREE}")
    release("1.10", TWO, "latest, stable, v1.10")
    release("1.9", ONE, "latest, stable, v1.9")

    done = project.pinbot("alias", "--json")

    assert [each["reason"] for each in done.json["aliases"]] == ["it belongs to main", "it belongs to release/1.10", ""]
    assert (at("latest"), at("stable"), at("v1.9")) == (None, None, ONE) and lagging(project) == []


def test_with_no_remote_a_pin_that_is_gone_spoils_only_its_own_aliases(project, pin, push, at):
    pin(f"{RECIPE}\n[image gone]\naliases: latest\n[image new]\naliases: first", ci=f"ci:{ONE}", gone="gone:x", new="")

    done = project.pinbot("alias", "--json", code=1)

    assert [each["result"] for each in done.json["aliases"] if each["name"] != "ci"] == ["failed", "skipped"]
    assert at("latest") == ONE
    push("staging/ci:latest")
    assert "latest is an alias" in project.pinbot("plan", "ci", "--tag", "latest", code=2).err
