"""What there is before a bump: the pinned images, and those that wait in the open proposal."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pinbot.core.config.config import Config
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken
from pinbot.util.parallel import Once


class Present:
    def __init__(self, project: Project, config: Config, moves: Iterable[Move] = ()) -> None:
        self.project = project
        self.config = config
        # A move from another pin than today's has been overtaken.
        self.moves = {move.name: move for move in moves if move.old == self._pin(move.name)}
        self._digests: Once[str | None] = Once()

    def item(self, name: str) -> ImagePlan:
        """An image's item before anything is looked up or decided."""
        move = self.moves.get(name)
        return ImagePlan(name, pin=self._pin(name), proposed=str(move.new) if move else "")

    def with_baseline(self, item: ImagePlan) -> ImagePlan:
        pinned = self.pinned(item.name)
        return replace(item, pinned_digest=pinned.digest if pinned else "")

    def pinned(self, name: str) -> Image | None:
        """None where there is no pin, or its image is confirmed gone."""
        pin = self.config.pinned.get(name)
        try:
            return self.project.image(pin) if pin else None
        except Broken:
            return None

    def waiting(self, name: str) -> Move | None:
        """The open proposal's new image for a pin, if that still exists."""
        move = self.moves.get(name)
        return move if move and move.key and self.digest(move.new.at(move.new.digest)) else None

    def waiting_image(self, name: str) -> Image | None:
        waiting = self.waiting(name)
        return self.project.image(waiting.new.at(waiting.new.digest)) if waiting else None

    def leave(self, item: ImagePlan, action: Action, reason: str) -> ImagePlan:
        """Nothing new for an image: what is proposed for it stays."""
        waiting = self.waiting(item.name)
        return as_proposed(item, waiting) if waiting else item.decided(action, reason)

    def settled_image(self, name: str, *, or_proposed: bool) -> str:
        """What children are built on when their parent does not move."""
        pin = self.settled_pin(name, or_proposed=or_proposed)
        return str(pin.at(pin.digest))

    def settled_pin(self, name: str, *, or_proposed: bool) -> Reference:
        """The pin of an image that does not move, always with its digest."""
        waiting = self.waiting(name) if or_proposed else None
        if waiting:
            return waiting.new
        pinned = self.pinned(name)
        if not pinned:
            raise Refusal(f"its parent {name} has no pinned image to build on", f"bump {name} first")
        return self.config.pinned[name]._replace(digest=pinned.digest)

    def digest(self, reference: Reference) -> str | None:
        return self._digests.get(reference, lambda: self.project.images.digest(reference))

    def _pin(self, name: str) -> str:
        return str(self.config.pinned.get(name) or "")


def as_proposed(item: ImagePlan, waiting: Move) -> ImagePlan:
    return item.decided(Action.PROPOSED, f"{waiting.labels[1]} is waiting to be merged")
