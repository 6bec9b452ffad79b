"""Reads the pins of any INI, in any commit."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pinbot.core.config.catalogue import by_name
from pinbot.core.config.fields import Fields
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.oci.tags import STAMP
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.errors import ServiceError, UsageError
from pinbot.services.git.repository import Git

_OWN_SECTION = re.compile(r"^\W{0,8}\[ *(pinbot *\]|image )", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(f"{DIGEST}|{STAMP}")
_FILES_AT_ONCE = 25


class PinText(NamedTuple):
    pins: Collection[Reference] = ()
    bases: Sequence[str] = ()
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
                self._known[name] = _parse(data or b"")
        return [self._known[name] for name in names]


def _parse(data: bytes) -> PinText:
    try:
        ini = Ini(data, "")
        return PinText(list(Pins(ini).references().values()), _bases(ini))
    except UsageError as error:
        text = data.decode(errors="replace").replace("\0", "")  # which leaves the ASCII of UTF-16
        mentions = {found[0] for found in _VERSION.finditer(text)}
        return PinText(error=error, mentions=mentions, has_own_sections=bool(_OWN_SECTION.search(text)))


def _bases(ini: Ini) -> list[str]:
    """The other keys are not looked at: another release of pinbot may have written them."""
    section = by_name(ini, "pinbot").get("pinbot")
    if not section or "base" not in section.entries:
        return []
    only_base = section._replace(entries={"base": section.entries["base"]})
    return Fields(only_base, ["base"], os.environ).words("base", r"\S+")
