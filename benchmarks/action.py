"""The action's `get` and `list` on a new runner, beside the installed command.

Each run has a new copy of the action, with no compiled file, and a network namespace with nothing in it.
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import table, usage
from benchmarks.projects import OLD, TEN, lines, project_in
from support.project import PINBOT

ROOT = Path(__file__).parents[1]
NO_NETWORK = "unshare", "--map-root-user", "--net"


def measure(folder):
    with project_in(folder, "127.0.0.1:5000") as project:
        pins = {name: f"{project.registry}/{name}:{OLD}" for name in TEN}
        recipes = "".join(f"[image {name}]\ndockerfile: images/{name}/Dockerfile\n" for name in TEN)
        project.configure(recipes, pins=lines(pins))

        def printing(command, env=None):
            used, out = usage.run(project, *NO_NETWORK, *command, env=env)
            assert pins["ci_7"] in out, out
            return used

        def action(command):
            runner = _new_runner(folder)
            env = {"PINBOT_INPUT_COMMAND": command, "RUNNER_TOOL_CACHE": str(runner / "tools")}
            env["PATH"] = f"{Path(sys.executable).parent}:{project.env['PATH']}"
            used = printing(["bash", runner / "ci/action.sh"], env)
            assert not (runner / "tools").exists(), "it installed something"
            return used

        for command in ("get ci_7", "list"):
            installed = partial(printing, [PINBOT, *command.split()])
            ours, theirs = usage.medians(partial(action, command), installed, rounds=11)
            work = f"the action's `{command.split()[0]}` on a new runner, with no install and no network"
            yield table.ratio(work, ours.seconds * 1000, "installed", theirs.seconds * 1000, "ms", at_most=10)


def _new_runner(folder):
    runner = Path(tempfile.mkdtemp(dir=folder))
    for part in ("bot/pinbot", "ci", "requirements"):
        shutil.copytree(ROOT / part, runner / part, ignore=shutil.ignore_patterns("__pycache__"))
    return runner
