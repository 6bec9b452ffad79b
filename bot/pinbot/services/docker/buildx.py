"""Builds and pushes one platform of an image with `docker buildx`."""

import contextlib
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pinbot.core.config.build_flags import values_of
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import Reference
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.services.docker.cli import current_context, docker, output_of
from pinbot.util.secrets import conceal_file
from pinbot.util.text import one_line

# `docker` does not pass a signal on to its buildx plugin, and a pinbot that is killed sends none. So a build
# gets a process group of its own, which this stops when the pipe from pinbot closes.
_TETHER = 'exec 3<&0; { read -r _ <&3; kill 0; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'
# BuildKit 0.32 may push an attestation before the image that it names as its subject, which GitLab refuses.
_DEFAULTS = {"BUILDX_NO_DEFAULT_OCI_ARTIFACT": "true"}
_PODMANS_CLIENT = re.compile(r"^Client:\s+Podman|^Cannot connect to Podman", re.MULTILINE)
_READ_BY_DOCKER = re.compile(r"(?i)DOCKER_|BUILDX_|BUILDKIT_|.*_PROXY$")


@dataclass(frozen=True)
class Build:
    dockerfile: Path
    context: Path
    platform: str
    target: str
    args: dict[str, str]
    labels: dict[str, str]
    secrets: list[str]
    network: str
    flags: list[str]
    tags: list[Reference]
    cache_from: list[Reference] | None  # None: use no cache at all
    contexts: dict[str, str] = field(default_factory=dict)  # by name: a folder, or docker-image://IMAGE
    is_local: bool = False  # it goes into the engine, and not to a registry
    private_args: Collection[str] = ()
    metadata_file: Path | None = None  # where buildx is to say what it pushed

    @property
    def variables(self) -> dict[str, str]:
        """The build arguments that travel in docker's environment, since all users can read a command line."""
        free = [name for name in self.private_args if name not in os.environ and not _READ_BY_DOCKER.match(name)]
        return {name: value for name, value in self.args.items() if name in free or os.environ.get(name) == value}

    def arguments(self) -> Iterator[str]:
        yield from ("--progress=plain", f"--file={self.dockerfile}", f"--platform={self.platform}")
        if self.is_local:
            yield from ("--load", "--provenance=false")
        else:
            # The image carries its own cache, so that a later build on a clean engine can reuse its layers.
            yield from ("--push", "--cache-to=type=inline")
        yield from (f"--build-context={name}={source}" for name, source in self.contexts.items())
        yield from (f"--tag={tag}" for tag in self.tags)
        variables = self.variables
        yield from (f"--build-arg={name}" for name in variables)
        yield from (f"--build-arg={name}={value}" for name, value in self.args.items() if name not in variables)
        yield from (f"--label={name}={value}" for name, value in self.labels.items())
        yield from (f"--secret={secret}" for secret in self.secrets)
        yield from (f"--cache-from=type=registry,ref={image}" for image in self.cache_from or ())
        if self.cache_from is None:
            yield "--no-cache"
        if self.target:
            yield f"--target={self.target}"
        if self.network:
            yield f"--network={self.network}"
        yield from self.flags
        if self.metadata_file:
            yield f"--metadata-file={self.metadata_file}"
        yield str(self.context)


