import compileall
import os
import py_compile
import shutil
import subprocess
from pathlib import Path

import pytest
from actions.act import Act

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def runner(once_per_run):
    """A folder as on a runner that has run the action before, so that a workflow reaches nothing but loopback.

    `action` is a copy of the action, compiled once for all jobs. `tool_cache` has what its first run installed.
    """

    def prepare(folder):
        action = folder / "action"
        shutil.copytree(ROOT / "bot/pinbot", action / "bot/pinbot", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copytree(ROOT / "actions", action / "actions")
        for path in ("action.yml", "ci/action.sh", "requirements/runtime.lock"):
            (action / path).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / path, action / path)
        compileall.compile_dir(action, quiet=1, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)

        (folder / "tool_cache").mkdir()
        env = os.environ | {"RUNNER_TOOL_CACHE": str(folder / "tool_cache"), "PINBOT_INPUT_COMMAND": "--version"}
        first = subprocess.run(["bash", action / "ci/action.sh"], env=env, capture_output=True, text=True)
        assert first.returncode == 0 and "Install pinbot's dependencies" in first.stdout, first.stdout + first.stderr
        return folder

    return once_per_run("runner", prepare)


@pytest.fixture
def act(project, github, runner, tmp_path):
    """Gives the project the action at its root, as here. Its code is linked, since each job copies the checkout."""
    (project.root / "ci").mkdir()
    for path in ("action.yml", "ci/action.sh"):
        shutil.copy(runner / "action" / path, project.root / path)
    shutil.copytree(runner / "action/actions", project.root / "actions")
    for folder in ("bot", "requirements"):
        (project.root / folder).symlink_to(runner / "action" / folder)
    (cache := tmp_path / ".cache/act").mkdir(parents=True)
    (cache / "tool_cache").symlink_to(runner / "tool_cache")
    return Act(project, github, tmp_path)
