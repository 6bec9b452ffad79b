"""`build` of a multi-stage image on a clean engine, after a change to a file that only its last stage copies.

The builder stage writes random bytes, which stay the same only if it did not run again. The case covers the rig's
image store; `ci/rig.sh --image-store containerd ci/bench.sh stages` covers the other.
"""

import json
import os

from benchmarks import table, usage
from benchmarks.projects import DELAY, building_in, empty_engine
from support.project import PINBOT
from support.proxy import Proxy

SECONDS = 20
DOCKERFILE = f"""
    FROM @BASE@ AS builder
    RUN sleep {SECONDS} && head -c 1000000 /dev/urandom >/program
    FROM @BASE@
    COPY version /version
    COPY --from=builder /program /program
"""


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        project.with_images("ci", recipe="network: none\ncache_stages: yes", files={"images/ci/Dockerfile": DOCKERFILE})
        proxy.delay = DELAY
        (first, program), *later = [_build(project, version) for version in range(2, 6)]
    work = f"only a last stage changed, on a clean engine with the {os.environ['RIG_IMAGE_STORE']} image store"
    yield table.ratio(f"{work}: time", max(seconds for seconds, _ in later), "the first build", first, "s", at_most=0.5)
    again = sum(made != program for _, made in later)
    yield table.bound(f"{work}: builder stages run again", again, "", at_most=0, beside=f"in {len(later)} builds")


def _build(project, version):
    project.change("ci", version)
    empty_engine(project)
    used, out = usage.run(project, PINBOT, "build", "--json")
    (image,) = json.loads(out)["images"]
    return used.seconds, project.docker("run", "--rm", "--network=none", image["reference"], "sha256sum", "/program")
