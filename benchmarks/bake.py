"""`plan` of 60 bake targets, against that of 60 plain recipes that describe the same images."""

import json
import os
import shutil
import statistics

from benchmarks import table, usage
from benchmarks.projects import project_in
from support import images
from support.project import PINBOT
from support.registry import Registry

RUNS = 5
PYTHONS = "3.12", "3.13"
TOOLS = [f"tool{number}" for number in range(30)]
IMAGES = len(PYTHONS) * len(TOOLS)
FILES = {
    "Dockerfile": "FROM @REGISTRY@/base:1\nARG TOOL PYTHON\nCOPY install /install\n",
    "install": "true\n",
    "docker-bake.hcl": """
        variable "PYTHON" {}
        target "default" {
          name = tool
          matrix = { tool = TOOLS }
          args = { TOOL = tool, PYTHON = PYTHON }
          tags = ["ci:${tool}-${PYTHON}"]
        }
        """.replace("TOOLS", json.dumps(TOOLS)),
}
AXIS = f"[image {{target}}_py{{py}}]\nmatrix.py: {', '.join(PYTHONS)}\n"
BAKED = AXIS + "bake: docker-bake.hcl\nbake_env: PYTHON={py}"
PLAIN = AXIS + f"matrix.target: {', '.join(TOOLS)}\ndockerfile: Dockerfile\nargs:\n  TOOL={{target}}\n  PYTHON={{py}}"


def measure(folder):
    with (
        Registry(folder) as registry,
        project_in(folder / "baked", registry.host) as baked,
        project_in(folder / "plain", registry.host) as plain,
    ):
        plain.namespace = baked.namespace
        images.push_image(registry.host, f"{baked.namespace}/base", "1")
        baked.configure(BAKED, FILES)
        plain.configure(PLAIN, FILES)
        runs = [(_plan(baked), _plan(plain)) for _ in range(RUNS)]
        (_, ours), (_, theirs) = runs[0]
        assert ours == theirs and len(ours) == IMAGES, "they are not the same images"
        seconds = [statistics.median(time for time, _ in each) for each in zip(*runs, strict=True)]
        work = f"`plan` of {IMAGES} bake targets, with {len(PYTHONS)} values of `bake_env`"
        yield table.ratio(work, seconds[0], "plain recipes", seconds[1], "s", at_most=2)
        yield table.bound(f"{work}: calls of bake", _calls(baked, folder), "", at_most=len(PYTHONS))


def _plan(project, env=None):
    used, out = usage.run(project, PINBOT, "plan", "--json", env=env)
    return used.seconds, {image["name"]: image["fingerprint"] for image in json.loads(out)["images"]}


def _calls(project, folder):
    counting, log = folder / "docker", folder / "calls"
    counting.write_text(f'#!/bin/sh\necho "$*" >>{log}\nexec {shutil.which("docker")} "$@"\n')
    counting.chmod(0o755)
    _plan(project, {"PATH": f"{folder}{os.pathsep}{project.env['PATH']}"})
    return log.read_text().count(" bake ")
