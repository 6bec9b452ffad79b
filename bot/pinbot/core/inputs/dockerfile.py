"""A Dockerfile: what it needs, and its text with the images pinned."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from pinbot.core.inputs.needs import MAIN_CONTEXT, BaseImage, ContextPath, Inheritance, Needs, with_origin
from pinbot.core.inputs.stages import Stages, unnamed_stage
from pinbot.core.inputs.syntax import Instruction, ParsedDockerfile
from pinbot.errors import Place, Refusal
from pinbot.util.text import one_line

FRONTEND_ARGUMENT = "BUILDKIT_SYNTAX"  # it outranks `# syntax=`

_KEYWORDS = {
    *("add", "arg", "cmd", "copy", "entrypoint", "env", "expose", "from", "healthcheck", "label"),
    *("maintainer", "onbuild", "run", "shell", "stopsignal", "user", "volume", "workdir"),
}
_DOCKERS_FRONTEND = re.compile(r"/dockerfile(?:-upstream)?(?:[:@]|$)")  # or a mirror of it


class Dockerfile(ParsedDockerfile):
    def needs(
        self,
        args: Mapping[str, str],
        target: str,
        platform: str,
        contexts: Collection[str] = (),
        inheritance: Inheritance | None = None,
        stand_ins: Mapping[str, str] | None = None,
    ) -> Needs:
        """Return the images and context paths that a build of this target reads, on one platform."""
        frontend = self._frontend(args)
        unknown = next((each for each in self.instructions if each.keyword not in _KEYWORDS), None)
        if unknown and not frontend:
            raise Refusal(
                f"'{one_line(unknown.text.split()[0], 40)}' is not an instruction",
                "if it belongs to the line above, end that with a backslash",
                unknown.place,
            )
        stages = Stages(self, args, target, platform, contexts, inheritance or Inheritance(), stand_ins or {})
        needs = stages.needs()
        if frontend:
            needs.images.append(frontend)
            if unknown or not _DOCKERS_FRONTEND.search(frontend.image):  # then it may read anything
                needs.sources += [ContextPath(".", frontend.place, name) for name in (MAIN_CONTEXT, *contexts)]
        return needs

    def with_images(self, replacements: Mapping[BaseImage, str]) -> bytes:
        """Return the Dockerfile with its images replaced. A changed instruction is joined on its last line."""
        by_line: dict[int | None, dict[BaseImage, str]] = defaultdict(dict)
        for base, image in replacements.items():
            by_line[base.line][base] = image

        lines = list(self.lines)
        if self.syntax and self.syntax.line in by_line:
            (image,) = by_line[self.syntax.line].values()
            lines[self.syntax.line] = " ".join([f"# syntax={image}", *self.syntax.value.split(" ")[1:]])
        for instruction in self.instructions:
            if instruction.lines.start in by_line:
                _replace_lines(lines, instruction, _with_other_images(instruction, by_line[instruction.lines.start]))
        return _encode(lines)

    def with_stage_names(self) -> bytes:
        """Return the Dockerfile with a name for every stage, since only a named one can be a target."""
        lines = list(self.lines)
        starts = [each for each in self.instructions if each.keyword == "from"]
        for number, start in enumerate(starts):
            if len(start.arguments()) == 1:
                _replace_lines(lines, start, f"{start.text} AS {unnamed_stage(number)}")
        return _encode(lines)

    def _frontend(self, args: Mapping[str, str]) -> BaseImage | None:
        """Return the image that BuildKit hands the Dockerfile to, in place of its own reader."""
        if args.get(FRONTEND_ARGUMENT, "").strip():
            return BaseImage(args[FRONTEND_ARGUMENT].split()[0], Place(self.file), line=None)
        if syntax := self.syntax:
            return BaseImage(syntax.value.split(" ")[0], Place(self.file, syntax.line + 1), syntax.line)
        return None


def _replace_lines(lines: list[str], instruction: Instruction, text: str) -> None:
    lines[instruction.lines.start : instruction.lines.stop] = [""] * (len(instruction.lines) - 1) + [text]


def _encode(lines: list[str]) -> bytes:
    return "\n".join(lines).encode("utf-8", "surrogateescape")


def _with_other_images(instruction: Instruction, images: Mapping[BaseImage, str]) -> str:
    if instruction.keyword == "from":
        (image,) = images.values()
        head = instruction.text.removesuffix(instruction.rest)
        return head + " ".join([image, *instruction.arguments()[1:]])
    return instruction.with_flags(
        {base.flag: with_origin(base.flag, image) for base, image in images.items() if base.flag}
    )
