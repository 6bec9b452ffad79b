"""The keys of a new recipe, from its name and its Dockerfile."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.syntax import Instruction, ParsedDockerfile
from pinbot.core.inputs.tree import parent_of
from pinbot.core.oci.platforms import DEFAULT_PLATFORM, normalize_platform
from pinbot.errors import Refusal
from pinbot.features.init.arguments import argument_lines, declared
from pinbot.features.init.context import guess_context
from pinbot.features.init.data import Data, ListedImage
from pinbot.features.init.notes import Notes
from pinbot.features.init.tree import WorkTree

_ARCHITECTURE = re.compile(r"(?:^|_)(aarch64|arm64|i[36]86|ppc64le|s390x|riscv64)$")
_SOME_ARM = re.compile(r"(?:^|_)arm(?:hf|v\d+l?)?$")


def recipe_for(image: ListedImage, work: WorkTree, data: Data, notes: Notes, *, is_pinned: bool) -> dict[str, str]:
    name, path, listed_arguments = image
    recipe = {"dockerfile": path}
    content = work.read(path)
    try:
        instructions = ParsedDockerfile(content, path).instructions
        arguments = declared(instructions)
        # Any value lets the Dockerfile be followed. One that names files cannot be checked.
        stand_ins = {each: "*" for each, default in arguments.items() if default is None}
        sources = Dockerfile(content, path).needs(stand_ins, "", DEFAULT_PLATFORM).sources
    except Refusal as error:
        notes.unsure(name, f"{error}; {error.help}")
        return recipe

    context = guess_context(work.tree, path, sources, instructions)
    if context.folder != parent_of(path):
        recipe["context"] = context.folder
    if context.doubt:
        notes.unsure(name, context.doubt)

    if not is_pinned:  # else the pinned image's platforms hold
        recipe |= _platforms(name, notes)

    given = listed_arguments.value if listed_arguments and isinstance(listed_arguments.value, dict) else {}
    lines = [listed_arguments.use()] if listed_arguments else []
    lines += argument_lines(name, arguments, given, data, notes)
    if lines:
        recipe["args"] = "".join(f"\n{line}" for line in lines)

    for secret in _secrets(instructions):
        notes.unsure(name, f"the secret {secret} is mounted; to pass it, add 'secrets: id={secret},env=VARIABLE'")
    return recipe


def _platforms(name: str, notes: Notes) -> dict[str, str]:
    architecture = _ARCHITECTURE.search(name)
    if architecture:
        return {"platforms": normalize_platform(f"linux/{architecture[1]}")}
    if _SOME_ARM.search(name):
        notes.unsure(name, "the name suggests ARM; if so, set 'platforms' to linux/arm64 or linux/arm/v7")
    return {}


def _secrets(instructions: Sequence[Instruction]) -> list[str]:
    mounts = [flag.value.split(",") for each in instructions for flag in each.flags if flag.name == "mount"]
    options = [option for mount in mounts if "type=secret" in mount for option in mount]
    return list(dict.fromkeys(option.removeprefix("id=") for option in options if option.startswith("id=")))
