"""Finds whether an image has to be built: it gathers the inputs, has them decided on, and explains the result."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import expected_fingerprint, own_hash
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.plan import ImagePlan
from pinbot.errors import Refusal
from pinbot.pipeline.plan import decide, explain
from pinbot.pipeline.plan.base_images import BaseImages
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.tree.inputs import Inputs, inherited_by, parent_in
from pinbot.tree.snapshot import Snapshot

_NOT_BUILT = "sha256:to-be-built"


class Staleness:
    def __init__(self, gatherer: Gatherer, snapshot: Snapshot, now: int) -> None:
        self._gatherer = gatherer
        self._snapshot = snapshot
        self._now = now
        self.bases = BaseImages(gatherer)

    def assess(self, item: ImagePlan, built_parents: Mapping[str, str], *, force: bool = False) -> ImagePlan:
        """Return the item with its inputs, as current, proposed or to be built.

        It comes with its parents. `built_parents` gives the digests of the moving ones that are built already.
        """
        gatherer, recipe = self._gatherer, self._gatherer.config.recipes[item.name]
        item, inputs = self._gather(gatherer.with_baseline(item), built_parents)
        self.bases.note_planned(item.name, inputs)
        waiting = gatherer.waiting(item.name)
        may_be_too_old = bool(recipe.max_age and waiting and waiting.key == item.fingerprint)
        facts = gatherer.pin_facts(item.name, with_waiting_image=may_be_too_old)
        built_on = item.built_on({name: built_parents.get(name, _NOT_BUILT) for name in item.moving_parents})
        facts = facts._replace(is_same=self._gave_pinned_content(item))
        if recipe.max_age and facts.pinned and facts.pinned.refreshed < self._now - recipe.max_age:
            item = replace(item, refreshed=gatherer.refreshes.last_time(item, self._now))

        item, causes = decide.build(item, facts, built_on, self._now, max_age=recipe.max_age, force=force)
        if not causes:
            return item
        decide.require_cuda_archs(recipe)
        self.bases.require_nothing_private(item, inputs)

        changes = []
        if facts.pinned and explain.Cause.INPUTS_CHANGED in causes:
            changes = inputs.changes_since(facts.pinned.label(formats.INPUTS_LABEL), item.settings | built_on)
        refresh = item.refresh and gatherer.refreshes.can_record(item)
        return replace(item, reasons=explain.rebuild(causes, changes, recipe.max_age), refresh=refresh)

    def _gave_pinned_content(self, item: ImagePlan) -> bool:
        """Return whether a build on today's base images, which are not the pinned image's, has given its content."""
        pinned = self._gatherer.pinned(item.name)
        has_moved = pinned and pinned.fingerprint != item.fingerprint and item.is_refresh_of(pinned)
        return bool(has_moved) and self._gatherer.refreshes.gave_pinned_content(item)

    def _gather(self, item: ImagePlan, built_parents: Mapping[str, str]) -> tuple[ImagePlan, Inputs]:
        """Return an image's inputs, and the item with their hashes and the digests of its base images.

        It first supposes that the base images hand down what they did to the pinned image. While nothing changes,
        that spares reading them, which Docker Hub counts against its limit on pulls.
        """
        pinned, waiting = self._gatherer.pinned(item.name), self._gatherer.waiting(item.name)
        platforms = self._gatherer.config.recipes[item.name].platforms or (sorted(pinned.platforms) if pinned else [])
        guess = None
        if pinned or waiting:
            with contextlib.suppress(Refusal):  # perhaps only over a trigger that is gone
                inputs = self._inputs(item, platforms or [DEFAULT_PLATFORM], inherited_by(pinned), reads_bases=False)
                guess = self._with_inputs(item, inputs, built_parents), inputs
        known = {pinned and pinned.fingerprint, waiting and waiting.key} - {""}
        if guess and (guess[0].fingerprint in known or self._gave_pinned_content(guess[0])):
            return guess
        inputs = self._inputs(item, platforms or [self._default_platform(item)], Inheritance(), reads_bases=True)
        if guess and platforms and guess[1].inheritance == inputs.inheritance:  # its files need no second hashing
            return guess
        return self._with_inputs(item, inputs, built_parents), inputs

    def _default_platform(self, item: ImagePlan) -> str:
        recipe = self._gatherer.config.recipes[item.name]
        return self.bases.default_platform(item, Inputs.of(self._snapshot, recipe, [DEFAULT_PLATFORM]))

    def _inputs(self, item: ImagePlan, platforms: list[str], known: Inheritance, *, reads_bases: bool) -> Inputs:
        """Return an image's inputs, with what its parents hand down and, if it `reads_bases`, its base images.

        That takes rounds: a trigger may copy from a stage that nothing else needs, whose base image has triggers.
        """
        while True:
            inputs = Inputs.of(self._snapshot, self._gatherer.config.recipes[item.name], platforms, known)
            bases = [base for base in inputs.stage_bases if reads_bases or parent_in(base)]
            learnt = self.bases.inheritance(item, bases, platforms, known)
            if learnt == known:
                return inputs
            known = learnt

    def _with_inputs(self, item: ImagePlan, inputs: Inputs, built_parents: Mapping[str, str]) -> ImagePlan:
        """Return the item with its inputs filled in, and its fingerprint if all its parents' digests are known."""
        files_hash, digests = inputs.files_hash, self.bases.digests(inputs)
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
        if not all(name in built_parents for name in item.moving_parents):
            return item
        return replace(item, fingerprint=expected_fingerprint(item.settings, files_hash, item.built_on(built_parents)))
