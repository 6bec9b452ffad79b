"""`layers: reuse`, when six moves in a layer where pip also installs numpy and scipy, on Debian with Python 3.12.

The wheels are downloaded first, so the builds have no network. Then the last step changes, on a clean engine with no
receipts: pip writes new times, so its layer keeps its digest only if it came from the cache.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks import table
from benchmarks.projects import building_in, empty_engine
from support import images

DOCKERFILE = """
    FROM @REGISTRY@/python:3.12
    COPY requirements.txt /
    RUN --mount=source=wheels,target=/wheels python -m pip install --no-index -f /wheels -r /requirements.txt
    COPY version /
"""
LARGE = "numpy==2.1.3", "scipy==1.14.1"
SIX = "six==1.16.0", "six==1.17.0"


def measure(folder):
    with building_in(folder, os.environ["RIG_REGISTRY"]) as project:
        python = Path(subprocess.check_output(["ci/tool.sh", "python-3.12"], text=True).strip()).parent
        _push_base(project, python)
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", "--python-version=3.12"]
        for wanted in (LARGE, SIX[:1], SIX[1:]):
            subprocess.run([*download, *wanted, "--dest", project.root / "images/ci/wheels"], check=True)
        recipe = "layers: reuse\nnetwork: none\nchecks: imports"
        check = "[check imports]\nrun: python -c 'import scipy.linalg, six'"
        project.with_images("ci", recipe=recipe, more=check, files={"images/ci/Dockerfile": DOCKERFILE})

        first, second = (_bump(project, "requirements.txt", "\n".join([*LARGE, six])) for six in SIX)
        shown = project.docker("run", "--rm", second, "python", "-c", "import six; print(six.__version__)")
        assert SIX[1].endswith(shown.strip()), shown

        empty_engine(project)
        shutil.rmtree(project.root / ".git/pinbot")
        third = _bump(project, "version", "2")
        plain = [_plain_build(project, pin) for pin in (second, third)]
        pip_layers = {images.config_of(build)["rootfs"]["diff_ids"][-2] for build in plain}
        ours, theirs = (_megabytes_beyond(first, image) for image in (second, plain[0]))
        assert theirs > 60, theirs

    work = "one small package changed in a pip layer"
    yield table.bound(f"{work}: to pull", ours, "MB", at_most=1, beside=f"the plain build: {theirs:.1f} MB")
    yield table.bound("then the last step, on a new machine: runs of pip", len(pip_layers) - 1, "", at_most=0)


def _push_base(project, python):
    debian = subprocess.check_output(["ci/debian-base.sh", "amd64"], text=True).strip()
    dockerfile = f"FROM {debian}\nCOPY . /opt/python\nENV PATH=/opt/python/bin:$PATH\nRUN python -m ensurepip\n"
    flags = "--quiet", "--network=none", "--push", f"--tag={project.registry}/python:3.12", "--file=-"
    command = ["docker", "buildx", "build", *flags, python]
    subprocess.run(command, input=dockerfile, text=True, env=project.env, check=True, stdout=subprocess.DEVNULL)


def _bump(project, name, text):
    project.commit({f"images/ci/{name}": text})
    project.pinbot("bump")
    project.merge()
    return project.pins()["ci"]


def _plain_build(project, pin):
    return f"{project.registry}/staging/ci@{images.config_of(pin)['dev.pinbot.reuse']['plain']}"


def _megabytes_beyond(pinned, image):
    old, new = _layers(pinned), _layers(image)
    return sum(new[digest] for digest in new.keys() - old.keys()) / 1e6


def _layers(reference):
    manifest = images.manifest_of(reference)
    if "manifests" in manifest:
        repository = reference.partition("@")[0].rpartition(":")[0]
        manifest = images.manifest_of(f"{repository}@{manifest['manifests'][0]['digest']}")
    return {layer["digest"]: layer["size"] for layer in manifest["layers"]}
