"""Which images move together: those that share a tag, and children with their parents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple


class Tie(NamedTuple):
    """Why an image cannot move without another."""

    other: str
    is_parent: bool
    is_upgrade: bool = False

    def __str__(self) -> str:
        if self.is_upgrade:
            return f"it is upgraded together with {self.other}"
        return f"it is built on {self.other}" if self.is_parent else f"it shares its tag with {self.other}"


class Graph:
    def __init__(
        self,
        parents: Mapping[str, Sequence[str]],
        groups: Iterable[Sequence[str]],
        upgrades: Iterable[Sequence[str]] = (),
    ) -> None:
        """`parents` has every image, parents first. A group is the pins that share a tag variable.

        Each of the `upgrades` is the images that one edit reaches.
        """
        self._upgraded_with = {name: images for images in upgrades for name in images}
        self.groups = [list(group) for group in groups]
        self._parents = parents
        self._group_of = {name: group for group in self.groups for name in group}
        self._children: dict[str, list[str]] = defaultdict(list)
        for child, own_parents in parents.items():
            for parent in own_parents:
                self._children[parent].append(child)

    def parents(self, name: str) -> Sequence[str]:
        return self._parents[name]

    def children(self, name: str) -> Sequence[str]:
        return self._children.get(name, [])

    def group(self, name: str) -> list[str]:
        """The pins that share this one's tag, itself included."""
        return self._group_of.get(name, [name])

    def ties(self, name: str) -> list[Tie]:
        parents = [Tie(parent, is_parent=True) for parent in self.parents(name)]
        members = [Tie(member, is_parent=False) for member in self.group(name) if member != name]
        others = [other for other in self._upgraded_with.get(name, ()) if other != name]
        return parents + members + [Tie(other, is_parent=False, is_upgrade=True) for other in others]

    def reach(self, names: Iterable[str], *, parents: Container[str] = (), children: Container[str] = ()) -> list[str]:
        """These images and all that they bring along, parents first.

        An image brings its group, those of its parents that are in `parents`, and those of its
        children that are in `children`. Each of these brings its own in turn.
        """
        reached: set[str] = set()
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name in reached:
                continue
            reached.add(name)
            waiting += self.group(name)
            waiting += [parent for parent in self.parents(name) if parent in parents]
            waiting += [child for child in self.children(name) if child in children]
        return [name for name in self._parents if name in reached]

    def descendants(self, names: Collection[str]) -> list[str]:
        """The images that are built on these, however indirectly, parents first."""
        found: dict[str, None] = {}
        for name, parents in self._parents.items():
            if any(parent in names or parent in found for parent in parents):
                found[name] = None
        return list(found)

    def stopped_by(self, stopped: Iterable[str], among: Iterable[str]) -> dict[str, Tie]:
        """Those of `among` that cannot move once these do not, each with its first reason."""
        staying = set(stopped)
        candidates = list(among)
        found: dict[str, Tie] = {}
        while True:
            before = len(found)
            for name in candidates:
                broken = [tie for tie in self.ties(name) if tie.other in staying]
                if broken and name not in staying:
                    staying.add(name)
                    found[name] = broken[0]
            if len(found) == before:
                return found

    def waves(self, names: Collection[str]) -> list[list[str]]:
        """These images in rounds, each in the first round after those of its parents that are among them."""
        depths: dict[str, int] = {}
        waves: list[list[str]] = []
        for name, parents in self._parents.items():
            if name not in names:
                continue
            depths[name] = max((depths[parent] + 1 for parent in parents if parent in depths), default=0)
            if depths[name] == len(waves):
                waves.append([])
            waves[depths[name]].append(name)
        return waves
