"""Finds whether an image has to be built: it gathers the inputs and the base images, and has them decided on."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pinbot.core.inputs.fingerprint import expected_fingerprint, own_hash
from pinbot.core.inputs.needs import BaseImage, Inheritance, names_set_by, triggers_that_read
from pinbot.core.inputs.settings import require_unrecorded
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.plan import decide
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.project.images import ImageReader
from pinbot.services.registry.errors import Denied
from pinbot.tree.inputs import Inputs, inherited_by, parent_in
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_NOT_BUILT = "sha256:to-be-built"
_SHORT_CUDA_TAG = re.compile(r"\bnvidia/cuda:\d+(\.\d+)?-")


class _BaseFacts(NamedTuple):
    platforms: frozenset[str] = frozenset()
    triggers: tuple[str, ...] = ()
    env_names: frozenset[str] = frozenset()


class Staleness:
    def __init__(self, gatherer: Gatherer, snapshot: Snapshot, now: int) -> None:
        self._gatherer = gatherer
        self._snapshot = snapshot
        self._now = now
        self._planned: dict[str, _BaseFacts] = {}  # what each image that is planned offers its children
        self._planned_inputs: dict[str, Inputs] = {}

    def assess(self, item: ImagePlan, built_parents: Mapping[str, str], *, force: bool = False) -> ImagePlan:
        """Return the item with its inputs, as current, proposed or to be built.

        It comes with its parents. `built_parents` gives the digests of the moving ones that are built already.
        """
        gatherer, recipe = self._gatherer, self._gatherer.config.recipes[item.name]
        item, inputs = self._gather(gatherer.with_baseline(item), built_parents)
        triggers = tuple(trigger for needs in inputs.needs.values() for trigger in needs.triggers)
        self._planned[item.name] = _BaseFacts(frozenset(inputs.args), triggers)
        self._planned_inputs[item.name] = inputs
        waiting = gatherer.waiting(item.name)
        may_be_too_old = bool(recipe.max_age and waiting and waiting.key == item.fingerprint)
        facts = gatherer.pin_facts(item.name, with_waiting_image=may_be_too_old)
        built_on = item.built_on({name: built_parents.get(name, _NOT_BUILT) for name in item.moving_parents})
        facts = facts._replace(is_same=self._gave_pinned_content(item))
        if recipe.max_age and facts.pinned and facts.pinned.refreshed < self._now - recipe.max_age:
            item = replace(item, refreshed=gatherer.refreshes.last_time(item, self._now))

        changes = partial(inputs.changes_since, settings=item.settings | built_on)
        item = decide.build(item, facts, built_on, self._now, changes, recipe.max_age, force)
        if item.action != Action.BUILD:
            return item
        decide.require_cuda_archs(recipe)
        self._require_nothing_private(item, inputs)
        return replace(item, refresh=item.refresh and gatherer.refreshes.can_record(item))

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

    def _inputs(self, item: ImagePlan, platforms: list[str], known: Inheritance, *, reads_bases: bool) -> Inputs:
        """Return an image's inputs, with what its parents hand down and, if it `reads_bases`, its base images.

        That takes rounds: a trigger may copy from a stage that nothing else needs, whose base image has triggers.
        """
        while True:
            inputs = Inputs.of(self._snapshot, self._gatherer.config.recipes[item.name], platforms, known)
            bases = [base for base in inputs.stage_bases if reads_bases or parent_in(base)]
            learnt = self._inheritance(item, bases, platforms, known)
            if learnt == known:
                return inputs
            known = learnt

    def _with_inputs(self, item: ImagePlan, inputs: Inputs, built_parents: Mapping[str, str]) -> ImagePlan:
        """Return the item with its inputs filled in, and its fingerprint if all its parents' digests are known."""
        files_hash, digests = inputs.files_hash, self._digests(inputs)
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

    def note_taken(self, parent: ImagePlan) -> None:
        """Record the platforms and ONBUILD triggers of a parent whose new image something else has built."""
        if parent.source and (image := self._gatherer.images.get(Reference.parse(parent.source))):
            self._planned[parent.name] = _BaseFacts(frozenset(image.platforms), _onbuild_triggers(image))

    def require_platforms(self, item: ImagePlan) -> None:
        """Refuse a planned image if a base image or parent lacks one of its platforms, before hours of building."""
        for platform in item.to_build:
            for base in self._planned_inputs[item.name].needs[platform].images:
                if base.is_from and parent_in(base) and platform not in self._facts(item, base, None).platforms:
                    help = f"add it to the 'platforms' of {parent_in(base)}, or take it out of this image's"
                    place = self._gatherer.config.recipes[item.name].at("platforms")
                    raise Refusal(f"its parent {parent_in(base)} has no {platform}", help, place)
                if base.is_from and base.image in item.bases:
                    pinned = self._source(base).at(item.bases[base.image])
                    require_platform(self._gatherer.images, base, pinned, platform)

    def _require_nothing_private(self, item: ImagePlan, inputs: Inputs) -> None:
        """Refuse a private value that would reach the image's history. A trigger can declare an ARG too."""
        recipe = self._gatherer.config.recipes[item.name]
        for platform, needs in inputs.needs.items():
            if needs.in_image and any(recipe.written.variables.values()):
                bases = [base for base in needs.in_image.images if base.starts_stage]
                triggers = [trigger for base in bases for trigger in self._facts(item, base, None).triggers]
                require_unrecorded(recipe, platform, needs.in_image.arguments | names_set_by(triggers, "arg"))

    def _digests(self, inputs: Inputs) -> dict[str, str]:
        """Return today's digest of each base image, less the optional ones that do not exist."""
        bases = [base for used in inputs.bases.values() for base in used]
        # Where an image is named twice, the use that needs it decides.
        distinct = {base.image: base for base in sorted(bases, key=lambda base: not base.is_optional)}
        digests = zip(distinct, parallel_map(self._digest, distinct.values()), strict=True)
        return {image: digest for image, digest in digests if digest}

    def _inheritance(
        self, item: ImagePlan, bases: Iterable[BaseImage], platforms: Iterable[str], known: Inheritance
    ) -> Inheritance:
        """Return `known`, plus what these base images add to a build's inputs, such as ONBUILD triggers."""
        own = frozenset(platforms)
        # A stage with a --platform of its own may start from any, so that use of an image decides.
        distinct = {base.image: base for base in sorted(bases, key=lambda base: not base.is_from)}
        found = parallel_map(lambda base: self._facts(item, base, own if base.is_from else None), distinct.values())
        facts = dict(zip(distinct, found, strict=True))
        triggers = {**known.triggers, **{image: triggers_that_read(facts[image].triggers) for image in facts}}
        return Inheritance(
            {image: lines for image, lines in triggers.items() if lines},
            known.env_names.union(*(about.env_names for about in facts.values())),
        )

    def _default_platform(self, item: ImagePlan) -> str:
        """Return the platform of an image with no `platforms` and no pin: amd64, or its base images' only one."""
        inputs = Inputs.of(self._snapshot, self._gatherer.config.recipes[item.name], [DEFAULT_PLATFORM])
        bases = [base for base in inputs.stage_bases if base.is_from]

        def offered(only: frozenset[str] | None) -> list[frozenset[str]]:
            return parallel_map(lambda base: self._facts(item, base, only).platforms, bases)

        if all(DEFAULT_PLATFORM in offer for offer in offered(frozenset([DEFAULT_PLATFORM]))):
            return DEFAULT_PLATFORM
        offers = offered(None)
        lacking = [(base, offer) for base, offer in zip(bases, offers, strict=True) if DEFAULT_PLATFORM not in offer]
        shared = frozenset.intersection(*offers)
        if len(shared) == 1 and min(shared).startswith("linux/"):
            return min(shared)
        base, offer = lacking[0]
        problem = f"its base image {base.image} has no {DEFAULT_PLATFORM}, only {first_few(sorted(offer), 8)}"
        raise Refusal(problem, f"set 'platforms' under [image {item.name}]", base.place)

    def _facts(self, item: ImagePlan, base: BaseImage, only: frozenset[str] | None) -> _BaseFacts:
        """Return what a base image or parent offers a build. `only` are the platforms worth reading."""
        parent = parent_in(base)
        if parent in item.moving_parents:
            return self._planned[parent]
        image = self._read_base_image(item, base, only)
        builds = image.platforms if image else {}
        triggers = _onbuild_triggers(image) if image else ()
        # A parent's ENV is not known while it moves, so it is never relied on.
        env_names = [] if parent else [*names_set_by(triggers), *(n for build in builds.values() for n in build.env)]
        return _BaseFacts(frozenset(builds), triggers, frozenset(env_names))

    def _read_base_image(self, item: ImagePlan, base: BaseImage, only: frozenset[str] | None) -> Image | None:
        images, parent = self._gatherer.images, parent_in(base)
        if not parent:
            digest = self._digest(base)
            return images.base_image(self._source(base).at(digest), only) if digest else None
        if parent not in item.settled_parents:
            raise Refusal(f"'{base.image}' names a parent", "pass it through the recipe's 'args'", base.place)
        reference, image = Reference.parse(item.settled_parents[parent]), self._gatherer.pinned(parent)
        return image if image and image.digest == reference.digest else images.get(reference.at(reference.digest))

    def _source(self, base: BaseImage) -> Reference:
        return self._gatherer.config.settings.mirrored(_parse_name(base))

    def _digest(self, base: BaseImage) -> str:
        """Return today's digest of a base image, or "" for an optional one that does not exist."""
        try:
            digest = self._gatherer.digest(self._source(base))
        except Denied as error:
            if base.is_optional:  # Docker Hub says this of a repository that does not exist
                return ""
            help = f"{error.help}; or {_help_with_args(base)}" if base.arguments else error.help
            raise Denied(f"cannot read its base image {base.image}: {error.message}", help) from None
        if not digest and not base.is_optional:
            help = _help_with_args(base) if base.arguments else f"name one that does, at {base.place}"
            if _SHORT_CUDA_TAG.search(base.image):
                help = "nvidia/cuda's tags have three numbers, so write a version such as 12.4.1"
            raise Refusal(f"its base image {base.image} does not exist", help)
        return digest or ""


