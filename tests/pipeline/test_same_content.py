"""A refresh that gives the pinned content is no bump. tests/unit/contents/test_sameness.py has what counts as that."""

import shutil
import sys

import pytest

from support import images
from support.project import INI

DAY = 86_400
PINBOT_AHEAD = """#!{python}
import sys, time
real = time.time
time.time = lambda: real() + {seconds}
from pinbot.cli import main
sys.exit(main())
"""
# No build writes the same log or stamp twice.
DOCKERFILE = """
    FROM @REGISTRY@/base:1
    RUN mkdir -p /var/log && cat /proc/sys/kernel/random/uuid | tee /var/log/build.log >/stamp
    COPY version /version
"""
CHILD = "[image ci_child]\ndockerfile: child/Dockerfile\nargs: BASE={image:ci_cpu}\n"
CHILD_FILES = {"child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY version /child\n", "child/version": "1\n"}


def push_base(project, label, release=b"1", name="base"):
    """Each label gives another digest."""
    repository = f"{project.namespace}/{name}"
    images.push_image(project.host, repository, "1", busybox=True, files={"release": release}, labels={"build": label})


def forget(project):
    """Leaves the clone as a new runner would have it."""
    shutil.rmtree(project.root / ".git/pinbot", ignore_errors=True)


def results(done):
    return {name: image["result"] for name, image in done.images.items()}


@pytest.fixture
def on_day(project, tmp_path):
    def set_clock(day):
        project.command = tmp_path / "pinbot_ahead.py"
        project.command.write_text(PINBOT_AHEAD.format(python=sys.executable, seconds=day * DAY))
        project.command.chmod(0o755)
        forget(project)

    return set_clock


def test_a_refresh_with_the_same_content_opens_nothing_and_counts_as_the_last(project, github, on_day):
    def actions():
        planned = project.pinbot("plan", "--json").images
        stale = [row["stale"] for row in project.pinbot("status", "--json", code=None).json]
        assert stale == [image["action"] == "build" for image in planned.values()]
        return {image["action"] for image in planned.values()}

    push_base(project, "first")
    project.with_images(
        "ci_cpu",
        recipe="network: none\nmax_age: 5d\nvolatile: /stamp\nchecks: smoke",
        more=f"{CHILD}[check smoke]\nrun: true",
        files={"images/ci_cpu/Dockerfile": DOCKERFILE} | CHILD_FILES,
    )
    project.pinbot("bump")
    project.merge()
    tags = images.tags_of(project.host, f"{project.namespace}/ci-cpu")

    on_day(6)
    done = project.pinbot("bump", "--json")

    assert results(done) == {"ci_cpu": "current", "ci_child": "current"} and not done.json["changed"]
    assert "build ci_cpu (linux/amd64): pushed" in done.err
    assert "build ci_child" not in done.err and "smoke" not in done.err and not github.open_pulls
    added = set(images.tags_of(project.host, f"{project.namespace}/ci-cpu")) - set(tags)
    assert added and all("-refresh-" in tag for tag in added)
    on_day(10)
    assert actions() == {"current"}
    assert not any(row["newer_tag"] for row in project.pinbot("status", "--json").json)

    # An edit takes the pinned layers, which are as good as those of day 6.
    project.change("ci_cpu", 2)
    assert not project.pinbot("plan", "--json").images["ci_cpu"]["no_cache"]
    project.pinbot("bump")
    assert actions_of(project) == {"proposed"}
    project.change("ci_cpu", 1)

    on_day(12)
    assert actions() == {"build"}
    project.commit({INI: project.read().replace("volatile: /stamp", "")})
    done = project.pinbot("bump")
    assert "ci_cpu: its content on linux/amd64 differs from its pin in /stamp; no package changed" in done.err
    assert "**Files** in all images: 1 changed that no package owns" in github.open_pulls[0].body

    # Once that build is no longer proposed, having differed from the pin is not held against it.
    github.open_pulls[0].state = "closed"
    github.git("branch", "--delete", "--force", "pinbot/bump")
    status = project.pinbot("status", "--json", code=None)
    assert "failed validation" not in status.err and status.json[0]["newer_tag"]


