"""`status`: a row for each pin, whatever is wrong with the others."""

import base64
import json
import re
import shlex
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from support import images
from support.project import INI

OLD, NEW = "20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"


def rows(project, *names, **options):
    return {row["name"]: row for row in project.pinbot("status", "--json", *names, **options).json}


def paste(project, text, code=0):
    """Runs the command that a text ends in."""
    return project.pinbot(*shlex.split(text.rpartition("pinbot ")[2].strip().removesuffix("'")), code=code)


def last_help(said):
    return [line for line in said.splitlines() if line.startswith("help: ")][-1]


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
        "status": "current",
        "next": f"pinbot bump ci_cpu --tag {NEW}",
    }
    assert [re.split(r"  +", line) for line in project.pinbot("status").out.splitlines()] == [
        ["IMAGE", "STATUS", "AGE", "PIN", "WHY", "NEXT"],
        ["ci_cpu", "current", "40d", OLD, f"newer tag in staging: {NEW}", f"pinbot bump ci_cpu --tag {NEW}"],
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
    assert [row["status"] for row in found.values()] == ["missing", "missing", "unbuilt", "held"]
    assert "the new glibc breaks us" in project.pinbot("status", "h*").out
    paste(project, found["missing"]["next"])


def test_each_word_of_an_images_life_has_a_next_step_that_works(project, github):
    def step(word, code=0):
        row = rows(project)["ci"]
        assert row["status"] == word, row
        return row, row["next"] and paste(project, row["next"], code)

    check = "[check unit]\nrun: grep -v bad /version"
    project.with_images("ci", recipe="checks: unit", more=check, settings="alerts: yes")
    step("unbuilt")
    assert github.open_pulls[0].html_url in rows(project)["ci"]["reasons"][0]
    project.merge()
    assert step("current")[0].items() >= {"stale": False, "reasons": [], "next": None}.items()

    project.change("ci", "bad")
    row, bump = step("stale", code=1)
    assert row["stale"] and "images/ci/version" in row["reasons"][0]
    row, again = step("failing", code=1)
    assert "check unit on linux/amd64 failed" in row["reasons"][0] and "unit" in again.err
    assert "unit" in paste(project, last_help(bump.err), code=1).err

    project.commit({"images/ci/Dockerfile": "FROM @BASE@\nCOPY version /version\nRUN --network=none exit 7\n"})
    assert "exit code: 7" in paste(project, last_help(project.pinbot("bump", code=1).err), code=1).err
    assert "exit code: 7" in step("failing", code=1)[0]["reasons"][0]  # which only the alert knows

    project.commit({"images/ci/Dockerfile": "FROM @BASE@\nCOPY version /version\n", "images/ci/version": "2\n"})
    project.pinbot("bump")
    assert "Files: 1 changed" in step("waiting")[1].out
    blind = project.pinbot("status", "--json", env={"GITHUB_TOKEN": "revoked"})
    assert blind.json[0]["status"] == "stale" and "cannot see the pull requests" in blind.err
    github.close(github.open_pulls[0].number)
    step("declined")
    project.merge()
    project.pinbot("rollback", "ci")
    (reason,) = step("waiting")[0]["reasons"]
    assert reason.startswith("a rollback to ") and reason.endswith(github.open_pulls[0].html_url)
    project.merge()
    assert rows(project)["ci"].items() >= {"status": "declined", "next": "pinbot history ci", "newer_tag": None}.items()


def test_a_failure_ends_in_a_command_for_the_same_ini_and_destination(project):
    project.with_images("ci", files={"images/ci/Dockerfile": "FROM @BASE@\nRUN --network=none exit 7\n"})
    project.git("mv", INI, "ci/other images.ini")
    project.commit()
    ini = "-f", "ci/other images.ini"
    tried, bumped = project.pinbot("try", *ini, code=1), project.pinbot("bump", "--here", *ini, code=1)
    project.commit({"images/ci/Dockerfile": "FROM @BASE@\nCOPY version /version\n"})

    assert "passed" in paste(project, last_help(tried.err)).out
    pinned = paste(project, last_help(bumped.err)).out
    assert re.search(r"ci +pinned ", pinned) and "proposed" not in pinned


def test_the_commands_in_an_error_of_check_mend_it(project, push, pin):
    push(f"ci:{OLD}", busybox=True)
    push(f"staging/ci:{NEW}", busybox=True, files={"new": b""})
    pin(ci=f"ci:{OLD}")
    pin(ci=f"ci:{NEW}")

    promote, roll_back = re.findall(r"'(pinbot [^']+)'", project.pinbot("check", code=1).out)

    paste(project, roll_back)
    paste(project, promote)
    project.pinbot("check")


def test_needs_no_staging_and_no_variable_of_an_argument(project, closed_port):
    recipes = """
        [image secret]
        dockerfile: Dockerfile
        args: TOKEN=${TOKEN}
        [image child]
        dockerfile: Dockerfile
        args: BASE={image:secret}
        [image plain]
        dockerfile: Dockerfile
    """
    project.commit({INI: recipes, "Dockerfile": "ARG BASE=@BASE@\nFROM $BASE\n"})

    found = rows(project)

    assert [found[name]["status"] for name in ("secret", "child", "plain")] == ["unknown", "unknown", "unbuilt"]
    assert "${TOKEN}, which is not set" in found["child"]["reasons"][0]
    project.env["TOKEN"] = "a-token"
    paste(project, found["plain"]["next"])

    project.commit({INI: project.read() + f"[pinbot]\nstaging: {closed_port}/{{name}}\n"})
    plain = rows(project, "plain", code=3)["plain"]
    assert plain["status"] == "unbuilt" and closed_port in plain["errors"][0]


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


def test_every_table_fits_80_columns_and_a_pipe_gets_whole_values(project, push, pin, on_terminal):
    name, tag = "pytorch_linux_jammy_cuda12_8_cudnn9_py3_gcc11_inductor_benchmarks", f"cuda12.8.1-cudnn9-{OLD}"
    first, second = push(f"{name}:1"), push(f"{name}:{tag}", files={"new": b""})
    push(f"staging/{name}:cuda12.8.1-cudnn9-{NEW}")
    hold = f"[image ci_cpu]\nhold: [bold]until {'much ' * 30}later"
    for value in (f"{name}:1@{first}", f"{name}:{tag}@{second}"):
        pin(hold, **{name: value}, ci_cpu="", ci_gpu="ci-gpu:1")

    tables = {}
    for command in ("status", "plan", f"history {name}", "--help"):
        code, shown = on_terminal(*command.split(), columns=80)
        tables[command] = re.sub(r"\x1b\[[0-9;]*m", "", shown)
        assert code == 0 and max(map(len, tables[command].splitlines())) <= 80, shown

    assert all(word in tables["status"] for word in (name, tag, "[bold]until", "later"))
    step = re.search(r"next: (pinbot (?:.*\\\r\n)*.*)", tables["status"])[1]
    assert step.replace("\\\r\n", "").split() == rows(project)[name]["next"].split()
    assert f"{project.registry}/{name}:{tag}@{second}" in project.pinbot("history", name).out
    assert "\x1b[31mmissing" in on_terminal("status", "ci_gpu")[1]
    assert "\x1b[31m" not in on_terminal("status", "ci_gpu", env={"NO_COLOR": "1"})[1]


def test_a_bump_with_no_remote_shows_its_page_on_a_terminal_without_markup(project, on_terminal):
    project.with_images("ci_cpu")

    code, shown = on_terminal("bump", columns=80)

    page = re.sub(r"\x1b\[[0-9;]*m", "", shown).partition("Bump ci_cpu to ")[2]
    tag = page.split()[0]
    assert code == 0 and re.search(rf"^ci_cpu  {tag}\b", page, re.MULTILINE) and "built-in gates  linux/" in page
    assert not re.search(r"[|`*\\]", page)
    assert all(len(line) <= 80 for line in page.splitlines() if "@sha256:" not in line)


def test_a_terminal_gets_no_header_over_a_column_that_is_empty_or_has_moved(project, push, pin, on_terminal):
    def lines(*command):
        return re.sub(r"\x1b\[[0-9;]*m", "", on_terminal(*command, columns=80)[1]).splitlines()

    name = "ci_cpu_with_a_name_that_is_long"
    push(f"{name}:{OLD}")
    pin(**{name: f"{name}:{OLD}"})
    assert "WHY" not in lines("status")[0] and "NEXT" not in lines("status")[0]
    assert project.pinbot("status").out.split()[:6] == ["IMAGE", "STATUS", "AGE", "PIN", "WHY", "NEXT"]

    header, _, below, *_ = lines("history", name)
    assert header.split() == ["DATE", "COMMIT"] and below.startswith("  reference:")

    pin(f"[image ci]\nhold: until {'much ' * 30}later", ci=f"{name}:{OLD}", lint=f"{name}:{OLD}")
    header, *shown = lines("status")
    assert header.split()[-1] == "PIN" and any(line.startswith("  why: ") for line in shown)
    assert not any(line.endswith(" -") for line in shown)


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
