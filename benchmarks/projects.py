"""The projects that the cases measure."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from support import images
from support.project import Project

DELAY = 0.05  # seconds added to each request
OLD, NEW = "20260101-060000-9d732d0fa", "20260201-060000-2ff41c615"
TEN = [f"ci_{number}" for number in range(10)]


@contextmanager
def project_in(folder, host):
    """An empty repository. Its requests to anything but loopback go to a port that refuses them."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        project = Project(folder, host, "", f"http://127.0.0.1:{closed.getsockname()[1]}")
        project.env["TMPDIR"] = str(folder)
        yield project


@contextmanager
def building_in(folder, host, platforms=("linux/amd64",)):
    """A project with a busybox base on `host`. Its images are taken off the engine afterwards."""
    with project_in(folder, host) as project:
        registry, base = os.environ["RIG_REGISTRY"], f"{project.namespace}/base"
        children = [images.push_image(registry, base, platform=each, busybox=True) for each in platforms]
        images.push_index(registry, base, "1", children)
        project.base = f"{host}/{base}:1"
        try:
            yield project
        finally:
            _forget_images(project)


def empty_engine(project):
    if os.environ["DOCKER_HOST"] != os.environ.get("RIG_PRIVATE_ENGINE"):
        raise RuntimeError("this case empties the engine, so it runs only where the rig has started one of its own")
    project.docker("system", "prune", "--all", "--force")
    assert set(project.docker("system", "df", "--format", "{{.Size}}").split()) == {"0B"}, "the engine is not clean"


def seed(registry, project, count):
    """Returns pins at OLD, each in a repository of its own that also has NEW and so can serve as staging."""
    names = [f"ci{number}" for number in range(count)]
    for tag in (OLD, NEW):
        images.push_image(registry.host, f"{project.namespace}/{names[0]}", tag, files={"version": tag.encode()})
    # A repository is a folder of links to shared blobs, and copying it is far quicker than pushing again.
    repositories = registry.storage / "docker/registry/v2/repositories" / project.namespace
    for name in names[1:]:
        shutil.copytree(repositories / names[0], repositories / name)
    return {name: f"{project.registry}/{name}:{OLD}" for name in names}


def lines(pins):
    return "".join(f"{name}: {pin}\n" for name, pin in pins.items())


def _forget_images(project):
    form = "{{.Repository}}:{{.Tag}} {{.Repository}}@{{.Digest}}"
    listed = project.docker("image", "ls", "--digests", "--format", form).split()
    if names := {name for name in listed if f"/{project.namespace}/" in name and "<none>" not in name}:
        # It fails for digests that went with their image's last tag.
        subprocess.run(["docker", "image", "rm", *names], capture_output=True, check=False)
