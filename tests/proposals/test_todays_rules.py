"""A pin moves only with passes under today's checks and gates."""

import json

import pytest
from validation.candidates import NEW, OLD, Case, Image, prepare, take

from support import images
from support.project import INI

WEAK, PASSING, FAILING = "run: true", "run: test -e /tag", "run: test -e /absent"
ZLIB = {"lib/apk/db/installed": "C:Q1\nP:zlib\nV:1.2\nA:x86_64\n\n"}


def rewrite(project, old, new):
    project.commit({INI: project.read().replace(old, new)})


def errors(project, against):
    found = project.pinbot("check", "--against", against, "--json", code=None).json
    return [each["message"] for each in found if each["level"] != "warning"]


def test_a_waiting_image_is_validated_again_and_leaves_if_it_fails(project, github):
    github.auto_merge.allowed = True
    github.auto_merge.required_checks["main"] = ["tests"]
    cases = {"ci": Case("checks: smoke", Image(ZLIB), Image(ZLIB)), "other": Case("", Image(ZLIB), Image(ZLIB))}
    prepare(project, cases, f"[check smoke]\n{WEAK}", settings="automerge: squash")
    take(project, "bump")
    (pull,) = github.open_pulls
    proposed = project.proposed
    assert pull.auto_merge

    # Nothing merges while it cannot be validated.
    rewrite(project, WEAK, PASSING)
    project.pinbot("bump", code=3, env=project.without_engine())
    assert not pull.auto_merge

    again = project.pinbot("bump", "other", "--json").images
    assert [each["command"][-1] for each in again["ci"]["checks"] if each["command"]] == ["test -e /tag"]
    assert project.proposed == proposed and pull.auto_merge and "validated again" in pull.body
    writes = len(github.writes)
    project.pinbot("bump", env=project.without_engine())
    assert len(github.writes) == writes

    rewrite(project, PASSING, FAILING)
    assert "check smoke" in project.pinbot("bump", code=1).err
    assert project.proposed == {"ci": project.pins()["ci"], "other": proposed["other"]}


def test_separate_stages_take_out_a_failed_parent_and_its_child(project, github, tmp_path):
    recipes = "[image parent]\ndockerfile: parent/Dockerfile\nchecks: smoke\n"
    recipes += "[image child]\ndockerfile: child/Dockerfile\nargs: BASE={image:parent}\n"
    files = {"parent/Dockerfile": "FROM @BASE@\nENV A=1\n", "child/Dockerfile": "ARG BASE\nFROM $BASE\nENV B=1\n"}
    project.configure(f"{recipes}[check smoke]\n{WEAK}", files, pins="parent:\nchild:")
    project.pinbot("bump")
    project.commit({"child/Dockerfile": "ARG BASE\nFROM $BASE\nENV B=2\n"})
    rewrite(project, WEAK, FAILING)

    plan, outputs = tmp_path / "plan.json", tmp_path / "outputs"
    planned = project.pinbot("plan", "--changed", "--json", env={"GITHUB_OUTPUT": str(outputs)})
    plan.write_text(planned.out)

    assert {name: image["action"] for name, image in planned.images.items()} == {"parent": "validate", "child": "build"}
    matrix = json.loads(next(line for line in outputs.read_text().splitlines() if '{"wave-1"' in line).split("=")[-1])
    assert [[job["images"] for job in jobs] for jobs in matrix.values()] == [["parent"], ["child"]]
    project.pinbot("build", "--plan", plan)
    for stage in ("validate", "promote", "propose"):
        assert "check smoke" in project.pinbot(stage, "--plan", plan, code=1).err
    assert github.open_pulls == []


def test_a_failed_force_takes_the_waiting_image_out(project, github):
    project.with_images("ci_cpu", settings="automerge: squash")
    project.pinbot("bump")
    rewrite(project, "[image ci_cpu]", "[image ci_cpu]\nmax_size: 0.1MB")

    assert "max_size" in project.pinbot("bump", "--force", code=1).err

    assert github.open_pulls == []


