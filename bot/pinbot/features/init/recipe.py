"""Guesses a new recipe's context, platforms and build arguments, from its name and its Dockerfile."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from pinbot.core.inputs.context import within_context
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.globs import is_glob
from pinbot.core.inputs.needs import ContextPath
from pinbot.core.inputs.syntax import Instruction
from pinbot.core.inputs.tree import Tree, join, parent_of
from pinbot.core.oci.platforms import DEFAULT_PLATFORM, normalize_platform
from pinbot.errors import Refusal
from pinbot.features.init.data import DataKey, DataSearch, NewImage
from pinbot.features.init.files import OwnFiles
from pinbot.features.init.notes import Notes
from pinbot.util.text import first_few

_ARCHITECTURE = re.compile(r"(?:^|_)(aarch64|arm64|i[36]86|ppc64le|s390x|riscv64)$")
_SOME_ARM = re.compile(r"(?:^|_)arm(?:hf|v\d+l?)?$")
_SHARED_FOLDERS = ("docker", "dockerfile", "dockerfiles", ".docker", "ci", ".ci", ".github", ".devcontainer")
_PLACEHOLDER = re.compile(r"not[_-]?set|unset|undefined|change[_-]?me|required|placeholder|todo|tbd", re.IGNORECASE)
_PREDEFINED = re.compile(
    r"(?:TARGET|BUILD)(?:PLATFORM|OS|ARCH|VARIANT|OSVERSION|STAGE)|BUILDKIT_\w+|SOURCE_DATE_EPOCH|(?i:\w+_proxy)"
)
# A build argument stays in the image's history, so these are never looked for.
_SECRET = re.compile(r"token|secret|passw|credential|key$", re.IGNORECASE)


def guess_recipe(
    image: NewImage, files: OwnFiles, data: DataSearch, notes: Notes, *, is_pinned: bool
) -> dict[str, str]:
    """Return the keys of an image's INI section. If it `is_pinned` already, no platform is guessed."""
    name, path, listed_arguments = image
    recipe = {"dockerfile": path}
    content = files.read(path)
    try:
        dockerfile = Dockerfile(content, path)
        required = _required_arguments(dockerfile.instructions)
        # Any value lets the Dockerfile be followed. One that names files cannot be checked.
        stand_ins = dict.fromkeys(required, "*")
        sources = dockerfile.needs(stand_ins, "", DEFAULT_PLATFORM).sources
    except Refusal as error:
        notes.unsure(name, f"{error}; {error.help}")
        return recipe

    context, doubt = _guess_context(files.tree, parent_of(path), sources, dockerfile.instructions)
    if context != parent_of(path):
        recipe["context"] = context
    if doubt:
        notes.unsure(name, doubt)

    if not is_pinned:  # else the pinned image's platforms hold
        if platform := platform_in(name):
            recipe["platforms"] = platform
        elif _SOME_ARM.search(name):
            notes.unsure(name, "the name suggests ARM; if so, set 'platforms' to linux/arm64 or linux/arm/v7")

    given = listed_arguments.value if listed_arguments and isinstance(listed_arguments.value, dict) else {}
    lines = [listed_arguments.placeholder()] if listed_arguments else []
    lines += _argument_lines(name, [argument for argument in required if argument not in given], data, notes)
    if lines:
        recipe["args"] = "".join(f"\n{line}" for line in lines)

    for secret in _mounted_secrets(dockerfile.instructions):
        notes.unsure(name, f"the secret {secret} is mounted; to pass it, add 'secrets: id={secret},env=VARIABLE'")
    return recipe


def platform_in(name: str) -> str:
    """Return the platform that a name ends in, unless that is the usual one."""
    architecture = _ARCHITECTURE.search(name)
    return normalize_platform(f"linux/{architecture[1]}") if architecture else ""


