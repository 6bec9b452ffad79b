from contextlib import ExitStack

import pytest

from support.registry import Registry
from support.staged import Staged


@pytest.fixture
def staged(project, registry):
    return Staged(project, registry)


@pytest.fixture
def guarded(project, tmp_path):
    """Moves the project to a registry with these options. Gives that, and an open way to the same storage."""
    with ExitStack() as stack:

        def start(**options):
            back_door = stack.enter_context(Registry(tmp_path))
            server = stack.enter_context(Registry(tmp_path, storage=back_door.storage, **options))
            project.host = server.host
            if server.ca:
                project.env["SSL_CERT_FILE"] = str(server.ca)
            return server, Staged(project, back_door.host)

        yield start
