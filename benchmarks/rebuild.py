"""`bump` on a clean engine, after a change to a script that 1 of 10 images in a shared context copies.

Every RUN writes random bytes, so a layer keeps its digest only if its step did not run again.
"""

import os

from benchmarks import table, usage
from benchmarks.projects import DELAY, TEN, building_in, empty_engine, lines
from support import images
from support.project import PINBOT
from support.proxy import Proxy

DOCKERFILE = """
    FROM @BASE@
    COPY common.sh /
    RUN sh /common.sh {name}-compiler
    RUN sh /common.sh {name}-libraries
    COPY {name}.sh /
    RUN sh /{name}.sh {name}-tools
"""
SCRIPT = 'head -c 1000 /dev/urandom >"/$1"\n'
BEFORE = 4  # layers: the base's, and three steps'


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        files = {f"images/{name}.Dockerfile": DOCKERFILE.format(name=name) for name in TEN}
        files |= {f"images/{name}.sh": SCRIPT for name in ("common", *TEN)}
        recipes = "".join(f"[image {name}]\ndockerfile: images/{name}.Dockerfile\nnetwork: none\n" for name in TEN)
        project.configure(recipes, files, pins=lines(dict.fromkeys(TEN, "")))
        project.pinbot("bump")
        project.merge()
        project.commit({"images/ci_3.sh": SCRIPT + "touch /changed\n"})

        empty_engine(project)
        proxy.requests.clear()
        proxy.delay = DELAY
        used, _ = usage.run(project, PINBOT, "bump")
        builds = len({request.path for request in proxy.writes if "/manifests/fp-" in request.path})

        old, new = project.pins(), project.proposed
        assert builds and [name for name in TEN if old[name] != new[name]] == ["ci_3"], new
        layers = (images.config_of(pins["ci_3"])["rootfs"]["diff_ids"] for pins in (old, new))
        reused = [before == after for before, after in zip(*layers, strict=True)]
        assert reused[BEFORE:] == [False, False], reused

    work = "a script changed that 1 of 10 images copies"
    yield table.bound(f"{work}: builds", builds, "", at_most=1, beside=f"the whole `bump`: {used.seconds:.1f} s")
    remade, beside = reused[:BEFORE].count(False), f"{sum(reused)} of {len(reused)} layers reused"
    yield table.bound(f"{work}: earlier layers made again on a clean engine", remade, "", at_most=0, beside=beside)
