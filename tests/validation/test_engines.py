"""The real engine, made to answer as other machines' do."""

import os
import shutil

from validation.candidates import Image, evidence, prepare_checks, take
from validation.relay import EngineRelay, engine_says, refusal

from support import images, logins

NO_DRIVER = b"could not select device driver"
HOOK = "failed to create shim task: error running hook #0: exit status 1, stdout: , stderr: "
CUDA = Image(env={"CUDA_VERSION": "12.4"})


def test_a_broken_gpu_host_is_named_and_does_not_block_an_optional_check(project):
    prepare_checks(project, {"kernel": "run: true\ngpu: optional"}, CUDA)
    fault = "initialization error: nvml error: driver/library version mismatch"

    with EngineRelay(answer=lambda piece: refusal(piece, NO_DRIVER, f"{HOOK}nvidia-container-cli: {fault}")) as relay:
        result = take(project, "bump", env=relay.env)

    assert evidence(result)["kernel"]["result"] == "not run"
    assert f"it needs a GPU, and this machine cannot give one: {fault} (reboot" in result.err


def test_a_jetson_gets_its_runtime(project):
    prepare_checks(project, {"kernel": "run: test $NVIDIA_VISIBLE_DEVICES = all\ngpu: yes"}, CUDA)

    def ask(piece):  # runc passes for NVIDIA's runtime, and /dev/null for the GPU
        return piece.replace(b'"Runtime":"nvidia"', b'"Runtime":  "runc"').replace(b"/dev/nv*", b"/dev/nu*")

    def answer(piece):
        piece = refusal(piece, NO_DRIVER, f"{HOOK}invoking the NVIDIA Container Runtime Hook directly is not supported")
        return engine_says(piece, b'"io.containerd.runc.v2"', b'"nvidia"')

    with EngineRelay(ask, answer) as relay:
        result = take(project, "validate", env=relay.env)

    assert "check kernel on linux/amd64: passed (NVIDIA GPU)" in result.err


def test_amds_devices_are_not_taken_for_nvidias(project):
    prepare_checks(project, {"kernel": "run: true\ngpu: yes"}, CUDA)

    def with_amds(piece):  # the request is granted, and /dev/tty passes for AMD's device
        return piece.replace(b'"DeviceRequests"', b'"UnknownSetting"').replace(b"/dev/kfd", b"/dev/tty")

    with EngineRelay(with_amds) as relay:
        assert evidence(take(project, "validate", env=relay.env))["kernel"]["result"] == "not run"


def test_under_a_rootless_engine_the_caller_is_the_containers_root(project, tmp_path):
    images.push_image(project.host, f"{project.namespace}/ci", "1", busybox=True)
    project.configure("", pins="ci: @REGISTRY@/ci:1")
    (tmp_path / "sitecustomize.py").write_text("import os\nos.getuid = lambda: 123\n")  # the tests may run as root

    def user(answer):
        with EngineRelay(answer=answer) as relay:
            env = relay.env | {"PYTHONPATH": str(tmp_path)}
            return project.pinbot("run", "ci", "--", "sh", "-c", "exit $(id -u)", code=None, env=env).code

    assert user(bytes) == 123
    assert user(lambda piece: engine_says(piece, b'"name=seccomp,profile=builtin"', b'"name=rootless"')) == 0


def test_a_whole_bump_works_over_ssh(project, tmp_path):
    check = "[check unit]\nrun: cat /version tests/expected; echo took 3\nmetric.time: took (.+)\nlimit.time: <= 4"
    project.with_images("ci", recipe="checks: unit", more=check, files={"tests/expected": "1\n"})
    ssh = tmp_path / "programs/ssh"  # it stays on this machine
    ssh.parent.mkdir()
    dial = f"{shutil.which('docker')} --host {os.environ['DOCKER_HOST']} system dial-stdio"
    # If it ended before docker wrote its request, docker would report only a broken pipe.
    refuse = 'read -r request; echo "Permission denied" >&2; exit 255'
    ssh.write_text(f'#!/bin/sh\ncase "$*" in *nobody*) {refuse};; esac\nexec {dial}\n')
    ssh.chmod(0o755)
    project.env["PATH"] = f"{ssh.parent}:{project.env['PATH']}"

    bumped = project.pinbot("bump", "--json", env={"DOCKER_HOST": "ssh://builder@127.0.0.1"})
    project.merge()
    logins.use(project, {})
    project.docker("context", "create", project.namespace, "--docker", "host=ssh://nobody@127.0.0.1")
    refused = project.pinbot("run", "ci", code=3, env={"DOCKER_HOST": None, "DOCKER_CONTEXT": project.namespace})

    assert evidence(bumped)["unit"]["metrics"]["time"]["value"] == 3 and project.containers() == []
    assert "Permission denied" in refused.err and "no Docker engine answers at ssh://nobody@127.0.0.1" in refused.err
