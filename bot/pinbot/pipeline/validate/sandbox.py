"""Runs things inside images: the inventory's probe, and checks in a throw-away copy of the tree."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from pinbot.core.config import run_flags
from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image, PlatformImage
from pinbot.core.oci.platforms import architecture, elf_architecture
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.gates.architecture import folders_to_read, programs_to_read
from pinbot.core.validation.inventory import Probe, read_probe
from pinbot.core.validation.reader import RunReader
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal
from pinbot.pipeline.validate import tree_copy
from pinbot.pipeline.validate.tree_copy import OUT, TREE
from pinbot.project.project import Project
from pinbot.services.docker.failures import CannotStart, MachineLacks, NoGpu, NoSuchProgram, WrongFormat
from pinbot.services.docker.gpus import find_gpu
from pinbot.services.docker.options import AMD, NVIDIA, Gpu, Options
from pinbot.util import limits
from pinbot.util.parallel import Once, once_property

if TYPE_CHECKING:
    from pinbot.services.docker.container import Container
    from pinbot.services.docker.engine import Engine

_PROBE_TIMEOUT = 1800  # nvcc and pip, under emulation
_ELF_HEADER_BYTES = 20
_NOT_FOUND = 127  # a shell's exit code


class Subject(NamedTuple):
    """One platform of an image."""

    reference: Reference  # what the engine is told to run
    platform: str
    image: PlatformImage
    is_local: bool = False  # only the engine has it

    @classmethod
    def of(cls, repository: Reference, image: Image, platform: str) -> Subject:
        """Of an image in a registry."""
        own = image.platforms[platform]
        return cls(repository.at(own.digest), platform, own)


class CannotRunHere(Exception):
    """It says nothing of the image: another machine may do."""


class Sandbox:
    """Use it in a `with` block. It needs the engine only once something is run."""

    def __init__(self, project: Project, tree_id: str = "HEAD") -> None:
        self._project = project
        self._tree_id = tree_id
        self._stack = contextlib.ExitStack()
        self._engine: Once[Engine] = Once()
        self._gpus: Once[Gpu] = Once()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def engine(self) -> Engine:
        from pinbot.services.docker.engine import Engine  # the Docker SDK is slow to load

        return self._engine.get(None, lambda: self._stack.enter_context(Engine()))

    def where(self, subject: Subject) -> str:
        pair = architecture(self.engine.platform), architecture(subject.platform)
        return "native" if pair[0] == pair[1] or pair == ("amd64", "386") else "emulated"

    def pull(self, subject: Subject) -> None:
        if not subject.is_local:
            reference, registry = subject.reference, self._project.registry
            self.engine.pull(reference, subject.platform, lambda: registry.credentials(reference))

    def binaries(self, subject: Subject) -> dict[str, str]:
        """The architectures of an image's programs, by path, read without running any."""
        headers = {}
        with self._container(subject, ["/bin/sh"]) as container:
            for path in programs_to_read(subject.image):
                headers[path] = container.first_bytes(path, _ELF_HEADER_BYTES)
            for folder in folders_to_read(subject.image):
                for name, _, file in container.files(folder):
                    if "/" not in name:
                        headers[f"{folder}/{name}"] = file.read(_ELF_HEADER_BYTES)
        architectures = {path: elf_architecture(header) for path, header in headers.items()}
        return {path: found for path, found in architectures.items() if found}

    def probe(self, subject: Subject, cuda_archs: Sequence[str] = ()) -> Probe:
        script = resources.files("pinbot").joinpath("data/probe.sh").read_text()
        output = bytearray()

        def collect(piece: bytes, _stream: int) -> None:
            output.extend(piece[: max(limits.DOCUMENT_BYTES - len(output), 0)])

        # With no devices, NVIDIA's runtime, where it is the default, has no driver to hold against the image.
        env = {"NVIDIA_VISIBLE_DEVICES": "void"}
        with self._container(subject, ["/bin/sh", "-c", script, "probe", *cuda_archs], env) as container:
            try:
                exit_code = self._start(subject, container, collect, _PROBE_TIMEOUT)
            except NoSuchProgram:
                return Probe()
            except MachineLacks as error:
                raise CannotRunHere(f"this machine's default runtime does not work: {error}") from None
            except CannotStart as error:
                raise Refusal(f"{subject.reference} cannot start: {error}", "check its USER and its /bin/sh") from None
        probe = read_probe(output.decode(errors="replace"))
        if not probe.is_complete:
            ending = "timed out" if exit_code is None else f"exited with {exit_code}"
            raise Refusal(f"listing the packages of {subject.reference} {ending}", "check that its /bin/sh works")
        return probe

    def gpu(self, subject: Subject, recipe: Recipe) -> Gpu:
        """The GPU that this engine can give the image. Raises NoGpu."""
        if self.where(subject) != "native":
            raise NoGpu
        self.pull(subject)
        vendors = _gpu_vendors(subject, recipe)
        return self._gpus.get(subject.reference, lambda: find_gpu(self.engine, subject.reference, vendors))

    def run(
        self, subject: Subject, recipe: Recipe, check: Check, gpu: Gpu | None, on_output: Callable[[bytes], None]
    ) -> Results:
        reader = RunReader(check)

        def read(piece: bytes, stream: int) -> None:
            on_output(piece)
            reader.feed(piece, stream)

        env = check.env | environment(recipe, subject.platform) | {"PINBOT_OUT": OUT}
        options = Options(recipe.run_flags_for(check), gpu, self._project.root)
        try:
            with self._container(subject, check.command, env, TREE, options) as container:
                with self._archive.open("rb") as archive:
                    container.unpack(archive)
                try:
                    exit_code = self._start(subject, container, read, check.timeout)
                except CannotStart as error:
                    on_output(f"{error}\n".encode())
                    exit_code = _NOT_FOUND
                return reader.finish(exit_code, container.files(OUT))
        except NoGpu as error:
            raise CannotRunHere(f"it needs a GPU, and {error}") from None
        except MachineLacks as error:
            what = "what its run_flags name" if options.flags != run_flags.DEFAULTS else "a runtime that works"
            raise CannotRunHere(f"this machine lacks {what}: {error}") from None

    @once_property
    def _archive(self) -> Path:
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="pinbot-"))
        return tree_copy.pack(self._project.git, self._tree_id, Path(folder))

    @contextlib.contextmanager
    def _container(
        self,
        subject: Subject,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        folder: str = "",
        options: Options | None = None,
    ) -> Iterator[Container]:
        self.pull(subject)
        with self.engine.container(subject.reference, command, env or {}, folder, options or Options()) as container:
            yield container

    def _start(
        self, subject: Subject, container: Container, read: Callable[[bytes, int], None], timeout: float
    ) -> int | None:
        try:
            return container.run(read, timeout)
        except WrongFormat:
            if self.where(subject) == "emulated":
                raise CannotRunHere(f"this machine cannot run {subject.platform}") from None
            raise


def environment(recipe: Recipe, platform: str) -> dict[str, str]:
    axes = {f"PINBOT_{axis.upper()}": value for axis, value in recipe.axes.items() if axis != "cu"}
    return axes | {"PINBOT_IMAGE": recipe.name, "PINBOT_PLATFORM": platform}


def _gpu_vendors(subject: Subject, recipe: Recipe) -> list[str]:
    env = subject.image.env
    if recipe.cuda or "NVIDIA_VISIBLE_DEVICES" in env or "CUDA_VERSION" in env:
        return [NVIDIA]
    if "ROCM_PATH" in env or env.get("HIP_PLATFORM") == "amd":
        return [AMD]
    return [NVIDIA, AMD]
