"""Lists the engine's images that have pinbot's labels, and removes one."""

from __future__ import annotations

import json

from pinbot.core.formats import STAMP_LABEL
from pinbot.core.oci.manifest import Json, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.features.prune.listing import StoredBuild
from pinbot.features.prune.local import LocalImage
from pinbot.services.docker.local import docker, output_of
from pinbot.util.text import one_line


def labelled_images() -> list[LocalImage]:
    listed = output_of(docker("image", "ls", "--quiet", "--no-trunc", f"--filter=label={STAMP_LABEL}"))
    containers = output_of(docker("container", "ls", "--all", "--quiet"))
    used = {about["Image"] for about in _inspect("container", containers.split())}
    images = [_image(about, about["Id"] in used) for about in _inspect("image", listed.split())]
    return [image for image in images if image]


def remove_image(image: LocalImage) -> None:
    """By its names, and without force: the engine keeps one that has got a container or another name since."""
    for reference in sorted(image.references, key=lambda each: not each.tag):
        if [about["Id"] for about in _inspect("image", [str(reference)])] != [image.id]:
            continue  # it went with the last tag, or names a newer build now
        done = docker("image", "rm", str(reference))
        if done.returncode:
            raise Refusal(f"the engine keeps {reference}: {one_line(done.stderr)}", "remove what uses it first")


def _inspect(kind: str, names: list[str]) -> list[Json]:
    """Less those that are gone."""
    if not names:
        return []
    done = docker(kind, "inspect", *dict.fromkeys(names))
    only_missing = done.stderr and all("no such" in line.lower() for line in done.stderr.splitlines())
    found: list[Json] = json.loads(done.stdout if only_missing else output_of(done))
    return found


def _image(about: Json, is_in_use: bool) -> LocalImage | None:
    platform = platform_of({"os": about["Os"], "architecture": about["Architecture"], "variant": about.get("Variant")})
    build = StoredBuild.of(about["Config"].get("Labels") or {}, platform)
    names = dict.fromkeys([*(about["RepoTags"] or []), *(about["RepoDigests"] or [])])
    references = tuple(Reference.parse(name) for name in names if "<none>" not in name)
    return LocalImage(about["Id"], references, build, about["Size"], is_in_use) if build else None
