"""A site is one version, with all the images that have it from the same place. They move together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.upgrade import CUDA
from pinbot.errors import Refusal, UsageError
from pinbot.features.upgrade.reading import Reading
from pinbot.features.upgrade.spots import Finder, Spot, VersionUse
from pinbot.features.upgrade.versions import Version


class Site(NamedTuple):
    uses: list[VersionUse]
    spots: list[Spot]

    @property
    def lead(self) -> VersionUse:
        """The one whose newer versions are looked for: a base, if there is one, with the most numbers."""
        return max(self.uses, key=lambda use: (bool(use.base), len(use.version.parts)))

    @property
    def subject(self) -> str:
        return self.lead.subject if all(use.base for use in self.uses) else CUDA

    @property
    def users(self) -> list[str]:
        return sorted({use.recipe.name for use in self.uses})


def uses_of(reading: Reading, recipe: Recipe) -> tuple[list[VersionUse], list[Reference]]:
    """Also the bases whose tags hold no version."""
    uses, unversioned = [], []
    if recipe.cuda:
        parts = tuple(recipe.cuda.split("."))
        uses.append(VersionUse(recipe, Version(".".join("#" for _ in parts), parts)))
    pinned = {pin.repository for pin in reading.config.pinned.values()}
    for index, base in enumerate(reading.bases(recipe)):
        try:
            reference = Reference.parse(base.use.image, base.use.place)
        except UsageError as error:  # which would stop every image
            raise Refusal(error.message, error.help, error.place) from None
        version = Version.of(reference.tag)
        is_own_build = stamp_time(reference.tag) and reference.repository in pinned  # only its pin says which is due
        if version and not is_own_build:
            uses.append(VersionUse(recipe, version, reference, index))
        else:
            unversioned.append(reference)
    return uses, unversioned


def sites_of(finder: Finder, uses: list[VersionUse], is_cuda_image: Callable[[Reference], bool]) -> list[Site]:
    sites: dict[int, Site] = {}
    owners: dict[Hashable, int] = {}  # the number of a site, by what ties a use to it
    for number, use in enumerate(uses):
        site = Site([use], finder.spots(use))
        ties = [*(spot.span for spot in site.spots), *_ties(use, is_cuda_image)]
        tied = {owners[tie] for tie in ties if tie in owners}
        for other in sorted(tied, reverse=True):
            earlier = sites.pop(other)
            site = Site(earlier.uses + site.uses, list(dict.fromkeys(earlier.spots + site.spots)))
        first = min(tied, default=number)
        if len(tied) > 1:
            owners = {tie: first if owner in tied else owner for tie, owner in owners.items()}
        owners |= dict.fromkeys(ties, first)
        sites[first] = site
    return [sites[number] for number in sorted(sites)]


def _ties(use: VersionUse, is_cuda_image: Callable[[Reference], bool]) -> Iterator[Hashable]:
    """An image's stages keep to one version of a base. Its `cuda` keeps to its base's, and to its parents'."""
    recipe, release = use.recipe, use.version.parts[:2]
    if use.base:
        yield recipe.name, use.base.repository, use.version.parts
    if not use.base or (release == tuple(recipe.cuda.split(".")[:2]) and is_cuda_image(use.base)):
        yield from ((name, CUDA, release) for name in (recipe.name, *recipe.parents))
    elif "cuda" in use.base.repository.path:  # for a child that has a `cuda`, where its parent has none
        yield recipe.name, CUDA, release
