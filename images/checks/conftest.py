import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def cmake_build(tmp_path):
    """Build this folder's project with CMake and Ninja, and return the build folder."""

    def build(*options):
        source = Path(__file__).parent
        subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", tmp_path, *options], check=True)
        subprocess.run(["cmake", "--build", tmp_path], check=True)
        return tmp_path

    return build
