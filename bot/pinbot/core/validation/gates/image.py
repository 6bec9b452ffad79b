"""The gates of every image: its platforms, the architecture of its programs, and its size."""

import posixpath
import re
from collections.abc import Collection

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.oci.platforms import architecture
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings
from pinbot.util.text import one_line, size

_ALSO_RUNS = {"amd64": "386", "arm64": "arm"}
_DISTRIBUTION_FOLDERS = "/bin", "/sbin", "/usr/bin", "/usr/sbin"


def judge_architecture(facts: Facts) -> Findings:
    """Fail if the image's programs are not for the platform that it is labelled with."""
    own = architecture(facts.platform)
    for path, found in facts.binaries.items():
        runs_anyway = path != "/bin/sh" and found == _ALSO_RUNS.get(own)
        if found != own and not runs_anyway:
            yield f"it is labelled {facts.platform}, but its binaries are {found} ({one_line(path)})"
            return


def programs_to_read(image: PlatformImage) -> list[str]:
    """Return the paths whose architecture tells: the base image's own programs, and what the image starts."""
    paths = ["/bin/sh", "/usr/bin/env"]
    commands = [image.settings.get("Entrypoint"), image.settings.get("Cmd")]
    for program, *_ in filter(None, commands):
        folders = [image.settings.get("WorkingDir") or "/"] if "/" in program else _path_folders(image)
        paths += [posixpath.normpath(posixpath.join("/", folder, program)) for folder in folders]
    return list(dict.fromkeys(paths))


def folders_to_read(image: PlatformImage) -> list[str]:
    """Return the PATH's folders for downloaded programs. Under emulation, one for the host would pass every check."""
    folders = dict.fromkeys(posixpath.normpath(folder) for folder in _path_folders(image))
    bins = [folder for folder in folders if re.fullmatch(r"/.*/s?bin", folder)]
    return [folder for folder in bins if folder not in _DISTRIBUTION_FOLDERS]


def _path_folders(image: PlatformImage) -> list[str]:
    return image.env.get("PATH", "").split(":")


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
