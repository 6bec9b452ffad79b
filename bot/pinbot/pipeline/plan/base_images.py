"""Looks up the images that a build stands on: their digests, their platforms, and what they add to its inputs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core.inputs.needs import BaseImage, Inheritance, names_set_by, triggers_that_read
from pinbot.core.inputs.settings import require_unrecorded
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.plan.present import Present
from pinbot.project.project import Project
from pinbot.services.registry.host import Denied
from pinbot.tree.inputs import Inputs, parent_in
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_SHORT_CUDA_TAG = re.compile(r"\bnvidia/cuda:\d+(\.\d+)?-")


class _Facts(NamedTuple):
    platforms: frozenset[str] = frozenset()
    triggers: tuple[str, ...] = ()
    env_names: frozenset[str] = frozenset()


class BaseImages:
    def __init__(self, present: Present) -> None:
        self._present = present
        self._planned: dict[str, _Facts] = {}
        self._inputs: dict[str, Inputs] = {}

    def expect(self, name: str, inputs: Inputs) -> None:
        """Note what an image will be like, for its children, which are planned before it is built."""
        triggers = tuple(trigger for needs in inputs.needs.values() for trigger in needs.triggers)
        self._planned[name] = _Facts(frozenset(inputs.args), triggers)
        self._inputs[name] = inputs

    def require_platforms(self, item: ImagePlan) -> None:
        """For an image that is expected, so that no platform is built for hours before another is refused."""
        for platform in item.to_build:
            for base in self._inputs[item.name].bases[platform]:
                if base.is_from and base.image in item.bases:
                    require_platform(self._present.project, base, _parse(base).at(item.bases[base.image]), platform)

    def require_nothing_private(self, item: ImagePlan, inputs: Inputs) -> None:
        """Refuse a private value that would reach the image's history. A base's trigger can declare an ARG too."""
        recipe = self._present.config.recipes[item.name]
        for platform, needs in inputs.needs.items():
            if needs.in_image and any(recipe.written.variables.values()):
                bases = [base for base in needs.in_image.images if base.starts_stage]
                triggers = [trigger for base in bases for trigger in self._facts(item, base, None).triggers]
                require_unrecorded(recipe, platform, needs.in_image.arguments | names_set_by(triggers, "arg"))

    def expect_image(self, name: str, image: Image) -> None:
        self._planned[name] = _Facts(frozenset(image.platforms), _triggers(image))

    def digests(self, inputs: Inputs) -> dict[str, str]:
        bases = [base for used in inputs.bases.values() for base in used]
        # Where an image is named twice, the use that needs it decides.
        distinct = {base.image: base for base in sorted(bases, key=lambda base: not base.is_optional)}
        digests = zip(distinct, parallel_map(self._digest, distinct.values()), strict=True)
        return {image: digest for image, digest in digests if digest}

    def inheritance(
        self, item: ImagePlan, bases: Iterable[BaseImage], platforms: Iterable[str], known: Inheritance
    ) -> Inheritance:
        """What is known, with what these bases hand down to builds for these platforms."""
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

    def default_platform(self, item: ImagePlan, inputs: Inputs) -> str:
        """For an image with neither `platforms` nor a pin: amd64, or the only platform that its bases share."""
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
        raise Refusal(
            f"its base image {base.image} has no {DEFAULT_PLATFORM}, only {first_few(sorted(offer), 8)}",
            f"set 'platforms' under [image {item.name}]",
            base.place,
        )

    def _facts(self, item: ImagePlan, base: BaseImage, only: frozenset[str] | None) -> _Facts:
        parent = parent_in(base)
        if parent in item.moving_parents:
            return self._planned[parent]
        image = self._read(item, base, only)
        builds = image.platforms if image else {}
        triggers = _triggers(image) if image else ()
        # A parent's ENV is not known while it moves, so it is never relied on.
        env_names = [] if parent else [*names_set_by(triggers), *(n for build in builds.values() for n in build.env)]
        return _Facts(frozenset(builds), triggers, frozenset(env_names))

    def _read(self, item: ImagePlan, base: BaseImage, only: frozenset[str] | None) -> Image | None:
        project, parent = self._present.project, parent_in(base)
        if not parent:
            digest = self._digest(base)
            return project.images.base_image(_parse(base).at(digest), only) if digest else None
        if parent not in item.settled_parents:
            raise Refusal(f"'{base.image}' names a parent", "pass it through the recipe's 'args'", base.place)
        reference, image = Reference.parse(item.settled_parents[parent]), self._present.pinned(parent)
        return image if image and image.digest == reference.digest else project.image(reference.at(reference.digest))

    def _digest(self, base: BaseImage) -> str:
        """Empty for an optional image that is not there."""
        try:
            digest = self._present.digest(_parse(base))
        except Denied as error:
            if base.is_optional:  # Docker Hub says this of a repository that does not exist
                return ""
            help = f"{error.help}; or {_through_args(base)}" if base.arguments else error.help
            raise Denied(f"cannot read its base image {base.image}: {error.message}", help) from None
        if not digest and not base.is_optional:
            help = _through_args(base) if base.arguments else f"name one that does, at {base.place}"
            if _SHORT_CUDA_TAG.search(base.image):
                help = "nvidia/cuda's tags have three numbers, so write a version such as 12.4.1"
            raise Refusal(f"its base image {base.image} does not exist", help)
        return digest or ""


def require_platform(project: Project, base: BaseImage, pinned: Reference, platform: str) -> None:
    image = project.images.base_image(pinned, frozenset([platform] if base.is_from else []))
    if not image:
        raise Refusal(f"its base image {base.image} is gone since the plan was made", "plan again", base.place)
    if base.is_from and platform not in image.platforms:
        raise Refusal(
            f"its base image {base.image} has no {platform}, only {first_few(sorted(image.platforms), 8)}",
            f"change the recipe's 'platforms', or choose another base, perhaps under 'args.{platform}'",
            base.place,
        )


def _triggers(image: Image) -> tuple[str, ...]:
    return tuple(trigger for build in image.platforms.values() for trigger in build.settings.get("OnBuild") or [])


def _parse(base: BaseImage) -> Reference:
    try:
        return Reference.parse(base.image, base.place)
    except UsageError as error:  # which would stop every image
        raise Refusal(error.message, _through_args(base) if base.arguments else error.help, error.place) from None


def _through_args(base: BaseImage) -> str:
    return (
        f"set {first_few(list(base.arguments))} under the recipe's 'args': the name at {base.place} is made from that"
    )
