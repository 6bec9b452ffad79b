"""Finds the images that changes to the repository have left behind their pins, for --changed."""

from __future__ import annotations

from collections.abc import Iterable

from pinbot.core import formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import (
    changes,
    hash_of,
    inputs_label,
    is_built_from,
    own_settings,
    stored_digests,
    stored_settings,
)
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.pipeline.plan.present import Present
from pinbot.project.history import History
from pinbot.services.git.repository import Commit
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, parallel_map


class Changes:
    def __init__(self, present: Present, snapshot: Snapshot, history: History) -> None:
        self._present = present
        self._project = present.project
        self._config = present.config
        self._snapshot = snapshot
        self._history = history
        self._snapshots: Once[Snapshot] = Once()

    def among(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Why each of these images, or of their ancestors, has changed. Those that have not are left out."""
        graph = self._config.graph
        relevant = graph.reach(names, parents=self._config.recipes)
        found = dict(zip(relevant, parallel_map(self._reasons_or_error, relevant), strict=True))
        changed = {name: reasons for name, reasons in found.items() if reasons}
        for child in graph.descendants(list(changed)):
            if child in found and child not in changed:
                parents = [parent for parent in graph.parents(child) if parent in changed]
                changed[child] = [f"parent {parent} changed" for parent in parents]
        return changed

    def reasons(self, name: str) -> list[str]:
        """How an image's own files, arguments and settings differ from its pin's."""
        recipe = self._config.recipes[name]
        if not recipe.dockerfile and not recipe.follow:
            return []
        if name not in self._config.pinned:
            return ["it has no pin yet"]
        if recipe.follow:  # a new image there is no change to this repository, but another tag to follow is
            tag = self._config.pinned[name].tag
            is_other = recipe.moving_tag and tag and tag != recipe.moving_tag
            return [f"it follows {recipe.moving_tag}, and its pin has {tag}"] if is_other else []
        pinned = self._present.pinned(name)
        inputs = self._inputs(self._snapshot, recipe, pinned)
        digests = stored_digests(pinned) if pinned else None
        if not pinned or digests is None:
            return self._since_pin_moved(recipe, inputs, pinned)
        if is_built_from(pinned, inputs.settings({}), hash_of(inputs.files)):
            return []
        settings = own_settings(inputs.settings({})) | digests
        return inputs.changes_since(pinned.label(formats.INPUTS_LABEL), settings)

    def outdates_proposal(self, name: str) -> bool:
        """Whether the image that waits for a pin was built from other inputs than the tree's."""
        recipe = self._config.recipes.get(name)
        try:
            image = self._present.waiting_image(name)
            if not recipe or not recipe.dockerfile or not image or not image.fingerprint:
                return False
            inputs = self._inputs(self._snapshot, recipe, image)
        except (Refusal, ServiceError):
            return True
        return not is_built_from(image, inputs.settings({}), hash_of(inputs.files))

    def _reasons_or_error(self, name: str) -> list[str]:
        """An image that cannot be compared counts as changed. Planning it then reports the trouble."""
        try:
            return self.reasons(name)
        except (Refusal, ServiceError) as error:
            return [error.message]

    def _since_pin_moved(self, recipe: Recipe, inputs: Inputs, pinned: Image | None) -> list[str]:
        """For a pin that stores no inputs, they are taken from the commit that last moved it."""
        git = self._project.git
        if not git.find("HEAD"):
            return ["nothing is committed yet"]
        moves = self._history.of(recipe.name)
        is_committed = moves and moves[-1].pin == self._config.pinned[recipe.name]
        commit = moves[-1].commit if is_committed else git.head
        if not commit.parents and git.is_shallow():
            return ["this clone lacks the commit that last moved its pin"]

        since = f"since its pin moved in {commit.id[:9]}"
        try:
            then = self._inputs(self._at(commit), self._first_recipe(recipe, commit), pinned)
        except PinbotError:
            return [f"its Dockerfile or its files were added {since}"]
        stored = inputs_label(own_settings(then.settings({})), then.files, then.private)
        reasons = changes(stored, own_settings(inputs.settings({})), inputs.files, inputs.sources, inputs.private)
        return [f"{reason} {since}" for reason in reasons]

    def _first_recipe(self, recipe: Recipe, commit: Commit) -> Recipe:
        """The recipe at a commit. A project that adopted pinbot later has only the first one that it wrote."""
        ini = self._project.location.in_repository
        later = self._project.git.log("--first-parent", "--reverse", f"{commit.id}..HEAD", "--", ini)
        for version in (commit, *later):
            try:
                found = self._at(version).config.recipes.get(recipe.name)
            except PinbotError:
                continue
            if found and found.dockerfile:
                return found
        return recipe

    def _at(self, commit: Commit) -> Snapshot:
        return self._snapshots.get(commit.tree, lambda: Snapshot(self._project, commit.tree))

    def _inputs(self, snapshot: Snapshot, recipe: Recipe, image: Image | None) -> Inputs:
        platforms = recipe.platforms or (sorted(image.platforms) if image else [DEFAULT_PLATFORM])
        args = {platform: recipe.args_for(platform) for platform in platforms}
        stored = stored_settings(image.label(formats.INPUTS_LABEL)) if image else {}
        return Inputs(snapshot, recipe, args, Inheritance.from_settings(stored))
