import compileall
import json
import os
import py_compile
import shutil
import subprocess
from pathlib import Path

import pytest

from support import tools

ROOT = Path(__file__).parents[2]
APP_TOKEN = "actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3"
LABELS = ("ubuntu-24.04", "ubuntu-24.04-arm", "big-memory")


@pytest.fixture(scope="session")
def runner(once_per_run):
    """A folder as on a runner that has run the action before, so that a workflow reaches nothing but loopback.

    `action` is a copy of the action, compiled once for all jobs. `tool_cache` has what its first run installed.
    """

    def prepare(folder):
        action = folder / "action"
        shutil.copytree(ROOT / "bot/pinbot", action / "bot/pinbot", ignore=shutil.ignore_patterns("__pycache__"))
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
    """Gives the project a copy of the action at its root, as here, and runs a workflow of the project's."""
    shutil.copytree(runner / "action", project.root, dirs_exist_ok=True)
    (cache := tmp_path / ".cache/act").mkdir(parents=True)
    (cache / "tool_cache").symlink_to(runner / "tool_cache")
    # act loads every action that a workflow names, even for a step that it skips. This one is GitHub's.
    (unused := tmp_path / "app-token").mkdir()
    (unused / "action.yml").write_text("runs: {using: composite, steps: [{run: 'false', shell: sh}]}")

    def run(workflow, event, payload=None):
        (tmp_path / "event.json").write_text(json.dumps(payload or {}))
        command = [tools.folder("act") / "act", event, "--json"]
        command += [f"--workflows={workflow}", f"--eventpath={tmp_path}/event.json"]
        command += [f"--platform={label}=-self-hosted" for label in LABELS]
        command += ["--action-offline-mode", f"--local-repository={APP_TOKEN}={unused}", "--no-cache-server"]
        command += ["--artifact-server-addr=127.0.0.1", "--cache-server-addr=127.0.0.1", "--container-daemon-socket=-"]
        command += ["--secret=GITHUB_TOKEN", f"--var=PINBOT_REGISTRY={project.registry}"]
        command += [f"--env=GITHUB_API_URL={github.api_url}", f"--env=GITHUB_SERVER_URL={github.url}"]
        command += ["--env=GITHUB_REPOSITORY=acme/widgets"]
        env = project.env | {"ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True, timeout=1200)
        return Workflow(done)

    return run


class Workflow:
    def __init__(self, done):
        self.succeeded = done.returncode == 0
        events = [json.loads(line) for line in (done.stdout + done.stderr).splitlines() if line.startswith("{")]
        self.log = "\n".join(f"[{event.get('job', '')}] {event['msg'].rstrip()}" for event in events) + done.stderr
        # The jobs that ran, in the order that they ended.
        self.jobs = [
            (event["jobID"], event["matrix"].get("name"), event["jobResult"])
            for event in events
            if event.get("jobResult") in ("success", "failure")
        ]