def actions_of(project):
    return {image["action"] for image in project.pinbot("plan", "--json").images.values()}


def test_separate_jobs_build_a_changed_child_on_the_pin_of_a_parent_that_stays(project, tmp_path):
    def stage(*words, **options):
        cache = {"XDG_CACHE_HOME": str(tmp_path / "-".join(words).replace("/", ""))}
        return project.pinbot(*words, "--plan", tmp_path / "plan.json", "--json", env=cache | options.get("env", {}))

    push_base(project, "first")
    dockerfile = {"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/base:1\nCOPY version /version\n"}
    project.with_images("ci_cpu", more=CHILD, files=dockerfile | CHILD_FILES)
    project.pinbot("bump")
    project.merge()
    before = project.pins()
    push_base(project, "second")
    project.commit({"child/version": "2\n"})
    (tmp_path / "plan.json").write_text(project.pinbot("plan", "--json").out)

    for name in ("ci_cpu", "ci_child"):
        stage("build", name, "--platform", "linux/amd64")
        stage("validate", name, "--platform", "linux/amd64")
    promoted = stage("promote", env=project.without_engine())
    proposed = stage("propose", env=project.without_engine())

    assert "its content on" not in promoted.err  # the job that built it has compared it
    assert results(proposed) == {"ci_cpu": "current", "ci_child": "proposed"}
    assert project.proposed["ci_cpu"] == before["ci_cpu"] and project.proposed["ci_child"] != before["ci_child"]
    project.merge()
    forget(project)
    assert actions_of(project) == {"current"}


def test_a_parent_is_compared_once_though_its_child_asks_too(project):
    push_base(project, "first")
    dockerfile = {"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/base:1\nCOPY version /version\n"}
    project.with_images("ci_cpu", more=CHILD, files=dockerfile | CHILD_FILES)
    project.pinbot("bump")
    project.merge()
    push_base(project, "second")

    assert project.pinbot("bump", "--jobs", "2").err.count("ci_cpu: its content on") == 1


def test_a_group_moves_only_if_a_member_differs_on_some_platform(project):
    def push_bases(label, arm_release):
        push_base(project, label)
        repository = f"{project.namespace}/both"
        parts = [
            images.push_image(project.host, repository, platform=platform, busybox=True, **content)
            for platform, content in {
                "linux/amd64": {"labels": {"build": label}},
                "linux/arm64": {"files": {"release": arm_release}},
            }.items()
        ]
        images.push_index(project.host, repository, "1", parts)

    pins = "tag: 20260101-000000-0123abcde\nci_cpu: @REGISTRY@/ci-cpu:%(tag)s\nci_all: @REGISTRY@/ci-all:%(tag)s"
    recipes = "[image ci_cpu]\ndockerfile: cpu\n[image ci_all]\ndockerfile: all\nplatforms: linux/amd64, linux/arm64\n"
    push_bases("first", b"1")
    project.configure(recipes, {"cpu": "FROM @REGISTRY@/base:1\n", "all": "FROM @REGISTRY@/both:1\n"}, pins=pins)
    project.pinbot("bump")
    project.merge()

    push_bases("second", b"1")
    assert results(project.pinbot("bump", "--json")) == {"ci_cpu": "current", "ci_all": "current"}
    push_bases("third", b"2")
    done = project.pinbot("bump", "--json")

    before, after = project.pins(), project.proposed
    assert after["tag"] != before["tag"] and images.digest_of(after["ci_cpu"]) == images.digest_of(before["ci_cpu"])
    assert {check["platform"] for check in done.images["ci_all"]["checks"]} == {"linux/amd64", "linux/arm64"}


def test_a_refresh_confirms_a_pin_that_reuses_layers_and_the_cache_in_its_plain_build(project, on_day):
    project.with_images("ci", recipe="layers: reuse\nmax_age: 5d")
    for version in (1, 2):
        project.change("ci", version)
        said = project.pinbot("bump").err
        project.merge()
    assert "the pinned image's and what changed" in said

    on_day(6)
    assert results(project.pinbot("bump", "--json")) == {"ci": "current"}

    on_day(10)
    project.change("ci", 3)
    project.pinbot("bump")
    assert actions_of(project) == {"proposed"}
