"""What can be known of a HIP toolkit without a GPU."""

import subprocess
from pathlib import Path

KERNEL = Path(__file__).with_name("matmul.cu")


def test_hipcc_links_a_program_for_gfx900(tmp_path):
    program = tmp_path / "matmul"
    subprocess.run(["hipcc", "--offload-arch=gfx900", "-o", program, KERNEL], check=True)
    assert b"amdgcn-amd-amdhsa--gfx900" in program.read_bytes()
