"""Engines and GPU hosts that are not at hand, by what they are known to answer."""

import contextlib
import os
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker import failures
from pinbot.services.docker.buildx import Build, Buildx, require_builder
from pinbot.services.docker.engine import Engine
from pinbot.services.docker.failures import CannotStart, MachineLacks, NoGpu
from pinbot.services.docker.footprint import Footprint
from pinbot.services.docker.gpus import find_gpu
from pinbot.services.docker.options import AMD, NVIDIA, Gpu, GpuAccess, Options

HOOK = (
    "failed to create task for container: failed to create shim task: OCI runtime create failed: runc create failed: "
    "unable to start container process: error during container init: error running hook #0: error running hook: "
    "exit status 1, stdout: , stderr: Auto-detected mode as 'legacy'\n"
)
CLI = HOOK + "nvidia-container-cli: "
JETSON = HOOK + (
    "invoking the NVIDIA Container Runtime Hook directly (e.g. specifying the docker --gpus flag) is not supported. "
    "Please use the NVIDIA Container Runtime (e.g. specify the --runtime=nvidia flag) instead.: unknown"
)
ROOTLESS = CLI + (
    "mount error: failed to add device rules: unable to find any existing device filters attached to the cgroup: "
    "bpf_prog_query(BPF_CGROUP_DEVICE) failed: operation not permitted: unknown"
)
NO_DRIVER = 'could not select device driver "" with capabilities: [[gpu]]'
NO_SPEC = "CDI device injection failed: unresolvable CDI devices nvidia.com/gpu=all"
NO_KFD = 'error gathering device information while adding custom device "/dev/kfd": no such file or directory'


@pytest.mark.parametrize(
    ("said", "cause", "remedy"),
    [
        (CLI + "initialization error: WSL environment detected but no adapters were found", "no adapters", "Windows"),
        (CLI + "initialization error: nvml error: driver/library version mismatch: unknown", "mismatch", "reboot"),
        (CLI + "initialization error: load library failed: libnvidia-ml.so.1: cannot open", "libnvidia", "install"),
        (CLI + "detection error: nvml error: unknown error: unknown", "nvml error", "nvidia-smi"),
        (ROOTLESS, "operation not permitted", "no-cgroups"),
        (JETSON, "--runtime=nvidia", "nvidia-ctk runtime configure"),
        (NO_SPEC, "gpu=all", "cdi generate"),
        ('could not select device driver "cdi" with capabilities: []', '"cdi"', '"features": {"cdi": true}'),
        ('exec: "nvidia-container-runtime-hook": executable file not found in $PATH', "hook", "Container Toolkit"),
    ],
)
def test_a_hosts_fault_is_not_the_images(said, cause, remedy):
    failure = failures.of_refusal(said, wants_gpu=True)

    assert type(failure) is NoGpu and cause in failure.fault and remedy in failure.fault
    assert "shim task" not in failure.fault
    assert type(failures.of_refusal(said, wants_gpu=False)) is MachineLacks  # as where it is the default runtime


@pytest.mark.parametrize(
    "said",
    [
        "requirement error: unsatisfied condition: cuda>=13.0, please update your driver to a newer version",
        "mount error: file creation failed: /merged/usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1: file exists: unknown",
        "something new",
    ],
)
def test_what_may_be_the_images_fault_fails_its_check(said):
    assert type(failures.of_refusal(CLI + said, wants_gpu=True)) is CannotStart


class Machine(Engine):
    """For each way of asking, the engine's refusal or the device that it gives. It ignores any other."""

    def __init__(self, answers, name="Engine", api="1.51", **info):
        self.version = {"Components": [{"Name": name}], "ApiVersion": api}
        self.info, self._answers = info, answers

    @contextlib.contextmanager
    def container(self, image, command, env, folder, options):
        answer = self._answers.get(options.gpu.access, "/dev/null")
        if not answer.startswith("/dev/"):
            raise failures.of_refusal(answer, wants_gpu=True)
        wanted = command[-1].partition(";")[0].split()[3:]
        yield SimpleNamespace(run=lambda *_: 0 if any(map(Path(answer).match, wanted)) else 42)


CDI = {"DiscoveredDevices": [{"Source": "cdi", "ID": "nvidia.com/gpu=all"}]}
CDI_IS_ON = {"CDISpecDirs": ["/etc/cdi", "/var/run/cdi"]}


