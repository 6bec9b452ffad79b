"""`run_flags` on the real engine."""

import json

import pytest
from validation.candidates import NEW, Case, evidence, prepare, prepare_checks, take
from validation.relay import EngineRelay

from support import logins

SHM = "df -k /dev/shm | awk 'NR == 2 {print $2}'"
FIELDS = (
    *("ShmSize", "IpcMode", "Ulimits", "NetworkMode", "CapAdd", "SecurityOpt", "Privileged", "Devices"),
    *("Runtime", "Memory", "Binds", "MaskedPaths"),
)


def log_of(project, check):
    (path,) = (project.root / ".git/pinbot/logs").glob(f"*-check-{check}-on-linux-amd64.log")
    return path.read_text().split()


def last_container(relay):
    """The request that created it."""
    request = relay.sent.decode(errors="replace").rpartition("/containers/create")[2]
    return json.JSONDecoder().raw_decode(request[request.index("\r\n{") + 2 :])[0]


def test_checks_get_the_images_flags_and_their_own(project, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "file").write_text("mounted\n")
    checks = f"""
        [check plain]
        run: {SHM}; ulimit -n; id -u
        [check own]
        run: {SHM}; ulimit -n; id -u; cat /data/file; test -c /dev/mine && ! touch /data/new 2>&-
        run_flags: --shm-size 128m --user 1234 -v ../data:/data:ro --device /dev/null:/dev/mine
    """
    prepare(project, {"ci": Case("checks: plain, own\nrun_flags: --ulimit nofile=321")}, checks)

    take(project, "validate")
    by_hand = project.pinbot("run", "ci", "--tag", NEW, "--check", "own")
    shell = project.pinbot("run", "ci", "--tag", NEW, "--", "sh", "-c", f"{SHM}; ulimit -n")

    assert log_of(project, "plain") == ["1048576", "321", "0"]
    assert log_of(project, "own") == by_hand.out.split() == ["131072", "321", "1234", "mounted"]
    assert shell.out.split() == ["1048576", "321"]


def test_a_check_asks_the_engine_for_what_pinbot_run_asks(project, tmp_path):
    flags = f"""
        run_flags: --shm-size=1.5g --ipc=private --ulimit core=0:1 --net=none --cap-add=CAP_SYS_PTRACE
          --security-opt seccomp=ci/allow.json --security-opt no-new-privileges --security-opt systempaths=unconfined
          --privileged --device=/dev/zero:r --runtime=runc --user=1:2 --memory=256MB -v {tmp_path}:/data:ro -v /scratch
        run: true
    """
    prepare_checks(project, {"all": flags}, files={"ci/allow.json": '{"defaultAction":"SCMP_ACT_ALLOW"}'})

    def asked(*command):
        with EngineRelay() as relay:  # whether this machine grants it all is beside the point
            project.pinbot(*command, "ci", "--tag", NEW, env=relay.env, code=None)
        request = last_container(relay)
        return [request["User"], request["Volumes"], {name: request["HostConfig"][name] for name in FIELDS}]

    assert asked("validate") == asked("run", "--check", "all")


def test_a_machine_that_lacks_what_the_flags_name_gives_no_verdict(project):
    flags = {"device": "--device=/dev/absent", "runtime": "--runtime=absent", "network": "--network=absent"}
    flags["folder"] = "-v ./absent:/data:ro"
    prepare_checks(project, {name: f"run: true\nrun_flags: {flag}" for name, flag in flags.items()})

    result = take(project, "validate")

    assert result.images["ci"]["result"] == "incomplete"
    for name in flags:
        (why,) = evidence(result)[name]["problems"]
        assert why.startswith("this machine lacks what its run_flags name") and "absent" in why
    assert project.containers() == []


@pytest.mark.parametrize("flags", ["", "run_flags: --shm-size=2m"], ids=["through the API", "through docker create"])
def test_a_checks_variables_arrive_whole_and_do_not_steer_docker(project, flags):
    logins.use(project, {"proxies": {"default": {"httpProxy": "http://user:proxy-password@127.0.0.1:9"}}})
    run = 'echo "$PATH $DOCKER_HOST $HOME $HTTP_PROXY"; echo ${#LONG}'
    env = "PATH=/mine:/bin", "DOCKER_HOST=unix:///absent", "HOME=/home", "LONG=${LONG}"
    prepare_checks(project, {"env": f"run: {run}\n{flags}\nenv:\n  " + "\n  ".join(env)})

    take(project, "validate", env={"LONG": "x" * 70_000})

    assert log_of(project, "env") == ["/mine:/bin", "unix:///absent", "/home", "70000"]


def test_a_check_that_prints_an_engines_error_has_failed_all_the_same(project):
    said = "Error response from daemon: unknown runtime"
    prepare_checks(project, {"nested": f"run: echo '{said}' >&2; exit 1"})

    result = take(project, "validate", code=1)

    assert evidence(result)["nested"]["problems"] == ["it exited with 1"]
    assert log_of(project, "nested") == said.split()
