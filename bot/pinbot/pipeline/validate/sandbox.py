"""Runs things inside images: the inventory's probe, and checks in a throw-away copy of the tree."""

from __future__ import annotations

import contextlib
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple, Self

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.oci.platforms import architecture, elf_architecture
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.gates import folders_to_read, programs_to_read
from pinbot.core.validation.inventory import Probe, read_probe
from pinbot.core.validation.results import BadReport, OutputReader, Results, read_junit
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.docker.container import AMD, NVIDIA, CannotStart, Container, NoGpu, NoSuchProgram
from pinbot.services.docker.engine import Engine
from pinbot.util import limits
from pinbot.util.parallel import Once
from pinbot.util.text import one_line, some

TREE, OUT = "/pinbot/tree", "/pinbot/out"
_PROBE_TIMEOUT = 1800  # nvcc and pip, under emulation
# Some engines accept a request for GPUs and ignore it. /dev/dxg is the GPU under WSL.
_NO_DEVICE = 42
_FIND_DEVICE = f'for each in /dev/nv* /dev/dxg /dev/kfd; do [ -e "$each" ] && exit 0; done; exit {_NO_DEVICE}'


class Subject(NamedTuple):
    """One platform of an image."""

    repository: Reference
    platform: str
    image: PlatformImage

    @property
    def reference(self) -> Reference:
        return self.repository.at(self.image.digest)


class CannotRunHere(Exception):
    pass


