"""`bump` on a new machine, after the merge of a change that its own branch had built and validated.

`trust: staging` promotes that build. `trust: own` builds and checks again, with the pinned image as its layer cache.
Every RUN writes random bytes, so a layer keeps its digest only if its step did not run again.
"""

import os
import shutil

from benchmarks import table, usage
from benchmarks.projects import DELAY, building_in, empty_engine
from support import images
from support.project import PINBOT
from support.proxy import Proxy

SECONDS = 5  # of each step, and of the check
STEP = f"RUN sleep {SECONDS} && head -c 1000000 /dev/urandom >"
DOCKERFILE = f"FROM @BASE@\n{STEP}/unchanged\nCOPY version /version\n{STEP}/changed\n"
BEFORE = 2  # layers: the base image's, and the first step's


def measure(folder):
    own, own_builds, remade = _after_a_merge(folder / "own", "own")
    staging, staging_builds, _ = _after_a_merge(folder / "staging", "staging")
    work = "after a merge, on a new machine, under `trust: own`"
    extra = f"`trust: staging`, with {2 * SECONDS} s for the changed step and the check"
    yield table.ratio(
        f"{work}: time", own, f"{extra} added to its {staging:.1f} s", staging + 2 * SECONDS, "s", at_most=1.6
    )
    yield table.bound(f"{work}: builds", own_builds, "", at_most=1, beside=f"`trust: staging`: {staging_builds}")
    yield table.bound(f"{work}: unchanged layers made again", remade, "", at_most=0)


def _after_a_merge(folder, trust):
    """Returns the bump's seconds, its builds, and how many layers before the change differ from the pinned image's."""
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        project.with_images(
            "ci",
            recipe="network: none\nchecks: tests",
            more=f"[check tests]\nrun: sleep {SECONDS}\n",
            settings=f"trust: {trust}",
            files={"images/ci/Dockerfile": DOCKERFILE},
        )
        project.pinbot("bump")
        project.merge()
        project.git("switch", "--quiet", "--create", "change")
        project.change("ci", 2)
        project.pinbot("build", "--changed")
        project.pinbot("validate", "--changed")
        project.git("switch", "--quiet", "main")
        project.git("merge", "--quiet", "change")

        shutil.rmtree(project.root / ".git/pinbot")
        empty_engine(project)
        proxy.requests.clear()
        proxy.delay = DELAY
        used, _ = usage.run(project, PINBOT, "bump")
        builds = len({request.path for request in proxy.writes if "/manifests/fp-" in request.path})
        old, new = (images.config_of(pins["ci"])["rootfs"]["diff_ids"] for pins in (project.pins(), project.proposed))
        assert old != new
        return used.seconds, builds, sum(old[index] != new[index] for index in range(BEFORE))
