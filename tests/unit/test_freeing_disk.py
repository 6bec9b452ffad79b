"""The workflows' step that frees a hosted runner's disk. Here it is given scratch folders, and no real `sudo`."""

import re
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "actions/free-disk.sh"
HOSTED = {"RUNNER_ENVIRONMENT": "github-hosted"}
FOLDERS = "first", "second", "third"
# Each folder that is gone has freed 10 GB.
DF = 'echo Avail; echo "$((44 - 10 * $(ls tools | wc -l)))GB"'
SUDO = 'case "$*" in "rm -rf tools/"*) exec "$@" ;; *) exit 1 ;; esac'


def left_after(folder, needed, env, programs=None):
    unused = " ".join(f"tools/{name}" for name in FOLDERS)
    script, count = re.subn(r"(?m)^tools=.*", f"tools=({unused})", SCRIPT.read_text())
    assert count == 1
    for name in FOLDERS:
        (folder / "tools" / name).mkdir(parents=True)
    (folder / "bin").mkdir()
    for name, text in (programs or {"df": DF, "sudo": SUDO}).items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / "bin" / name).chmod(0o755)
    env = env | {"PATH": f"{folder}/bin:/usr/bin:/bin"}
    subprocess.run(["bash", "-c", script, "free-disk.sh", needed], cwd=folder, env=env, check=True)
    return sorted(path.name for path in (folder / "tools").iterdir())


@pytest.mark.parametrize(("needed", "left"), [("", 3), ("14", 3), ("15", 2), ("30", 1), ("100", 0)])
def test_it_removes_folders_until_there_is_room(tmp_path, needed, left):
    assert left_after(tmp_path, needed, HOSTED) == list(FOLDERS[3 - left :])


@pytest.mark.parametrize("env", [{}, {"RUNNER_ENVIRONMENT": "self-hosted"}, HOSTED | {"ACT": "true"}])
def test_anywhere_else_it_removes_nothing(tmp_path, env):
    assert left_after(tmp_path, "100", env) == list(FOLDERS)


@pytest.mark.parametrize(("needed", "left"), [("1", 3), ("1000000000", 0)])
def test_it_reads_the_real_df(tmp_path, needed, left):
    assert len(left_after(tmp_path, needed, HOSTED, {"sudo": SUDO})) == left
