"""Tells which builds have the own inputs of a base branch or a pull request, so that a run there could reuse them."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import expected_fingerprint, hash_of
from pinbot.core.inputs.needs import Inheritance
from pinbot.errors import Refusal
from pinbot.features.prune.listing import Listing, StoredBuild
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot


class BuildGroup(NamedTuple):
    """The builds of one image for which a tree gives the same own inputs."""

    sample: StoredBuild
    digests: dict[frozenset[tuple[str, str]], dict[str, set[str]]]  # by what they are built on, then by fingerprint


def group_builds(listings: Iterable[Listing]) -> list[BuildGroup]:
    """Return the listed builds in groups, so that a tree's inputs are read once for each group."""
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
        """Return the digests of the builds that have this tree's own inputs."""
        found: set[str] = set()
        for build, digests in groups:
            recipe = self.config.recipes.get(build.name)
            if not recipe or not recipe.dockerfile:
                continue
            platforms, inheritance = recipe.platforms or _platforms(build), Inheritance.from_settings(build.settings)
            with contextlib.suppress(Refusal):  # as a bump of it would be
                inputs = Inputs.of(self._snapshot, recipe, platforms, inheritance)
                settings = inputs.settings({})
                for built_on, by_fingerprint in digests.items():
                    expected = expected_fingerprint(settings, inputs.files_hash, dict(built_on))
                    found.update(by_fingerprint.get(expected, ()))
        return found
