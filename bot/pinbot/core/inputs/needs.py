"""What a build takes from outside its Dockerfile (images, and files of its contexts), and what reads them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from pinbot.core import formats
from pinbot.core.inputs.shell_words import expand
from pinbot.core.inputs.syntax import Instruction, InstructionFlag, heredoc_in
from pinbot.errors import Place

MAIN_CONTEXT = ""


Expand = Callable[[str], str | None]

# Any other flag might read anything.
_KNOWN_FLAGS = {
    "copy": {"from", "chown", "chmod", "link", "parents", "exclude"},
    "add": {"chown", "chmod", "link", "exclude", "keep-git-dir", "checksum", "unpack"},
    "run": {"mount", "network", "security", "device"},
}
_MOUNTS_WITHOUT_FILES = {"cache", "tmpfs", "secret", "ssh"}
_REMOTE = re.compile(r"[a-z]+://|[\w-]+@[\w.-]+:")


class BaseImage(NamedTuple):
    image: str  # with its variables expanded
    place: Place
    line: int | None  # where its instruction starts, from 0; None if the name cannot be replaced there
    flag: InstructionFlag | None = None  # the --from or --mount that names it
    starts_stage: bool = False
    is_from: bool = False  # a stage starts from it, on the platform being built
    is_optional: bool = False  # only a machine of some architecture would use it, so it may not exist
    arguments: tuple[str, ...] = ()  # the ARGs that its name is made of
    context: str = ""  # the Dockerfile's name for it, if it is a stand-in


class ContextPath(NamedTuple):
    pattern: str
    place: Place
    context: str = MAIN_CONTEXT
    excludes: tuple[str, ...] = ()
    keeps_parents: bool = False


class BuilderStage(NamedTuple):
    """A stage that runs commands, and whose layers are not the image's."""

    name: str  # as BuildKit shows it
    chain: frozenset[str]  # itself, and the stages that it starts from and the image does not


@dataclass
class Needs:
    images: list[BaseImage] = field(default_factory=list)
    sources: list[ContextPath] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)  # the ONBUILD lines that it leaves for its children
    overridden: set[str] = field(default_factory=set, compare=False)  # ARGs that a base image's ENV takes back
    builders: list[BuilderStage] = field(default_factory=list, compare=False)  # those that may be cached
    arguments: set[str] = field(default_factory=set, compare=False)  # the ARGs whose values a stage can see
    in_image: Self | None = field(default=None, compare=False)  # of the stages whose layers are the image's


@dataclass(frozen=True)
class Inheritance:
    """What base images add to a build's needs. It is stored among the settings, so that they need not be read again."""

    triggers: Mapping[str, list[str]] = field(default_factory=dict)  # by image: ONBUILD lines that read something
    env_names: frozenset[str] = frozenset()  # the variables that the base images set

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        prefix = formats.TRIGGERS_KEY.format(image="")
        triggers = {key.removeprefix(prefix): text for key, text in settings.items() if key.startswith(prefix)}
        env_names = frozenset(settings.get(formats.BASE_ENV_KEY, "").split())
        return cls({image: text.split("\n") for image, text in triggers.items()}, env_names)

    def settings(self) -> dict[str, str]:
        settings = {formats.TRIGGERS_KEY.format(image=name): "\n".join(lines) for name, lines in self.triggers.items()}
        if self.env_names:
            settings[formats.BASE_ENV_KEY] = " ".join(sorted(self.env_names))
        return settings


class Read(NamedTuple):
    """One source of a COPY or ADD, or one mount of a RUN."""

    pattern: str  # "." where it cannot be known: an input too many costs only time
    origin: str = ""  # a stage, an image or a named context, as written; else the main context
    flag: InstructionFlag | None = None  # which names the origin
    excludes: tuple[str, ...] = ()
    keeps_parents: bool = False


def reads_of(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    """Yield what a COPY, ADD or RUN reads. With a flag that pinbot does not know, that is everything."""
    if instruction.keyword not in _KNOWN_FLAGS:
        return
    reads = _run_mounts(instruction, expand) if instruction.keyword == "run" else _copy_sources(instruction, expand)
    if all(flag.name in _KNOWN_FLAGS[instruction.keyword] for flag in instruction.flags):
        yield from reads
    else:
        yield Read(".")
        yield from (Read(".", read.origin, read.flag) for read in reads)


def with_origin(flag: InstructionFlag, origin: str) -> str:
    """Return the value of a --from or --mount, changed to name another stage or image."""
    if flag.name == "from":
        return origin
    fields = [f"from={origin}" if field.lower().startswith("from=") else field for field in _mount_options(flag)]
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(fields)
    return text.getvalue()


def _copy_sources(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    flag = next(iter(instruction.flags_named("from")), None)
    excludes = tuple(flag.value for flag in instruction.flags_named("exclude"))
    has_parents = any(flag.value.lower() != "false" for flag in instruction.flags_named("parents"))
    for word in instruction.arguments()[:-1]:
        pattern = None if heredoc_in(word) else expand(word) or "."
        if pattern and not (instruction.keyword == "add" and _REMOTE.match(pattern)):
            # An unknown source stands for the whole context, but the excludes start at the source.
            is_known = pattern != "." or "$" not in word
            yield Read(pattern, flag.value if flag else "", flag, excludes if is_known else (), has_parents)
        elif flag and flag.value:
            yield Read(".", flag.value, flag)


def _run_mounts(instruction: Instruction, expand: Expand) -> Iterator[Read]:
    for flag in instruction.flags_named("mount"):
        options = {}
        for option in _mount_options(flag):
            key, _, value = option.partition("=")
            options["source" if key.lower() == "src" else key.lower()] = value
        kind = (expand(options.get("type", "bind")) or "").lower()
        if options.get("from") or kind not in _MOUNTS_WITHOUT_FILES:
            source = expand(options.get("source", "")) if kind in ("bind", "cache") else None
            yield Read(source or ".", options.get("from", ""), flag)


def _mount_options(flag: InstructionFlag) -> list[str]:
    """Return the comma-separated options of a --mount, or none if they are not valid CSV."""
    try:
        return next(csv.reader([flag.value]), [])
    except csv.Error:
        return []


def triggers_that_read(triggers: Iterable[str]) -> list[str]:
    """Return the ONBUILD lines that copy or mount something, sorted: no variable is known in them."""
    return sorted({each.text for each in _parse(triggers) if any(reads_of(each, partial(expand, variables={})))})


def names_set_by(triggers: Iterable[str], keyword: str = "env") -> set[str]:
    """Return the variables that the ENV (or ARG) instructions among ONBUILD lines set."""
    return {word.partition("=")[0] for each in _parse(triggers) if each.keyword == keyword for word in each.words()}


def _parse(triggers: Iterable[str]) -> list[Instruction]:
    """Parse ONBUILD lines, leaving out their heredocs."""
    return [Instruction.parse(text.partition("\n")[0], "\\", Place("")) for text in triggers]
