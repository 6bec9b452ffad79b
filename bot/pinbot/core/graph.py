"""Which images move together: those that share a tag, and children with their parents."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from pinbot.util.grouping import grouped


class Tie(NamedTuple):
    """Why an image cannot move without another."""

    other: str
    relation: str

    def __str__(self) -> str:
        return f"it {self.relation} {self.other}"


class Graph:
    def __init__(
        self,
        parents: Mapping[str, Sequence[str]],
        groups: Iterable[Sequence[str]],
        upgrades: Iterable[Sequence[str]] = (),
    ) -> None:
        """Take each image's parents (parents first), the pins of each shared tag, and the images of each upgrade."""
        self._upgraded_with = {name: images for images in upgrades for name in images}
        self.groups = [list(group) for group in groups]
        self._parents = parents
        self._group_of = {name: group for group in self.groups for name in group}
        self._children = grouped((parent, child) for child in parents for parent in parents[child])

    def parents(self, name: str) -> Sequence[str]:
        return self._parents[name]

    def children(self, name: str) -> Sequence[str]:
        return self._children.get(name, [])

    def group(self, name: str) -> list[str]:
        """Return the pins that share this one's tag, itself included."""
        return self._group_of.get(name, [name])

    def ties(self, name: str) -> list[Tie]:
        """Return the images without which this one cannot move."""
        related = {
            "is built on": self.parents(name),
            "shares its tag with": self.group(name),
            "is upgraded together with": self._upgraded_with.get(name, ()),
        }
        return [Tie(other, relation) for relation, others in related.items() for other in others if other != name]

    def reach(self, names: Iterable[str], *, parents: Container[str] = (), children: Container[str] = ()) -> list[str]:
        """Return these images and all that they bring along, parents first.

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
        """Return the images that are built on these, however indirectly, parents first."""
        found: dict[str, None] = {}
        for name, parents in self._parents.items():
            if any(parent in names or parent in found for parent in parents):
                found[name] = None
        return list(found)

    def stopped_by(self, stopped: Iterable[str], among: Iterable[str]) -> dict[str, Tie]:
        """Return those of `among` that cannot move once the `stopped` do not, each with its first reason."""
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
        """Return these images in rounds, each in the first round after those of its parents that are among them."""
        depths: dict[str, int] = {}
        for name, parents in self._parents.items():
            if name in names:
                depths[name] = max((depths[parent] + 1 for parent in parents if parent in depths), default=0)
        return list(grouped((depth, name) for name, depth in depths.items()).values())
