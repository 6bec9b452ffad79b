"""What git and the registry can add to a pin, to tell its copies from other images of its repository."""

from __future__ import annotations

import contextlib

from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import newest_first, shape_of
from pinbot.errors import UsageError
from pinbot.project.history import History
from pinbot.services.registry.client import Registry
from pinbot.util.parallel import Once, parallel_map

_EARLIER_TAGS = 100  # how many are looked up for one pin


class PinLookups:
    def __init__(self, history: History, registry: Registry | None) -> None:
        """Offline, there is no registry."""
        self._history = history
        self._registry = registry
        self._past: Once[list[Reference]] = Once()
        self._digests: Once[list[str]] = Once()
        self._earlier: Once[set[str]] = Once()

    def past(self, name: str) -> list[Reference]:
        def read() -> list[Reference]:
            with contextlib.suppress(UsageError):  # nothing is committed yet
                return [change.pin for change in self._history.of(name) if change.pin]
            return []

        return self._past.get(name, read)

    def digests(self, tagged: Reference) -> list[str]:
        def read() -> list[str]:
            manifest = self._registry.manifest(tagged) if self._registry else None
            return [manifest.digest, *(child["digest"] for child in manifest.children)] if manifest else []

        return self._digests.get(tagged, read)

    def earlier_digests(self, name: str, pin: Reference) -> set[str]:
        def read() -> set[str]:
            if not self._registry:
                return set()
            past = [value for value in reversed(self.past(name)) if value.repository == pin.repository]
            tags = [value.tag for value in past if value.tag and not value.digest]
            if pin.tag:
                shape = shape_of(pin.tag)
                tags += newest_first(tag for tag in self._registry.tags(pin) if shape_of(tag) == shape)
            references = [pin.tagged(tag) for tag in dict.fromkeys(tags)][:_EARLIER_TAGS]
            return set(filter(None, parallel_map(self._registry.digest, references)))

        return self._earlier.get((name, pin), read)
