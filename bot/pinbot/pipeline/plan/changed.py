"""Finds the images whose own inputs are not their pins', for --changed, --candidate, `try` and `check`."""

from collections.abc import Iterable

from pinbot.core import formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import changes, inputs_label, own_hash, stored_digests
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.manifest import Image
from pinbot.core.plan import ImagePlan
from pinbot.errors import PinbotError, Refusal, ServiceError, UsageError
from pinbot.pipeline.plan import decide
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.project.history import History
from pinbot.services.git.repository import Commit
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, parallel_map


class Changes:
    def __init__(self, gatherer: Gatherer, snapshot: Snapshot, history: History) -> None:
        self._gatherer = gatherer
        self._ini = gatherer.clone.ini
        self._config = gatherer.config
        self._snapshot = snapshot
        self._history = history
        self._snapshots: Once[Snapshot] = Once()

    def among(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Return, by name, why each of these images and their ancestors has changed. Unchanged ones are left out."""
        graph = self._config.graph
        relevant = graph.reach(names, parents=self._config.recipes)
        changed: dict[str, list[str]] = {}
        for name, own in zip(relevant, parallel_map(self._reasons_or_error, relevant), strict=True):
            if reasons := own or [f"parent {parent} changed" for parent in graph.parents(name) if parent in changed]:
                changed[name] = reasons
        return changed

    def reasons(self, name: str, *, offline: bool = False) -> list[str]:
        """Return how an image's own files, arguments and settings differ from its pin's.

        If the pinned image stores no inputs, or is not read as it is `offline`, they are taken from git's history.
        """
        recipe, pin = self._config.recipes[name], self._config.pinned.get(name)
        if not recipe.dockerfile and not recipe.follow:
            return []
        if not pin:
            return [decide.NO_PIN]
        if recipe.follow:  # a new image there is no change to this repository, but another tag to follow is
            is_other = recipe.moving_tag and pin.tag and pin.tag != recipe.moving_tag
            return [f"it follows {recipe.moving_tag}, and its pin has {pin.tag}"] if is_other else []
        pinned = None if offline else self._gatherer.pinned(name)
        inputs = Inputs.like(self._snapshot, recipe, pinned)
        if not pinned or (digests := stored_digests(pinned)) is None:
            return self._since_pin_moved(recipe, inputs, pinned)
        if inputs.match(pinned):
            return []
        return inputs.changes_since(pinned.label(formats.INPUTS_LABEL), inputs.settings({}) | digests)

    def outdates_proposal(self, name: str) -> bool:
        """Return whether a pin's proposed image was built from other inputs than the tree's, or cannot be compared."""
        recipe = self._config.recipes[name]
        try:
            image = self._gatherer.waiting_image(name)
            if not recipe.dockerfile or not image or not image.fingerprint:
                return False
            inputs = Inputs.like(self._snapshot, recipe, image)
        except (Refusal, ServiceError):
            return True
        return not inputs.match(image)

    def _reasons_or_error(self, name: str) -> list[str]:
        """Return an image's reasons. One that cannot be compared counts as changed, and planning it tells why."""
        try:
            return self.reasons(name)
        except (Refusal, ServiceError) as error:
            return [error.message]

    def _since_pin_moved(self, recipe: Recipe, inputs: Inputs, pinned: Image | None) -> list[str]:
        """Return how the inputs differ from those at the commit that last moved the pin."""
        git = self._ini.git
        if not git.find("HEAD"):
            return ["nothing is committed yet"]
        moves = self._history.of(recipe.name)
        is_committed = moves and moves[-1].pin == self._config.pinned[recipe.name]
        commit = moves[-1].commit if is_committed else git.head
        if not commit.parents and git.is_shallow():
            return ["this clone lacks the commit that last moved its pin"]

        since = f"since its pin moved in {commit.id[:9]}"
        try:
            then = Inputs.like(self._snapshot_at(commit), self._first_recipe(recipe, commit), pinned)
        except PinbotError:
            return [f"its Dockerfile or its files were added {since}"]
        stored = inputs_label(then.settings({}), then.files, then.private)
        reasons = changes(stored, inputs.settings({}), inputs.files, inputs.sources, inputs.private)
        return [f"{reason} {since}" for reason in reasons]

    def _first_recipe(self, recipe: Recipe, commit: Commit) -> Recipe:
        """Return the recipe at a commit or, for a project that adopted pinbot later, the first one that it wrote."""
        ini = self._ini.location.in_repository
        later = self._ini.git.log("--first-parent", "--reverse", f"{commit.id}..HEAD", "--", ini)
        for version in (commit, *later):
            try:
                found = self._snapshot_at(version).config.recipes.get(recipe.name)
            except PinbotError:
                continue
            if found and found.dockerfile:
                return found
        return recipe

    def _snapshot_at(self, commit: Commit) -> Snapshot:
        return self._snapshots.get(commit.tree, lambda: Snapshot(self._ini, commit.tree))


def has_inputs_of(item: ImagePlan, snapshot: Snapshot) -> bool:
    """Return whether a tree gives an image its planned files and settings. False if the tree cannot be read."""
    try:
        recipe = snapshot.config.recipes.get(item.name)
        if not recipe or not recipe.dockerfile:
            return False
        inputs = Inputs.of(snapshot, recipe, item.platforms, Inheritance.from_settings(item.settings))
    except (UsageError, Refusal):
        return False
    return own_hash(inputs.settings({}), inputs.files_hash).startswith(item.own_hash)
