"""The version in a tag, and the newer ones that are worth offering."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core.oci.tags import shape_of

PATCH, MINOR, MAJOR = LEVELS = "patch", "minor", "major"

_MOST_OFFERS = 20  # each may cost a pull, which Docker Hub counts
_DATE_DIGITS = 8


class Version(NamedTuple):
    shape: str  # with a # for each number, as in `#.#.#-devel-ubuntu22.04`
    parts: tuple[str, ...]  # spelled as they are written

    @classmethod
    def of(cls, tag: str) -> Version | None:
        """None for a tag such as `latest`, or one that holds a stamp or a commit's hash."""
        shape = shape_of(tag)
        return _matching(shape, tag) if "#" in shape else None

    def __str__(self) -> str:
        """Without the variant."""
        return _filled(self._bare_shape, self.parts)

    @property
    def tag(self) -> str:
        return _filled(self.shape, self.parts)

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, self.parts))

    def like(self, text: str) -> Version | None:
        """Another version of this variant, from what `str` gives for it."""
        found = _matching(self._bare_shape, text)
        return found._replace(shape=self.shape) if found else None

    def moved_to(self, other: Version) -> Version:
        """With the other's numbers: `12.4` takes two of 12.6.1, and `12.4.1` makes 12.6.0 of 12.6."""
        padded = other.parts + ("0",) * len(self.parts)
        return self._replace(parts=padded[: len(self.parts)])

    def step_to(self, other: Version) -> str:
        """A date, and a counter after the dotted numbers, count patches."""
        dotted = re.split(r"[^#.]", self._bare_shape)[0].count("#")
        for index, level in enumerate((MAJOR, MINOR)[:dotted]):
            if self.numbers[index] != other.numbers[index] and not _is_date(self.parts[index]):
                return level
        return PATCH

    @property
    def _bare_shape(self) -> str:
        return self.shape[self.shape.index("#") : self.shape.rindex("#") + 1]


def offers(current: Version, tags: Iterable[str], level: str, repository: str = "") -> list[Version]:
    """The last patch of each newer release up to that level, newest first."""
    found = [version for tag in tags if (version := _matching(current.shape, tag))]
    newer = [each for each in found if each.numbers > current.numbers and _is_of_same_line(current, each, repository)]
    kept: list[Version] = []
    for version in sorted(newer, key=lambda each: each.numbers, reverse=True):
        is_allowed = LEVELS.index(current.step_to(version)) <= LEVELS.index(level)
        if is_allowed and not (kept and version.step_to(kept[-1]) == PATCH):
            kept.append(version)
    return kept if len(kept) <= _MOST_OFFERS else [*kept[: _MOST_OFFERS - 1], kept[-1]]


def covers(current: Version, refused: Version, offer: Version) -> bool:
    """A no to 12.6.1 is a no to 12.5.0 as well, but neither to 12.6.2 nor to a patch of today's 12.4."""
    return offer.numbers <= refused.numbers and current.step_to(offer) == current.step_to(refused)


def _is_of_same_line(current: Version, other: Version, repository: str) -> bool:
    """Alpine tags snapshots with dates, beside its versions. Ubuntu's releases between two LTS last nine months."""
    if list(map(_is_date, current.parts)) != list(map(_is_date, other.parts)):
        return False
    if repository.rpartition("/")[2] == "ubuntu" and _is_lts(current):
        return _is_lts(other)
    return True


def _is_lts(version: Version) -> bool:
    return version.parts[1:2] == ("04",) and version.numbers[0] % 2 == 0


def _is_date(part: str) -> bool:
    return len(part) >= _DATE_DIGITS and part.startswith("20")


def _matching(shape: str, text: str) -> Version | None:
    found = re.fullmatch("([0-9]+)".join(map(re.escape, shape.split("#"))), text)
    return Version(shape, found.groups()) if found else None


def _filled(shape: str, parts: Iterable[str]) -> str:
    return shape.replace("#", "{}").format(*parts)
