"""What a Dockerfile takes from outside itself: images, and files of its context."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.inputs.shell_words import Unknown, expand, split_words
from pinbot.errors import Place, UsageError, suggest
from pinbot.util import limits

_HEREDOC = re.compile(r"""\d*<<(-?)(["']?)([^<\s"']+)\2""")
_REMOTE = re.compile(r"[a-z]+://|git@")


class BaseImage(NamedTuple):
    image: str  # with its variables expanded
    written: str
    lines: range  # of its instruction, from 0
    place: Place
    is_from: bool  # a stage starts from it, on the platform being built


class ContextPath(NamedTuple):
    pattern: str  # "." where a variable's value cannot be known: an input too many costs only time
    place: Place


@dataclass
class Needs:
    images: list[BaseImage] = field(default_factory=list)
    sources: list[ContextPath] = field(default_factory=list)


class _Instruction(NamedTuple):
    keyword: str
    flags: list[tuple[str, str]]
    rest: str
    lines: range
    place: Place


@dataclass
class _Stage(Needs):
    name: str = ""
    stages: list[str] = field(default_factory=list)  # those that it starts from, copies from or mounts
    variables: dict[str, str | None] = field(default_factory=dict)


class Dockerfile:
    def __init__(self, data: bytes, file: str) -> None:
        if len(data) > limits.DOCKERFILE_BYTES:
            raise UsageError("the Dockerfile is larger than 1 MB", "move its scripts into files", Place(file))
        self.file = file
        self._lines = data.decode("utf-8-sig", "surrogateescape").split("\n")
        self._instructions = list(self._parse())

    def needs(self, args: Mapping[str, str], target: str, platform: str) -> Needs:
        """What the stages that lead to the target use."""
        stages = self._stages(args, platform)
        by_name = {str(index): stage for index, stage in enumerate(stages)} | {s.name: s for s in stages if s.name}
        if not stages:
            raise UsageError("the Dockerfile has no FROM", "start it with one", Place(self.file))
        if target and target.lower() not in by_name:
            names = [stage.name for stage in stages if stage.name]
            raise UsageError(f"there is no stage named '{target}'", suggest(target, names), Place(self.file))
        needs, reached = Needs(), [by_name[target.lower()] if target else stages[-1]]
        for stage in reached:
            needs.images += [image for image in stage.images if image.is_from or image.image.lower() not in by_name]
            needs.sources += stage.sources
            for name in stage.stages:
                if name in by_name and not any(by_name[name] is other for other in reached):
                    reached.append(by_name[name])
        return needs

    def with_images(self, replacements: Mapping[BaseImage, str]) -> bytes:
        """The Dockerfile with other images named in it, on the same lines."""
        lines = list(self._lines)
        for base, image in replacements.items():
            text = "\n".join(lines[base.lines.start : base.lines.stop])
            lead = r"(\bfrom=)" if not re.match(r"\s*from\s", text, re.IGNORECASE) else r"(\s)"
            pattern = rf"{lead}{re.escape(base.written)}(?=[\s,\\`]|$)"
            text, found = re.subn(pattern, rf"\g<1>{image}", text, count=1)
            if not found:
                raise UsageError(f"cannot pin '{base.image}'", "write the image's name on one line", base.place)
            lines[base.lines.start : base.lines.stop] = text.split("\n")
        return "\n".join(lines).encode("utf-8", "surrogateescape")

    def _parse(self) -> Iterator[_Instruction]:
        escape = "\\"
        for line in self._lines:
            if not (directive := re.fullmatch(r"#\s*(\w+)\s*=\s*(\S+)\s*", line)):
                break
            escape = directive[2] if directive[1].lower() == "escape" else escape
        remaining = iter(enumerate(self._lines))
        pieces: list[str] = []
        first = 0
        for index, line in remaining:
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            first = first if pieces else index
            pieces.append(line.rstrip().removesuffix(escape))
            if line.rstrip().endswith(escape) and index + 1 < len(self._lines):
                continue
            instruction = _instruction("".join(pieces), range(first, index + 1), Place(self.file, first + 1))
            pieces = []
            if instruction.keyword in ("run", "copy", "add") and "<<" in instruction.rest:
                _skip_heredocs(instruction, remaining)
            yield instruction

    def _stages(self, args: Mapping[str, str], platform: str) -> list[_Stage]:
        system, arch, variant = [*platform.split("/"), ""][:3]
        outer: dict[str, str | None] = dict.fromkeys(("BUILDPLATFORM", "BUILDOS", "BUILDARCH", "BUILDVARIANT"))
        outer |= {"TARGETPLATFORM": platform, "TARGETOS": system, "TARGETARCH": arch, "TARGETVARIANT": variant}
        stages: list[_Stage] = []
        for instruction in self._instructions:
            if instruction.keyword == "from":
                stages.append(_start_stage(instruction, outer, stages))
            elif instruction.keyword == "arg":
                _declare(instruction, stages[-1].variables if stages else outer, outer, args, not stages)
            elif stages and instruction.keyword == "env":
                _assign(instruction, stages[-1].variables)
            elif stages and instruction.keyword in ("copy", "add"):
                _copy(instruction, stages[-1], outer)
            elif stages and instruction.keyword == "run":
                _mount(instruction, stages[-1], outer)
        return stages


def _instruction(text: str, lines: range, place: Place) -> _Instruction:
    # A trigger runs only in a later stage or image; counting it here is one input too many at worst.
    parts = re.match(r"\s*(?:onbuild\s+)?(\S*)((?:\s+--\S*)*)\s*(.*)", text, re.IGNORECASE | re.DOTALL)
    assert parts
    flags = [flag.removeprefix("--").partition("=") for flag in parts[2].split()]
    return _Instruction(parts[1].lower(), [(name, value) for name, _, value in flags], parts[3], lines, place)


def _skip_heredocs(instruction: _Instruction, lines: Iterator[tuple[int, str]]) -> None:
    for word in split_words(instruction.rest):
        if heredoc := _HEREDOC.fullmatch(word):
            indent = "\t" if heredoc[1] else ""
            if not any(line.rstrip("\r").lstrip(indent) == heredoc[3] for _, line in lines):
                raise UsageError(f"{word} is never closed", f"end it with a line '{heredoc[3]}'", instruction.place)


def _known(word: str, variables: Mapping[str, str | None], *, unset_is_empty: bool = False) -> str | None:
    try:
        return expand(word, variables, unset_is_empty=unset_is_empty)
    except Unknown:
        return None


def _image(written: str, instruction: _Instruction, variables: Mapping[str, str | None]) -> BaseImage:
    if not (image := _known(written, variables, unset_is_empty=True)):
        raise UsageError(
            f"cannot tell which image '{written}' is",
            "give its ARG a default, or a value under the recipe's 'args', where {image:NAME} names a parent",
            instruction.place,
        )
    is_from = instruction.keyword == "from" and "platform" not in dict(instruction.flags)
    return BaseImage(image, written, instruction.lines, instruction.place, is_from)


def _start_stage(instruction: _Instruction, outer: Mapping[str, str | None], earlier: list[_Stage]) -> _Stage:
    words = split_words(instruction.rest) or [""]
    base = _image(words[0], instruction, outer)
    stage = _Stage(name=words[2].lower() if len(words) > 2 else "")
    if parent := next((each for each in earlier if each.name == base.image.lower()), None):
        stage.stages.append(parent.name)
        stage.variables = dict(parent.variables)
    elif base.image != "scratch":
        stage.images.append(base)
    return stage


def _declare(
    instruction: _Instruction,
    variables: dict[str, str | None],
    outer: Mapping[str, str | None],
    args: Mapping[str, str],
    is_global: bool,
) -> None:
    for word in split_words(instruction.rest):
        name, equals, default = word.partition("=")
        if variables.get(f"env {name}"):  # ENV outranks ARG
            continue
        if name in args:
            variables[name] = args[name]
        elif equals:
            variables[name] = _known(default, variables, unset_is_empty=is_global)
        elif name in outer:
            variables[name] = outer[name]


def _assign(instruction: _Instruction, variables: dict[str, str | None]) -> None:
    words = split_words(instruction.rest)
    if words and "=" not in words[0]:
        words = [f"{words[0]}={' '.join(words[1:])}"]
    values = {name: _known(value, variables) for name, _, value in (word.partition("=") for word in words)}
    variables |= values | {f"env {name}": "set" for name in values}


def _use(written: str, instruction: _Instruction, stage: _Stage, outer: Mapping[str, str | None]) -> None:
    """Note a `from=`, which names a stage or an image; only the whole file tells which."""
    base = _image(written, instruction, {**outer, **stage.variables})
    stage.stages.append(base.image.lower())
    if base.image != "scratch":
        stage.images.append(base)


def _copy(instruction: _Instruction, stage: _Stage, outer: Mapping[str, str | None]) -> None:
    if origin := dict(instruction.flags).get("from"):
        _use(origin, instruction, stage, outer)
        return
    try:
        words = [str(word) for word in json.loads(instruction.rest)] if instruction.rest[:1] == "[" else None
    except ValueError:
        words = None
    for word in (words or split_words(instruction.rest))[:-1]:
        pattern = _known(word, stage.variables) or "."
        if not _HEREDOC.fullmatch(word) and not _REMOTE.match(pattern):
            stage.sources.append(ContextPath(pattern, instruction.place))


def _mount(instruction: _Instruction, stage: _Stage, outer: Mapping[str, str | None]) -> None:
    for flag, value in instruction.flags:
        options = {key.lower(): text for key, _, text in (part.partition("=") for part in value.split(","))}
        if flag == "mount" and options.get("from"):
            _use(options["from"], instruction, stage, outer)
        elif flag == "mount" and options.get("type", "bind") == "bind":
            source = options.get("source") or options.get("src") or "."
            stage.sources.append(ContextPath(_known(source, stage.variables) or ".", instruction.place))
