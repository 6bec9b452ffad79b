import contextlib
import fcntl
import os
import pty
import struct
import termios

import pytest

from support import images


@pytest.fixture
def push(project, registry):
    """Pushes an image of its own to `REPOSITORY:TAG` in the project's namespace, and returns its digest."""

    def run(name, *platforms, **options):
        path, _, tag = name.partition(":")
        repository, options = f"{project.namespace}/{path}", {"files": {"version": tag.encode()}} | options
        if not platforms:
            return images.push_image(registry, repository, tag, **options)["digest"]
        children = [images.push_image(registry, repository, platform=each, **options) for each in platforms]
        return images.push_index(registry, repository, tag, children, attestations=True)["digest"]

    return run


@pytest.fixture
def pin(project):
    """Commits an INI with the usual repositories and pins given as `REPOSITORY:TAG`, and returns the commit."""

    def run(recipes="", *, settings="", **pins):
        lines = "".join(f"{name}: {value and f'@REGISTRY@/{value}'}\n" for name, value in pins.items())
        return project.configure(recipes, settings=settings, pins=lines)

    return run


@pytest.fixture
def on_terminal(project):
    """Runs the command on a terminal, and returns its exit code and all that the terminal got."""

    def run(*args, columns=120, typed="", env=None):
        ours, its = pty.openpty()
        fcntl.ioctl(its, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        with project.start(*args, env={"TERM": "xterm"} | (env or {}), stdin=its, stdout=its, stderr=its) as process:
            os.close(its)
            os.write(ours, typed.encode())
            shown = b""
            with contextlib.suppress(OSError):  # how Linux says that the other end is closed
                while piece := os.read(ours, 65536):
                    shown += piece
        os.close(ours)
        return process.returncode, shown.decode()

    return run
