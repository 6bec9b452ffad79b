"""Which of the engine's images can go."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import STAMP, stamp_time
from pinbot.features.prune import rules as why
from pinbot.features.prune import tags
from pinbot.features.prune.listing import StoredBuild
from pinbot.features.prune.rules import Hold, Rules


@dataclass(frozen=True, eq=False)
class LocalImage:
    id: str
    references: tuple[Reference, ...]  # all its names, by tag and by digest
    build: StoredBuild
    size: int  # with the layers that other images share
    is_in_use: bool

    @property
    def time(self) -> int:
        return max([self.build.time, *(stamp_time(each.tag) for each in self.references)])


def hold_on(
    image: LocalImage, rules: Rules, repositories: Collection[Repository], pinned: Mapping[str, Hold]
) -> Hold | None:
    """None if it can go. `repositories` are the project's, and `pinned` has the identities of pinned builds."""
    hold = rules.against([image.build])
    if hold:
        return hold
    # A person's image that is built on one of pinbot's has the same labels, so only names tell them apart.
    foreign = [str(each) for each in image.references if not _is_own(each, image.build, rules, repositories)]
    if foreign or not image.references:
        return Hold(why.FOREIGN, foreign[0] if foreign else "<none>")
    if image.is_in_use:
        return Hold(why.IN_USE)

    hold = pinned.get(image.build.identity) or _by_name(image, rules)
    if hold:
        return hold
    if image.time >= rules.since:
        return Hold(why.YOUNG)
    if any(rules.is_live_cache(each.tag) for each in image.references):
        return Hold(why.CACHE)
    return None


def _by_name(image: LocalImage, rules: Rules) -> Hold | None:
    """This also spares the last copy of a pin that its registry has lost."""
    versions = {version for each in image.references for version in (each.tag, each.digest) if version}
    stamps = {found[0] for version in versions for found in re.finditer(STAMP, version)}
    return next(filter(None, map(rules.by_version.get, sorted(versions | stamps))), None)


def _is_own(reference: Reference, build: StoredBuild, rules: Rules, repositories: Collection[Repository]) -> bool:
    if reference.repository not in repositories:
        return False
    is_stamped = tags.fits_any(reference.tag, rules.templates)
    return not reference.tag or is_stamped or tags.is_of_build(reference.tag, build)
