"""The version in a tag, and the newer ones that are worth offering."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pinbot.core.oci.tags import HASH, shape_of, starts_with_year, without_respin

PATCH, MINOR, MAJOR = LEVELS = "patch", "minor", "major"

_MOST_OFFERS = 20  # each may cost a pull, which Docker Hub counts
_DATE_DIGITS = 8
_CUDNN = re.compile(r"(?<=-cudnn)\d+")
# In a shape: a number or a date, a third number, and a commit. Only a date and a third number can have a respin.
_REGEXES = {"#": r"(20[0-9]{6}\.[0-9]+|[0-9]+)", "%": r"([0-9]+(?:\.[0-9]+)?)", "@": "g?[0-9a-f]{7,64}"}
NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)*")


class Version(NamedTuple):
    shape: str  # with a # for each number, as in `#.#.#-devel-ubuntu22.04`
    parts: tuple[str, ...]  # spelled as they are written; a respin is part of the number before it

    @classmethod
    def of(cls, tag: str) -> Version | None:
        """Return a tag's version, or None for one such as `latest` or a commit's hash."""
        shape = shape_of(without_respin(tag)).replace("{stamp}", "#-#-@")
        for commit in HASH.findall(tag):
            shape = shape.replace("@", commit, 1)
        return _parse_as(shape, tag) if "#" in shape else None

    def __str__(self) -> str:
        """Return the numbers without the variant, as `12.4.1` of `12.4.1-devel`."""
        return _fill_shape(self._bare_shape, self.parts)

    @property
    def tag(self) -> str:
        return _fill_shape(self.shape, self.parts)

    @property
    def numbers(self) -> list[tuple[int, ...]]:
        return [_parse_dotted(part) for part in self.parts]

    @property
    def has_moving_words(self) -> bool:
        """Whether the tag has a commit or a cuDNN version, which change along with its numbers."""
        return bool(HASH.search(self.shape) or _CUDNN.search(self.shape))

    def tag_among(self, tags: Collection[str]) -> str:
        """Return the tag under which this version is published, which may have another commit or cuDNN."""
        patterns = _patterns(self.tag)
        return next((tag for pattern in patterns for tag in tags if pattern.fullmatch(tag)), self.tag)

    def with_text(self, text: str) -> Version | None:
        """Parse a text such as `12.6.1` as another version of this variant."""
        found = _parse_as(self._bare_shape, text)
        return found._replace(shape=self.shape) if found else None

    def with_numbers_of(self, other: Version) -> Version:
        """Return this shape with the other's numbers: `12.4` takes two of 12.6.1, and `12.4.1` makes 12.6.0 of 12.6."""
        padded = other.parts + ("0",) * len(self.parts)
        return self._replace(parts=padded[: len(self.parts)])

    def level_of_change(self, other: Version) -> str:
        """Return whether the other differs by a patch, a minor or a major. Dates and trailing counters are patches."""
        if re.match(r"20\d\d-\d\d-\d\d", str(self)):
            return PATCH
        dotted = re.split(r"[^#.]", self._bare_shape)[0].count("#")
        for index, level in enumerate((MAJOR, MINOR)[:dotted]):
            if self.numbers[index] != other.numbers[index] and not _is_date(self.parts[index]):
                return level
        return PATCH

    @property
    def _bare_shape(self) -> str:
        return self.shape[self.shape.index("#") : self.shape.rindex("#") + 1]


def offers(current: Version, tags: Collection[str], level: str, repository: str = "") -> list[Version]:
    """Return the last patch of each newer release up to that level, newest first."""
    found, *with_later_cudnn = (
        [current._replace(parts=match.groups()) for tag in tags if (match := pattern.fullmatch(tag))]
        for pattern in _patterns(current.shape)
    )
    found += [
        version for versions in with_later_cudnn for version in versions if current.level_of_change(version) != PATCH
    ]
    newer = [
        other for other in found if other.numbers > current.numbers and _is_of_same_line(current, other, repository)
    ]
    kept: list[Version] = []
    for version in sorted(newer, key=lambda other: other.numbers, reverse=True):
        is_allowed = LEVELS.index(current.level_of_change(version)) <= LEVELS.index(level)
        if is_allowed and not (kept and version.level_of_change(kept[-1]) == PATCH):
            kept.append(version)
    return kept if len(kept) <= _MOST_OFFERS else [*kept[: _MOST_OFFERS - 1], kept[-1]]


def possible_successor(current: Version, tags: Collection[str]) -> str | None:
    """Return the latest tag of another variant with the same words, if this variant has ended and that goes on."""
    words, own = NUMBERS.sub("#", current.tag), _first_version(current.tag)
    is_first = re.match(r"\D*#", current.shape)  # then 3.12.9 is no later than 3.12
    later = [
        tag
        for tag in tags
        if NUMBERS.sub("#", tag) == words
        and NUMBERS.findall(shape_of(tag)) != NUMBERS.findall(current.shape)
        and _first_version(tag)[: len(own) if is_first else None] > own
    ]
    return None if offers(current, tags, MAJOR) else max(later, key=_first_version, default=None)


def covers(current: Version, refused: Version, offer: Version) -> bool:
    """Whether refusing one version refuses an offer too: 12.6.1 covers 12.5.0, but not 12.6.2 or a patch of today's."""
    return offer.numbers <= refused.numbers and current.level_of_change(offer) == current.level_of_change(refused)


def _is_of_same_line(current: Version, other: Version, repository: str) -> bool:
    """Whether both are dated or neither is, as Alpine has both kinds, and an Ubuntu LTS is followed by an LTS."""
    if list(map(_is_date, current.parts)) != list(map(_is_date, other.parts)):
        return False
    if starts_with_year(str(current)) != starts_with_year(str(other)):
        return False
    is_ubuntu_lts = repository.rpartition("/")[2] == "ubuntu" and _is_lts(current)
    return not is_ubuntu_lts or _is_lts(other)


def _is_lts(version: Version) -> bool:
    return version.parts[1:2] == ("04",) and int(version.parts[0]) % 2 == 0


def _is_date(part: str) -> bool:
    return len(part) >= _DATE_DIGITS and part.startswith("20")


def _parse_dotted(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def _first_version(tag: str) -> tuple[int, ...]:
    return _parse_dotted(NUMBERS.findall(tag)[0])


def _parse_as(shape: str, text: str) -> Version | None:
    found = re.fullmatch(_regex(shape), text)
    return Version(shape, found.groups()) if found else None


def _patterns(shape: str) -> list[re.Pattern[str]]:
    """Return what the tags of a shape match, with any commit: first with its own cuDNN, then with later ones."""
    shapes = [shape, _CUDNN.sub(lambda major: str(int(major[0]) + 1), shape), _CUDNN.sub("", shape)]
    return [re.compile(_regex(HASH.sub("@", form))) for form in dict.fromkeys(shapes)]


def _regex(shape: str) -> str:
    """Return the regex for a shape, with a group for each number."""
    marked = re.sub(r"(?<=#\.#\.)#(?!\.#)", "%", shape)
    return "".join(_REGEXES.get(char) or re.escape(char) for char in marked)


def _fill_shape(shape: str, parts: Iterable[str]) -> str:
    return shape.replace("#", "{}").format(*parts)
