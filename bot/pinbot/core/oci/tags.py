"""Stamps, and which of two tags is the newer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import UTC, datetime

_TIME = "%Y%m%d-%H%M%S"
_STAMP = r"(\d{8}-\d{6})-[0-9a-f]{7,40}"


def make_stamp(time: float, commit: str) -> str:
    return f"{datetime.fromtimestamp(time, UTC):{_TIME}}-{commit[:9]}"


def stamp_time(tag: str) -> int:
    """When the stamp in a tag was made, or 0 if it holds none."""
    try:
        stamp = re.search(_STAMP, tag)
        return int(datetime.fromisoformat(stamp[1].replace("-", "T") + "Z").timestamp()) if stamp else 0
    except ValueError:
        return 0


def is_older(tag: str, other: str) -> bool | None:
    """None where the two have no order, as with `latest`, or two commit hashes."""
    if stamp_time(tag) and stamp_time(other):
        return stamp_time(tag) < stamp_time(other)
    if _shape(tag) == _shape(other) and _numbers(tag) and not _is_hash(tag) and not _is_hash(other):
        return _numbers(tag) < _numbers(other)
    return None


def fits(tag: str, template: str) -> bool:
    return bool(re.fullmatch(re.escape(template).replace(re.escape("{stamp}"), _STAMP), tag))


def template_of(tag: str) -> str:
    """The template that could have made a tag."""
    return re.sub(_STAMP, "{stamp}", tag, count=1)


def newest(tags: Iterable[str], template: str, pinned: str = "") -> str | None:
    """The newest tag that comes after the pinned one.

    Only tags that the template could have made count, and those of the pinned tag's shape. That keeps
    `latest`, `TAG-validated` and signatures out.
    """
    tags, floor, templates = list(tags), stamp_time(pinned), (template, template_of(pinned))
    if stamped := [tag for tag in tags if any(fits(tag, each) for each in templates) and stamp_time(tag) > floor]:
        return max(stamped, key=lambda tag: (stamp_time(tag), tag))
    if floor:
        return None
    return max((tag for tag in tags if is_older(pinned, tag)), key=_numbers, default=None)


def _without_hashes(tag: str) -> str:
    # A run of 7 or 9 and more digits is a hash that happens to have no letter; 8, 12 and 14 are dates.
    return re.sub(r"(?<=[-_.])(?!(?:\d{8}|\d{12}|\d{14})\b)g?[0-9a-f]{7,64}\b", "@", tag)


def _shape(tag: str) -> str:
    return re.sub(r"\d+", "#", _without_hashes(tag))


def _numbers(tag: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", _without_hashes(tag)))


def _is_hash(tag: str) -> bool:
    is_date = re.fullmatch(r"20\d\d[01]\d[0-3]\d(\d{4}|\d{6})?", tag)
    return bool(re.fullmatch(r"[0-9a-f]{7,}", tag)) and not is_date
