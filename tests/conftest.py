import os
import socket

import pytest
from hypothesis import settings

from support import images
from support.github import GitHub
from support.project import Project
from support.proxy import Proxy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=300)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def registry():
    """The host of the rig's registry."""
    if "RIG_REGISTRY" not in os.environ:
        pytest.fail("this test needs a real engine and registry: run it with ci/test.sh", pytrace=False)
    return os.environ["RIG_REGISTRY"]


@pytest.fixture(scope="session")
def base(registry, worker_id):
    """A busybox image for amd64 and arm64."""
    repository, platforms = f"base/{worker_id}", ("linux/amd64", "linux/arm64")
    children = [images.push_image(registry, repository, platform=each, busybox=True) for each in platforms]
    images.push_index(registry, repository, "1", children)
    return f"{registry}/{repository}:1"


@pytest.fixture(scope="session")
def closed_port():
    """A host and port on loopback that refuse connections, and that nothing else can take."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def project(tmp_path, registry, base, closed_port):
    """An empty repository with no remote."""
    return Project(tmp_path, registry, base, f"http://{closed_port}")


@pytest.fixture
def github(tmp_path, project):
    """Puts the project on a stand-in for GitHub."""
    with GitHub(tmp_path) as stand_in:
        project.put_on(stand_in)
        yield stand_in


@pytest.fixture
def proxy(registry, project):
    """Puts a proxy between the project and its staging and production repositories."""
    with Proxy(registry) as between:
        project.host = between.host
        yield between
