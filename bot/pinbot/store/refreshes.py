"""The records of refreshes that gave a pinned image's content, and so moved no pin.

They stand beside that image in production, where only the bot writes. Tags may be immutable, and a list of them may
be long. So a refresh is stored under two tags that a planner can work out: of its fingerprint, and of its period.
"""

import contextlib
from dataclasses import dataclass

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.contents.differences import LOGS_AND_CACHES
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util.parallel import Once, parallel_map


@dataclass
class Refresh(formats.Document):
    FORMAT = formats.REFRESH

    digest: str  # of the pinned image
    build: str  # the digest of the build that had its content
    fingerprint: str
    refreshed: int


class Refreshes:
    def __init__(self, registry: Registry, config: Config) -> None:
        self._registry = registry
        self._config = config
        self._known: Once[Refresh | None] = Once()

    def can_record(self, item: ImagePlan) -> bool:
        """Return whether an image's pin resolves, and is in its production repository."""
        production = self._config.recipes[item.name].production
        if not item.baseline or self._config.pins_staging(item.name):
            return False
        return not production or Reference(production).repository == item.baseline.repository

    def gave_pinned_content(self, item: ImagePlan) -> bool:
        """Return whether a build with the item's fingerprint has given the content of its pinned image."""
        return bool(item.fingerprint and self._read(item, item.fingerprint))

    def last_time(self, item: ImagePlan, now: int) -> int:
        """Return when a build without the cache last gave the pinned content. Past `max_age`, it may return 0."""
        times = now, now - self._config.recipes[item.name].max_age
        found = parallel_map(lambda time: self._read(item, self._period(item, time)), times)
        return max((refresh.refreshed for refresh in found if refresh), default=0)

    def write(self, item: ImagePlan, refresh: Refresh) -> None:
        """Store a refresh under those of its tags that are free."""
        periods = [self._period(item, refresh.refreshed)] if self._config.recipes[item.name].max_age else []
        for key in (refresh.fingerprint, *periods):
            with contextlib.suppress(TagHeld):  # another run has just written its own
                if not self._read(item, key):
                    write_document(self._registry, self._tag(item, key), refresh)

    def _period(self, item: ImagePlan, time: float) -> str:
        """Return the key of a time's period. Each is as long as `max_age`, so none has two refreshes for age."""
        max_age = self._config.recipes[item.name].max_age
        return f"{time // max_age:.0f} of {max_age:.0f}s"

    def _read(self, item: ImagePlan, key: str) -> Refresh | None:
        if not item.baseline or self._config.pins_staging(item.name):
            return None
        tag = self._tag(item, key)
        return self._known.get(tag, lambda: read_document(self._registry, tag, Refresh))

    def _tag(self, item: ImagePlan, key: str) -> Reference:
        covered = hash_of([key, LOGS_AND_CACHES, sorted(self._config.recipes[item.name].volatile)])
        tag = formats.REFRESH_TAG.format(digest=hex_of(item.pinned_digest), key=covered)
        return Reference.parse(item.pin).tagged(tag)
