"""Pulls images into the Docker engine and runs containers there, and leaves neither behind."""

import contextlib
import hashlib
import io
import json
import os
import re
import shutil
import socket
import tarfile
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import IO, Any, Self

from pinbot.core.config import run_flags
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker import failures
from pinbot.services.docker.cli import current_context, docker, engine_error, reason_in
from pinbot.services.docker.connection import FAULTS, address, connect, engine_errors
from pinbot.services.docker.container import Container, translating_refusals
from pinbot.services.docker.footprint import Footprint
from pinbot.services.docker.options import Options
from pinbot.services.registry.credentials import Credentials, docker_config
from pinbot.services.registry.errors import Transient, retrying
from pinbot.util.parallel import once_property

_OWNER_LABEL = "dev.pinbot.owner"
_EMPTY_TAR = bytes(1024)
# How engines pass on that the registry was busy or broke off.
_TRANSIENT = re.compile(r"status[^/]*\b(429|5\d\d)\b|toomanyrequests|EOF|connection (reset|refused)|[Tt]imeout")
# They would change which image `docker create` takes.
_IGNORED_VARIABLES = ("DOCKER_CONTENT_TRUST", "DOCKER_DEFAULT_PLATFORM")
_SYSTEMS_CONTAINERD = "/run/containerd/containerd.sock"
_ENV_FILE_LINE = 10_000  # characters; docker reads 64 KB of a line


