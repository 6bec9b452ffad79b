"""The pins that go back together, and the children that cannot."""

from __future__ import annotations

import contextlib

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import stored_digests
from pinbot.core.oci.lineage import ParentPin, built_on
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import all_previous, undone
from pinbot.core.trailers import Move
from pinbot.errors import Refusal, UsageError
from pinbot.features.rollback.moves import moves_to
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken
from pinbot.util.parallel import parallel_map


class Family:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._config = project.config
        self._moves: dict[str, Move] = {}
        self._obstacles: dict[str, str] = {}  # by child: what is wrong with the pin that it would go back to

    @property
    def moves(self) -> list[Move]:
        """Parents first."""
        return [self._moves[name] for name in self._config.recipes if name in self._moves]

    def has(self, name: str) -> bool:
        return name in self._moves

    def send_back(self, name: str, target: Reference, revision: str | None = None) -> None:
        """With its group."""
        self._moves |= {move.name: move for move in moves_to(self._project, name, target, revision)}

    def _take_along(self, name: str) -> None:
        """If a pin is built on an image that is being left, send it to its last pin on the parent's old one."""
        parents = self._moving_parents(name)
        if self.has(name) or not parents or name not in self._config.pinned:
            return
        image = self._image(self._config.pinned[name])
        if not image or not any(self._is_on_left(image, parent) for parent in parents):
            return
        held = [member for member in self._config.graph.group(name) if self._config.recipes[member].hold]
        if held:
            self._obstacles[name] = f"{held[0]} is on hold"
            return
        for pin in all_previous([change.pin for change in self._project.history.of(name)]):
            earlier = self._image(pin)
            if not earlier or not all(self._is_on_target(earlier, parent) for parent in parents):
                continue
            try:
                self.send_back(name, pin)
                return
            except (Refusal, UsageError) as refusal:
                self._obstacles.setdefault(name, refusal.message)

    def take_all_along(self) -> None:
        """A child's group may hold the parent of an image that was passed over, so it repeats until none moves."""
        moved = 0
        while moved < len(self._moves):
            moved = len(self._moves)
            for name in self._config.recipes:
                self._take_along(name)

    def left_behind(self) -> dict[str, str]:
        """The children that stay on an image that is being left, or that may, each with the reason."""
        found: dict[str, str] = {}
        for name in self._config.graph.descendants(self._moves.keys()):
            if name not in self._config.pinned:
                continue
            reasons = [self._why_left(name, parent) for parent in self._moving_parents(name)]
            staying = [parent for parent in self._config.graph.parents(name) if parent in found]
            reasons += [f"it is built on {parent}, which is left behind" for parent in staying]
            if any(reasons):
                found[name] = next(filter(None, reasons))
        return found

    def _why_left(self, name: str, parent: str) -> str:
        image = self._image(self._moves[name].new if self.has(name) else self._config.pinned[name])
        if not image:
            return f"its pinned image is gone, so it is not known which {parent} it is built on"
        versions = self._versions(parent)
        under = built_on(image, _recorded(image, parent), versions)
        if not under:
            is_known = stored_digests(image) is not None and all(version.digests for version in versions)
            return "" if is_known else f"its image does not tell which {parent} it is built on"
        if under == versions[0]:
            return ""
        if self.has(name):
            obstacle = "the pin that it goes back to is too"
        else:
            none = f"none of its earlier pins that still exist is built on {versions[0].pin.label}"
            obstacle = self._obstacles.get(name, none)
        return f"it is built on {parent} {under.pin.label}, and {obstacle}"

    def _moving_parents(self, name: str) -> list[str]:
        return [parent for parent in self._config.graph.parents(name) if self.has(parent)]

    def _is_on_target(self, image: Image, parent: str) -> bool:
        versions = self._versions(parent)
        return built_on(image, _recorded(image, parent), versions) == versions[0]

    def _is_on_left(self, image: Image, parent: str) -> bool:
        versions = self._versions(parent)
        return built_on(image, _recorded(image, parent), versions) in versions[1:]

    def _versions(self, parent: str) -> list[ParentPin]:
        """The image that a parent goes back to, and then those that it leaves."""
        target = self._moves[parent].new
        past = [change.pin for change in self._project.history.of(parent)]
        pins = dict.fromkeys([target, self._config.pin(parent), *undone([*past, target])])
        return parallel_map(lambda pin: ParentPin(pin, self._image(pin)), pins)

    def _image(self, pin: Reference) -> Image | None:
        with contextlib.suppress(Broken):
            return self._project.image(pin)
        return None


def _recorded(image: Image, parent: str) -> str:
    return (stored_digests(image) or {}).get(formats.PARENT_KEY.format(name=parent), "")
