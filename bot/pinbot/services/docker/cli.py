"""Runs the docker command."""

import contextlib
import functools
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NoReturn

from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker.failures import DiskFull, says_full
from pinbot.services.docker.options import Options
from pinbot.services.programs import run_program
from pinbot.util.secrets import masked_log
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


def exec_docker_run(
    *,
    image: Reference,
    platform: str,
    command: Sequence[str],
    folder: str,
    mounts: Sequence[str],  # the machine's folders, each at its own path
    env: Mapping[str, str],
    private_env: Mapping[str, str],  # it may hold credentials, so it stays off the command line
    options: Options,
) -> NoReturn:
    """Replace this process with `docker run` of the command."""
    flags = ["--rm", "--interactive", "--init", "--entrypoint="]
    flags += [f"--platform={platform}", f"--workdir={folder}"]
    if sys.stdin.isatty() and sys.stdout.isatty():
        flags.append("--tty")
    flags += [f'--mount=type=bind,"source={path}","target={path}"' for path in mounts]
    flags += options.for_command()
    flags += [f"--env={name}={value}" for name, value in env.items() if name not in private_env]

    own_env = dict(os.environ)
    for name, value in private_env.items():
        # Another PATH or HOME would change the docker command itself.
        if name in own_env and own_env[name] != value and masked_log(value) == value:
            flags.append(f"--env={name}={value}")
        else:
            own_env[name] = value
            flags.append(f"--env={name}")
    with starting_docker():
        os.execvpe("docker", ["docker", "run", *flags, str(image), *command], own_env)
