import pytest
from released import fixed_registry, holdings
from released.fixed_registry import HOST, NAMESPACE

from support.github import GitHub
from support.project import Project


@pytest.fixture
def old_registry(tmp_path, registry):
    """An empty registry, at the address that the recordings name. It needs the rig's programs."""
    with fixed_registry.serving(tmp_path) as serving:
        yield serving


@pytest.fixture
def old_project(tmp_path, old_registry, closed_port):
    """An empty repository that uses that registry."""
    project = Project(tmp_path, HOST, f"{HOST}/{NAMESPACE}/base:1", f"http://{closed_port}")
    project.namespace = NAMESPACE
    return project


@pytest.fixture
def restored(released, old_project, old_registry, tmp_path):
    """That repository, with the history, pull requests and images of the module's recording `released`."""
    with GitHub(tmp_path) as github:
        old_project.put_on(github)
        holdings.restore(released, old_project, github, old_registry)
        yield old_project
