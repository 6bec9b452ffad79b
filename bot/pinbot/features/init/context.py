"""Guesses a Dockerfile's build context from what it copies."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pinbot.core.inputs.context import within_context
from pinbot.core.inputs.globs import is_glob
from pinbot.core.inputs.needs import ContextPath
from pinbot.core.inputs.syntax import Instruction
from pinbot.core.inputs.tree import Tree, join, parent_of
from pinbot.util.text import first_few

_SHARED_FOLDERS = ("docker", "dockerfile", "dockerfiles", ".docker", "ci", ".ci", ".github", ".devcontainer")


class Guess(NamedTuple):
    folder: str
    doubt: str = ""


def guess_context(tree: Tree, path: str, sources: Sequence[ContextPath], instructions: Sequence[Instruction]) -> Guess:
    own = parent_of(path)
    above = [own, *map(str, PurePosixPath(own).parents)]
    folders = [each for folder in above for each in (folder, join(folder, "context")) if tree.exists(each)]
    named = list(dict.fromkeys(within_context(source.pattern) for source in sources))
    missing = {
        folder: [pattern for pattern in named if pattern != "." and not tree.matching(join(folder, pattern))]
        for folder in folders
    }
    fewest = min(map(len, missing.values()))
    fitting = [folder for folder in folders if len(missing[folder]) == fewest]

    nearest = fitting[0]
    absent = [pattern for pattern in missing[nearest] if not is_glob(pattern)]
    if absent:
        return Guess(nearest, f"the context '{nearest}' lacks {first_few(absent)}; correct 'context', or commit them")
    if len(fitting) == 1 or not _copies_all(sources, instructions) or tree.exists(join(nearest, ".dockerignore")):
        return Guess(nearest)

    chosen = _for_whole_copy(tree, path, fitting)
    other = nearest if chosen != nearest else fitting[-1]
    return Guess(chosen, f"all of the context is copied, which is taken to be '{chosen}'; or set 'context: {other}'")


def _copies_all(sources: Sequence[ContextPath], instructions: Sequence[Instruction]) -> bool:
    """A source with a variable of unknown value also reads as ".", but says nothing of the context."""
    lines = {source.place.line for source in sources if within_context(source.pattern) == "."}
    reading = [each for each in instructions if each.place.line in lines]
    return any(each.keyword == "run" or "$" not in "".join(each.arguments()[:-1]) for each in reading)


def _for_whole_copy(tree: Tree, path: str, fitting: list[str]) -> str:
    """A service's folder is its own context. A folder of Dockerfiles is not."""
    own = parent_of(path)
    if join(own, "context") in fitting and own != ".":
        return join(own, "context")
    has_content = any("dockerfile" not in posixpath.basename(each).lower() for each in tree.below(own))
    is_shared = posixpath.basename(own).lower() in _SHARED_FOLDERS
    return "." if "." in fitting and (is_shared or not has_content) else fitting[0]
