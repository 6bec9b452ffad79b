"""Chooses the commit that an image's tag and `revision` label name: one that holds the image's inputs."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, UsageError
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.tree.source import Source


def with_revisions(source: Source, items: list[ImagePlan]) -> list[ImagePlan]:
    """Return the items with `commit` set for each build whose inputs HEAD does not hold."""
    return [
        replace(item, commit=source.revision(partial(_holds, item=item))) if item.action == Action.BUILD else item
        for item in items
    ]


def _holds(snapshot: Snapshot, item: ImagePlan) -> bool:
    try:
        recipe = snapshot.config.recipes.get(item.name)
        if not recipe or not recipe.dockerfile:
            return False
        args = {platform: recipe.args_for(platform) for platform in item.platforms}
        inputs = Inputs(snapshot, recipe, args, Inheritance.from_settings(item.settings))
    except (UsageError, Refusal):
        return False
    return hash_of(inputs.files) == item.files_hash and inputs.settings(item.bases) == item.settings