@pytest.mark.parametrize("follows", [False, True])
def test_a_pin_that_moved_under_a_weaker_check_fails_until_it_is_validated_again(project, follows):
    recipe = "checks: smoke\nfollow: newest" if follows else "checks: smoke"
    base = prepare(project, {"ci": Case(recipe, pinned=Image())}, f"[check smoke]\n{PASSING}")
    if follows:
        Image().push(project.host, f"{project.namespace}/ci", NEW)
    old = project.pins()["ci"]
    project.git("switch", "--quiet", "--create", "mine")
    rewrite(project, PASSING, WEAK)
    take(project, "bump", "--here")
    assert errors(project, base) == []

    rewrite(project, WEAK, PASSING)
    assert errors(project, base) == [f"ci: it moved to {NEW}, which has not passed today's checks and gates"]

    project.pinbot("set", "ci", old)
    project.commit()
    take(project, "bump", "--here", "--retry")
    assert errors(project, base) == []


def test_a_pin_that_is_set_by_hand_needs_passes_only_if_it_has_checks(project):
    cases = {"plain": Case(pinned=Image()), "checked": Case("checks: smoke", pinned=Image())}
    base = prepare(project, cases, f"[check smoke]\n{WEAK}")
    for name in cases:
        Image().push(project.host, f"{project.namespace}/{name}", NEW)
        project.pinbot("set", name, f"{project.registry}/{name}:{NEW}")
    moved = project.commit()

    assert [message.partition(":")[0] for message in errors(project, base)] == ["checked"]

    rewrite(project, WEAK, PASSING)
    assert errors(project, moved) == []
    project.git("revert", "--no-edit", moved)
    assert errors(project, moved) == []


def test_a_forced_retake_that_fails_takes_out_the_image_that_had_passed(project, github):
    prepare(project, {"ci": Case("checks: smoke", pinned=Image())}, "[check smoke]\nrun: test ! -e broken")
    take(project, "bump")
    project.commit({INI: project.read().replace("checks: smoke", "checks: smoke\nfollow: newest")})
    project.commit({"broken": ""})

    assert "check smoke" in project.pinbot("bump", "--force", code=1).err

    assert github.open_pulls == []


def test_a_waiting_member_of_a_group_is_validated_again_where_tags_are_immutable(project, github, proxy):
    proxy.immutable = r"/(a|b)$(?<!staging/.)"
    recipes = "[image a]\ndockerfile: a/Dockerfile\nchecks: smoke\n[image b]\ndockerfile: b/Dockerfile\n"
    files = {f"{name}/Dockerfile": "FROM @BASE@\nENV A=1\n" for name in "ab"}
    for name in "ab":
        Image().push(project.host, f"{project.namespace}/{name}", OLD)
    pins = f"ci_tag: {OLD}\na: @REGISTRY@/a:%(ci_tag)s\nb: @REGISTRY@/b:%(ci_tag)s"
    project.configure(f"{recipes}[check smoke]\n{WEAK}", files, pins=pins)
    project.pinbot("bump")
    first, digest = project.proposed["ci_tag"], images.digest_of(project.proposed["a"])

    rewrite(project, WEAK, "run: test -e /bin")
    assert "a: check smoke" in project.pinbot("bump", "--changed").err and project.proposed["ci_tag"] == first

    # The other member is rebuilt, so this one takes a new tag too.
    project.commit({"b/Dockerfile": f"FROM {project.proposed['b']}\nENV A=2\n"})
    rewrite(project, "/bin", "/bin/sh")
    assert "a: check smoke" in project.pinbot("bump", "b").err
    assert project.proposed["ci_tag"] != first and images.digest_of(project.proposed["a"]) == digest
    assert not project.pinbot("plan", "--json").json["changed"]

    rewrite(project, "/bin/sh", "/absent")
    project.pinbot("bump", code=1)
    assert github.open_pulls == []


def test_a_declined_image_that_production_holds_is_not_proposed_again_without_passes(project, github, tmp_path):
    project.with_images("ci_cpu", recipe="checks: smoke", more=f"[check smoke]\n{WEAK}")
    project.pinbot("bump")
    github.close(1)
    rewrite(project, WEAK, FAILING)
    plan = tmp_path / "plan.json"
    plan.write_text(project.pinbot("plan", "--retry", "--json").out)

    for stage in ("validate", "propose"):
        assert "check smoke" in project.pinbot(stage, "--plan", plan, code=1).err

    assert github.open_pulls == []