class Engine:
    """The Docker engine. Use it in a `with` block: leaving that removes this process's containers and images."""

    def __init__(self, *, keeps_images: bool = False) -> None:
        self._owner = f"{_machine()}/{os.getpid()}"
        self._creating = threading.Lock()
        self._is_closed = False
        self._api, self.version = connect()
        self.is_remote = address().startswith("ssh://")
        self.footprint = Footprint(self._api, self.free_bytes, keeps=keeps_images)
        self.platform = normalize_platform(f"{self.version['Os']}/{self.version['Arch']}")

    def __enter__(self) -> Self:
        self._remove_containers(owned_by=_is_dead)  # what a killed run left
        return self

    def __exit__(self, *_: object) -> None:
        with self._creating:
            self._is_closed = True
        with contextlib.suppress(ServiceError):
            self._remove_containers(owned_by=self._owner.__eq__)
        self.footprint.release_all()

    @once_property
    def info(self) -> dict[str, Any]:
        """What `docker info` shows."""
        with engine_errors("describe itself"):
            return dict(self._api.info())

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

        def attempt() -> None:
            try:
                self._pull(image, platform, credentials())
            except ServiceError as error:
                raise Transient(error.message) if _TRANSIENT.search(error.message) else error from None

        retrying(attempt)

    def _pull(self, image: Reference, platform: str, credentials: Credentials) -> None:
        user, password, token = credentials
        login = {"identitytoken": token} if token else {"username": user, "password": password}
        with engine_errors(f"pull {image}"):
            for event in self._api.pull(
                image.name, image.digest, stream=True, decode=True, platform=platform, auth_config=login
            ):
                # A failed pull still answers 200; the failure is inside the stream.
                if failure := event.get("errorDetail", {}).get("message") or event.get("error"):
                    raise engine_error(f"pull {image}", failure, "check the registry, and run again")

    @contextlib.contextmanager
    def container(
        self, image: Reference, command: Sequence[str], env: Mapping[str, str], folder: str, options: Options
    ) -> Iterator[Container]:
        """Create a container that will run the command in place of the image's entrypoint, and remove it afterwards."""
        name = f"pinbot-{uuid.uuid4().hex[:12]}"
        is_plain = not options.gpu and all(flag in run_flags.DEFAULTS for flag in options.flags)
        with self._creating:
            if self._is_closed:
                raise CancelledError
            if is_plain:
                id = self._create_plain(name, image, command, env, folder)
            else:
                id = self._create_with_flags(name, image, command, env, folder, options)
        try:
            yield Container(self._api, id, wants_gpu=bool(options.gpu))
        finally:
            self._remove_container(id)
            if self._is_closed:  # it was removed from under its command, whose outcome is then no verdict
                raise CancelledError

    def _create_plain(
        self, name: str, image: Reference, command: Sequence[str], env: Mapping[str, str], folder: str
    ) -> str:
        """Create a container with the default flags, which takes no process, and return its id."""
        request = {
            "Image": str(image),
            "Entrypoint": command[:1],
            "Cmd": command[1:],
            "Env": [f"{name}={value}" for name, value in env.items()],
            "WorkingDir": folder,
            "Labels": {_OWNER_LABEL: self._owner},
            # With a log, the engine would keep all the output on disk.
            "HostConfig": {"ShmSize": run_flags.SHM_GIB << 30, "LogConfig": {"Type": "none"}},
        }
        with engine_errors("create a container"), translating_refusals(wants_gpu=False):
            return str(self._api.create_container_from_config(request, name)["Id"])

    def _create_with_flags(
        self, name: str, image: Reference, command: Sequence[str], env: Mapping[str, str], folder: str, options: Options
    ) -> str:
        """Create a container with `docker create`, which alone knows what each flag means, and return its id."""
        flags = [f"--name={name}", f"--label={_OWNER_LABEL}={self._owner}", "--pull=never", "--log-driver=none"]
        flags += [f"--entrypoint={command[0]}", f"--workdir={folder}"]
        # Values stay off the command line. One that an env file cannot hold goes through docker's own environment.
        unfit = {name: value for name, value in env.items() if len(value) > _ENV_FILE_LINE or not value.isprintable()}
        env_file = "".join(f"{name}={value}\n" for name, value in env.items() if name not in unfit)
        flags += ["--env-file=/dev/stdin", *(f"--env={name}" for name in unfit), *options.for_command()]
        inherited = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
        # From the user's config.json, docker would copy the proxies and their passwords into the container.
        with tempfile.TemporaryDirectory(prefix="pinbot-") as config:
            os.symlink(os.path.abspath(f"{docker_config()}/contexts"), f"{config}/contexts")
            create = [f"--config={config}", f"--context={current_context()}", "create", *flags]
            created = docker(*create, str(image), *command[1:], input=env_file, env=inherited | unfit)
        if created.returncode:
            refusal = failures.of_refusal(reason_in(created.stderr), wants_gpu=bool(options.gpu))
            raise refusal or engine_error("create a container", created.stderr)
        return created.stdout.strip()

    def empty_image(self) -> contextlib.AbstractContextManager[Reference]:
        """Make an image with no files, which takes no build and no pull, and remove it afterwards."""
        config = {"os": self.version["Os"], "architecture": self.version["Arch"], "config": {}}
        return self.with_layer(config | {"rootfs": {"diff_ids": []}}, io.BytesIO(_EMPTY_TAR), "empty")

    @contextlib.contextmanager
    def with_layer(self, config: Mapping[str, Any], layer: IO[bytes], kind: str = "trial") -> Iterator[Reference]:
        """Make an image of one more layer on those that a config lists, which the engine has. Remove it afterwards."""
        image = Reference(f"localhost/pinbot/{kind}", uuid.uuid4().hex)
        layer.seek(0)
        diff_id = f"sha256:{hashlib.file_digest(layer, 'sha256').hexdigest()}"  # type: ignore[call-overload]
        below = config["rootfs"]["diff_ids"]
        own = {name: config[name] for name in ("os", "architecture", "variant") if config.get(name)}
        own["config"] = config["config"] | {"Labels": {_OWNER_LABEL: self._owner}}
        own["rootfs"] = {"type": "layers", "diff_ids": [*below, diff_id]}
        # An engine does not read a layer that it has, so one empty file stands for them all.
        manifest = [{"Config": "config.json", "RepoTags": [str(image)], "Layers": ["empty"] * len(below) + ["layer"]}]
        files = {"manifest.json": json.dumps(manifest).encode(), "config.json": json.dumps(own).encode()}
        streams: dict[str, IO[bytes]] = {name: io.BytesIO(data) for name, data in files.items()}
        try:
            with tempfile.TemporaryFile() as archive, engine_errors("load an image"):
                with tarfile.open(fileobj=archive, mode="w") as tar:
                    for name, stream in (streams | {"empty": io.BytesIO(_EMPTY_TAR), "layer": layer}).items():
                        header = tarfile.TarInfo(name)
                        header.size = stream.seek(0, os.SEEK_END)
                        stream.seek(0)
                        tar.addfile(header, stream)
                archive.seek(0)
                for event in self._api.load_image(archive):
                    if failure := event.get("error"):
                        raise engine_error("load an image", failure)
            yield image
        finally:
            with contextlib.suppress(*FAULTS):
                for found in self._api.images(image.name):  # with those that a killed run left
                    if (owner := found["Labels"][_OWNER_LABEL]) == self._owner or _is_dead(owner):
                        self._api.remove_image(found["Id"], force=True, noprune=True)

    def _remove_containers(self, owned_by: Callable[[str], bool]) -> None:
        """Remove pinbot's containers whose owner, a `MACHINE/PID`, passes the test."""
        with engine_errors("list containers"):
            found = self._api.containers(all=True, filters={"label": _OWNER_LABEL})
        for container in found:
            if owned_by(container["Labels"][_OWNER_LABEL]):
                self._remove_container(container["Id"])

    def _remove_container(self, id: str) -> None:
        with contextlib.suppress(*FAULTS):  # it is gone or going, or the next run removes it
            self._api.remove_container(id, force=True, v=True)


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
