"""`cuda_archs` fails when a library no longer has code for one of the architectures."""

import pytest
from unit.gates.samples import judged, probe, problems

from pinbot.core.contents.table import Elf
from pinbot.core.cuda import runs_on
from pinbot.core.validation.gates.cuda import lost_kernels
from support import tables

OLD, NEW, NONE = (Elf("amd64", kernels=kernels) for kernels in (("sm_70", "sm_80"), ("compute_90", "sm_80"), ()))
GPUS = [f"sm_{name}" for name in (70, 72, 75, 80, 86, 87, 89, 90, "90a", 100, 103, 110, 120, 121)]


@pytest.mark.parametrize(
    ("code", "gpus"),
    {
        "sm_70": "sm_70 sm_75",
        "sm_80": "sm_80 sm_86 sm_89",
        "sm_87": "sm_87",
        "sm_90": "sm_90 sm_90a",
        "sm_100a": "sm_100",
        "sm_100f": "sm_100 sm_103",
        "compute_90a": "sm_90 sm_90a",
        "compute_100f": "sm_100 sm_103",
        "compute_103": "sm_103 sm_110 sm_120 sm_121",
    }.items(),
)
def test_which_gpus_code_runs_on(code, gpus):
    assert [gpu for gpu in GPUS if runs_on(code, gpu)] == gpus.split()


def lost(old, new):
    return list(lost_kernels(tables.contents(old), tables.contents(new), ["sm_75"]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/usr/lib/libnccl.so.2.19.3", "/usr/lib/libnccl.so.2.27.5"),
        ("/usr/local/cuda-12.4/lib64/libcublas.so.12", "/usr/local/cuda-13.0/lib64/libcublas.so.13.0.1"),
        ("/site/a.libs/libkernels-0a1b2c3d.so.1", "/site/a.libs/libkernels-ffe9d8c7.so.2"),
        ("/site/nvidia/cublas/lib/libcublas.so.12", "/site/nvidia/cu13/lib/libcublas.so.13"),
        ("/opt/python3.11/vllm/_C.cpython-311-x86_64-linux-gnu.so", "/venv/lib/python3.12/vllm/_C.abi3.so"),
        ("/usr/bin/trainer", "/usr/bin/trainer"),
    ],
)
def test_a_library_is_known_under_its_next_name(old, new):
    assert lost({old: OLD}, {new: NEW}) == lost({old: OLD}, {new: NONE}) == [new]
    assert lost({old: OLD}, {new: OLD}) == lost({old: NEW}, {new: NONE}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"/a/libx.so": OLD}, {}),
        ({"/a/libx.so": OLD}, {"/a/libx.so": Elf(kernels=("compute_60",))}),
        ({"/a/libx.so": OLD, "/b/libx.so": NEW}, {"/b/libx.so": NEW}),
        ({"/a/libx.so": OLD}, {"/a/libx.so": OLD, "/b/libx.so": NEW}),
        ({"/site/a/_C.so": OLD}, {"/site/b/_C.so": NONE}),
        ({"/cuda/libx.so.1": OLD}, {"/cuda/stubs/libx.so": NONE}),
        ({"/a/libx_cu118.so": OLD, "/a/libx_cu126.so": OLD}, {"/a/libx_cu126.so": OLD, "/a/libx_cu130.so": NEW}),
    ],
)
def test_what_is_no_loss(old, new):
    assert lost(old, new) == []


def test_another_environments_copy_does_not_hide_a_loss():
    assert lost({"/a/libx.so": OLD, "/b/libx.so": OLD}, {"/a/libx.so": OLD, "/b/libx.so": NEW}) == ["/b/libx.so"]


def test_the_gate_names_the_file_its_package_and_the_change():
    old, new = (
        tables.contents(tables.wheel("torch", version, {"torch/libtorch_cuda.so": elf}, site="/site"))
        for version, elf in (("2.7.0", OLD), ("2.8.0", NEW))
    )
    compiles = probe(**{"arch sm_75": "accepted", "arch sm_120": "accepted"})

    found = judged("cuda_archs: sm_75, sm_120", compiles, contents=new, pinned_contents=old)

    assert problems(found) == (
        "GPU code is lost: /site/torch/libtorch_cuda.so (torch 2.8.0) has none for sm_75: "
        "it had sm_70 sm_80, and has sm_80 compute_90"
    )
    assert problems(judged("cuda_archs: sm_75", compiles, contents=new)) == ""
