import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import tools

ROOT = Path(__file__).parents[2]
APP_TOKEN = "actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3"
LABELS = ("ubuntu-24.04", "ubuntu-24.04-arm", "big-memory")


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """The action's dependencies, so that a workflow reaches nothing but loopback."""
    folder = tmp_path_factory.mktemp("wheels")
    lock = ROOT / "requirements/runtime.lock"
    subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, "-r", lock], check=True)
    return folder


@pytest.fixture
def act(project, github, wheels, tmp_path):
    """Gives the project a copy of the action at its root, as here, and runs a workflow of the project's."""
    for path in ("action.yml", "ci/action.sh", "requirements/runtime.lock"):
        project.write({path: (ROOT / path).read_bytes()})
    shutil.copytree(ROOT / "bot/pinbot", project.root / "bot/pinbot", ignore=shutil.ignore_patterns("__pycache__"))
    project.write({".gitignore": "__pycache__/\n"})
    # act loads every action that a workflow names, even for a step that it skips. This one is GitHub's.
    (unused := tmp_path / "app-token").mkdir()
    (unused / "action.yml").write_text("runs: {using: composite, steps: [{run: 'false', shell: sh}]}")

    def run(workflow, event, payload=None):
        (tmp_path / "event.json").write_text(json.dumps(payload or {}))
        command = [tools.folder("act") / "act", event, f"--workflows={workflow}", f"--eventpath={tmp_path}/event.json", "--json"]
        command += [f"--platform={label}=-self-hosted" for label in LABELS]
        command += ["--action-offline-mode", f"--local-repository={APP_TOKEN}={unused}", "--no-cache-server"]
        command += ["--artifact-server-addr=127.0.0.1", "--cache-server-addr=127.0.0.1", "--container-daemon-socket=-"]
        command += ["--secret=GITHUB_TOKEN", f"--var=PINBOT_REGISTRY={project.registry}"]
        command += [f"--env=GITHUB_API_URL={github.api_url}", f"--env=GITHUB_SERVER_URL={github.url}"]
        command += ["--env=GITHUB_REPOSITORY=acme/widgets"]
        offline = {"ACT_DISABLE_VERSION_CHECK": "1", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
        env = project.env | offline | {"PIP_CONFIG_FILE": os.devnull}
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
