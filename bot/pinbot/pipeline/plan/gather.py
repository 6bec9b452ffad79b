"""Looks up the facts that the planner decides on: the pinned, proposed and staged images. It decides nothing."""

from collections.abc import Iterable
from dataclasses import replace

from pinbot.core.config.config import Config
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.pipeline.plan.decide import PinFacts, StagingFacts
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.store.candidates import Candidates
from pinbot.store.refreshes import Refreshes
from pinbot.util.parallel import Once, parallel_map


class Gatherer:
    """Reads each fact once, and only when it is asked for."""

    def __init__(self, clone: Clone, images: ImageReader, config: Config, moves: Iterable[Move] = ()) -> None:
        """`moves` are the open proposal's. One from another pin than today's has been overtaken, and is left out."""
        self.clone = clone
        self.images = images
        self.config = config
        self.moves = {move.name: move for move in moves if move.old == str(config.pinned.get(move.name) or "")}
        self.refreshes = Refreshes(images.registry, config)
        self._digests: Once[str | None] = Once()

    def undecided(self, name: str) -> ImagePlan:
        """Return an image's item before anything is looked up or decided."""
        pin, move = self.config.pinned.get(name), self.moves.get(name)
        return ImagePlan(name, pin=str(pin or ""), proposed=str(move.new) if move else "")

    def with_baseline(self, item: ImagePlan) -> ImagePlan:
        """Return the item with the digest that its pin resolves to."""
        pinned = self.pinned(item.name)
        return replace(item, pinned_digest=pinned.digest if pinned else "")

    def pin_facts(self, name: str, *, with_waiting_image: bool = True) -> PinFacts:
        """Return a pin's image and, `with_waiting_image`, the new one that the open proposal has for the pin."""
        return PinFacts(self.pinned(name), self.waiting(name), self.waiting_image(name) if with_waiting_image else None)

    def pinned(self, name: str) -> Image | None:
        """Return a pin's image. None if there is no pin, or its image is confirmed gone."""
        pin = self.config.pinned.get(name)
        return self.images.find(pin) if pin else None

    def waiting(self, name: str) -> Move | None:
        """Return the open proposal's move of a pin to a new image, if that image still exists."""
        move = self.moves.get(name)
        return move if move and move.key and self.digest(move.new.at(move.new.digest)) else None

    def waiting_image(self, name: str) -> Image | None:
        """Return the new image that the open proposal has for a pin."""
        waiting = self.waiting(name)
        return self.images.get(waiting.new.at(waiting.new.digest)) if waiting else None

    def parent_image(self, name: str, *, or_proposed: bool = False) -> str:
        """Return a non-moving parent's image, by digest. With `or_proposed`, a proposed image goes before the pin's."""
        pin = self._settled_pin(name, or_proposed)
        return str(pin.at(pin.digest))

    def whole_image(self, name: str, *, or_proposed: bool) -> str:
        """Return the image that `parent_image` would or, where the pin holds one platform, that platform's index."""
        return self.images.whole_reference(self._settled_pin(name, or_proposed))

    def tagged_image(self, name: str, tag: str, *, is_followed: bool) -> Image:
        """Return the image under a tag of the repository that a pin takes from. `is_followed` if the INI names it."""
        source, recipe = self.config.source(name), self.config.recipes[name]
        if recipe.aliases:
            self.config.require_no_alias(self.config.production(name).tagged(tag))
        if image := self.images.get(source.tagged(tag)):
            return image
        help = f"check 'follow', at {recipe.at('follow')}" if is_followed else "check the tag, or use '--tag newest'"
        raise Refusal(f"{source} has no tag '{tag}'", help)

    def digest(self, reference: Reference) -> str | None:
        """Return the digest that a reference resolves to, or None if it does not exist."""
        return self._digests.get(reference, lambda: self.images.digest(reference))

    def _settled_pin(self, name: str, or_proposed: bool) -> Reference:
        """Return a non-moving image's pin, with its digest. With `or_proposed`, a proposed pin goes first."""
        if or_proposed and (waiting := self.waiting(name)):
            return waiting.new
        if pinned := self.pinned(name):
            return self.config.pinned[name]._replace(digest=pinned.digest)
        raise Refusal(f"its parent {name} has no pinned image to build on", f"bump {name} first")


def staging_facts(candidates: Candidates, item: ImagePlan) -> StagingFacts:
    """Return staging's builds of an item, and those that failed of all that a build would reuse."""
    platforms = item.platforms if item.fingerprint else []
    builds = list(filter(None, parallel_map(lambda platform: candidates.find_build(item, platform), platforms)))
    suspects, is_doubted = builds.copy(), False
    if len(builds) < len(item.platforms):
        tags = [tag for platform in item.platforms for tag in candidates.store.cache_tags(item.name, platform)]
        suspects += filter(None, parallel_map(candidates.store.find, tags))
        if candidates.store.needs_receipts:
            unbuilt = [own for own in item.platforms if not any(own in build.platforms for build in builds)]
            is_doubted = any(parallel_map(lambda own: candidates.is_said_to_have_failed(item, own), unbuilt))
    return StagingFacts(builds, [build for build in suspects if candidates.failure(item, build)], is_doubted)
