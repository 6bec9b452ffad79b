"""Globs, and a matcher for them that never backtracks, so that its time is linear in the text.

`*`, `?` and `[a-z]` stay within a folder, and `**` spans any number of folders. Each step of each pattern is one bit of
an integer. A set bit says that the text so far has matched the steps before it, and a character moves all bits at once.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

# A class that is never closed takes the rest, so that no text is scanned twice.
_TOKEN = re.compile(r"\*\*+/?|\[(?:\\.|[^\]\\])*(?P<closed>\])?|\\.|.", re.DOTALL)
_RANGE = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)


class Wildcard(Enum):
    NAME = auto()  # any text without a slash
    TEXT = auto()  # any text
    FOLDERS = auto()  # nothing, or any text that ends in a slash


class CharacterClass(NamedTuple):
    ranges: tuple[tuple[str, str], ...]
    is_negated: bool = False

    def holds(self, character: str) -> bool:
        return any(low <= character <= high for low, high in self.ranges) != self.is_negated


Step = str | CharacterClass | Wildcard  # a string is one character
NAME_WILDCARDS: dict[str, Step] = {"*": Wildcard.NAME, "?": CharacterClass((("/", "/"),), is_negated=True)}


class MatchState(NamedTuple):
    reached: int  # the steps that may come next
    in_folders: int  # the FOLDERS steps that were entered, which any later slash may end

    @property
    def is_alive(self) -> bool:
        return bool(self.reached or self.in_folders)


class Matcher:
    def __init__(self, patterns: Iterable[Sequence[Step]]) -> None:
        positions: dict[Step, list[int]] = defaultdict(list)
        self.spans: list[range] = []  # each pattern's bits; the last is set when it has matched
        size = 0
        for pattern in patterns:
            for offset, step in enumerate(pattern):
                positions[step].append(size + offset)
            self.spans.append(range(size, size + len(pattern) + 1))
            size += len(pattern) + 1

        self._positions = dict(positions)
        self._classes = [step for step in positions if isinstance(step, CharacterClass)]
        self._taking: dict[str, int] = {}
        self._names = bits(positions[Wildcard.NAME])
        self._texts = bits(positions[Wildcard.TEXT])
        self._folders = bits(positions[Wildcard.FOLDERS])
        self._wildcards = self._names | self._texts | self._folders
        self._ends = bits(span[-1] for span in self.spans)
        self.start = MatchState(self._skip_wildcards(bits(span[0] for span in self.spans)), 0)

    def feed(self, state: MatchState, text: str) -> MatchState:
        """Return the state after more text."""
        reached, in_folders = state
        for character in text:
            if not reached and not in_folders:
                break
            in_folders |= reached & self._folders
            staying = reached & self._texts
            staying |= in_folders if character == "/" else reached & self._names
            moving = reached & self._steps_taking(character)
            reached = self._skip_wildcards(staying | moving << 1)
        return MatchState(reached, in_folders)

    def matched(self, state: MatchState) -> int:
        """Return the last bit of each pattern that matches all the text so far."""
        return state.reached & self._ends

    def _skip_wildcards(self, reached: int) -> int:
        """Add the steps that follow if wildcards match nothing. The sum's carry runs through a row of them."""
        carried = (reached & self._wildcards) + self._wildcards
        return reached | (carried ^ self._wildcards)

    def _steps_taking(self, character: str) -> int:
        """Return the bits of the steps that match a character."""
        if character not in self._taking:
            steps: list[Step] = [character, *(each for each in self._classes if each.holds(character))]
            self._taking[character] = bits(bit for step in steps for bit in self._positions.get(step, ()))
        return self._taking[character]


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


class Glob(Matcher):
    def __init__(self, pattern: str) -> None:
        super().__init__([list(_parse_glob(pattern))])

    def matches(self, text: str) -> bool:
        return bool(self.matched(self.feed(self.start, text)))


def character_class(text: str) -> CharacterClass:
    """Parse what stands between a class's brackets."""
    ranges = _RANGE.findall(text.removeprefix("^"))
    return CharacterClass(tuple((low, high or low) for low, high in ranges), text.startswith("^"))


def _parse_glob(pattern: str) -> Iterator[Step]:
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if text.startswith("**"):
            yield Wildcard.FOLDERS if text.endswith("/") else Wildcard.TEXT
        elif token["closed"]:
            yield character_class(text[1:-1])
        elif text.startswith("["):
            yield from text
        else:
            yield NAME_WILDCARDS.get(text, text[-1])


def bits(positions: Iterable[int]) -> int:
    """Return the integer with these bits set. Setting them one by one would copy it each time."""
    listed = list(positions)
    octets = bytearray(max(listed, default=0) // 8 + 1)
    for position in listed:
        octets[position // 8] |= 1 << position % 8
    return int.from_bytes(octets, "little")
