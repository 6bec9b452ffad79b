"""Runs the docker command."""

import contextlib
import functools
import json
import subprocess
from collections.abc import Iterator
from typing import Any, Literal

from pinbot.errors import ServiceError
from pinbot.services.docker.failures import DiskFull, says_full
from pinbot.services.programs import run_program
from pinbot.util.text import one_line

START_DOCKER = "start Docker, or point $DOCKER_HOST at an engine; 'docker info' must work for this user"

_NEEDS_DOCKER = "it takes Docker, with buildx; check that 'docker info' works"
_TIMEOUT = 600


@contextlib.contextmanager
def starting_docker() -> Iterator[None]:
    """Raise a ServiceError where the docker command is missing."""
    try:
        yield
    except FileNotFoundError:
        raise ServiceError("docker is not installed", _NEEDS_DOCKER) from None


def docker(*args: str, timeout: float = _TIMEOUT, **popen: Any) -> subprocess.CompletedProcess[str]:
    """Run a docker command to its end, and return its exit code and output.

    It gets a session of its own, so that a terminal's Ctrl-C reaches only pinbot, which then cleans up in order.
    """
    return run_program(["docker", *args], timeout, _NEEDS_DOCKER, start_new_session=True, **popen)


def output_of(done: subprocess.CompletedProcess[str], action: str = "list its images") -> str:
    """Return what a docker command printed. If it failed, raise that the engine could not do the action."""
    if done.returncode:
        raise engine_error(action, done.stderr)
    return done.stdout


def engine_error(action: str, said: str, help: str = START_DOCKER) -> ServiceError:
    """Return the error for an action that failed: DiskFull, if the engine's words say so."""
    message = f"the Docker engine could not {action}: {one_line(reason_in(said), 400)}"
    return DiskFull(message) if says_full(said) else ServiceError(message, help)


def reason_in(stderr: str) -> str:
    """Return the engine's own words in a docker command's error, without those that the command puts around them."""
    return stderr.rpartition("Error response from daemon: ")[2].strip()


def inspect(kind: Literal["image", "container"], *names: str) -> list[dict[str, Any]]:
    """Return what `docker inspect` says of some images or containers, leaving out those that the engine lacks."""
    if not names:
        return []
    done = docker(kind, "inspect", *dict.fromkeys(names))
    only_missing = done.stderr and all(f"no such {kind}" in line.lower() for line in done.stderr.splitlines())
    return list(json.loads(done.stdout if only_missing else output_of(done)))


@functools.cache
def current_context() -> str:
    """Return the name of the Docker context in use. Under $DOCKER_HOST, that is "default"."""
    return output_of(docker("context", "inspect", "--format={{.Name}}"), "name its context").strip()
