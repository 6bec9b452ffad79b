"""`promote` of a 2 GB image between two registries, beside `crane copy`. Each run fills a new registry."""

import gzip
import io
import os
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import table, usage
from benchmarks.projects import DELAY, NEW, building_in
from support import images
from support.project import INI, PINBOT
from support.proxy import Proxy
from support.registry import Registry

LAYERS_MB = 1000, 500, 300, 200
SETTINGS = """
    [pins]
    ci_big:

    [pinbot]
    staging: @REGISTRY@/staging/{name}
    production: ${TARGET:-@REGISTRY@}/{name}
"""


def measure(folder):
    with Registry(folder) as source, Proxy(source.host) as proxy, building_in(folder, proxy.host) as project:
        written = usage.run(project, "dd", "if=/dev/zero", f"of={folder}/zeros", "bs=2MB", "count=1")[0].written_mb
        assert written >= 2, f"this machine does not count writes to {folder}"

        repository = f"{project.namespace}/staging/ci_big"
        staged = images.push_image(source.host, repository, NEW, busybox=True, layers=map(_layer, LAYERS_MB))
        project.commit({INI: SETTINGS})
        project.pinbot("validate", "--tag", NEW)
        proxy.delay = DELAY
        contenders = (partial(_copy, project, staged["digest"], by) for by in (_pinbot, _crane))
        ours, theirs = usage.medians(*contenders, rounds=3)

    work, peer = "`promote` of a 2 GB image between registries", "`crane copy`"
    yield table.ratio(f"{work}: time", ours.seconds, peer, theirs.seconds, "s", at_most=1.2)
    yield table.bound(
        f"{work}: peak memory", ours.peak_mb, "MB", at_most=100, beside=f"{peer}: {theirs.peak_mb:.0f} MB"
    )
    # Not 0: git may rewrite its index.
    beside = f"{peer}: {theirs.written_mb:.2f} MB"
    yield table.bound(f"{work}: written to disk", ours.written_mb, "MB", at_most=1, beside=beside)


def _layer(megabytes):
    """Random bytes, which are as large compressed as not, so gzip need only wrap them."""
    entry, buffer = tarfile.TarInfo(f"data-{megabytes}"), io.BytesIO()
    entry.size = megabytes * 1_000_000
    with (
        open("/dev/urandom", "rb") as noise,
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=0) as wrapped,
        tarfile.open(fileobj=wrapped, mode="w", copybufsize=1 << 20) as tar,
    ):
        tar.addfile(entry, noise)
    return buffer.getvalue()


def _copy(project, digest, by):
    with (
        tempfile.TemporaryDirectory(dir=project.env["HOME"]) as folder,
        Registry(Path(folder)) as target,
        Proxy(target.host, delay=DELAY) as proxy,
    ):
        os.sync()  # or this run would pay for the last one's writes
        used, _ = by(project, proxy.host)
        assert images.digest_of(f"{target.host}/ci_big:{NEW}") == digest
        assert sum(request.request_bytes for request in proxy.writes) > sum(LAYERS_MB) * 1_000_000
    return used


def _pinbot(project, host):
    return usage.run(project, PINBOT, "promote", "--tag", NEW, env=project.without_engine() | {"TARGET": host})


def _crane(project, host):
    return usage.run(project, "crane", "copy", f"{project.registry}/staging/ci_big:{NEW}", f"{host}/ci_big:{NEW}")
