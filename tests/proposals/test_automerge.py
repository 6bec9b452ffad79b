"""`automerge`: on for a quiet bump, and off before anything else reaches the branch."""

import pytest

from support import faults, images
from support.project import INI

DOCKERFILE = "FROM @BASE@\nCOPY installed /lib/apk/db/installed\n"


def with_zlib(version):
    return {"images/ci_cpu/installed": f"C:Q1\nP:zlib\nV:{version}\nA:x86_64\n\n"}


@pytest.fixture
def armed(project, github):
    """A pull request for a quiet bump, after a first one that had no pin to be compared with."""
    github.auto_merge.allowed = True
    github.auto_merge.required_checks["main"] = ["tests"]
    files = {"images/ci_cpu/Dockerfile": DOCKERFILE, **with_zlib("1.2")}
    project.with_images("ci_cpu", settings="automerge: squash", files=files)
    project.pinbot("bump")
    (first,) = github.pulls
    assert not first.auto_merge and "ci\\_cpu: there is no pinned image to compare it with" in first.body
    project.merge()
    project.commit(with_zlib("1.3"))
    project.pinbot("bump")
    (pull,) = github.open_pulls
    assert pull.auto_merge == "squash" and pull.body.startswith("**This bump is quiet")
    return pull


def test_it_is_off_before_a_major_version_is_pushed_and_a_quiet_bump_merges(project, github, armed):
    quiet_head = armed.head_sha
    project.commit(with_zlib("2.0"))
    github.intercept = faults.always("POST", "graphql", faults.Reply(401))

    assert "cannot turn auto-merge off" in project.pinbot("bump", code=3).err
    assert github.git("rev-parse", "pinbot/bump") == quiet_head

    github.intercept = None
    at_push = []
    github.on_push = lambda *_: at_push.append(armed.auto_merge)
    project.pinbot("propose")

    assert at_push == [None] and not armed.auto_merge
    assert "This needs a person" in armed.body and "another major version: zlib 1.2 → 2.0" in armed.body

    # A person who has read that may turn it on.
    armed.auto_merge, writes = "merge", len(github.writes)
    project.pinbot("bump")
    assert armed.auto_merge == "merge" and len(github.writes) == writes

    armed.auto_merge = None
    project.commit(with_zlib("1.3"))
    project.pinbot("bump")
    assert armed.state == "open" and "needs a person" not in armed.body
    github.add_check(armed.head_sha, "tests")
    assert armed.merged and project.pins("main") == project.proposed

    project.git("pull", "--quiet", "--ff-only", str(github.bare), "main")
    project.pinbot("rollback", "ci_cpu")
    (rollback,) = github.open_pulls
    assert not rollback.auto_merge and "auto-merge" not in rollback.body


def test_it_follows_people_the_repositorys_settings_and_the_ini(project, github, armed, push):
    def after_bump(code=0):
        project.pinbot("bump", code=code)
        return armed.auto_merge

    def set_ini(old, new):
        project.commit({INI: project.read().replace(old, new)})

    armed.auto_merge, writes = None, len(github.writes)  # a person turns it off
    assert not after_bump() and len(github.writes) == writes

    github.auto_merge.methods = {"squash"}
    set_ini("automerge: squash", "automerge: rebase")
    assert "rebase merging is not allowed" in project.pinbot("bump").err
    assert not armed.auto_merge and "GitHub refused auto-merge" in armed.body
    github.auto_merge.methods.add("rebase")
    assert after_bump() == "rebase" and "refused" not in armed.body

    set_ini("automerge: rebase", "automerge: no")
    assert not after_bump() and "auto-merge" not in armed.body
    set_ini("automerge: no", "automerge: Squash")
    assert after_bump() == "squash"

    broken = "[image ci_gone]\ndockerfile: gone/Dockerfile\n\n[image ci_cpu]"
    project.write({"gone/Dockerfile": "FROM @REGISTRY@/deleted:1\n"})
    set_ini("[image ci_cpu]", broken)
    assert not after_bump(code=1) and "ci\\_gone failed in the same run" in armed.body
    set_ini(broken, "[image ci_cpu]")
    assert after_bump() == "squash"

    armed.leave_queue(by="maintainer")
    assert not after_bump()
    armed.leave_queue()
    assert after_bump() == "squash"

    project.pinbot("disarm")
    assert armed.auto_merge
    push({"notes.txt": "A person's\n"})
    for first_of_a_run in (["disarm"], ["plan", "--check-access"], ["bump"]):
        armed.auto_merge = "squash"
        project.pinbot(*first_of_a_run)
        assert not armed.auto_merge
    assert "it has 1 commit that pinbot did not make" in armed.body


def test_a_bump_that_drops_a_platform_needs_a_person(project, github):
    production = project.host, f"{project.namespace}/ci-cpu"
    both = [images.push_image(*production, platform=platform) for platform in ("linux/amd64", "linux/arm64")]
    images.push_index(*production, "old", both)
    images.push_image(project.host, f"{project.namespace}/staging/ci_cpu", "new")
    recipe = "[image ci_cpu]\nplatforms: linux/amd64"
    project.configure(recipe, pins="ci_cpu: @REGISTRY@/ci-cpu:old", settings="automerge: squash")

    project.pinbot("bump", "ci_cpu", "--tag", "new")

    assert "it drops linux/arm64" in github.pulls[0].body


def test_a_broken_pin_is_replaced_by_a_person(project, github, armed):
    pin = project.pins()["ci_cpu"]
    images.delete(f"{pin.partition('@')[0]}@{images.manifest_of(pin)['manifests'][0]['digest']}")
    project.commit(with_zlib("1.4"))

    project.pinbot("bump")

    assert not armed.auto_merge and "there is no pinned image to compare it with" in armed.body
