"""The action that gives a job its private Docker config, run as the runner does, with the real `docker login`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import tools

ACTION = Path(__file__).parents[2] / "actions/prepare"
KEYCHAIN = '#!/bin/sh\necho "$1" >>"$0.log"\necho \'{"Username": "runner", "Secret": "its-own"}\'\n'


@pytest.mark.parametrize("store", [{}, {"credsStore": "pass", "auths": {"localhost:1": {}}}])
@pytest.mark.parametrize("is_refused", [False, True])
def test_logins_stay_in_the_jobs_folder_which_goes_when_it_ends(project, tmp_path, closed_port, store, is_refused):
    def run(script, **more):
        command = [tools.folder("node") / "node", ACTION / script]
        return subprocess.run(command, cwd=project.root, env=env | more, capture_output=True, text=True)

    shared = shutil.copytree(project.env["DOCKER_CONFIG"], tmp_path / "shared", symlinks=True)
    (shared / "config.json").write_text(json.dumps(store))
    (shared / "contexts").mkdir(exist_ok=True)
    for folder in ("bin", "temp"):
        (tmp_path / folder).mkdir()
    for program in ("pass", "docker-credential-pass"):  # Docker takes these for a keychain, unasked
        (tmp_path / "bin" / program).write_text(KEYCHAIN)
        (tmp_path / "bin" / program).chmod(0o755)
    second = closed_port if is_refused else project.host.replace("127.0.0.1", "localhost")
    inputs = {"REGISTRY": project.registry, "USER": "one", "PASSWORD": "first-secret", "LOGIN": "all"}
    inputs |= {"SECOND-LOGIN": f"two@example.com@{second}/path", "SECOND-PASSWORD": "second-secret"}
    files = {"RUNNER_TEMP": tmp_path / "temp", "GITHUB_ENV": tmp_path / "env", "GITHUB_STATE": tmp_path / "state"}
    env = project.env | files | {f"INPUT_{name}": value for name, value in inputs.items()}
    env |= {"DOCKER_CONFIG": shared, "PATH": f"{tmp_path}/bin:{env['PATH']}", "SET_KEY": "a\nb", "SET_UNSET": ""}

    done = run("main.cjs")

    assert done.returncode == is_refused and "-secret" not in done.stdout + done.stderr, done.stdout + done.stderr
    variables = {
        name: value for name, _, value in re.findall(r"(?s)(\w+)<<(\S+)\n(.*?)\n\2", files["GITHUB_ENV"].read_text())
    }
    assert variables["KEY"] == "a\nb" and "UNSET" not in variables
    private = Path(variables["DOCKER_CONFIG"])
    config = json.loads((private / "config.json").read_text())
    assert {host for host, login in config["auths"].items() if login} == {project.host, *[second] * (not is_refused)}
    assert config["credHelpers"].get("localhost:1") == store.get("credsStore") and (private / "contexts").is_dir()
    subprocess.run(["docker", "buildx", "version"], env=env | variables, check=True, capture_output=True)

    assert run("post.cjs", STATE_folder=files["GITHUB_STATE"].read_text().strip().partition("=")[2]).returncode == 0

    assert not list(files["RUNNER_TEMP"].iterdir()) and (shared / "contexts").is_dir()
    assert json.loads((shared / "config.json").read_text()) == store and not list(tmp_path.glob("bin/*.log"))
