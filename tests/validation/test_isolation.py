"""What a check gets, and what it leaves."""

import json
import signal
from pathlib import Path

import pytest
from validation.attempts import WAITING, waiting_container
from validation.candidates import NEW, Case, Image, evidence, prepare, prepare_checks, problems, take
from validation.software import nvcc


def log_of(project, check):
    (path,) = Path(project.root, ".git/pinbot/logs").glob(f"*-check-{check}-on-linux-amd64.log")
    return path.read_text()


def test_a_check_gets_its_own_variables_and_none_of_the_callers(project, tmp_path):
    recipe = "cuda: 12.4\nmatrix.python: 3.12\nchecks: env"
    check = "[check env]\nrun: env\nenv:\n  MODE=fast; # really\n  ASKED_FOR=${CHOSEN}"
    prepare(project, {"ci": Case(recipe, Image(nvcc("12.4.131"), env={"FROM_IMAGE": "1"}))}, check)
    (config := tmp_path / "docker").mkdir()
    proxies = {"default": {"httpProxy": "http://user:proxy-password@127.0.0.1:9"}}
    (config / "config.json").write_text(json.dumps({"proxies": proxies}))

    secrets = {"GITHUB_TOKEN": "a-token", "AWS_SECRET_ACCESS_KEY": "a-key"}
    take(project, "validate", env={"CHOSEN": "yes", "DOCKER_CONFIG": str(config), **secrets})

    seen = dict(line.split("=", 1) for line in log_of(project, "env").splitlines())
    assert {name: seen[name] for name in seen.keys() - {"HOME", "HOSTNAME", "PATH", "PWD", "SHLVL"}} == {
        "PINBOT_OUT": "/pinbot/out",
        "PINBOT_IMAGE": "ci",
        "PINBOT_PLATFORM": "linux/amd64",
        "PINBOT_CUDA": "12.4",
        "PINBOT_PYTHON": "3.12",
        "MODE": "fast; # really",
        "ASKED_FOR": "yes",
        "FROM_IMAGE": "1",
    }


def test_a_check_runs_in_a_throw_away_copy_of_the_committed_tree(project):
    checks = {
        "wrecks": "run: cat data; find . -type f | sort; rm -r ./*; touch /litter",
        "after": "run: cat data; ls /",
    }
    prepare_checks(project, checks, files={"data": "committed\n", ".gitignore": ".env\n"})
    project.git("config", "http.extraheader", "Authorization: Basic left-by-the-checkout")
    project.write({"data": "edited\n", ".env": "TOKEN=1", "untracked": ""})

    take(project, "validate")

    assert log_of(project, "wrecks").split() == ["committed", "./.gitignore", "./ci/docker-images.ini", "./data"]
    assert log_of(project, "after").startswith("committed\n") and "litter" not in log_of(project, "after")
    assert project.read("data") == "edited\n"
    assert project.git("status", "--porcelain").splitlines() == [" M data", "?? untracked"]


def test_a_check_passes_the_entrypoint_and_can_write_as_any_user(project):
    dockerfile = 'FROM @BASE@\nUSER 1234:1234\nENTRYPOINT ["false"]\nCMD ["unused"]\n'
    project.write({"tools/check": "#!/bin/sh\nid -u; touch new tools/new $PINBOT_OUT/new && echo more >>tools/check\n"})
    (project.root / "tools/check").chmod(0o755)
    (project.root / "link").symlink_to("tools/check")
    files = {"images/ci/Dockerfile": dockerfile}
    project.with_images("ci", recipe="checks: user", more="[check user]\nrun: cp link copy && ./copy", files=files)

    project.pinbot("bump")

    assert log_of(project, "user") == "1234\n"


def test_a_shell_that_the_image_lacks_fails_the_check(project):
    prepare_checks(project, {"bash": "run: true\nshell: bash -ec", "strict": "run: false; true\nshell: sh -ec"})

    result = take(project, "validate", code=1)

    assert problems(evidence(result)) == {
        "bash": "it exited with 127 (a program was not found)",
        "strict": "it exited with 1",
    }
    assert '"bash": executable file not found' in result.err


def test_checked_out_submodules_come_at_their_recorded_commits(project, tmp_path):
    library = tmp_path / "library"
    library.mkdir()
    (library / "version").write_text("recorded\n")
    identity = "-c", "user.name=A maintainer", "-c", "user.email=maintainer@example.com"
    for command in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        project.git("-C", str(library), *identity, *command)
    for path in ("vendor/here", "vendor/too"):
        project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), path)
    checks = {"list": "run: find vendor -type f | sort; cat vendor/here/version"}
    checks["own"] = "run: find vendor | sort\nsubmodules: no"
    prepare_checks(project, checks)
    project.write({"vendor/here/version": "later\n"})
    project.git("-C", "vendor/here", *identity, "commit", "--all", "--message", "Move on")

    take(project, "validate")

    assert log_of(project, "list") == "vendor/here/version\nvendor/too/version\nrecorded\n"
    assert log_of(project, "own") == "vendor\nvendor/here\nvendor/too\n"  # empty, as in a new clone


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_container_no_files_and_no_verdict(project, tmp_path, interrupt):
    prepare(project, {"one": Case("checks: waits"), "two": Case("checks: waits")}, f"[check waits]\n{WAITING}")
    (scratch := tmp_path / "scratch").mkdir()

    with project.start("validate", "--tag", NEW, env={"TMPDIR": str(scratch)}) as process:
        first = waiting_container(project, process)
        assert waiting_container(project, process, [first])
        mounts = project.docker("inspect", "--format", "{{.Mounts}} {{.HostConfig.Privileged}}", first)
        process.send_signal(interrupt)
        _, err = process.communicate()

    assert process.returncode == 130 and "Traceback" not in err
    assert mounts == "[] false\n"
    assert project.containers() == [] and list(scratch.iterdir()) == []
    assert take(project, "promote", code=1).err.count("there is no evidence for check waits") == 2


def test_the_next_run_removes_what_a_killed_one_left(project):
    prepare(project, {"one": Case("checks: waits"), "two": Case()}, f"[check waits]\n{WAITING}")
    with project.start("validate", "one", "--tag", NEW, env={"TMPDIR": project.env["HOME"]}) as process:
        assert waiting_container(project, process)
        take(project, "validate", "two")
        assert len(project.containers()) == 1  # its owner lives
        process.kill()

    project.pinbot("run", "two", "--tag", NEW, "--", "true")

    assert project.containers() == []
