"""`bump` of 10 changed images with a check each, beside the same builds, checks and copies by hand.

The two have the same Dockerfiles. Each round changes a file in every image, so neither finds its last layer in a cache.
"""

import json
import os
import uuid
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import DELAY, TEN, building_in
from support import images
from support.project import PINBOT
from support.proxy import Proxy

CHECK = "test -s /version"
BY_HAND = f"""
    set -e
    export STAGING=$1/by-hand/staging PRODUCTION=$1/by-hand TAG=$2
    shift 2
    docker buildx bake --push
    printf '%s\\n' "$@" | xargs -P2 -I@ sh -ec '
        docker run --rm "$STAGING/@:$TAG" sh -c "{CHECK}"
        crane copy "$STAGING/@:$TAG" "$PRODUCTION/@:$TAG"'
"""


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        project.with_images(*TEN, recipe="checks: smoke", more=f"[check smoke]\nrun: {CHECK}")
        contenders = partial(_pinbot, project), partial(_by_hand, project)
        for contender in contenders:  # for the first pins, and the base's layers in every repository
            contender()
        proxy.delay = DELAY
        ours, theirs = usage.medians(*contenders, rounds=5)
    work, peer = "`bump` of 10 changed images with a check each", "`bake --push`, `docker run` and `crane copy`"
    yield table.ratio(work, ours.seconds, peer, theirs.seconds, "s", at_most=1.5)


def _change_all(project):
    version = uuid.uuid4().hex
    tags = {name: [f"{project.registry}/by-hand/staging/{name}:{version}"] for name in TEN}
    targets = {name: {"context": f"images/{name}", "tags": tags[name]} for name in TEN}
    bake = json.dumps({"group": {"default": {"targets": TEN}}, "target": targets})
    project.commit({"docker-bake.json": bake} | {f"images/{name}/version": f"{name} {version}\n" for name in TEN})
    return version


def _pinbot(project):
    _change_all(project)
    used, _ = usage.run(project, PINBOT, "bump")
    before, after = project.pins(), project.proposed
    assert all(after[name] != before[name] and images.digest_of(after[name]) for name in TEN), after
    project.merge()
    return used


def _by_hand(project):
    version = _change_all(project)
    used, _ = usage.run(project, "sh", "-c", BY_HAND, "sh", project.registry, version, *TEN)
    assert all(images.digest_of(f"{project.registry}/by-hand/{name}:{version}") for name in TEN)
    return used
