"""Which base an alias belongs to, where several name it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pinbot.core.bases import is_listed


def in_rank(branches: Iterable[str], default: str, listed: Sequence[str]) -> list[str]:
    """The default branch, then the listed ones in the list's order. Within a glob, the highest version is first."""
    highest_first = sorted(branches, key=_as_version, reverse=True)
    ranked = [branch for branch in highest_first if branch == default]
    for pattern in listed:
        ranked += [branch for branch in highest_first if is_listed(branch, [pattern])]
    return list(dict.fromkeys(ranked))


def _as_version(branch: str) -> list[tuple[str, int]]:
    """So that release/1.10 is above release/1.9."""
    return [(text, int(number or -1)) for text, number in re.findall(r"([^0-9]*)([0-9]*)", branch)]
