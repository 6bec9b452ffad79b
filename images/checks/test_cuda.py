"""What can be known of a CUDA toolkit without a GPU."""

import subprocess
from pathlib import Path

KERNEL = Path(__file__).with_name("matmul.cu")


def test_nvcc_compiles_the_kernel(tmp_path):
    cubin = tmp_path / "matmul.cubin"
    subprocess.run(["nvcc", "--cubin", "-arch=sm_90", "-o", cubin, KERNEL], check=True)
    assert b".text._Z8multiply" in cubin.read_bytes()


def test_cmake_links_a_cuda_program(cmake_build):
    program = cmake_build("-DWITH_CUDA=ON", "-DCMAKE_CUDA_ARCHITECTURES=75") / "matmul"
    assert b".nv_fatbin" in program.read_bytes()
