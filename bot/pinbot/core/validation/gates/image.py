"""The gates of every image: its platforms, the architecture of its programs, and its size."""

import posixpath
import re
from collections.abc import Collection, Iterator

from pinbot.core.config.recipes import Recipe
from pinbot.core.contents.table import Contents
from pinbot.core.oci.platforms import ALSO_RUNS, architecture
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings
from pinbot.util.text import one_line, size

_DISTRIBUTION_FOLDERS = "/bin", "/sbin", "/usr/bin", "/usr/sbin"


def judge_architecture(facts: Facts) -> Findings:
    """Fail if the image's programs are not for the platform that it is labelled with."""
    own = architecture(facts.platform)
    for path in _telling_programs(facts.contents):
        entry = facts.contents.files.get(path)
        found = entry.elf.architecture if entry and entry.elf else ""
        runs_anyway = path != "/bin/sh" and found == ALSO_RUNS.get(own)
        if found and found != own and not runs_anyway:
            yield f"it is labelled {facts.platform}, but its binaries are {found} ({one_line(path)})"
            return


def _telling_programs(contents: Contents) -> Iterator[str]:
    """Yield the paths whose architecture tells: the base image's programs, what the image starts, and downloads.

    Under emulation, a download for the host would pass every check.
    """
    settings, on_path = contents.image.settings, contents.image.env.get("PATH", "").split(":")
    yield from ("/bin/sh", "/usr/bin/env")
    for program, *_ in filter(None, (settings.get("Entrypoint"), settings.get("Cmd"))):
        folders = [settings.get("WorkingDir") or "/"] if "/" in program else on_path
        yield from (posixpath.normpath(posixpath.join("/", folder, program)) for folder in folders)
    for folder in map(posixpath.normpath, on_path):
        if re.fullmatch(r"/.*/s?bin", folder) and folder not in _DISTRIBUTION_FOLDERS:
            yield from (f"{folder}/{posixpath.basename(path)}" for path in contents.files.children(folder))


def judge_platforms(facts: Facts) -> Findings:
    """Fail if the image lacks a platform that it must have."""
    if facts.lacking_platforms:
        yield f"it lacks {', '.join(facts.lacking_platforms)}"


def lacking_platforms(recipe: Recipe, offered: Collection[str], pinned: Collection[str]) -> list[str]:
    """Return the platforms not `offered` that the recipe lists or, with none listed, that the pinned image has."""
    return [platform for platform in recipe.platforms or sorted(pinned) if platform not in offered]


def judge_max_size(facts: Facts) -> Findings:
    """Fail if the image's compressed layers exceed the recipe's `max_size`."""
    actual, most = facts.image.size, facts.recipe.max_size
    if not most or actual <= most:
        return
    if facts.is_local:
        yield Doubt(
            f"max_size ({size(most)} compressed) cannot be judged here: "
            f"it is {size(actual)} on disk, and only a push compresses it"
        )
    else:
        yield f"it is {size(actual)} compressed, {size(actual - most)} over max_size ({size(most)})"
