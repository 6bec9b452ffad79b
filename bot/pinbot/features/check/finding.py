"""One thing that `check` has to say."""

from typing import NamedTuple

from pinbot.errors import Place

ERROR, WARNING, UNKNOWN = "error", "warning", "unknown"


class Finding(NamedTuple):
    level: str
    name: str
    place: Place
    message: str
    help: str
