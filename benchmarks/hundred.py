"""`plan` of 104 two-platform images, laid out as RAPIDS' are: with nothing to do, and with all to be built.

The registry wants bearer tokens, and the project is on GitHub.
"""

import base64
import json
import re

from benchmarks import table, usage
from benchmarks.lockstep import Lockstep
from benchmarks.projects import OLD, lines, project_in
from pinbot.core import formats
from pinbot.core.inputs.fingerprint import inputs_label
from support import images
from support.github import GitHub
from support.project import PINBOT
from support.proxy import Proxy
from support.registry import Registry

IMAGES = 104
PLATFORMS = "linux/amd64", "linux/arm64"
MATRIX = {
    "cuda": ["12.2.2", "12.9.1", "13.0.2"],
    "os": ["rockylinux8", "ubuntu22.04", "ubuntu24.04"],
    "py": ["3.10", "3.11", "3.12", "3.13"],
}
TOOLS = [f"TOOL_{number}_VER" for number in range(12)]
RECIPES = """
[template common]
dockerfile: {kind}.Dockerfile
platforms: linux/amd64, linux/arm64
cuda: {file:matrix.yaml#cuda}
matrix.os: {file:matrix.yaml#os}
matrix.py: {file:matrix.yaml#py}
args:
    {file:versions.yaml}
    LINUX_VER={os}
    PYTHON_VER={py}
staging: @REGISTRY@/staging/{kind}
production: @REGISTRY@/{kind}
tag: {file:VERSION}-cuda{cuda}-{os}-py{py}-{stamp}

[image {kind}-{cu}-{os}-py{py}]
extends: common
matrix.kind: conda, wheel, testwheel
exclude: kind=wheel cuda=12.2.2 os=ubuntu24.04
"""


def measure(folder):
    with (
        Registry(folder) as registry,
        Proxy(registry.host) as proxy,
        GitHub(folder) as github,
        project_in(folder, proxy.host) as project,
    ):
        project.put_on(github)
        _seed(project, registry)
        proxy.bearer = True
        login = base64.b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
        (folder / "config.json").write_text(json.dumps({"auths": {proxy.host: {"auth": login}}}))
        project.env["DOCKER_CONFIG"] = str(folder)

        work = f"`plan` of {IMAGES} images with nothing to do"
        nights = [_night(project, proxy, github) for _ in range(3)]
        round_trips, requests, peak = map(max, zip(*nights, strict=True))
        beside = f"{requests} requests"
        yield table.bound(f"{work}: delay", round_trips, "round trips", at_most=15, beside=beside)
        yield table.bound(f"{work}: peak memory", peak, "MB", at_most=100)

        project.commit(_versions("2.0"))
        yield from _outputs(project, folder / "outputs")


def _night(project, *servers):
    with Lockstep(*servers) as lockstep:
        used, _ = _plan(project, "current")
    return len(lockstep.rounds), sum(lockstep.rounds), used.peak_mb


def _plan(project, action, env=None):
    used, out = usage.run(project, PINBOT, "plan", "--json", env=env)
    planned = json.loads(out)["images"]
    assert [image["action"] for image in planned] == [action] * IMAGES, out[:3000]
    return used, planned


def _outputs(project, file):
    _plan(project, "build", {"GITHUB_OUTPUT": str(file)})
    outputs = dict(re.findall(r"^(\w+)<<\w+\n(.*)", file.read_text(), re.MULTILINE))
    jobs = sum(map(len, json.loads(outputs["matrix"]).values()))
    work = f"`plan` of {IMAGES} images to build"
    yield table.bound(f"{work}: jobs", jobs, "", at_most=254)
    yield table.bound(f"{work}: the output `plan`", len(outputs["plan"]) / 1000, "kB", at_most=131)
    # GitHub counts a job's outputs in UTF-16.
    yield table.bound(f"{work}: all outputs", 2 * sum(map(len, outputs.values())) / 1000, "kB", at_most=1000)


def _seed(project, registry):
    """Pins images that carry the labels of a build, which spares 208 builds."""

    def push(repository, tag, labels):
        path = f"{project.namespace}/{repository}"
        children = [images.push_image(registry.host, path, platform=each, labels=labels) for each in PLATFORMS]
        index = images.push_index(registry.host, path, tag, children)
        return f"{project.registry}/{repository}:{tag}@{index['digest']}"

    def pin(image):
        kind, variant = image["name"].split("-", 1)
        labels = {
            formats.FINGERPRINT_LABEL: image["fingerprint"],
            formats.INPUTS_LABEL: inputs_label(image["settings"], {}),
        }
        return push(kind, f"{variant}-{OLD}", labels)

    def base_of(kind):  # as in RAPIDS, one kind has a base for each of its variants
        python = "-py${PYTHON_VER}" if kind == "conda" else ""
        return f"@REGISTRY@/cuda:${{CUDA_VERSION}}-${{LINUX_VER}}{python}"

    pythons = ["", *(f"-py{py}" for py in MATRIX["py"])]
    for tag in (f"{cuda}-{os}{py}" for cuda in MATRIX["cuda"] for os in MATRIX["os"] for py in pythons):
        push("cuda", tag, {"tag": tag})
    arguments = "".join(f"ARG {name}\n" for name in ("CUDA_VERSION", "LINUX_VER", "PYTHON_VER", *TOOLS))
    files = {
        f"{kind}.Dockerfile": f"{arguments}FROM {base_of(kind)}\nCOPY scripts /scripts\n"
        for kind in ("conda", "wheel", "testwheel")
    }
    files |= {"VERSION": "26.10\n", "matrix.yaml": json.dumps(MATRIX), "scripts/install": "true\n", **_versions("1.0")}
    project.configure(RECIPES, files)
    _, planned = _plan(project, "build")
    project.configure(RECIPES, pins=lines({image["name"]: pin(image) for image in planned}))


def _versions(version):
    return {"versions.yaml": "".join(f"{name}: {version}.{number}\n" for number, name in enumerate(TOOLS))}
