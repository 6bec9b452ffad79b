"""Reading an image of over 1 GB and 50,000 files, beside unpacking its layers into `sha256sum`, and beside `syft`.

The image has Debian and Python packages, with their records. Their files are this machine's shared libraries and
Python sources. `diff` compares it with an image of one package, with no engine and, at first, no tables kept.
"""

import gzip
import io
import itertools
import json
import os
import sysconfig
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import table, usage
from benchmarks.projects import project_in
from support import images, oci, tables
from support.images.layers import pack
from support.project import PINBOT
from support.proxy import Proxy
from support.registry import Registry

LAYERS, PACKAGES, FILES = 5, 100, 100  # packages in a layer, and files in a package
LIBRARIES_MB = 90  # in a layer
UNPACK = 'for blob; do crane blob "$blob" | gzip -dc | sha256sum; done'


def measure(folder):
    with Registry(folder) as registry, Proxy(registry.host) as proxy, project_in(folder, registry.host) as project:
        layers, unpacked = large_image()
        small = itertools.cycle([b"pass\n"])
        more = [_layer(number, small, iter(()))[0] for number in range(LAYERS, 10 * LAYERS)]
        tiny = pack({path: text.encode() for path, text in tables.wheel("other", "1.0").items()})
        top = pack({"version": b"2"})
        for tag, blobs in {
            "tiny": [tiny],
            "1": layers,
            "2": [*layers, top],
            "ten": [*layers, *more],
        }.items():
            images.push_image(registry.host, f"{project.namespace}/ci", tag, layers=blobs)
        project.configure("", pins="ci: @REGISTRY@/ci:1")
        repository = f"{project.registry}/ci"
        blobs = [f"{repository}@{oci.digest(layer)}" for layer in layers]
        os.sync()

        ours, unpacking = usage.medians(
            lambda: _diff(project, repository, "1", tempfile.mkdtemp(dir=folder), LAYERS),
            lambda: usage.run(project, "bash", "-o", "pipefail", "-ec", UNPACK, "-", *blobs)[0],
            rounds=3,
        )
        syft = _syft(project, f"{repository}:1")
        diff = partial(_diff, project, f"{proxy.host}/{project.namespace}/ci", cache=folder / "kept")
        tenfold = diff("ten", layers=10 * LAYERS)
        proxy.requests.clear()
        second = diff("2", layers=LAYERS)
        read = {request.path.rpartition("/")[2] for request in proxy.requests} & set(map(oci.digest, [*layers, top]))
        assert oci.digest(top) in read

    work = f"`diff` of an image of {sum(unpacked) / 1e9:.1f} GB and {LAYERS * PACKAGES * FILES:,} files"
    yield table.ratio(f"{work}: time", ours.seconds, "`gzip -d | sha256sum`", unpacking.seconds, "s", at_most=2)
    yield table.ratio(f"{work}: processor time", ours.cpu_seconds, "the same", unpacking.cpu_seconds, "s", at_most=2)
    yield table.ratio(f"{work}: time", ours.seconds, "`syft`", syft.seconds, "s", at_most=1)
    yield table.bound(f"{work}: peak memory", ours.peak_mb, "MB", at_most=200, beside=f"`syft`: {syft.peak_mb:.0f} MB")
    yield table.ratio("ten times the files: peak memory", tenfold.peak_mb, "the first", ours.peak_mb, "MB", at_most=10)
    beside = f"in {second.seconds:.1f} s"
    yield table.bound("a second image, with one more layer: layers read", len(read), "", at_most=1, beside=beside)


def large_image():
    """The blobs of its layers, and their sizes unpacked."""
    sources, libraries = _sources(), _libraries()
    layers, unpacked = zip(*(_layer(number, sources, libraries) for number in range(LAYERS)), strict=True)
    assert sum(unpacked) > 1e9, f"the image has only {sum(unpacked)} bytes"
    return layers, unpacked


def _diff(project, repository, tag, cache, layers):
    env = project.without_engine() | {"XDG_CACHE_HOME": str(cache)}
    used, out = usage.run(project, PINBOT, "diff", "ci", f"{repository}:tiny", f"{repository}:{tag}", "--json", env=env)
    changes = json.loads(out)["platforms"]["linux/amd64"]["changes"]
    assert sum(change["name"].startswith("package") for change in changes) == layers * PACKAGES
    return used


def _syft(project, image):
    env = {"SYFT_CHECK_FOR_APP_UPDATE": "false", "SYFT_REGISTRY_INSECURE_USE_HTTP": "true"}
    used, out = usage.run(project, "syft", f"registry:{image}", "--output=syft-table", env=env)
    assert sum(line.startswith("package") for line in out.splitlines()) == LAYERS * PACKAGES
    return used


def _sources():
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-r]*/**/*.py"))
    return itertools.cycle([path.read_bytes() for path in paths])


def _libraries():
    paths = sorted(Path("/usr/lib", sysconfig.get_config_var("MULTIARCH")).glob("*.so.*"))
    return (path.read_bytes() for path in itertools.cycle(paths) if not path.is_symlink())


def _layer(number, sources, libraries):
    """A blob, and its size unpacked. The first layer has Debian's packages, and each other one has Python's."""
    names = [f"package{number}x{index}" for index in range(PACKAGES)]
    packages = {name: {f"{name}/part{n // 10}/module{n}.py": next(sources) for n in range(FILES)} for name in names}
    added = 0
    for name, library in zip(itertools.cycle(names), libraries, strict=False):
        packages[name][f"{name}/lib/lib{added}.so"] = library
        if (added := added + len(library)) > LIBRARIES_MB * 1e6:
            break
    files = {}
    if number == 0:
        files = tables.debs(
            *((name, "1.0", {f"/usr/lib/{path}": data for path, data in own.items()}) for name, own in packages.items())
        )
    else:
        for name, own in packages.items():
            files |= tables.wheel(name, "1.0", own)
    buffer = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=1) as packed,
        tarfile.open(fileobj=packed, mode="w|", bufsize=1 << 16) as tar,
    ):
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(path.lstrip("/"))
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue(), tar.offset
