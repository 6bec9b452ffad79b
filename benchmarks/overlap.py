"""`bump` of one image that builds for 20 s and another whose check takes 20 s, beside the slower of the two alone."""

import os
import uuid
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import DELAY, building_in
from support.project import PINBOT
from support.proxy import Proxy

SECONDS = 20
RECIPES = f"""
    [image slow_build]
    dockerfile: slow.Dockerfile
    network: none

    [image slow_check]
    dockerfile: Dockerfile
    checks: slow

    [check slow]
    run: sleep {SECONDS}
"""
DOCKERFILE = "FROM @BASE@\nCOPY version /version\n"


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        project.configure(RECIPES, {"Dockerfile": DOCKERFILE, "slow.Dockerfile": f"{DOCKERFILE}RUN sleep {SECONDS}\n"})
        proxy.delay = DELAY
        choices = ["slow_build", "slow_check"], ["slow_build"], ["slow_check"]
        both, *alone = usage.medians(*(partial(_bump, project, names) for names in choices), rounds=1)
    work = f"`bump` of an image that builds for {SECONDS} s, and another whose check takes {SECONDS} s"
    yield table.ratio(work, both.seconds, "the slower alone", max(each.seconds for each in alone), "s", at_most=1.3)


def _bump(project, names):
    project.commit({"version": uuid.uuid4().hex})
    used, _ = usage.run(project, PINBOT, "bump", *names)
    assert used.seconds > SECONDS and all(project.proposed[name] for name in names)
    project.merge()
    return used
