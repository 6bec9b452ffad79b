"""`bisect --tag` among 64 changed packages of 100 files each, on top of the 1 GB image of the case `inside`.

The check takes no time, so a run's time is that of making a trial, starting it and removing it. As after a bump,
the file tables are kept, and the engine has the candidate.
"""

import json

from benchmarks import table, usage
from benchmarks.inside import large_image
from benchmarks.projects import project_in
from support import images, tables
from support.images.layers import pack
from support.project import PINBOT
from support.registry import Registry

PACKAGES, FILES, CULPRIT = 64, 100, "changed41"
CHECK = "grep", "-qF", "1.0", f"/usr/local/lib/python3.11/site-packages/{CULPRIT}/module0.py"


def measure(folder):
    with Registry(folder) as registry, project_in(folder, registry.host) as project:
        layers, unpacked = large_image()
        for version in ("1.0", "2.0"):
            blobs = [*layers, _packages(version)]
            pushed = images.push_image(registry.host, f"{project.namespace}/ci", version, layers=blobs, busybox=True)
        project.configure("[image ci]", pins="ci: @REGISTRY@/ci:1.0")
        old, new = f"{project.registry}/ci:1.0", f"{project.registry}/ci@{pushed['digest']}"
        usage.run(project, PINBOT, "diff", "ci", old, new)
        pull, _ = usage.run(project, "docker", "pull", new)
        try:
            used, out = usage.run(project, PINBOT, "bisect", "ci", "--tag", "2.0", "--json", "--", *CHECK)
        finally:
            project.docker("image", "rm", new)
    found = json.loads(out)
    assert [culprit["name"] for culprit in found["culprits"]] == [CULPRIT]
    yield table.bound(f"one culprit among {PACKAGES} changed packages: runs", found["runs"], "", at_most=12)
    work, beside = f"a trial on an image of {sum(unpacked) / 1e9:.1f} GB", f"`docker pull`: {pull.seconds:.1f} s"
    yield table.bound(work, used.seconds / found["runs"], "s", at_most=10, beside=beside)


def _packages(version):
    files = {}
    for name in (f"changed{number}" for number in range(PACKAGES)):
        modules = {f"{name}/module{n}.py": f"# {name} {n}\n" + f"VERSION = '{version}'\n" * 300 for n in range(FILES)}
        files |= tables.wheel(name, version, modules)
    return pack({path[1:]: text.encode() for path, text in files.items()})
