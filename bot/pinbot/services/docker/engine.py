"""Runs containers on the Docker engine, and leaves none behind."""

from __future__ import annotations

import contextlib
import os
import re
import socket
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import Any, Self

from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.services.docker import disk
from pinbot.services.docker.connection import connect, is_over_ssh
from pinbot.services.docker.container import FAULTS, Container, engine_errors, refusals
from pinbot.services.docker.footprint import Footprint
from pinbot.services.docker.options import Options
from pinbot.services.registry.credentials import Credentials
from pinbot.services.registry.errors import Transient, retrying
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line

_OWNER_LABEL = "dev.pinbot.owner"
# How engines pass on that the registry was busy or broke off.
_PASSING = re.compile(r"status[^/]*\b(429|5\d\d)\b|toomanyrequests|EOF|connection (reset|refused)|[Tt]imeout")


class Engine:
    """Use it in a `with` block: leaving that removes this process's containers and images, whatever happened."""

    def __init__(self, *, keeps_images: bool = False) -> None:
        self._owner = f"{_machine()}/{os.getpid()}"
        self._creating = threading.Lock()
        self._is_closed = False
        self.api, self.version = connect()
        self.footprint = Footprint(self.api, keeps=keeps_images)
        self.is_remote = is_over_ssh()
        self.platform = normalize_platform(f"{self.version['Os']}/{self.version['Arch']}")

    @once_property
    def info(self) -> dict[str, Any]:
        """What `docker info` shows. probes.py reads it."""
        with engine_errors("describe itself"):
            return dict(self.api.info())

    def free_bytes(self) -> int | None:
        """Of the disk that holds its images. None where that cannot be measured from here."""
        return None if self.is_remote else disk.free_bytes(self.info)

    def __enter__(self) -> Self:
        self._sweep(_is_dead)  # what a killed run left
        return self

    def __exit__(self, *_: object) -> None:
        with self._creating:
            self._is_closed = True
        with contextlib.suppress(ServiceError):
            self._sweep(self._owner.__eq__)
        self.footprint.release_all()

    def pull(
        self, image: Reference, platform: str, credentials: Callable[[], Credentials], config_digest: str = ""
    ) -> None:
        """Make sure that the engine has an image, which is named by its digest."""
        if self.footprint.has(image):
            return
        # An image's id is one or the other, by the image store.
        self.footprint.expect_pull(image, filter(None, (image.digest, config_digest)))

        def attempt() -> None:
            try:
                self._pull(image, platform, credentials())
            except ServiceError as error:
                raise Transient(error.message) if _PASSING.search(error.message) else error from None

        retrying(attempt)

    def _pull(self, image: Reference, platform: str, credentials: Credentials) -> None:
        user, password, token = credentials
        login = {"identitytoken": token} if token else {"username": user, "password": password}
        with engine_errors(f"pull {image}"):
            for event in self.api.pull(
                image.name, image.digest, stream=True, decode=True, platform=platform, auth_config=login
            ):
                # A failed pull still answers 200; the failure is inside the stream.
                failure = event.get("errorDetail", {}).get("message") or event.get("error")
                if not failure:
                    continue
                message = f"the Docker engine could not pull {image}: {one_line(failure, 400)}"
                if disk.says_full(failure):
                    raise disk.DiskFull(message)
                raise ServiceError(message, "check the registry, and run again")

    @contextlib.contextmanager
    def container(
        self,
        image: Reference,
        command: Sequence[str],
        env: Mapping[str, str],
        folder: str,
        options: Options,
    ) -> Iterator[Container]:
        """A container that runs the command, past the image's entrypoint."""
        request: dict[str, Any] = options.for_api() | {
            "Image": str(image),
            "Entrypoint": list(command[:1]),
            "Cmd": list(command[1:]),
            "WorkingDir": folder,
            "Labels": {_OWNER_LABEL: self._owner},
            "AttachStdout": True,
            "AttachStderr": True,
        }
        request["Env"] = [f"{name}={value}" for name, value in env.items()] + request.get("Env", [])
        # Output goes only to pinbot: the engine would otherwise keep all of it on disk.
        request["HostConfig"]["LogConfig"] = {"Type": "none"}
        with self._creating, engine_errors("create a container"), refusals(wants_gpu=bool(options.gpu)):
            if self._is_closed:
                raise CancelledError
            created = self.api.create_container_from_config(request, f"pinbot-{uuid.uuid4().hex[:12]}")
        try:
            yield Container(self.api, created["Id"], bool(options.gpu))
        finally:
            self._remove(created["Id"])
        if self._is_closed:  # it was removed from under its command, whose outcome is then no verdict
            raise CancelledError

    def _sweep(self, is_ours: Callable[[str], bool]) -> None:
        with engine_errors("list containers"):
            found = self.api.containers(all=True, filters={"label": _OWNER_LABEL})
        for container in found:
            if is_ours(container["Labels"][_OWNER_LABEL]):
                self._remove(container["Id"])

    def _remove(self, container: str) -> None:
        with contextlib.suppress(*FAULTS):  # it is gone or going, or the next run's sweep will take it
            self.api.remove_container(container, force=True, v=True)


def _machine() -> str:
    """Process numbers mean something only on one host, and in one of its namespaces."""
    namespace = os.stat("/proc/self/ns/pid").st_ino if os.path.exists("/proc/self/ns/pid") else 0
    return f"{socket.gethostname()}/{namespace}"


def _is_dead(owner: str) -> bool:
    machine, _, pid = owner.rpartition("/")
    try:
        if machine == _machine() and pid.isdecimal():
            os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
