"""`promote` of 10 validated images within one registry, beside `crane copy` on each in turn.

Each run has production repositories of its own, which start empty.
"""

import os
import uuid
from functools import partial
from typing import NamedTuple

from benchmarks import table, usage
from benchmarks.projects import DELAY, OLD, TEN, building_in, lines
from support import images
from support.project import INI, PINBOT
from support.proxy import Proxy

DOCKERFILE = "FROM @BASE@\nCOPY tools /tools\nCOPY libraries /libraries\n"
CRANE = 'while [ $# -gt 0 ]; do crane copy "$1" "$2" || exit; shift 2; done'


class Promotion(NamedTuple):
    seconds: float
    layer_bytes: int


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        tag = _stage(project)
        ours, theirs = usage.medians(
            *(partial(_promote, project, proxy, tag, by) for by in (_pinbot, _crane)), rounds=5
        )
    work = "`promote` of 10 images within a registry"
    yield table.speed_up(f"{work}: time", ours.seconds, "`crane copy` on each", theirs.seconds, at_least=3)
    beside = f"`crane copy`: {theirs.layer_bytes:,} bytes"
    yield table.bound(f"{work}: layers moved", ours.layer_bytes, "bytes", at_most=0, beside=beside)


def _stage(project):
    """Builds and validates a successor to each of ten pinned images, and returns their tag."""
    pins, recipes, files = {}, "", {}
    for name in TEN:
        old = images.push_image(project.host, f"{project.namespace}/old/{name}", OLD, busybox=True)
        pins[name] = f"{project.registry}/old/{name}:{OLD}@{old['digest']}"
        recipes += f"[image {name}]\ndockerfile: {name}/Dockerfile\nchecks: smoke\n"
        files |= {f"{name}/Dockerfile": DOCKERFILE}
        files |= {f"{name}/{layer}": os.urandom(1_000_000) for layer in ("tools", "libraries")}
    settings = "staging: @REGISTRY@/staging/{name}\nproduction: @REGISTRY@/${TARGET:-unused}/{name}"
    ini = f"[pins]\n{lines(pins)}[pinbot]\n{settings}\n{recipes}[check smoke]\nrun: test -s /tools\n"
    commit = project.commit({INI: ini, **files})
    project.pinbot("build")
    project.pinbot("validate")
    (tag,) = [tag for tag in images.tags_of(project.host, f"{project.namespace}/staging/ci_0") if commit[:9] in tag]
    return tag


def _promote(project, proxy, tag, by):
    target = uuid.uuid4().hex
    copies = {f"{project.registry}/staging/{name}:{tag}": f"{project.registry}/{target}/{name}:{tag}" for name in TEN}
    proxy.requests.clear()
    proxy.delay = DELAY
    used, _ = by(project, target, copies)
    proxy.delay, requests = 0, proxy.requests.copy()

    # The registry takes a manifest only if the repository has all its blobs.
    assert all(images.digest_of(copy) == images.digest_of(source) is not None for source, copy in copies.items())
    layers = {layer["digest"] for source in copies for layer in _image_manifest(source)["layers"]}
    moved = [each for each in requests if layers & {each.path.rpartition("/")[2], each.query.get("digest")}]
    moved += [each for each in requests if each.method == "PATCH"]  # a chunk does not say which blob it is of
    return Promotion(used.seconds, sum(each.request_bytes + each.response_bytes for each in moved if each.status < 300))


def _image_manifest(reference):
    manifest = images.manifest_of(reference)
    return (
        images.manifest_of(f"{reference}@{manifest['manifests'][0]['digest']}") if "manifests" in manifest else manifest
    )


def _pinbot(project, target, copies):
    return usage.run(project, PINBOT, "promote", env=project.without_engine() | {"TARGET": target})


def _crane(project, target, copies):
    return usage.run(project, "sh", "-c", CRANE, "sh", *(reference for pair in copies.items() for reference in pair))