def _guess_context(
    tree: Tree, own: str, sources: Sequence[ContextPath], instructions: Sequence[Instruction]
) -> tuple[str, str]:
    """Return the build context for a Dockerfile in the folder `own`, and any doubt about it."""
    above = [own, *map(str, PurePosixPath(own).parents)]
    folders = [folder for parent in above for folder in (parent, join(parent, "context")) if tree.exists(folder)]
    patterns = list(dict.fromkeys(within_context(source.pattern) for source in sources))
    missing = {
        folder: [pattern for pattern in patterns if pattern != "." and not tree.matching(join(folder, pattern))]
        for folder in folders
    }
    fewest = min(map(len, missing.values()))
    fitting = [folder for folder in folders if len(missing[folder]) == fewest]

    nearest = fitting[0]
    absent = [pattern for pattern in missing[nearest] if not is_glob(pattern)]
    if absent == [".git"]:
        return nearest, "it reads .git; add 'git: yes'"
    if absent:
        return nearest, f"the context '{nearest}' lacks {first_few(absent)}; correct 'context', or commit them"
    is_settled = len(fitting) == 1 or tree.exists(join(nearest, ".dockerignore"))
    if is_settled or not _copies_whole_context(sources, instructions):
        return nearest, ""

    chosen = _context_for_whole_copy(tree, own, fitting)
    other = nearest if chosen != nearest else fitting[-1]
    return chosen, f"all of the context is copied, which is taken to be '{chosen}'; or set 'context: {other}'"


def _copies_whole_context(sources: Sequence[ContextPath], instructions: Sequence[Instruction]) -> bool:
    # A source with a variable of unknown value also reads as ".", but says nothing of the context.
    lines = {source.place.line for source in sources if within_context(source.pattern) == "."}
    steps = [step for step in instructions if step.place.line in lines]
    return any(step.keyword == "run" or "$" not in "".join(step.arguments()[:-1]) for step in steps)


def _context_for_whole_copy(tree: Tree, own: str, fitting: list[str]) -> str:
    """Choose among the `fitting` contexts for `COPY .`: a service's `own` folder, but not a folder of Dockerfiles."""
    if join(own, "context") in fitting and own != ".":
        return join(own, "context")
    has_content = any("dockerfile" not in posixpath.basename(path).lower() for path in tree.below(own))
    is_shared = posixpath.basename(own).lower() in _SHARED_FOLDERS
    return "." if "." in fitting and (is_shared or not has_content) else fitting[0]


def _required_arguments(instructions: Sequence[Instruction]) -> list[str]:
    """Return the ARGs that have no default, or only one such as `notset`."""
    words = [word.partition("=") for step in instructions if step.keyword == "arg" for word in step.words()]
    optional = {name for name, equals, default in words if equals and not _PLACEHOLDER.fullmatch(default.strip("\"'"))}
    names = dict.fromkeys(name for name, _, _ in words if re.fullmatch(r"[A-Za-z_]\w*", name))
    return [name for name in names if name not in optional and not _PREDEFINED.fullmatch(name)]


def _argument_lines(image: str, arguments: list[str], data: DataSearch, notes: Notes) -> Iterator[str]:
    """Yield a line of `args` for each build argument that has one key in the data files."""
    without_value = []
    for name in arguments:
        keys = [] if _SECRET.search(name) else data.keys_named(name)
        if not keys:
            without_value.append(name)
        elif len({(key.path, key.names) for key in keys}) > 1:
            choices = first_few([f"{name}={key.placeholder()}" for key in keys])
            notes.unsure(image, f"{name} has several values; under 'args', write one of {choices}")
        else:
            yield f"{name}={_first_value(image, name, keys, notes)}"
    if without_value:
        remedy = "add 'NAME=value' lines under 'args', or 'NAME={file:PATH#QUERY}' for one that a file has"
        notes.unsure(image, f"nothing gives {first_few(without_value, 8)} a value; {remedy}")


def _first_value(image: str, argument: str, keys: list[DataKey], notes: Notes) -> str:
    """Return the placeholder for an argument's first value, and suggest an axis if there are more."""
    first = keys[0]
    count = len(first.value) if isinstance(first.value, list) else len(keys)
    if count > 1:
        axis = first.placeholder().replace("[0]", "[]")
        notes.unsure(image, f"{argument} is the first of {count} in {axis}; to build them all, make that an axis")
    return first.placeholder(0) if isinstance(first.value, list) else first.placeholder()


def _mounted_secrets(instructions: Sequence[Instruction]) -> list[str]:
    mounts = [flag.value.split(",") for step in instructions for flag in step.flags_named("mount")]
    options = [option for mount in mounts if "type=secret" in mount for option in mount]
    return list(dict.fromkeys(option.removeprefix("id=") for option in options if option.startswith("id=")))