@pytest.mark.parametrize(
    ("machine", "found"),
    [
        (Machine({GpuAccess.REQUEST: "/dev/nvidia0"}), Gpu(NVIDIA, GpuAccess.REQUEST)),
        (Machine({GpuAccess.REQUEST: "/dev/dxg"}), Gpu(NVIDIA, GpuAccess.REQUEST)),
        (
            Machine({GpuAccess.REQUEST: JETSON, GpuAccess.RUNTIME: "/dev/nvmap"}, Runtimes={"nvidia": {}}),
            Gpu(NVIDIA, GpuAccess.RUNTIME),
        ),
        (Machine({GpuAccess.REQUEST: ROOTLESS, GpuAccess.CDI: "/dev/nvidia0"}, **CDI), Gpu(NVIDIA, GpuAccess.CDI)),
        (
            Machine({GpuAccess.REQUEST: ROOTLESS, GpuAccess.CDI: "/dev/nvidia0"}, api="1.48", **CDI_IS_ON),
            Gpu(NVIDIA, GpuAccess.CDI),
        ),
        (Machine({GpuAccess.CDI: "/dev/nvidia0"}, "Podman Engine"), Gpu(NVIDIA, GpuAccess.CDI)),
        (Machine({GpuAccess.REQUEST: "/dev/kfd", GpuAccess.FILES: "/dev/kfd"}), Gpu(AMD, GpuAccess.FILES)),
        (Machine({GpuAccess.REQUEST: NO_DRIVER, GpuAccess.FILES: "/dev/kfd"}), Gpu(AMD, GpuAccess.FILES)),
    ],
    ids=[
        "usual",
        "WSL",
        "Jetson",
        "rootless",
        "Docker 28.0 lists no device",
        "Podman",
        "AMD answers for NVIDIA",
        "AMD",
    ],
)
def test_finds_the_way_that_works(machine, found):
    assert find_gpu(machine, Reference("image")) == found


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (NO_DRIVER, "this machine has none for it"),
        ("AMD CDI spec not found", "this machine has none for it"),
        (ROOTLESS, "this machine cannot give one: mount error: failed to add device rules"),
    ],
)
def test_says_why_there_is_none(answer, said):
    with pytest.raises(NoGpu, match=said):
        find_gpu(Machine({GpuAccess.REQUEST: answer, GpuAccess.FILES: NO_KFD}), Reference("image"))


@pytest.mark.parametrize("engine", [{"api": "1.48", "CDISpecDirs": []}, CDI_IS_ON], ids=["off", "on, with no device"])
def test_cdi_is_not_blamed_where_it_is_not_in_use(engine):
    machine = Machine({GpuAccess.REQUEST: NO_DRIVER, GpuAccess.CDI: NO_SPEC, GpuAccess.FILES: NO_KFD}, **engine)

    with pytest.raises(NoGpu, match="this machine has none for it"):
        find_gpu(machine, Reference("image"))


def test_each_way_of_asking_is_in_dockers_flags():
    jetson, podman = (Options(gpu=Gpu(NVIDIA, access)) for access in (GpuAccess.RUNTIME, GpuAccess.CDI))

    assert jetson.for_command() == ["--runtime=nvidia", "--env=NVIDIA_VISIBLE_DEVICES=all"]
    assert podman.for_command() == ["--device=nvidia.com/gpu=all"]


@pytest.fixture
def docker_command(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "docker").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "docker").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return install


@pytest.mark.parametrize(
    "script",
    [
        "echo 'Client:       Podman Engine'; echo 'Version:      5.8.2'",
        "echo 'Cannot connect to Podman. Please verify your connection to the Linux system' >&2; exit 125",
    ],
)
def test_podman_under_dockers_name_is_refused_before_any_build(docker_command, tmp_path, script):
    docker_command(script)

    with pytest.raises(ServiceError, match="docker command is Podman, whose builder"), Buildx(tmp_path):
        pytest.fail("it went on")


def test_dockers_client_may_try_podmans_engine(docker_command):
    docker_command("echo 'Client: Docker Engine - Community'; echo 'Server: linux/amd64'; echo ' Podman Engine:'")

    assert require_builder() is None


@pytest.mark.parametrize(("own", "passed"), [(None, b"true\n"), ("false", b"false\n")])
def test_attestations_get_no_subject_unless_the_user_wants_one(docker_command, tmp_path, monkeypatch, own, passed):
    docker_command("echo $BUILDX_NO_DEFAULT_OCI_ARTIFACT")
    monkeypatch.delenv("BUILDX_NO_DEFAULT_OCI_ARTIFACT", raising=False)
    if own:
        monkeypatch.setenv("BUILDX_NO_DEFAULT_OCI_ARTIFACT", own)
    build, lines = Build(tmp_path, tmp_path, "linux/amd64", "", {}, {}, [], "", [], [], None), []

    with Buildx(tmp_path) as buildx:
        buildx.build(build, lines.append)

    assert lines == [passed]


def build_and_release(usage, free):
    """Returns the API that a run called. `free` is the disk's space before its build, and after."""
    then, soon = "2020-01-01T00:00:00.123456789Z", "2999-01-01T00:00:00.123456789Z"
    ours = {"ID": "ours", "CreatedAt": soon, "Shared": True}
    reused = {"ID": "reused", "CreatedAt": then, "Shared": True}
    theirs = [{"ID": "theirs", "CreatedAt": soon, "Shared": True}, {"ID": "stage", "CreatedAt": soon, "Shared": False}]
    api = Mock(inspect_image=lambda _: {}, _result=lambda *_, **__: usage([ours, reused, *theirs]))
    api.remove_image.side_effect = lambda *_, **__: [record.update(Shared=False) for record in (ours, reused)]
    name, footprint = Reference("ours", "1"), Footprint(api, Mock(side_effect=free), keeps=False)

    footprint.expect_build(name)
    footprint.release(name)
    footprint.drop_build_cache()
    return api


@pytest.mark.parametrize(
    "usage",
    [lambda records: {"BuildCache": records}, lambda records: {"BuildCacheUsage": {"Items": records}}],
    ids=["before API 1.52", "since"],
)
def test_only_the_cache_of_the_runs_own_released_images_is_dropped(usage):
    api = build_and_release(usage, free=[100, 90])

    api.prune_builds.assert_called_once_with(filters={"id": ["ours"]}, all=True)


@pytest.mark.parametrize("free", [[100, 99], [None, None]], ids=["with room", "on another machine"])
def test_the_cache_is_not_listed_unless_the_disk_is_filling(free):
    api = build_and_release(None, free)

    assert [call[0] for call in api.mock_calls] == ["remove_image"]
