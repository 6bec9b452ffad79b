"""Tells which builds have the files and arguments of a base or a pull request, so that a run there could reuse them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import fingerprint, hash_of, own_settings
from pinbot.core.inputs.needs import Inheritance
from pinbot.errors import Refusal
from pinbot.features.prune.listing import Listing, StoredBuild
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot

_Own = tuple[dict[str, str], str]  # the settings, and the hash of the files


class BuildGroup(NamedTuple):
    """The builds of one image for which a tree gives the same own inputs."""

    sample: StoredBuild
    digests: dict[frozenset[tuple[str, str]], dict[str, set[str]]]  # by what they are built on, then by fingerprint


def group_builds(listings: Iterable[Listing]) -> list[BuildGroup]:
    groups: dict[str, BuildGroup] = {}
    for stored in (stored for listing in listings for stored in listing.manifests.values()):
        if build := stored.build:
            key = hash_of([build.name, _platforms(build), Inheritance.from_settings(build.settings).settings()])
            digests = groups.setdefault(key, BuildGroup(build, defaultdict(dict))).digests
            digests[frozenset(build.built_on.items())].setdefault(build.fingerprint, set()).add(stored.digest)
    return list(groups.values())


def _platforms(build: StoredBuild) -> list[str]:
    return build.settings.get(formats.PLATFORMS_KEY, build.platform).split(", ")


class TipInputs:
    def __init__(self, snapshot: Snapshot) -> None:
        self.config = snapshot.config
        self.pins = list(snapshot.pins.references().values())
        self._snapshot = snapshot

    def matching(self, groups: Iterable[BuildGroup]) -> set[str]:
        """The digests of the builds that have this tree's own inputs."""
        found: set[str] = set()
        for build, digests in groups:
            recipe = self.config.recipes.get(build.name)
            if not recipe or not recipe.dockerfile:
                continue
            own = self._read(recipe, recipe.platforms or _platforms(build), Inheritance.from_settings(build.settings))
            if own:
                settings, files_hash = own
                for built_on, by_fingerprint in digests.items():
                    found.update(by_fingerprint.get(fingerprint(settings | dict(built_on), files_hash), ()))
        return found

    def _read(self, recipe: Recipe, platforms: list[str], inheritance: Inheritance) -> _Own | None:
        args = {platform: recipe.args_for(platform) for platform in platforms}
        try:
            inputs = Inputs(self._snapshot, recipe, args, inheritance)
            return own_settings(inputs.settings({})), hash_of(inputs.files)
        except Refusal:  # as a bump of it would be
            return None
