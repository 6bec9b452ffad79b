"""The image's programs are for the platform that it is labelled with."""

from __future__ import annotations

import posixpath
import re

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.oci.platforms import architecture
from pinbot.core.validation.gates.gate import Facts, Findings, Problem
from pinbot.util.text import one_line

REVISION = 1

_ALSO_RUNS = {"amd64": "386", "arm64": "arm"}
_DISTRIBUTION_FOLDERS = "/bin", "/sbin", "/usr/bin", "/usr/sbin"


def settings(recipe: Recipe, platform: str) -> object:
    return None


def judge(facts: Facts) -> Findings:
    own = architecture(facts.platform)
    for path, found in facts.binaries.items():
        runs_anyway = path != "/bin/sh" and found == _ALSO_RUNS.get(own)
        if found != own and not runs_anyway:
            yield Problem(f"it is labelled {facts.platform}, but its binaries are {found} ({one_line(path)})")
            return


def programs_to_read(image: PlatformImage) -> list[str]:
    """Paths whose architecture tells: the base's own programs, and what the image starts."""
    paths = ["/bin/sh", "/usr/bin/env"]
    commands = [image.settings.get("Entrypoint"), image.settings.get("Cmd")]
    for program, *_ in filter(None, commands):
        folders = [image.settings.get("WorkingDir") or "/"] if "/" in program else _path(image)
        paths += [posixpath.normpath(posixpath.join("/", folder, program)) for folder in folders]
    return list(dict.fromkeys(paths))


def folders_to_read(image: PlatformImage) -> list[str]:
    """Where on the PATH downloaded programs land. Under emulation, one for the host would pass every check."""
    folders = dict.fromkeys(posixpath.normpath(folder) for folder in _path(image))
    bins = [folder for folder in folders if re.fullmatch(r"/.*/s?bin", folder)]
    return [folder for folder in bins if folder not in _DISTRIBUTION_FOLDERS]


def _path(image: PlatformImage) -> list[str]:
    return image.env.get("PATH", "").split(":")
