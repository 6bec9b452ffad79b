"""The wheels gate: packages for another CUDA, and packages that lost theirs."""

import pytest
from unit.gates.samples import image, installed, judged, probe, problems


def in_cuda_12(now, before=None):
    pinned = installed(*before.split(", ")) if before else None
    return judged("cuda: 12.9", probe(nvcc="12.9.86"), contents=installed(*now.split(", ")), pinned_contents=pinned)


def test_wheels_must_be_for_the_toolkits_major_version():
    fitting = "torchvision 0.21.0+cu124, nvidia-cudnn-cu12 9.1.0, torchaudio 2.9.0+cpu"
    foreign = "cupy-cuda11x 13.3.0, jax-cuda13-plugin 0.8.0, nvidia-cuda-runtime 13.0.48, torch 2.9.0+cu130"

    said = problems(in_cuda_12(f"{foreign}, {fitting}"))

    assert said == f"it is a CUDA 12.9 image with wheels for another major version: {foreign}"


@pytest.mark.parametrize(
    ("wheels", "foreign"),
    [
        ("nixl 0.7.1, nixl-cu12 0.7.1, nixl-cu13 0.7.1", ""),
        ("jax-cuda12-plugin 0.8.0, jax-cuda13-plugin 0.8.0", ""),
        ("nvidia-cuda-runtime 13.0.48, nvidia-cuda-runtime-cu12 12.9.79", ""),
        ("nixl 0.7.1, nixl-cu13 0.7.1", "nixl-cu13 0.7.1"),
        ("nixl-cu11 0.7.1, nixl-cu13 0.7.1", "nixl-cu11 0.7.1, nixl-cu13 0.7.1"),
        ("nixl-cu13 0.7.1, other-cu12 1.0", "nixl-cu13 0.7.1"),
    ],
)
def test_another_backend_may_lie_beside_the_right_one(wheels, foreign):
    assert problems(in_cuda_12(wheels)).rpartition(": ")[2] == foreign


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("torch 2.8.0+cu128", "torch 2.8.0+cpu"),
        ("torch 2.8.0+cu128", "torch 2.9.0+cpu.cxx11.abi"),
        ("torch 2.8.0+cu128", "torch 2.8.0+rocm6.4"),
        ("torch 2.8.0", "torch 2.8.0+cpu"),
        ("tensorflow 2.19.0", "tensorflow-cpu 2.19.0"),
        ("faiss-gpu-cu12 1.11.0", "faiss-cpu 1.11.0"),
        ("onnxruntime-gpu 1.22.0", "onnxruntime 1.22.0"),
        ("pytorch 2.4.0 cuda120_py312h2_300", "pytorch 2.4.0 cpu_mkl_py312h3_100"),
        ("pytorch 2.4.0 py3.12_cuda12.4_cudnn9.1.0_0", "pytorch 2.5.0 py3.12_cpu_0"),
        ("libarrow 17.0.0 h8756180_8_cuda", "libarrow 17.0.0 h8d2e343_8_cpu"),
        ("openmpi 4.1.6 cuda_h1_0", "openmpi 4.1.6 hc5af2df_101"),
        ("gromacs 2024.3 nompi_cuda_h1_0", "gromacs 2024.4 nompi_nocuda_h1_0"),
        ("torch 2.8.0+cu128", "torch 2.8.0"),
        ("tensorflow-gpu 2.11.0", "tensorflow 2.12.0"),
        ("ucx 1.14 cuda_h1_0", "ucx 1.17 h2_0"),
        ("nvidia-tool-gpu 1.0", "nvidia-tool 1.0"),
    ],
)
def test_a_cuda_image_may_not_lose_a_cuda_build(before, now):
    said = problems(in_cuda_12(now, before))

    assert said == f"it is a CUDA image whose packages may have lost their CUDA builds: {before} became {now}"


def test_each_environment_is_judged_by_itself():
    base, gpu = "pytorch 2.4.0 cpu_generic_0", "pytorch 2.4.0 cuda120_0"

    lost = problems(in_cuda_12(f"{gpu}, {base} in /env", f"{base}, {gpu} in /env"))
    moved = problems(in_cuda_12("torch 2.8.0+cpu in /new", "torch 2.8.0+cu128 in /old"))

    assert lost.endswith(f"builds: {gpu} became {base} in /env")
    assert moved.endswith("builds: torch 2.8.0+cu128 became torch 2.8.0+cpu")
    assert problems(in_cuda_12("nixl-cu12 0.7, nixl-cu13 0.7 in /venv")).endswith(": nixl-cu13 0.7 in /venv")


@pytest.mark.parametrize(
    ("before", "now", "warning"),
    [
        ("torch 2.8.0+cpu", "torch 2.9.0+cpu", ""),
        ("torch 2.8.0+cpu", "torch 2.8.0+cu128", ""),
        ("torch 2.8.0+cu126", "torch 2.8.0+cu128", ""),
        ("nixl-cu12 0.7, nixl-cu13 0.7", "nixl-cu12 0.7", ""),
        ("nvidia-cublas-cu12 12.9", "nvidia-cublas 12.9", ""),
        ("libarrow 9.0.0 h1_0", "libarrow 17.0.0 h2_8_cpu", ""),
        (None, "torch 2.8.0+cpu", "it is a CUDA image with wheels for the CPU alone"),
    ],
)
def test_what_is_no_loss_passes(before, now, warning):
    found = in_cuda_12(now, before)

    assert problems(found) == ""
    assert "".join(found.warnings).partition(":")[0] == warning


@pytest.mark.parametrize(("env", "result"), [({}, "passed"), ({"NVIDIA_VISIBLE_DEVICES": "all"}, "failed")])
def test_without_a_toolkit_its_variables_make_it_a_cuda_image(env, result):
    now, before = installed("torch 2.8.0+cpu"), installed("torch 2.8.0+cu128")

    assert judged(image=image(**env), contents=now, pinned_contents=before).result == result