def require_platform(images: ImageReader, base: BaseImage, pinned: Reference, platform: str) -> None:
    """Refuse a base image that is gone at its planned digest, or lacks the platform that a stage starts from."""
    image = images.base_image(pinned, frozenset([platform] if base.is_from else []))
    if not image:
        raise Refusal(f"its base image {base.image} is gone since the plan was made", "plan again", base.place)
    if base.is_from and platform not in image.platforms:
        problem = f"its base image {base.image} has no {platform}, only {first_few(sorted(image.platforms), 8)}"
        help = f"change the recipe's 'platforms', or choose another base image, perhaps under 'args.{platform}'"
        raise Refusal(problem, help, base.place)


def _onbuild_triggers(image: Image) -> tuple[str, ...]:
    return tuple(trigger for build in image.platforms.values() for trigger in build.settings.get("OnBuild") or [])


def _parse_name(base: BaseImage) -> Reference:
    try:
        return Reference.parse(base.image, base.place)
    except UsageError as error:  # which would stop every image
        raise Refusal(error.message, _help_with_args(base) if base.arguments else error.help, error.place) from None


def _help_with_args(base: BaseImage) -> str:
    names = first_few(list(base.arguments))
    return f"set {names} under the recipe's 'args': the name at {base.place} is made from that"
