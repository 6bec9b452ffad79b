"""Reads the past values of the pins on each base. History that bases share is read once."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from itertools import islice

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import Stretch, Timeline
from pinbot.errors import UsageError
from pinbot.project.pin_files import walk
from pinbot.services.git import tips
from pinbot.services.git.repository import Git


class Pasts:
    def __init__(self, git: Git) -> None:
        self.first_pinned: dict[str, int] = {}  # each tag and digest, to the earliest version that has it on any base
        self._git = git
        self._read: dict[tuple[str, str], tuple[Timeline, int]] = {}  # by commit and path, the version there

    def values(self, commit: str, path: str) -> list[list[Reference | None]]:
        """For each pin of an INI, its values, oldest first, as far back as a rollback or a decline depends on them."""
        changes = self._changes_since_known(commit, path)
        known, version = self._read.get(changes[0], (Timeline(), 0)) if changes else (Timeline(), 0)
        timeline, paths, ids = known.before(version), dict(changes), {}
        for changed, pins in walk(self._git, paths):
            version = len(timeline)
            self._read[changed, paths[changed]] = timeline, version
            timeline.add(pins)
            ids = {name: pins.values[name].id for name in pins.names}
            for name in pins.names:
                with contextlib.suppress(UsageError):  # a typo pinned nothing
                    for word in _versions(pins.reference(name)):
                        self.first_pinned[word] = min(version, self.first_pinned.get(word, version))
        return [self._far_enough(timeline.lineage(name, id)) for name, id in ids.items()]

    def _changes_since_known(self, commit: str, path: str) -> list[tuple[str, str]]:
        """The commits that changed the INI, from one that was read before, or else from the first."""
        limit = 1
        while len(changes := tips.lineage(self._git, commit, path, limit)) == limit and changes[0] not in self._read:
            limit *= 4
        return changes

    def _far_enough(self, stretches: Iterator[Stretch]) -> list[Reference | None]:
        """Two values will do for a pin that has never had today's before."""
        found = list(islice(stretches, 2))
        since = min((self.first_pinned.get(word, 0) for each in found[:1] for word in _versions(each.pin)), default=0)
        if not any(stretch.pin and stretch.first < since for stretch in found[1:]):
            found += stretches
        return [stretch.pin for stretch in reversed(found)]


def _versions(pin: Reference | None) -> list[str]:
    return [word for word in (pin.tag, pin.digest) if word] if pin else []
