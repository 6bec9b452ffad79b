"""Each base and each INI has a bot branch of its own. This names it."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of


class Scope(NamedTuple):
    """What one pull request is for."""

    base: str
    ini: str  # empty for the usual one, wherever that is; else its path, percent-encoded

    @classmethod
    def of(cls, base: str, ini_path: str, *, is_usual: bool) -> Scope:
        if is_usual:
            return cls(base, "")
        encoded = quote(ini_path, errors="surrogateescape")
        return cls(base, "%2D" if encoded == "-" else encoded)  # in a trailer, a dash stands for nothing

    def branch(self, stem: str) -> str:
        """A name for this scope alone.

        It adds no slash to the stem, since git cannot have both a branch and branches below its name.
        The hash keeps `release/1.0` apart from `release-1.0`.
        """
        ini, _ = posixpath.splitext(self.ini)
        words = re.findall(r"[A-Za-z0-9_]+(?:\.[A-Za-z0-9_]+)*", f"{self.base} {ini}")
        return formats.SCOPED_BRANCH.format(branch=stem, words="-".join(words), hash=hash_of([self.base, self.ini]))
