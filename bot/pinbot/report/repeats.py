"""Gives a warning once, however many images it holds for."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable

from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError, Place
from pinbot.report import progress
from pinbot.util.text import first_few


def warn_each(warnings: Iterable[tuple[str, str, Place | None]]) -> None:
    """Print each message once, with the images that it holds for. Each warning is a name, a message and a place."""
    alike: dict[str, dict[str, Place | None]] = defaultdict(dict)
    for name, message, place in warnings:
        alike[message][name] = place
    for message, places in alike.items():
        progress.warn(f"{first_few(list(places))}: {message}", next(iter(places.values())))


def cause(error: PinbotError, image: Reference) -> str:
    """Return an error's message without what is one image's own, so that an outage reads alike for all."""
    message = error.message.replace(str(image), "the image")
    for own, general in ((image.digest, "DIGEST"), (image.repository.path, "REPOSITORY")):
        if own:
            message = re.sub(rf"(?<![\w.-]){re.escape(own)}(?![\w-])", general, message)
    return message.replace(f"/manifests/{image.version}", "/manifests/VERSION")


class Repeats:
    """Warnings of work that takes hours: each shows at once, and `close` says where else it came up."""

    def __init__(self, *, holds_back: bool) -> None:
        """With `holds_back`, a message is printed for its first image only, and `close` lists the others."""
        self._holds_back = holds_back
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        self._lock = threading.Lock()

    def warn(self, name: str, message: str) -> None:
        with self._lock:
            is_repeat = message in self._names
            self._names[message][name] = None
        if not (is_repeat and self._holds_back):
            progress.warn(f"{name}: {message}")

    def close(self) -> None:
        for message, (first, *others) in self._names.items():
            if others and self._holds_back:
                progress.warn(f"as for {first}, so for {first_few(others)}: {message}")