class Buildx:
    """Runs builds. Use it in a `with` block: leaving that stops those that still run."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._running: set[subprocess.Popen[bytes]] = set()
        self._builders: set[threading.Thread] = set()
        self._starting = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        require_builder()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._is_closed = True
        for process in list(self._running):
            assert process.stdin
            process.stdin.close()  # which the tether waits for
        for thread in self._builders - {threading.current_thread()}:
            thread.join(10)  # it has a copy of the context to delete, and an interrupted pinbot waits for no thread

    def platforms(self) -> set[str]:
        """Return the platforms that the engine's own builder can build, natively or by emulation."""
        report = output_of(docker("buildx", "inspect", current_context(), timeout=60), "describe its builder")
        lists = re.findall(r"^Platforms:(.*)", report, re.MULTILINE)
        return {normalize_platform(name) for name in re.findall(r"[\w/]+", " ".join(lists))}

    def require_secrets(self, secrets: list[str], place: Place) -> None:
        """Raise unless each build secret can be read, and keep its value out of the log."""
        for secret in secrets:
            fields = dict(part.partition("=")[::2] for part in secret.split(","))
            source = fields.get("src") or fields.get("source") or fields["id"]
            variable = fields.get("env") or (source if fields.get("type") == "env" or source in os.environ else "")
            try:
                value = os.environ[variable] if variable else (self._root / source).read_text(errors="replace")
            except (KeyError, OSError):
                lacks = f"${variable} is not set" if variable else f"'{source}' cannot be read"
                help = "provide it on the machine that builds"
                raise UsageError(f"secret '{fields['id']}': {lacks}", help, place) from None
            if "BEGIN CERTIFICATE" not in value or "PRIVATE KEY" in value:  # CA bundles are long, and public
                conceal_file(value)

    def build(self, build: Build, on_output: Callable[[bytes], object]) -> bool:
        """Run a build, and return whether it succeeded. `on_output` gets each line of its log."""
        # The builder inside the engine, which alone sees the engine's images, has the context's name.
        builder = [f"--builder={current_context()}"] if build.is_local else []
        with self._starting:
            if self._is_closed:
                raise CancelledError
            process = subprocess.Popen(
                ["sh", "-c", _TETHER, "sh", "docker", "buildx", "build", *builder, *build.arguments()],
                cwd=self._root,  # paths of secrets are relative to it
                env=_DEFAULTS | dict(os.environ) | build.variables,
                start_new_session=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self._running.add(process)
            self._builders.add(threading.current_thread())
        with process:
            assert process.stdout
            for line in process.stdout:
                on_output(line)
            process.wait()  # before the pipe to it closes
        self._running.discard(process)
        if self._is_closed:  # it was stopped, which is no failure to report
            raise CancelledError
        if process.returncode:
            _buildx_version()  # its lack would pass for a fault of the Dockerfile
        elif build.metadata_file and build.metadata_file.exists():
            for path in values_of(build.flags, "--metadata-file"):  # buildx writes only the last that it is given
                with contextlib.suppress(OSError):
                    shutil.copyfile(build.metadata_file, self._root / path)
        return process.returncode == 0


def require_builder() -> None:
    """Raise unless the docker command reaches an engine, and is not Podman under that name."""
    done = docker("version")
    if _PODMANS_CLIENT.search(f"{done.stdout}\n{done.stderr}"):
        help = "build on a machine with Docker and its buildx plugin"
        raise ServiceError("this machine's docker command is Podman, whose builder pinbot cannot use", help)
    output_of(done, "be reached")


def describe_builder() -> str:
    """Return the version and driver of the builder that a bump uses, without starting it, which may pull an image."""
    require_builder()
    version = _buildx_version()
    builder = docker("buildx", "inspect")
    facts = dict(re.findall(r"^(Driver|Status|Error|BuildKit version): +(.*)", builder.stdout, re.MULTILINE))
    if builder.returncode or "Error" in facts:
        said = one_line(facts.get("Error", builder.stderr))
        raise ServiceError(f"the builder does not work: {said}", "see 'docker buildx ls'")
    buildkit = f"BuildKit {facts['BuildKit version']}" if "BuildKit version" in facts else facts.get("Status")
    return f"buildx {version}, with the {facts.get('Driver')} driver ({buildkit})"


def _buildx_version() -> str:
    done = docker("buildx", "version", timeout=60)
    if done.returncode:
        raise ServiceError(f"docker has no buildx plugin: {one_line(done.stderr)}", "install Docker's buildx plugin")
    return " ".join(done.stdout.split()[1:2])
