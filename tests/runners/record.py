"""Records what real test runners write, for tests/unit/reports/test_runners.py to replay.

    python tests/runners/record.py [RUNNER...]

Each folder of projects/ is a tiny project, whose run.sh defines `version`, `run` and perhaps `build`.
$SIDE tells its tests how to end. This installs the runners that it needs; Debian's need root or sudo.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pinbot")

# green: nothing fails. red: png's `opens` fails, among others. again: a second run of red.
# other: only jpeg's `opens` fails. crashed: a test kills its process.
EVERY_RUNNERS_SIDES = "green", "red", "again", "other", "crashed"

# The tools of ci/tools/, Debian's packages, and further sides.
RUNNERS = {
    "pytest": ("python-runners", "", "flaky teardown"),
    "tox": ("python-runners", "", ""),
    "lit": ("python-runners", "", "flaky"),
    "jest": ("jest node", "", "flaky teardown twin unimportable"),
    "node": ("node", "", "teardown twin unimportable"),
    "ctest": ("", "cmake", "flaky"),
    "googletest": ("", "g++ libgtest-dev", "teardown"),
    "gotestsum": ("", "golang-go gotestsum", "flaky teardown"),
    "surefire": ("", "default-jdk-headless maven libsurefire-java junit4", "flaky teardown"),
    "catch2": ("", "g++ catch2", ""),
}


def install(tools, packages):
    """Returns the PATH that has them."""
    if packages:
        script = f"source ci/rig/common.sh; source ci/rig/packages.sh; apt_install {packages}"
        subprocess.run(["bash", "-ec", script], cwd=ROOT, check=True)
    if not tools:
        return os.environ["PATH"]
    folders = subprocess.check_output([ROOT / "ci/tool.sh", *tools.split()], text=True).strip()
    return f"{folders}:{os.environ['PATH']}"


def call(function, folder, env):
    script = f"build() {{ :; }}; source ./run.sh; {function}"
    return subprocess.run(["bash", "-c", script], cwd=folder, env=env, capture_output=True)


def without_this_machine(report, scratch):
    report = report.replace(bytes(scratch), b"")
    report = re.sub(re.escape(bytes(CACHE)) + rb"/[^/]+", b"/tools", report)
    report = report.replace(f'hostname="{socket.gethostname()}"'.encode(), b'hostname="host"')
    return re.sub(rb'\s*<property name="(?!go\.)[a-z]+\.[^>]*/>', b"", report)  # Surefire lists the JVM's


def record(name, scratch):
    tools, packages, more_sides = RUNNERS[name]
    env = {"PATH": install(tools, packages), "HOME": str(scratch), "LANG": "C.UTF-8"}
    built = shutil.copytree(HERE / "projects" / name, scratch / "built")
    call("build", built, env).check_returncode()
    recorded = HERE / "recorded" / name
    shutil.rmtree(recorded, ignore_errors=True)
    recorded.mkdir(parents=True)

    exit_codes = {}
    for side in (*EVERY_RUNNERS_SIDES, *more_sides.split()):
        project = shutil.copytree(built, scratch / "project", symlinks=True)
        out = project / "out"
        out.mkdir()
        ran = call("run", project, env | {"SIDE": "red" if side == "again" else side, "PINBOT_OUT": str(out)})
        exit_codes[side] = ran.returncode if ran.returncode >= 0 else 128 - ran.returncode
        if side == "green" and ran.returncode:
            sys.exit(f"{name} does not work:\n{(ran.stdout + ran.stderr).decode(errors='replace')}")
        for report in out.iterdir():
            (recorded / f"{side}.{report.name}").write_bytes(without_this_machine(report.read_bytes(), scratch))
        shutil.rmtree(project)

    about = {"version": call("version", built, env).stdout.decode().strip(), "exit_codes": exit_codes}
    (recorded / "runs.json").write_text(json.dumps(about, indent=2) + "\n")
    print(name, about, flush=True)


if __name__ == "__main__":
    for runner in sys.argv[1:] or RUNNERS:
        with tempfile.TemporaryDirectory() as folder:
            record(runner, Path(folder))
