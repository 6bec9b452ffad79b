"""Pulls images into the Docker engine and runs containers there, and leaves neither behind."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import Any, Self

from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker import failures
from pinbot.services.docker.cli import START_DOCKER, current_context, docker, engine_error, output_of, reason_in
from pinbot.services.docker.container import Container
from pinbot.services.docker.footprint import Footprint
from pinbot.services.docker.options import Options
from pinbot.services.registry.credentials import Credentials, docker_config, server_of
from pinbot.services.registry.errors import Transient, retrying
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line

_OWNER_LABEL = "dev.pinbot.owner"
# How engines pass on that the registry was busy or broke off.
_TRANSIENT = re.compile(r"status[^/]*\b(429|5\d\d)\b|toomanyrequests|EOF|connection (reset|refused)|[Tt]imeout")
# They would change which image is pulled or run, or as whom.
_IGNORED_VARIABLES = ("DOCKER_AUTH_CONFIG", "DOCKER_CONTENT_TRUST", "DOCKER_DEFAULT_PLATFORM")
_SYSTEMS_CONTAINERD = "/run/containerd/containerd.sock"
_ENV_FILE_LINE = 10_000  # characters; docker reads 64 KB of a line


class Engine:
    """The Docker engine. Use it in a `with` block: leaving that removes this process's containers and images."""

    def __init__(self, *, keeps_images: bool = False) -> None:
        self._owner = f"{_machine()}/{os.getpid()}"
        self._creating = threading.Lock()
        self._is_closed = False
        self._on_exit = contextlib.ExitStack()  # for threads that an interrupted pinbot does not wait for
        self.version = _version()
        self.footprint = Footprint(keeps=keeps_images)
        self.platform = normalize_platform(f"{self.version['Os']}/{self.version['Arch']}")

    def __enter__(self) -> Self:
        _remove_containers(owned_by=_is_dead)  # what a killed run left
        return self

    def __exit__(self, *_: object) -> None:
        with self._creating:
            self._is_closed = True
        self._on_exit.close()
        with contextlib.suppress(ServiceError):
            _remove_containers(owned_by=self._owner.__eq__)
        self.footprint.release_all()

    @once_property
    def info(self) -> dict[str, Any]:
        """What `docker info` shows."""
        info = dict(json.loads(output_of(docker("info", "--format={{json .}}"), "describe itself")))
        if info.get("ServerErrors"):
            raise engine_error("describe itself", " ".join(info["ServerErrors"]))
        return info

    @property
    def is_remote(self) -> bool:
        return current_context().address.startswith("ssh://")

    @property
    def is_podman(self) -> bool:
        return any(part.get("Name") == "Podman Engine" for part in self.version.get("Components") or [])

    @property
    def is_rootless(self) -> bool:
        return "name=rootless" in (self.info.get("SecurityOptions") or [])

    @property
    def caller(self) -> str:
        """The container's `UID:GID` whose files, in a mounted folder, belong to the one who runs pinbot."""
        return "0:0" if self.is_rootless else f"{os.getuid()}:{os.getgid()}"

    def describe(self) -> str:
        """Return the engine's kind, version and traits, in a line."""
        traits = [self.platform, f"{'containerd' if self._uses_containerd else 'classic'} image store"]
        if self.is_rootless:
            traits.append("rootless")
        if self.is_remote:
            traits.append("over SSH")
        return f"{'Podman' if self.is_podman else 'Docker'} {self.version.get('Version')} ({', '.join(traits)})"

    def free_bytes(self) -> int | None:
        """Return the free space on the disk that holds the images, or None where it cannot be measured from here."""
        folders = [self.info.get("DockerRootDir", "")]
        if self._uses_containerd and (self.info.get("Containerd") or {}).get("Address") == _SYSTEMS_CONTAINERD:
            folders.append("/var/lib/containerd")
        if self.is_remote or self.info.get("Name") != socket.gethostname() or not all(map(os.path.isdir, folders)):
            return None
        return min(shutil.disk_usage(folder).free for folder in folders)

    @property
    def _uses_containerd(self) -> bool:
        return "io.containerd.snapshotter" in str(self.info.get("DriverStatus"))

    def pull(
        self, image: Reference, platform: str, credentials: Callable[[], Credentials], config_digest: str = ""
    ) -> None:
        """Pull an image by its digest, unless the engine has it."""
        if self.footprint.has(image):
            return
        # An image's id is one or the other, by the image store.
        self.footprint.expect_pull(image, filter(None, (image.digest, config_digest)))
        retrying(lambda: self._pull(image, platform, credentials()))

    def _pull(self, image: Reference, platform: str, login: Credentials) -> None:
        auth = base64.b64encode(f"{login.username}:{login.password}".encode()).decode() if login.password else ""
        config = {"auths": {server_of(image.repository.host): {"auth": auth, "identitytoken": login.identity_token}}}
        with self._own_config(from_stdin=True) as flags:
            command = ["docker", *flags, "pull", f"--platform={platform}", str(image.at(image.digest))]
            pipe = subprocess.PIPE
            process = subprocess.Popen(
                command, env=_environment(), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
            self._on_exit.callback(process.kill)
            stderr = process.communicate(json.dumps(config).encode())[1].decode(errors="replace")
        if self._is_closed:
            raise CancelledError
        if process.returncode:
            error = engine_error(f"pull {image}", stderr, "check the registry, and run again")
            raise Transient(error.message) if _TRANSIENT.search(error.message) else error

    @contextlib.contextmanager
    def container(
        self, image: Reference, command: Sequence[str], env: Mapping[str, str], folder: str, options: Options
    ) -> Iterator[Container]:
        """Create a container that will run the command in place of the image's entrypoint, and remove it afterwards."""
        flags = [f"--name=pinbot-{uuid.uuid4().hex[:12]}", f"--label={_OWNER_LABEL}={self._owner}", "--pull=never"]
        flags += [f"--entrypoint={command[0]}", f"--workdir={folder}"]
        flags += ["--log-driver=none"]  # or the engine would keep all the output on disk
        # Values stay off the command line. One that an env file cannot hold goes through docker's own environment.
        unfit = {name: value for name, value in env.items() if len(value) > _ENV_FILE_LINE or not value.isprintable()}
        env_file = "".join(f"{name}={value}\n" for name, value in env.items() if name not in unfit)
        flags += ["--env-file=/dev/stdin", *(f"--env={name}" for name in unfit), *options.for_command()]
        with self._creating, self._own_config() as config:
            if self._is_closed:
                raise CancelledError
            arguments = [*config, "create", *flags, str(image), *command[1:]]
            created = docker(*arguments, input=env_file, env=_environment() | unfit)
        if created.returncode:
            refusal = failures.of_refusal(reason_in(created.stderr), wants_gpu=bool(options.gpu))
            raise refusal or engine_error("create a container", created.stderr)
        id = created.stdout.strip()
        try:
            yield Container(id, wants_gpu=bool(options.gpu))
        finally:
            docker("rm", "--force", "--volumes", id)  # if that fails, the next run removes it
            if self._is_closed:  # it was removed from under its command, whose outcome is then no verdict
                raise CancelledError

    @contextlib.contextmanager
    def empty_image(self) -> Iterator[Reference]:
        """Make an image with no files, which takes no build and no pull, and remove it afterwards."""
        image = Reference("localhost/pinbot/empty", uuid.uuid4().hex)
        output_of(docker("import", "-", str(image), input="\0" * 1024), "import an empty image")
        try:
            yield image
        finally:
            docker("image", "rm", str(image))

    @contextlib.contextmanager
    def _own_config(self, *, from_stdin: bool = False) -> Iterator[list[str]]:
        """Yield docker's flags for the user's engine, but not the user's config.json: none, or the one on stdin.

        From that file, docker would copy the proxies and their passwords into every container. And a pull needs
        the login that pinbot has for the repository, which this keeps off the disk.
        """
        temporary = tempfile.TemporaryDirectory(prefix="pinbot-")
        self._on_exit.callback(temporary.cleanup)
        with temporary as folder:
            os.symlink(os.path.abspath(f"{docker_config()}/contexts"), f"{folder}/contexts")
            if from_stdin:
                os.symlink("/dev/stdin", f"{folder}/config.json")
            yield [f"--config={folder}", f"--context={current_context().name}"]


def _version() -> dict[str, Any]:
    """Return the engine's part of `docker version`, with the version of the API that docker speaks to it."""
    done = docker("version", "--format={{json .}}")
    with contextlib.suppress(ValueError, KeyError, TypeError):
        both = json.loads(done.stdout)
        return {**both["Server"], "ApiVersion": both["Client"]["ApiVersion"]}
    address = os.environ.get("DOCKER_HOST", "")
    with contextlib.suppress(ServiceError):
        address = address or current_context().address
    of_ssh = f": {one_line(done.stderr.rpartition('stderr=')[2])}" if address.startswith("ssh://") else ""
    raise ServiceError(f"no Docker engine answers at {address or 'its context'}{of_ssh}", START_DOCKER)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}


def _remove_containers(owned_by: Callable[[str], bool]) -> None:
    """Remove pinbot's containers whose owner, a `MACHINE/PID`, passes the test."""
    columns = f'--format={{{{.ID}}}} {{{{.Label "{_OWNER_LABEL}"}}}}'
    listed = output_of(docker("ps", "--all", f"--filter=label={_OWNER_LABEL}", columns), "list containers")
    ids = [id for id, owner in re.findall(r"(\w+) (.*)", listed) if owned_by(owner)]
    if ids:
        docker("rm", "--force", "--volumes", *ids)


def _machine() -> str:
    """Return a name for this host and PID namespace, outside which a process's number means nothing."""
    namespace = os.stat("/proc/self/ns/pid").st_ino if os.path.exists("/proc/self/ns/pid") else 0
    return f"{socket.gethostname()}/{namespace}"


def _is_dead(owner: str) -> bool:
    """Whether a container's owner was a process of this machine that has ended."""
    machine, _, pid = owner.rpartition("/")
    try:
        if machine == _machine() and pid.isdecimal():
            os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
