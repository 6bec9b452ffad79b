"""Stamps, the shapes of tags, and which of two tags is the newer."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

NEWEST = "newest"  # in place of a tag

_TIME = "%Y%m%d-%H%M%S"
STAMP = r"(\d{8}-\d{6})-[0-9a-f]{7,40}"

# A run of 7 or 9 and more digits is a hash that happens to have no letter; 8, 12 and 14 are dates.
HASH = re.compile(r"(?<=[-_.])(?!(?:\d{8}|\d{12}|\d{14})\b)g?[0-9a-f]{7,64}\b")
# After three numbers or a date, one more counts respins, which only some releases have: 17.0.8.1, 20190912.1.
_RESPIN = re.compile(r"(?<![\d.])(\d+\.\d+\.\d+|20\d{6})(\.\d+)?(?!\.?\d)")

_NUMBER = re.compile(r"(?:(?<![A-Za-z])(?P<word>[A-Za-z]++)(?P<gap>[-_.]?))?(?P<number>\d++(?>(?:\.\d++)*))")
_DATE = r"20\d\d[01]\d[0-3]\d(\d{4}|\d{6})?"
# A number after one of these words counts releases or builds. After any other, it names a variant.
_VERSION_WORDS = {"v", "version", "release"}
_COUNTER_WORDS = {"a", "alpha", "b", "beta", "build", "dev", "ls", "p", "patch", "post", "pre", "r", "rc", "rev", "u"}


def make_stamp(time: float, commit: str) -> str:
    return f"{datetime.fromtimestamp(time, UTC):{_TIME}}-{commit[:9]}"


def stamp_time(tag: str) -> int:
    """Return when the stamp in a tag was made, or 0 if it holds none."""
    try:
        stamp = re.search(STAMP, tag)
        return int(datetime.fromisoformat(stamp[1].replace("-", "T") + "Z").timestamp()) if stamp else 0
    except ValueError:
        return 0


def stamp_commit(tag: str) -> str:
    """Return the abbreviated commit in a tag's stamp, or "" if it holds none."""
    stamp = re.search(STAMP, tag)
    return stamp[0].rpartition("-")[2] if stamp else ""


def is_older(tag: str, other: str) -> bool | None:
    """Return whether `tag` is older than `other`. None if they have no order, as `latest` and hashes have none."""
    if stamp_time(tag) and stamp_time(other):
        return stamp_time(tag) < stamp_time(other)
    if _digits_masked(tag) == _digits_masked(other) and _numbers_in(tag) and not _is_hash(tag) and not _is_hash(other):
        return _numbers_in(tag) < _numbers_in(other)
    return None


def has_order(tag: str) -> bool:
    """Return whether a tag is a version that could be ordered among others."""
    return is_older(tag, tag) is not None


def fits(tag: str, template: str) -> bool:
    """Return whether a template such as `gcc-{stamp}` could have made a tag."""
    return bool(re.fullmatch(re.escape(template).replace(re.escape("{stamp}"), STAMP), tag))


def template_of(tag: str) -> str:
    """Return the tag with `{stamp}` in the place of its stamp."""
    return re.sub(STAMP, "{stamp}", tag, count=1)


def shape_of(tag: str) -> str:
    """Return what a tag shares with other versions of its variant: `#.#.#-ubuntu-22.04`, or `gcc-{stamp}`."""
    if re.search(STAMP, tag):
        return template_of(tag)
    if _is_hash(tag):
        return "@"
    text = HASH.sub("@", tag)
    variants = _variant_positions(list(_NUMBER.finditer(text)))
    return _NUMBER.sub(lambda match: match[0] if match.start() in variants else re.sub(r"\d+", "#", match[0]), text)


def without_respin(tag: str) -> str:
    """Return the tag without a number that counts rebuilds of one release: 17.0.8 for 17.0.8.1."""
    return _RESPIN.sub(r"\1", tag)


def starts_with_year(tag: str) -> bool:
    """Return whether a tag's version is a calendar's, as in 2021.12.16, which is no successor of 2.13.4."""
    return bool(re.match(r"\D*20\d\d[.-]\d", tag))


def newer(tags: Iterable[str], template: str, pinned: str = "") -> list[str]:
    """Return the tags that come after the pinned one, newest first.

    Only tags that the template could have made count, and those of the pinned tag's shape. That keeps
    `latest`, `TAG-validated`, signatures and other variants out.
    """
    tags, floor, templates = list(tags), stamp_time(pinned), (template, template_of(pinned))
    stamped = [tag for tag in tags if stamp_time(tag) > floor and any(fits(tag, each) for each in templates)]
    if floor:
        return newest_first(stamped)
    series = _series_key(pinned)
    numbered = [tag for tag in tags if is_older(pinned, tag) and _series_key(tag) == series]
    return newest_first(stamped + numbered)


def newest_first(tags: Iterable[str]) -> list[str]:
    return sorted(tags, key=lambda tag: (stamp_time(tag), _numbers_in(tag), tag), reverse=True)


def _series_key(tag: str) -> tuple[str, bool]:
    """Return what a tag has in common with all that may succeed it."""
    return shape_of(without_respin(tag)), starts_with_year(tag)


def _variant_positions(numbers: list[re.Match[str]]) -> set[int]:
    """Return the offsets of the numbers that name a variant, as in `py3.12`, and are not the version."""
    word = {each: (each["word"] or "").lower() for each in numbers}  # the one before each
    free = [each for each in numbers if word[each] in ("", *_VERSION_WORDS) or re.fullmatch(_DATE, each["number"])]
    owned = [each for each in numbers if each not in free and word[each] not in _COUNTER_WORDS]
    if owned and owned[0] is numbers[0]:
        # The first is the version in cuda12.8 and app-1.2-3, but not in py3.12-7 or ubuntu-22.04-1.2.
        is_variant = any(not owned[0]["gap"] or "." in each["number"] for each in free)
        owned = owned if is_variant else owned[1:]
    return {each.start() for each in owned}


def _digits_masked(tag: str) -> str:
    return re.sub(r"\d+", "#", without_respin(HASH.sub("@", tag)))


def _numbers_in(tag: str) -> tuple[int, ...]:
    padded = _RESPIN.sub(lambda found: found[1] + (found[2] or ".0"), HASH.sub("@", tag))
    return tuple(int(number) for number in re.findall(r"\d+", padded))


def _is_hash(tag: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{7,}", tag)) and not re.fullmatch(_DATE, tag)
