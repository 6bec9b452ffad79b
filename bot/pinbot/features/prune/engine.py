"""Lists pinbot's images in the local engine, says which stay, and removes one."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pinbot.core import formats
from pinbot.core.oci.manifest import Json, platform_of
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import STAMP, stamp_time
from pinbot.errors import Refusal
from pinbot.features.prune import rules as why
from pinbot.features.prune.bundles import StoredBuild, fits_any
from pinbot.features.prune.rules import Hold, Rules
from pinbot.services.docker.cli import docker, inspect, output_of
from pinbot.services.registry.client import Registry
from pinbot.services.registry.images import find_image
from pinbot.store.local import local_repository
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line

_OF_TRY = formats.LOCAL_REPOSITORY.partition("{")[0]


@dataclass(frozen=True, eq=False)
class LocalImage:
    id: str
    references: tuple[Reference, ...]  # all its names, by tag and by digest
    build: StoredBuild
    size: int  # with the layers that other images share
    is_in_use: bool

    @property
    def time(self) -> int:
        return max([self.build.time, *(stamp_time(name.tag) for name in self.references)])


def judge_engine(
    images: list[LocalImage], rules: Rules, remote: set[Repository], root: Path, registry: Registry
) -> dict[LocalImage, Hold | None]:
    """Return this project's local images, each with why it stays or None. `remote` has the project's repositories."""
    images = [image for image in images if not rules.why_not_ours([image.build])]
    own = remote | {local_repository(root, name).repository for name in rules.names}
    if rules.source:  # then the label tells that another checkout's are this project's too
        own |= {name.repository for image in images for name in image.references if name.name.startswith(_OF_TRY)}

    unheld = [image for image in images if not why_kept(image, rules, own, {})]
    may_be_pinned = any(name.repository in remote for image in unheld for name in image.references)
    pinned = _pinned_builds(registry, rules, remote) if may_be_pinned else {}
    images.sort(key=lambda image: image.time, reverse=True)  # so children come before their parents
    return {image: why_kept(image, rules, own, pinned) for image in images}


def why_kept(
    image: LocalImage, rules: Rules, repositories: Collection[Repository], pinned: Mapping[str, Hold]
) -> Hold | None:
    """Return why an image stays, or None. `repositories` are the project's; `pinned` is by a build's identity."""
    if hold := rules.why_not_ours([image.build]):
        return hold
    if image.build.name in rules.unselected:
        return Hold(why.NOT_SELECTED)
    # A person's image that is built on one of pinbot's has the same labels, so only names tell them apart.
    foreign = [str(name) for name in image.references if not _is_own(name, image.build, rules, repositories)]
    if foreign or not image.references:
        return Hold(why.FOREIGN, foreign[0] if foreign else "<none>")
    if image.is_in_use:
        return Hold("used by a container")
    if hold := pinned.get(image.build.identity) or _hold_by_name(image, rules):
        return hold
    if image.time >= rules.since:
        return Hold(why.YOUNG)
    if any(rules.is_live_cache(name.tag) for name in image.references):
        return Hold(why.CACHE)
    return None


def _hold_by_name(image: LocalImage, rules: Rules) -> Hold | None:
    """Return the hold on one of an image's tags or digests. It may be the last copy of a pin that the registry lost."""
    versions = {version for name in image.references for version in (name.tag, name.digest) if version}
    stamps = {found[0] for version in versions for found in re.finditer(STAMP, version)}
    return next(filter(None, map(rules.holds_by_version.get, sorted(versions | stamps))), None)


def _is_own(reference: Reference, build: StoredBuild, rules: Rules, repositories: Collection[Repository]) -> bool:
    is_own_tag = fits_any(reference.tag, rules.templates) or build.is_pushed_as(reference.tag)
    return reference.repository in repositories and (is_own_tag or not reference.tag)


def _pinned_builds(registry: Registry, rules: Rules, repositories: Collection[Repository]) -> dict[str, Hold]:
    """Return the hold on each build that is pinned in these repositories, by its identity."""
    pins = [pin for pin in rules.pins if pin.repository in repositories]
    holds: dict[str, Hold] = {}
    for pin, image in zip(pins, parallel_map(partial(find_image, registry), pins), strict=True):
        for platform, part in image.platforms.items() if image else ():
            if build := StoredBuild.from_labels(part.labels, platform):
                holds.setdefault(build.identity, rules.pins[pin])
    return holds


def labelled_images() -> list[LocalImage]:
    """Return the engine's images that have pinbot's stamp label."""
    listed = output_of(docker("image", "ls", "--quiet", "--no-trunc", f"--filter=label={formats.STAMP_LABEL}"))
    containers = output_of(docker("container", "ls", "--all", "--quiet"))
    used = {about["Image"] for about in inspect("container", *containers.split())}
    images = [_parse_image(about, about["Id"] in used) for about in inspect("image", *listed.split())]
    return [image for image in images if image]


def remove_image(image: LocalImage) -> None:
    """Remove an image by its names, without force, so that one that has got a container or another name stays."""
    for reference in sorted(image.references, key=lambda name: not name.tag):
        if [about["Id"] for about in inspect("image", str(reference))] != [image.id]:
            continue  # it went with the last tag, or names a newer build now
        done = docker("image", "rm", str(reference))
        if done.returncode:
            raise Refusal(f"the engine keeps {reference}: {one_line(done.stderr)}", "remove what uses it first")


def _parse_image(about: Json, is_in_use: bool) -> LocalImage | None:
    platform = platform_of({"os": about["Os"], "architecture": about["Architecture"], "variant": about.get("Variant")})
    build = StoredBuild.from_labels(about["Config"].get("Labels") or {}, platform)
    names = dict.fromkeys([*(about["RepoTags"] or []), *(about["RepoDigests"] or [])])
    references = tuple(Reference.parse(name) for name in names if "<none>" not in name)
    return LocalImage(about["Id"], references, build, about["Size"], is_in_use) if build else None
