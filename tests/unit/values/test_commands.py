"""Which data files the commands read, and what `get` and `list` do without them."""

import json
import subprocess
import sys

import pytest

from support.project import Project

RECIPES = """
    [image ci_{py}]
    dockerfile: Dockerfile
    matrix.py: {file:ci/matrix.yaml#py}
    [image wheel_{py}]
    matrix.py: {file:ci/matrix.yaml#py}
"""
PROBE = """
import sys
before = set(sys.modules)
from pinbot import cli
codes = [cli.main(line.split()) for line in sys.argv[1:]]
standard = sys.stdlib_module_names | {"_missing_stdlib_info"}
print(codes, {name.partition(".")[0] for name in set(sys.modules) - before} - standard)
"""


@pytest.fixture
def project(tmp_path, closed_port):
    project = Project(tmp_path, closed_port, f"{closed_port}/base:1", f"http://{closed_port}")
    files = {"Dockerfile": "FROM @BASE@\n", "ci/matrix.yml": "py: [3.10]\n"}
    project.configure(RECIPES, files, pins="ci_3.10: @REGISTRY@/ci:1")
    return project


def test_get_and_list_read_no_data_file_and_load_no_library(project):
    command = [sys.executable, "-c", PROBE, "get ci_3.10", "get ci_3.11", "get other", "list --json"]

    done = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True, text=True, check=True)

    pin, *listed, ending = done.stdout.splitlines()
    assert json.loads("".join(listed)) == {"ci_3.10": pin}
    assert ending == "[0, 1, 2, 0] {'pinbot'}"
    assert "[image wheel_{py}] has no pin yet, and its axes are in a file" in done.stderr


def test_a_data_file_must_be_in_the_repository_and_committed(project, tmp_path):
    def refusal():
        return project.pinbot("rollback", "ci_3.10", code=2).err

    link = project.root / "ci/matrix.yaml"
    assert "ci/matrix.yaml is not a file of the repository" in (missing := refusal())
    assert "did you mean 'ci/matrix.yml'?" in missing

    link.symlink_to(tmp_path / "elsewhere.yaml")
    assert "is a link that leaves the repository's files" in refusal()

    link.unlink()
    link.symlink_to("matrix.yml")
    project.commit({".gitignore": "*.yaml\n"})
    assert "not committed: ci/matrix.yaml" in refusal()

    project.commit({".gitignore": ""})
    project.write({"ci/matrix.yml": "py: [3.10, 3.11]\n"})
    assert "not committed: ci/matrix.yml" in refusal()
