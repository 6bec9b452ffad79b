"""Runs things inside images: the probe of its tools, and checks in a throw-away copy of the tree."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pinbot.core.config import run_flags
from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image, PlatformImage, room_for
from pinbot.core.oci.platforms import architecture
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.inventory import TOOLS, Probe, read_probe
from pinbot.core.validation.reader import RunReader
from pinbot.core.validation.results import STDERR, Results
from pinbot.errors import Refusal
from pinbot.services.docker.failures import (
    CannotStart,
    DiskFull,
    ImageGone,
    MachineLacks,
    NoGpu,
    NoSuchProgram,
    WrongFormat,
)
from pinbot.services.docker.gpus import find_gpu
from pinbot.services.docker.options import AMD, NVIDIA, Gpu, Options
from pinbot.services.git.export import Exporter
from pinbot.services.git.repository import Git
from pinbot.services.registry.client import Registry
from pinbot.util import limits
from pinbot.util.parallel import Once, once_method
from pinbot.util.text import first_few, size

if TYPE_CHECKING:
    from pinbot.services.docker.container import Container
    from pinbot.services.docker.engine import Engine

_TREE, _OUT = f"{run_flags.OWN_FOLDER}/tree", f"{run_flags.OWN_FOLDER}/out"
_PROBE_TIMEOUT = 1800  # nvcc, under emulation
_FULL_BELOW = 10 * limits.MB
_NOT_FOUND = 127  # a shell's exit code


class Subject(NamedTuple):
    """One platform of an image, to be run."""

    reference: Reference  # what the engine is told to run
    platform: str
    image: PlatformImage
    is_local: bool = False  # only the engine has it

    @classmethod
    def of(cls, repository: Reference, image: Image, platform: str) -> Subject:
        """Return one platform of an image in a registry."""
        own = image.platforms[platform]
        return cls(repository.at(own.digest), platform, own)


class CannotRunHere(Exception):
    """This machine cannot give a verdict. That says nothing of the image: another machine may do."""


class Sandbox(contextlib.ExitStack[None]):
    """Runs containers, within a `with` block. It connects to the engine only once something is run."""

    def __init__(self, git: Git, registry: Registry, tree_id: str = "HEAD", *, keeps_images: bool = False) -> None:
        """Unless it `keeps_images`, it removes those that it pulled."""
        super().__init__()
        self._keeps_images = keeps_images
        self._arriving: dict[Reference, int] = {}  # the compressed sizes of the pulls in progress
        self._git = git
        self._registry = registry
        self._tree_id = tree_id
        self._engine: Engine | None = None
        self._gpus: Once[Gpu] = Once()

    @property
    @once_method  # which keeps a failure, so that a dead engine is waited for once
    def engine(self) -> Engine:
        from pinbot.services.docker.engine import Engine  # the Docker SDK is slow to load

        self._engine = self.enter_context(Engine(keeps_images=self._keeps_images))
        return self._engine

    def where(self, subject: Subject) -> str:
        """Return whether the engine runs the image "native" or "emulated"."""
        pair = architecture(self.engine.platform), architecture(subject.platform)
        return "native" if pair[0] == pair[1] or pair == ("amd64", "386") else "emulated"

    def pull(self, subject: Subject) -> None:
        if subject.is_local:
            return
        reference, image = subject.reference, subject.image
        credentials = partial(self._registry.credentials, reference)
        self._arriving[reference] = image.size
        try:
            self.engine.pull(reference, subject.platform, credentials, image.manifest.blobs[0]["digest"])
        finally:
            self._arriving.pop(reference, None)

    def release(self, subject: Subject) -> None:
        """Remove an image, if this run pulled or built it. It is pulled again if it is needed again."""
        if self._engine:
            self._engine.footprint.release(subject.reference)

    def make_room(self, subject: Subject, other: Subject) -> None:
        """Remove the `other` image before `subject` is pulled, unless the disk is known to hold both."""
        footprint = self.engine.footprint
        if subject.is_local or footprint.has(subject.reference):
            return
        if not footprint.owns(other.reference) and not other.is_local:
            return
        free = self.engine.free_bytes()
        needed = room_for(subject.image.size_beyond(other.image) + sum(self._arriving.copy().values()))
        if free is None:
            self.release(other)
        elif free < needed and other.is_local:
            raise DiskFull(f"pulling it may take {size(needed)}, and {size(free)} is free")
        elif free < needed:
            self.release(other)
            footprint.drop_build_cache()

    def probe(self, subject: Subject, cuda_archs: Sequence[str] = ()) -> Probe:
        """Run data/probe.sh in an image, and return what it found. Refuse an image in which it does not finish."""
        command = ["/bin/sh", "-c", probe_script(), "probe", " ".join(TOOLS), *cuda_archs]
        output = bytearray()

        def collect(piece: bytes, _stream: int) -> None:
            output.extend(piece[: max(limits.DOCUMENT_BYTES - len(output), 0)])

        try:
            # With no devices, NVIDIA's runtime, where it is the default, has no driver to hold against the image.
            with self._create_container(subject, command, {"NVIDIA_VISIBLE_DEVICES": "void"}, Options()) as container:
                exit_code = self._run_container(subject, container, collect, _PROBE_TIMEOUT)
                probe = read_probe(output.decode(errors="replace"))
                if any(probe.archs.values()):
                    self._require_space("nvcc")
        except NoSuchProgram:
            return Probe()
        except MachineLacks as error:
            raise CannotRunHere(f"this machine's default runtime does not work: {error}") from None
        except CannotStart as error:
            raise Refusal(f"{subject.reference} cannot start: {error}", "check its USER and its /bin/sh") from None
        if not probe.is_complete:
            ending = "timed out" if exit_code is None else f"exited with {exit_code}"
            help = "check that its /bin/sh works"
            raise Refusal(f"asking for the versions of the tools in {subject.reference} {ending}", help)
        return probe

    def gpu(self, subject: Subject, recipe: Recipe) -> Gpu:
        """Return the GPU that this engine can give the image, or raise NoGpu."""
        if self.where(subject) != "native":
            raise NoGpu
        self.pull(subject)
        vendors = _gpu_vendors(subject, recipe)
        return self._gpus.get(subject.reference, lambda: find_gpu(self.engine, subject.reference, vendors))

    def gpu_for(self, subject: Subject, recipe: Recipe, check: Check) -> Gpu | None:
        """Return the GPU that a check needs, if any. Raise CannotRunHere if this engine has none to give."""
        try:
            return None if check.gpu == "no" else self.gpu(subject, recipe)
        except NoGpu as error:
            if check.is_command:
                return None
            raise CannotRunHere(f"it needs a GPU, and {error}") from None

    def run(
        self,
        subject: Subject,
        recipe: Recipe,
        check: Check,
        gpu: Gpu | None,
        on_output: Callable[[bytes], None],
        on_stderr: Callable[[bytes], None] | None = None,
    ) -> Results:
        """Run a check once, in a throw-away copy of the tree, and return its results.

        `on_output` gets both of its streams, unless there is `on_stderr`.
        """
        archives = self._pack_tree(submodules=check.submodules)
        on_stderr = on_stderr or on_output
        reader = RunReader(check)

        def read(piece: bytes, stream: int) -> None:
            (on_stderr if stream == STDERR else on_output)(piece)
            reader.feed(piece, stream)

        env = check.env | environment(recipe, subject.platform) | {"PINBOT_OUT": _OUT}
        options = Options(recipe.run_flags_for(check), gpu, self._git.root)
        try:
            options.require_own_volumes()
            with self._create_container(subject, check.command, env, options, _TREE) as container:
                for path in archives:
                    with path.open("rb") as archive:
                        container.unpack(archive)
                try:
                    exit_code = self._run_container(subject, container, read, check.timeout)
                except CannotStart as error:
                    lacks_shell = isinstance(error, NoSuchProgram) and not check.is_command
                    help = f"; set 'shell' under [check {check.name}] to one that it has" if lacks_shell else ""
                    on_stderr(f"{error}{help}\n".encode())
                    exit_code = _NOT_FOUND
                if exit_code != 0:
                    self._require_space(f"check {check.name}")
                return reader.finish(exit_code, container.files(_OUT))
        except NoGpu as error:
            raise CannotRunHere(f"it needs a GPU, and {error}") from None
        except MachineLacks as error:
            what = "what its run_flags name" if options.flags != run_flags.DEFAULTS else "a runtime that works"
            raise CannotRunHere(f"this machine lacks {what}: {error}") from None

    @once_method
    def _pack_tree(self, *, submodules: bool) -> list[Path]:
        """Return archives of the tree, to be unpacked in turn at a container's root."""
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="pinbot-")))
        exporter = Exporter(self._git, self._tree_id)
        missing = exporter.pack(folder, _TREE.lstrip("/"), _OUT.lstrip("/"), submodules=submodules)
        if missing.submodules or missing.lfs_files:
            command = "git submodule update --init --recursive" if missing.submodules else "git lfs pull"
            raise CannotRunHere(
                f"the checkout lacks {first_few(missing.submodules or missing.lfs_files)}; run '{command}', "
                "or add 'submodules: no' to a [check] that needs no submodule or Git LFS file"
            )
        return sorted(folder.iterdir())

    @contextlib.contextmanager
    def _create_container(
        self, subject: Subject, command: Sequence[str], env: Mapping[str, str], options: Options, folder: str = ""
    ) -> Iterator[Container]:
        def create() -> Container:
            self.pull(subject)
            return stack.enter_context(self.engine.container(subject.reference, command, env, folder, options))

        with contextlib.ExitStack() as stack:
            try:
                container = create()
            except ImageGone:  # another run on this engine has just finished with it
                container = create()
            yield container

    def _require_space(self, failed: str) -> None:
        """Raise DiskFull if a full disk may be why the `failed` step did. Call it before the container is removed."""
        free = self.engine.free_bytes()
        if free is not None and free < _FULL_BELOW:
            raise DiskFull(f"{failed} failed with {size(free)} left for the engine")

    def _run_container(
        self, subject: Subject, container: Container, read: Callable[[bytes, int], None], timeout: float
    ) -> int | None:
        try:
            return container.run(read, timeout)
        except WrongFormat:
            if self.where(subject) == "emulated":
                raise CannotRunHere(f"this machine cannot run {subject.platform}") from None
            raise


def probe_script() -> str:
    return resources.files("pinbot").joinpath("data/probe.sh").read_text()


def environment(recipe: Recipe, platform: str) -> dict[str, str]:
    """Return the PINBOT_* variables that tell a check which image it runs in."""
    axes = {f"PINBOT_{axis.upper()}": value for axis, value in recipe.axes.items() if axis != "cu"}
    return axes | {"PINBOT_IMAGE": recipe.name, "PINBOT_PLATFORM": platform}


def _gpu_vendors(subject: Subject, recipe: Recipe) -> list[str]:
    env = subject.image.env
    if recipe.cuda or "NVIDIA_VISIBLE_DEVICES" in env or "CUDA_VERSION" in env:
        return [NVIDIA]
    if "ROCM_PATH" in env or env.get("HIP_PLATFORM") == "amd":
        return [AMD]
    return [NVIDIA, AMD]
