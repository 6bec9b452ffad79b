"""How a script uses its variables, which tells an image's `TAG` from a git tag."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from pinbot.core.pins.mentions.blocks import Pair
from pinbot.util.parallel import once_property

_USE = re.compile(r"""(?P<as_tag>(?::|(?i:tag)=)["']?)?\$[{(]?(?P<name>\w++)""")


class VariableUses:
    def __init__(self, text: str) -> None:
        self._text = text

    def is_for_something_else(self, tag: Pair, group: Iterable[Pair]) -> bool:
        """Whether the variable is used, but neither where a tag goes nor in a command with another of its group."""
        if tag.syntax == "yaml" or tag.key not in self._lines or tag.key in self._as_tags:
            return False
        others = [self._lines.get(pair.key, set()) for pair in group if pair is not tag]
        return all(map(self._lines[tag.key].isdisjoint, others))

    @once_property
    def _lines(self) -> dict[str, set[int]]:
        lines = defaultdict(set)
        for number, line in enumerate(re.split(r"(?<![\\\r])\r?\n", self._text)):
            for use in _USE.finditer(line):
                lines[use["name"]].add(number)
        return dict(lines)

    @once_property
    def _as_tags(self) -> set[str]:
        return {use["name"] for use in _USE.finditer(self._text) if use["as_tag"]}