class Sandbox:
    """Use it in a `with` block. It needs the engine only once something is run."""

    def __init__(self, project: Project, tree_id: str = "HEAD") -> None:
        self._project = project
        self._tree_id = tree_id
        self._stack = contextlib.ExitStack()
        self._engine: Once[Engine] = Once()
        self._archive: Once[Path] = Once()
        self._gpus: Once[str] = Once()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def engine(self) -> Engine:
        return self._engine.get(None, lambda: self._stack.enter_context(Engine()))

    def where(self, subject: Subject) -> str:
        pair = architecture(self.engine.platform), architecture(subject.platform)
        return "native" if pair[0] == pair[1] or pair == ("amd64", "386") else "emulated"

    def pull(self, subject: Subject) -> None:
        self.engine.pull(
            subject.reference, subject.platform, lambda: self._project.registry.credentials(subject.reference)
        )

    def binaries(self, subject: Subject) -> dict[str, str]:
        """The architectures of an image's programs, by path, read without running any."""
        with self._container(subject, ["/bin/sh"]) as container:
            headers = {path: container.first_bytes(path, 20) for path in programs_to_read(subject.image)}
            for folder in folders_to_read(subject.image):
                for name, _, file in container.files(folder):
                    if "/" not in name:
                        headers[f"{folder}/{name}"] = file.read(20)
        return {path: found for path, header in headers.items() if (found := elf_architecture(header))}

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
            except CannotStart as error:
                raise Refusal(f"{subject.reference} cannot start: {error}", "check its USER and its /bin/sh") from None
        probe = read_probe(output.decode(errors="replace"))
        if not probe.is_complete:
            ending = "timed out" if exit_code is None else f"exited with {exit_code}"
            raise Refusal(f"listing the packages of {subject.reference} {ending}", "check that its /bin/sh works")
        return probe

    def gpu(self, subject: Subject, recipe: Recipe) -> str:
        """The kind of GPU that this engine can give the image, or "". Only trying tells."""
        env = subject.image.env
        for_nvidia = recipe.cuda or "NVIDIA_VISIBLE_DEVICES" in env or "CUDA_VERSION" in env
        for_amd = "ROCM_PATH" in env or env.get("HIP_PLATFORM") == "amd"

        def find() -> str:
            for kind in [NVIDIA] if for_nvidia else [AMD] if for_amd else [NVIDIA, AMD]:
                try:
                    with self._container(subject, ["/bin/sh", "-c", _FIND_DEVICE], gpu=kind) as container:
                        if container.run(lambda *_: None, 300) == _NO_DEVICE:
                            continue
                except NoGpu:
                    continue
                except CannotStart:  # the image's fault, which its check will show
                    pass
                return kind
            return ""

        return self._gpus.get(subject.reference, find) if self.where(subject) == "native" else ""

    def run(
        self, subject: Subject, recipe: Recipe, check: Check, gpu: str, on_output: Callable[[bytes], None]
    ) -> Results:
        results = Results()
        reader = OutputReader(results, check.metrics, bazel=check.results == "bazel")

        def read(piece: bytes, stream: int) -> None:
            on_output(piece)
            reader.feed(piece, stream)

        env = environment(recipe, subject.platform, check) | {"PINBOT_OUT": OUT}
        with self._container(subject, check.command, env, TREE, gpu) as container:
            with self._archive.get(None, self._pack).open("rb") as archive:
                container.unpack(archive)
            try:
                results.exit_code = self._start(subject, container, read, check.timeout)
            except CannotStart as error:
                on_output(f"{error}\n".encode())
                results.exit_code = 127
            reader.close()
            if check.results == "junit":
                _read_reports(container, results)
        return results

    @contextlib.contextmanager
    def _container(
        self,
        subject: Subject,
        command: Sequence[str],
        env: dict[str, str] | None = None,
        folder: str | None = None,
        gpu: str = "",
    ) -> Iterator[Container]:
        self.pull(subject)
        with self.engine.container(subject.reference, command, env, folder, gpu) as container:
            yield container

    def _start(
        self, subject: Subject, container: Container, read: Callable[[bytes, int], None], timeout: float
    ) -> int | None:
        """Runs it, and tells what this machine lacks from what is wrong with the image."""
        first = bytearray()

        def watch(piece: bytes, stream: int) -> None:
            first.extend(piece[: 300 - len(first)])
            read(piece, stream)

        def require_emulation(said: str) -> None:
            if "exec format error" in said and self.where(subject) == "emulated":
                raise CannotRunHere(f"this machine cannot run {subject.platform}")

        try:
            exit_code = container.run(watch, timeout)
        except NoGpu:
            raise CannotRunHere("this machine's GPU is no longer there") from None
        except CannotStart as error:
            require_emulation(str(error))
            raise
        # Other runtimes say it as the only output, in one line.
        if exit_code and len(first) < 300 and first.startswith((b"exec ", b"standard_init_linux")):
            require_emulation(first.decode(errors="replace"))
        return exit_code

    def _pack(self) -> Path:
        def for_anyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:  # the image may run as any user
            return entry.replace(mode=entry.mode | 0o666, uid=0, gid=0, uname="", gname="", deep=False)

        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="pinbot-")))
        with tempfile.TemporaryDirectory(dir=folder) as scratch, tarfile.open(folder / "tree.tar", "w") as archive:
            git = self._project.git
            if absent := git.export(self._tree_id, git.tree(self._tree_id), Path(scratch, "tree")):
                progress.warn(f"checks run without the submodules that are not checked out: {some(absent)}")
            Path(scratch, "out").mkdir()
            for path in (TREE, OUT):
                Path(scratch, name := path.rpartition("/")[2]).chmod(0o777)
                archive.add(Path(scratch, name), path.lstrip("/"), filter=for_anyone)
        return folder / "tree.tar"


def environment(recipe: Recipe, platform: str, check: Check | None) -> dict[str, str]:
    axes = {f"PINBOT_{axis.upper()}": value for axis, value in recipe.axes.items() if axis != "cu"}
    return (check.env if check else {}) | axes | {"PINBOT_IMAGE": recipe.name, "PINBOT_PLATFORM": platform}


def _read_reports(container: Container, results: Results) -> None:
    total = 0
    for name, size, file in container.files(OUT):
        if name.lower().endswith(".xml") and not results.unreadable:
            try:
                if (total := total + size) > limits.REPORT_BYTES:
                    raise BadReport(f"the reports are larger than {limits.REPORT_BYTES // limits.MB} MB")
                read_junit(file, results)
            except BadReport as error:
                results.unreadable = f"{one_line(name)}: {error}"
