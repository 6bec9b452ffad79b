"""Ten times the bases and history, or the variants and tags, may take ten times the processor time, and a fifth more.

The time is pinbot's and git's, so it leaves out the registry's. The command lists, and deletes nothing.
"""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import lines, project_in
from support import leftovers
from support.histories import DAY, stamp
from support.project import INI, PINBOT
from support.registry import Registry

START = int(time.time()) - 1000 * DAY
NAMES = [f"ci{number}" for number in range(5)]
SETTINGS = "[pinbot]\nstaging: {registry}/staging\nproduction: {registry}/ci\nbase: main, release/*\n"


def measure(folder):
    with Registry(folder) as registry:
        yield _row(folder / "history", registry, _add_history, 300, lambda n: f"{n // 100} bases and {n:,} bumps")
        yield _row(folder / "tags", registry, _add_variants, 100, lambda n: f"{n:,} variants in one repository")


def _row(folder, registry, fill, usual, describe):
    with project_in(folder / "few", registry.host) as few, project_in(folder / "many", registry.host) as many:
        runs = partial(_prune, few, fill(few, usual)), partial(_prune, many, fill(many, 10 * usual))
        less, more = usage.medians(*runs, rounds=3)
    work = f"`prune` with {describe(10 * usual)}: processor time"
    return table.ratio(work, more.cpu_seconds, describe(usual), less.cpu_seconds, "s", at_most=12)


def _prune(project, unneeded):
    used, out = usage.run(project, PINBOT, "prune", "--production", "--json")
    assert {image["digests"][0] for image in json.loads(out)["images"]} == unneeded, out[:2000]
    return used


def _add_history(project, bumps):
    """A release branch parts from main after every hundred bumps, and has one of its own. Returns what can go."""
    commits, pins = [], dict.fromkeys(NAMES, START)
    for number in range(1, bumps + 1):
        pins = pins | {NAMES[number % len(NAMES)]: START + number}
        commits.append(("main", number - 1, pins))
    commits += [(f"release/{n}", n, commits[n - 1][2] | {NAMES[0]: START - n}) for n in range(100, bumps, 100)]
    script = ""
    for mark, (branch, parent, pins) in enumerate(commits, 1):
        ini = _ini(project, pins)
        script += f"commit refs/heads/{branch}\nmark :{mark}\ncommitter A <a@example.com> {START + mark} +0000\n"
        script += "data 0\n" + (f"from :{parent}\n" if parent else "")
        script += f"M 644 inline {INI}\ndata {len(ini)}\n{ini}\nM 644 inline Dockerfile\ndata 12\nFROM scratch\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=project.root, input=script.encode(), check=True)
    project.git("reset", "--quiet", "--hard")
    # The last two are the pins before today's, on main and on the first release.
    old, *_ = (_push(project, NAMES[0], START + number) for number in (50, bumps - len(NAMES), 100))
    return {old.digest}


def _add_variants(project, count):
    """Each has a tag template of its own and a pin, and every tenth an image that can go, which is returned."""
    pins = {f"ci{number}": START + 1 for number in range(count)}
    project.commit({INI: _ini(project, pins), "Dockerfile": "FROM scratch\n"})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(partial(_push, project), pins, pins.values()))
    return {_push(project, name, START).digest for name in list(pins)[::10]}


def _ini(project, times):
    pins = {name: f"{project.registry}/ci:{name}-{stamp(time)}" for name, time in times.items()}
    recipes = "".join(f"[image {name}]\ndockerfile: Dockerfile\ntag: {name}-{{stamp}}\n" for name in pins)
    return f"[pins]\n{lines(pins)}{SETTINGS.format(registry=project.registry)}{recipes}"


def _push(project, name, time):
    return leftovers.push(project.host, f"{project.namespace}/ci", name, time, prefix=f"{name}-")
