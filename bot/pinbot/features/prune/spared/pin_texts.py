"""Reads the pins of any INI, in any commit."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pinbot.core.config.catalogue import sections_by_name
from pinbot.core.config.fields import Fields
from pinbot.core.config.settings import read_settings
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.oci.tags import STAMP
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.services.git.repository import Git

_OWN_SECTION = re.compile(r"^\W{0,8}\[ *(pinbot *\]|image )", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(f"{DIGEST}|{STAMP}")
_FILES_AT_ONCE = 25


class PinText(NamedTuple):
    pins: Collection[Reference] = ()
    bases: Sequence[str] = ()
    keep: float = 0  # 0 for a file with none of pinbot's sections
    error: UsageError | None = None  # why it does not parse
    mentions: Collection[str] = ()  # then its stamps and digests: all else that a pin could name is spared anyway
    has_own_sections: bool = False


class PinTexts:
    """Most commits share their INIs, so each is read once."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._known: dict[str, PinText] = {}

    def read(self, names: Sequence[str]) -> list[PinText]:
        """Takes the ids of blobs, or `COMMIT:PATH` for links."""
        new = [name for name in dict.fromkeys(names) if name not in self._known]
        for start in range(0, len(new), _FILES_AT_ONCE):
            batch = new[start : start + _FILES_AT_ONCE]
            for name, data in zip(batch, self._git.read_all(batch), strict=True):
                if data is None and ":" not in name:
                    raise ServiceError(f"this clone lacks the file {name}", "see 'git fsck', or clone again")
                self._known[name] = parse(data or b"")
        return [self._known[name] for name in names]


def parse(data: bytes) -> PinText:
    text = data.decode(errors="replace").replace("\0", "")  # which leaves the ASCII of UTF-16
    is_own = bool(_OWN_SECTION.search(text))
    try:
        ini = Ini(data, "")
        keep = read_settings(_only(ini, "keep")).keep if is_own else 0
        return PinText(list(Pins(ini).references().values()), _only(ini, "base").words("base", r"\S+"), keep)
    except UsageError as error:
        return PinText(error=error, mentions={found[0] for found in _VERSION.finditer(text)}, has_own_sections=is_own)


def _only(ini: Ini, key: str) -> Fields:
    """One of the settings. The other keys are not looked at: another release of pinbot may have written them."""
    section = sections_by_name(ini, "pinbot").get("pinbot") or Section("pinbot", "pinbot", "pinbot", Place(""), 0, {})
    entries = {key: section.entries[key]} if key in section.entries else {}
    return Fields(section._replace(entries=entries), [key], os.environ)
