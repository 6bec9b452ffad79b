"""Hands this process over to `docker run`, which then has the terminal, the signals and the exit code."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

from pinbot.core.oci.reference import Reference
from pinbot.services.docker.cli import starting_docker
from pinbot.services.docker.options import Options
from pinbot.util.secrets import masked_log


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
