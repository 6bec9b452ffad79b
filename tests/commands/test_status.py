"""`status`: a row for each pin, whatever is wrong with the others."""

import base64
import json
import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from support import images
from support.project import INI

OLD, NEW = "20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"


def rows(project, *names, **options):
    return {row["name"]: row for row in project.pinbot("status", "--json", *names, **options).json}


def test_describes_a_pin_that_has_no_recipe_even_outside_a_repository(project, push, pin):
    created = datetime.now(UTC).replace(microsecond=0) - timedelta(days=40)
    digest = push(f"ci-cpu:{OLD}", "linux/amd64", "linux/arm64", created=created)
    push(f"staging/ci_cpu:{NEW}")
    pin(ci_cpu=f"ci-cpu:{OLD}")
    shutil.rmtree(project.root / ".git")
    child = images.manifest_of(f"{project.registry}/ci-cpu:{OLD}")["manifests"][0]["digest"]
    size = sum(layer["size"] for layer in images.manifest_of(f"{project.registry}/ci-cpu@{child}")["layers"])

    assert rows(project, env=project.without_engine())["ci_cpu"] == {
        "name": "ci_cpu",
        "reference": f"{project.registry}/ci-cpu:{OLD}",
        "state": "ok",
        "digest": digest,
        "created": created.timestamp(),
        "size": size,
        "platforms": ["linux/amd64", "linux/arm64"],
        "stale": None,
        "reasons": [],
        "hold": None,
        "newer_tag": NEW,
        "errors": [],
        "help": None,
    }
    assert [re.split(r"  +", line) for line in project.pinbot("status").out.splitlines()] == [
        ["IMAGE", "PIN", "STATE", "AGE", "SIZE", "PLATFORMS", "NOTES"],
        ["ci_cpu", OLD, "ok", "40d", f"{size} B", "amd64, arm64", f"newer tag in staging: {NEW}"],
    ]


def test_tells_missing_broken_unbuilt_and_held_apart(project, push, pin):
    push("held:1")
    push("broken:1", "linux/amd64")
    child = images.manifest_of(f"{project.registry}/broken:1")["manifests"][0]["digest"]
    images.delete(f"{project.registry}/broken@{child}")
    pin(
        "[image held]\nhold: the new glibc breaks us", missing="missing:1", broken="broken:1", unbuilt="", held="held:1"
    )

    found = rows(project)

    assert [row["state"] for row in found.values()] == ["missing", "broken", "unbuilt", "ok"]
    assert child[:19] in found["broken"]["reasons"][0]
    assert "held: the new glibc breaks us" in project.pinbot("status", "h*").out


def test_says_why_a_pin_is_stale(project):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.merge()
    fresh = rows(project)["ci_cpu"]
    project.change("ci_cpu", 2)

    stale = rows(project)["ci_cpu"]

    assert (fresh["stale"], fresh["reasons"], fresh["newer_tag"]) == (False, [], None)
    assert stale["stale"] and "images/ci_cpu/version" in stale["reasons"][0]
    assert re.search(r"ci_cpu +\S+ +stale ", project.pinbot("status").out)


def test_a_registry_that_is_down_spoils_only_its_own_rows(project, push, closed_port):
    push("up:1")
    project.commit({INI: f"[pins]\ndown: {closed_port}/down:1\nup: @REGISTRY@/up:1\n"})

    result = project.pinbot("status", "--json", code=3)

    down, up = result.json
    assert (down["state"], down["stale"]) == ("unknown", None) and closed_port in down["errors"][0]
    assert (up["state"], up["errors"]) == ("ok", [])
    assert f"help: {down['help']}" in result.err


def test_wrong_credentials_say_which_login_to_check(project, proxy, push, pin, tmp_path):
    proxy.bearer = True
    push("ci:1")
    pin(ci="ci:1")
    login = {"auth": base64.b64encode(b"writer:mistyped-password").decode()}
    (tmp_path / "config.json").write_text(json.dumps({"auths": {proxy.host: login}}))

    result = project.pinbot("status", code=3, env={"DOCKER_CONFIG": str(tmp_path)})

    assert "unknown" in result.out and f"help: check the login for {proxy.host} in {tmp_path}" in result.err
    assert "mistyped-password" not in result.out + result.err


def test_a_terminal_gets_a_table_that_fits_it(project, push, pin, on_terminal):
    push(f"ci-cpu:{OLD}")
    pin(f"[image ci_cpu]\nhold: [bold]until {'much ' * 30}later", ci_cpu=f"ci-cpu:{OLD}", ci_gpu="ci-gpu:1")

    code, shown = on_terminal("status", columns=100)

    lines = re.sub(r"\x1b\[[0-9;]*m", "", shown).splitlines()
    assert code == 0 and lines[0].split() == ["Image", "Pin", "State", "Age", "Size", "Platforms", "Notes"]
    assert max(map(len, lines)) <= 100 and OLD in lines[2] and "[bold]until" in lines[2] and "later" in shown
    assert "\x1b[31mmissing" in shown
    assert "\x1b[31m" not in on_terminal("status", env={"NO_COLOR": "1"})[1]


@pytest.mark.parametrize("columns", [50, 80])
def test_a_narrow_terminal_breaks_no_tag(project, push, pin, on_terminal, columns):
    push(f"ci-cpu:{OLD}")
    push(f"staging/ci_cpu:{NEW}", files={"new": b""})
    pin(ci_cpu=f"ci-cpu:{OLD}")

    _, shown = on_terminal("status", columns=columns)

    assert OLD in shown and NEW in shown


def test_a_followed_tag_on_the_pinned_digest_is_not_newer(project, push, pin):
    digest = push(f"upstream:{OLD}")
    images.retag(f"{project.registry}/upstream:{OLD}", NEW)
    pin("[image ci]\nfollow: newest", ci=f"upstream:{OLD}@{digest}")
    assert rows(project)["ci"]["newer_tag"] is None

    push(f"upstream:{NEW}")

    assert rows(project)["ci"]["newer_tag"] == NEW
