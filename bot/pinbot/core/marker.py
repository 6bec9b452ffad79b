"""The comment that pinbot hides in a pull request's text, so that a later run can read it."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from pinbot.core import formats

_MARKER = re.compile("^" + formats.MARKER.format(json=r"(\{.*?\})"), re.MULTILINE)


class Marker(NamedTuple):
    keys: dict[str, str]  # by image: what closing the pull request declines
    state: str = ""  # a hash of what the text describes
    unfinished: bool = False  # its labels and reviewers are still to be added
    # The first release wrote none of these:
    ini: str | None = None  # as in a Scope
    title: str = ""  # as pinbot wrote it
    lines: str = ""  # a short hash of each line that pinbot wrote
    automerge: str = ""  # a hash of all that its decision on auto-merge rested on
    armed: bool = False  # it turned auto-merge on
    changes: tuple[str, ...] = ()  # of its moves, which closing it declines as well

    def __str__(self) -> str:
        fields = {"version": formats.MARKER_VERSION} | formats.to_json(self, formats.MARKER_FIELDS)
        return formats.MARKER.format(json=json.dumps(fields, separators=(",", ":")))

    @staticmethod
    def without(body: str) -> str:
        return _MARKER.sub("", body).rstrip()

    @classmethod
    def of(cls, body: str) -> Marker:
        try:
            fields = json.loads(_MARKER.findall(body)[-1])
            return cls(
                keys=dict(fields["keys"]),
                state=str(fields["state"]),
                unfinished=bool(fields["unfinished"]),
                ini=fields.get("ini"),
                title=str(fields.get("title", "")),
                lines=str(fields.get("lines", "")),
                automerge=str(fields.get("automerge", "")),
                armed=bool(fields.get("armed")),
                changes=tuple(map(str, fields.get("changes", ()))),
            )
        except (IndexError, ValueError, KeyError, TypeError, RecursionError):
            return cls({})


def short_key(key: str) -> str:
    """Enough of a fingerprint or digest to tell it from an image's others, and short enough for hundreds."""
    return key.rpartition(":")[2][:16]
