"""Tells which builds have the files and arguments that a base's tip has, so that a bump there could reuse them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from pinbot.core import formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import fingerprint, hash_of
from pinbot.core.inputs.inheritance import Inheritance
from pinbot.core.inputs.own_inputs import own_settings
from pinbot.core.pruning.listing import StoredBuild
from pinbot.errors import Refusal
from pinbot.project.inputs import Inputs
from pinbot.project.snapshot import Snapshot
from pinbot.util.parallel import Once

_Own = tuple[dict[str, str], str]  # the settings, and the hash of the files


class TipInputs:
    def __init__(self, snapshot: Snapshot) -> None:
        self.config = snapshot.config
        self._snapshot = snapshot
        self._own: Once[_Own | None] = Once()

    def matching(self, builds: Mapping[str, StoredBuild]) -> set[str]:
        """Takes builds by their digests, and gives digests."""
        return {digest for digest, build in builds.items() if self._matches(build)}

    def _matches(self, build: StoredBuild) -> bool:
        recipe = self.config.recipes.get(build.name)
        if not recipe or not recipe.dockerfile:
            return False
        platforms = recipe.platforms or build.settings.get(formats.PLATFORMS_KEY, build.platform).split(", ")
        inheritance = Inheritance.from_settings(build.settings)
        key = hash_of([build.name, platforms, inheritance.settings()])
        own = self._own.get(key, partial(self._read, recipe, platforms, inheritance))
        if not own:
            return False
        settings, files_hash = own
        return build.fingerprint == fingerprint(settings | build.built_on, files_hash)

    def _read(self, recipe: Recipe, platforms: list[str], inheritance: Inheritance) -> _Own | None:
        args = {platform: recipe.args_for(platform) for platform in platforms}
        try:
            inputs = Inputs(self._snapshot, recipe, args, inheritance)
            return own_settings(inputs.settings({})), hash_of(inputs.files)
        except Refusal:  # as a bump of it would be
            return None
