"""The action's step on a new runner."""

import os
import sys
from pathlib import Path

import pytest

from support.project import Project

SCRIPT = Path(__file__).parents[2] / "ci/action.sh"
RECIPES = "[image ci_{python}]\ndockerfile: Dockerfile\nmatrix.python: {file:versions.yml#python}"


@pytest.fixture
def step(tmp_path, closed_port):
    """Runs the action where no package can be fetched. Returns the result and the step's outputs."""
    project = Project(tmp_path, closed_port, f"{closed_port}/base:1", f"http://{closed_port}")
    shadow = "raise SystemExit('a file of the repository was imported')"
    files = {"Dockerfile": "FROM @BASE@\n", "versions.yml": "python: [312]\n", "argparse.py": shadow}
    project.configure(RECIPES, files, pins="ci_312: @BASE@")
    project.command = "bash"
    outputs = tmp_path / "outputs"
    project.env |= {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "RUNNER_TOOL_CACHE": str(tmp_path / "tools"),
        "GITHUB_ACTIONS": "true",
        "GITHUB_OUTPUT": str(outputs),
    }

    def step(command, names="", code=0):
        outputs.write_text("")
        result = project.pinbot(SCRIPT, env={"PINBOT_INPUT_COMMAND": command, "PINBOT_INPUT_NAMES": names}, code=code)
        assert not (tmp_path / "tools").exists()
        return result, outputs.read_text()

    return step


@pytest.mark.parametrize(("command", "names"), [("get ci_312", ""), ("get", "ci_3*"), (" list\n--json\n", "")])
def test_get_and_list_install_nothing(step, closed_port, command, names):
    _, outputs = step(command, names)

    assert f"{closed_port}/base:1" in outputs


def test_nor_does_their_error(step):
    result, _ = step("get ci_312 --at no-such-revision", code=2)

    assert "::error" in result.err
