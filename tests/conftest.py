import fcntl
import os
import pickle
import socket

import pytest
from hypothesis import settings

from support import images
from support.github import GitHub
from support.project import Project
from support.proxy import Proxy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=300)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-preload", action="store_true", help="start a new Python for every run of pinbot")


def pytest_configure(config):
    Project.preloads = not config.getoption("--no-preload")
    config.addinivalue_line("markers", "long: takes most of a minute, so it starts before the others")


def pytest_collection_modifyitems(items):
    """Deals the long tests out, to the start of each of the equal slices that xdist gives its workers."""
    workers, total = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)), len(items)
    long = [item for item in items if item.get_closest_marker("long")]
    items[:] = [item for item in items if not item.get_closest_marker("long")]
    for worker in range(workers):
        start = worker * total // workers
        items[start:start] = long[worker::workers]


@pytest.fixture(scope="session")
def once_per_run(tmp_path_factory, worker_id):
    """Gives what `make(folder)` returns. The first worker to ask for a name calls it, and the others wait."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def get(name, make):
        result = shared / f"{name}.pickle"
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not result.exists():
                result.write_bytes(pickle.dumps(make(tmp_path_factory.mktemp(name))))
        return pickle.loads(result.read_bytes())

    return get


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
