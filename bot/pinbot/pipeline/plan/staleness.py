"""Says whether an image has to be built, and why."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from pinbot.core import cuda, formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import fingerprint, hash_of, own_hash, stored_settings
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal
from pinbot.pipeline.plan.base_images import BaseImages
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.tree.inputs import Inputs, parent_in
from pinbot.tree.snapshot import Snapshot
from pinbot.util.text import duration

FORCED = "a rebuild was forced"
_NOT_BUILT = "sha256:to-be-built"


class _Gathered(NamedTuple):
    item: ImagePlan
    inputs: Inputs


class Staleness:
    def __init__(self, present: Present, snapshot: Snapshot, now: int) -> None:
        self._present = present
        self._snapshot = snapshot
        self._now = now
        self.bases = BaseImages(present)

    def assess(self, item: ImagePlan, built_parents: Mapping[str, str], *, force: bool = False) -> ImagePlan:
        """The item has its parents. `built_parents` gives the digests of the moving ones that are built already."""
        recipe = self._present.config.recipes[item.name]
        pinned = self._present.pinned(item.name)
        item, inputs = self._gather(self._present.with_baseline(item), pinned, built_parents)
        self.bases.expect(item.name, inputs)
        settings = item.settings | _parent_settings(item, built_parents)

        waiting = self._present.waiting(item.name)
        item = replace(item, not_before=int(self._now - recipe.max_age) if recipe.max_age else 0)
        is_proposed = bool(waiting and waiting.key == item.fingerprint)
        is_pinned = bool(pinned and item.fingerprint and pinned.fingerprint == item.fingerprint)
        pin_is_old = bool(pinned and pinned.refreshed < item.not_before)
        proposed = self._present.waiting_image(item.name) if is_proposed and recipe.max_age else None
        proposal_is_old = bool(proposed and proposed.refreshed < item.not_before)

        if waiting and is_proposed and not proposal_is_old and not force:
            return as_proposed(item, waiting)
        if is_pinned and not pin_is_old and not force:
            # An image that a person took by its tag stays proposed: it never had these inputs.
            if waiting and waiting.key == waiting.new.digest:
                return as_proposed(item, waiting)
            return item.decided(Action.CURRENT)

        require_cuda_archs(recipe)
        self.bases.require_nothing_private(item, inputs)
        reasons = [] if is_pinned else _differences(item, pinned, settings, inputs)
        if pin_is_old or (proposal_is_old and not force):
            reasons.append(f"it is older than max_age, {duration(recipe.max_age)}")
            item = replace(item, no_cache=True)
        if force:
            reasons.append(FORCED)
            item = replace(item, no_cache=True, not_before=self._now)
        return item.decided(Action.BUILD, *reasons)

    def expect_taken(self, parent: ImagePlan) -> None:
        """A moving parent that is not built here has not been assessed, and its children need to know it."""
        image = self._present.project.image(Reference.parse(parent.source)) if parent.source else None
        if image:
            self.bases.expect_image(parent.name, image)

    def _gather(self, item: ImagePlan, pinned: Image | None, built_parents: Mapping[str, str]) -> _Gathered:
        recipe = self._present.config.recipes[item.name]
        waiting = self._present.waiting(item.name)
        built = {pinned and pinned.fingerprint, waiting and waiting.key} - {None, ""}
        platforms = recipe.platforms or (sorted(pinned.platforms) if pinned else [])

        guess = self._guess(item, platforms or [DEFAULT_PLATFORM], pinned, built_parents) if pinned or waiting else None
        if guess and guess.item.fingerprint in built:
            return guess
        inputs = self._inputs(item, platforms or [self._default_platform(item)], Inheritance(), reads_bases=True)
        if guess and platforms and guess.inputs.inheritance == inputs.inheritance:
            return guess
        return self._with_inputs(item, inputs, built_parents)

    def _guess(
        self, item: ImagePlan, platforms: list[str], pinned: Image | None, built_parents: Mapping[str, str]
    ) -> _Gathered | None:
        """Supposes that the bases hand down what they did to the pinned image, and without one, nothing.

        While nothing changes, that spares reading them, which Docker Hub counts against its limit on pulls.
        """
        stored = Inheritance.from_settings(stored_settings(pinned.label(formats.INPUTS_LABEL)) if pinned else {})
        try:
            return self._with_inputs(item, self._inputs(item, platforms, stored, reads_bases=False), built_parents)
        except Refusal:  # perhaps only over a trigger that is gone
            return None

    def _default_platform(self, item: ImagePlan) -> str:
        recipe = self._present.config.recipes[item.name]
        inputs = Inputs(self._snapshot, recipe, {DEFAULT_PLATFORM: recipe.args_for(DEFAULT_PLATFORM)})
        return self.bases.default_platform(item, inputs)

    def _inputs(self, item: ImagePlan, platforms: list[str], known: Inheritance, *, reads_bases: bool) -> Inputs:
        """A base's trigger may copy from a stage that nothing else needs, whose own base has triggers."""
        recipe = self._present.config.recipes[item.name]
        args = {platform: recipe.args_for(platform) for platform in platforms}
        while True:
            inputs = Inputs(self._snapshot, recipe, args, known)
            bases = [base for base in inputs.stage_bases if reads_bases or parent_in(base)]
            learnt = self.bases.inheritance(item, bases, platforms, known)
            if learnt == known:
                return inputs
            known = learnt

    def _with_inputs(self, item: ImagePlan, inputs: Inputs, built_parents: Mapping[str, str]) -> _Gathered:
        files_hash = hash_of(inputs.files)
        digests = self.bases.digests(inputs)
        item = replace(
            item,
            platforms=list(inputs.args),
            args={platform: dict(args) for platform, args in inputs.args.items()},
            bases=digests,
            settings=inputs.settings(digests),
            written=dict(inputs.private.settings),
            files_hash=files_hash,
            own_hash=own_hash(inputs.settings({}), files_hash)[:16],  # enough to tell, and a plan must be small
            uncommitted=inputs.uncommitted,
        )
        if all(name in built_parents for name in item.moving_parents):
            settings = item.settings | _parent_settings(item, built_parents)
            item = replace(item, fingerprint=fingerprint(settings, files_hash))
        return _Gathered(item, inputs)


def require_cuda_archs(recipe: Recipe) -> None:
    if not recipe.cuda or "cuda_archs" in recipe.waive:
        return
    for arch in recipe.cuda_archs:
        if why := cuda.why_unsupported(recipe.cuda, arch):
            raise Refusal(
                f"CUDA {recipe.cuda} cannot compile for {arch}: {why}",
                f"take it out of cuda_archs, at {recipe.at('cuda_archs')}, or choose another CUDA version",
            )


def _parent_settings(item: ImagePlan, built_parents: Mapping[str, str]) -> dict[str, str]:
    digests = {name: Reference.parse(image).digest for name, image in item.settled_parents.items()}
    digests |= {name: built_parents.get(name, _NOT_BUILT) for name in item.moving_parents}
    return {formats.PARENT_KEY.format(name=name): digest for name, digest in digests.items()}


def _differences(item: ImagePlan, pinned: Image | None, settings: Mapping[str, str], inputs: Inputs) -> list[str]:
    """In words, why the pinned image is not the one that these inputs give."""
    if not pinned:
        return ["its pinned image is gone" if item.pin else "it has no pin yet"]
    stored = pinned.label(formats.INPUTS_LABEL)
    if not stored:
        return ["its pinned image has no stored inputs"]
    return inputs.changes_since(stored, settings)
