"""The package as it is installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import images

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "bot/pinbot"


def data_files(package):
    return {path.relative_to(package) for path in (package / "data").rglob("*")}


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_elsewhere_and_runs_its_main_job(project, tmp_path, source):
    def run(*command):
        subprocess.run(command, cwd=copy, check=True)

    copy, python = tmp_path / "pinbot", tmp_path / "environment/bin/python"
    shutil.copytree(PACKAGE, copy / "bot/pinbot", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", ".")
        (requirement,) = copy.glob("*.whl")
    else:
        run("git", "init", "--quiet")
        run("git", "add", ".")
        run("git", "-c", "user.name=A maintainer", "-c", "user.email=a@example.com", "commit", "-qm", "Add pinbot")
        requirement = f"git+file://{copy}"
    run(sys.executable, "-m", "venv", "--without-pip", python.parents[1])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", requirement)
    shutil.rmtree(copy)
    project.command = python.with_name("pinbot")
    project.with_images("ci_cpu")

    project.pinbot("bump")
    project.pinbot("init", "--workflow", "--action", "acme/pinbot@0123abc")

    assert images.digest_of(project.proposed["ci_cpu"])
    assert "acme/pinbot/actions/prepare@0123abc" in project.read(".github/workflows/bump.yml")
    (installed,) = python.parents[1].glob("lib/*/site-packages/pinbot")
    assert data_files(installed) == data_files(PACKAGE)
