"""The order of packages' versions, as far as the package managers' own orders agree."""

from __future__ import annotations

import re

_EARLY, _END, _WORD, _NUMBER = range(4)  # so 1.0~rc1 < 1.0 < 1.0a < 1.0.1
_Part = tuple[int, int | str]


def system_order(version: str) -> list[list[_Part]]:
    """Returns a sort key for a version of dpkg, rpm or apk: its epoch, upstream version and revision."""
    version = re.sub(r"_(?=alpha|beta|pre|rc)", "~", version)  # apk's pre-releases
    epoch, _, rest = version.rpartition(":")
    return [_parts(each) for each in (epoch or "0", *rest.rsplit("-", 1))]


def python_order(version: str) -> list[list[_Part]]:
    """Returns a sort key for a version of pip or conda, in which any word but `post` marks a pre-release."""
    epoch, _, rest = version.lower().partition(" ")[0].rpartition("!")  # conda's build may follow
    public, _, local = rest.partition("+")
    public = re.sub(r"(\.0)+(?!\.?\d)", "", public)  # 2.0.0 is 2
    public = re.sub(r"(?<![a-z])(?!post)(?=[a-z])", "~", public).replace("~dev", "~~")
    return [_parts(each) for each in (epoch or "0", public, local)]


def _parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    for early, word, number in re.findall(r"(~)|([A-Za-z]+)|([0-9]{1,100})", text):
        parts.append((_NUMBER, int(number)) if number else (_EARLY if early else _WORD, word))
    return [*parts, (_END, "")]
