"""What a run has pulled or built into the engine, so that it can take that away again, and nothing else."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from docker.errors import NotFound

from pinbot.core.oci.reference import Reference
from pinbot.services.docker.container import FAULTS, engine_errors


class Footprint:
    """It removes names, and never by force. So an image stays if it has another name, or a container."""

    def __init__(self, api: Any, *, keeps: bool) -> None:
        """With `keeps`, nothing counts as the run's own."""
        self._api = api
        self._keeps = keeps
        self._start = datetime.now(UTC)
        self._earlier: dict[Reference, str] = {}  # by each name of ours, the image that it had before, if any
        self._built_as: dict[Reference, Reference] = {}
        self._has_built = False
        self._cached_layers: set[str] = set()
        self._lock = threading.Lock()

    def has(self, name: Reference) -> bool:
        """Whether the engine has it, whoever put it there."""
        return bool(self._about(name))

    def owns(self, name: Reference) -> bool:
        return name in self._earlier or name in self._built_as

    def expect_pull(self, name: Reference, ids: Iterable[str]) -> None:
        """Of a name that the engine lacks. It may have the image all the same, under one of these ids and no name."""
        found = filter(None, map(self._about, ids))
        if not self._keeps and all(about.get("RepoTags") or about.get("RepoDigests") for about in found):
            self._earlier.setdefault(name, "")

    def expect_build(self, tag: Reference) -> None:
        """The engine's own builder keeps what it pushes."""
        self._has_built = True
        self._earlier.setdefault(tag, self._about(tag).get("Id", ""))

    def note_build(self, tag: Reference, image: Reference) -> None:
        """From now on, releasing `image` releases the tag."""
        self._built_as[image] = tag

    def release(self, name: Reference) -> None:
        """Remove an image, and note which records of the build cache were its layers.

        A record does not say whose build made it, but it does say whether an image has it.
        """
        if not self.owns(name):
            return
        with self._lock:
            in_images = self._new_cache(in_image=True)
            self._remove(name)
            if name in self._built_as:
                self._remove(self._built_as.pop(name))
            if in_images:
                self._cached_layers |= in_images & self._new_cache(in_image=False)

    def release_all(self) -> None:
        for name in list(self._earlier):
            self._remove(name)

    def drop_build_cache(self) -> None:
        """Delete the builder's copies of the layers that this run made, and whose images it has released."""
        with self._lock, contextlib.suppress(*FAULTS):  # then the disk stays as full as it was
            if self._cached_layers:
                self._api.prune_builds(filters={"id": ["|".join(self._cached_layers)]}, all=True)

    def _new_cache(self, *, in_image: bool) -> set[str]:
        """Return the ids of the build cache's records since the run began, that are or are not an image's layers."""
        if not self._has_built:
            return set()
        with contextlib.suppress(*FAULTS):
            # The SDK's own df() would also measure every image and volume. API 1.52 moved the list.
            usage = self._api._result(
                self._api._get(self._api._url("/system/df?type=build-cache&verbose=1")), json=True
            )
            records = usage.get("BuildCacheUsage", {}).get("Items") or usage.get("BuildCache") or []
            new = [record for record in records if datetime.fromisoformat(record["CreatedAt"]) >= self._start]
            return {record["ID"] for record in new if record["Shared"] == in_image}
        return set()

    def _remove(self, name: Reference) -> None:
        earlier = self._earlier.get(name)
        if earlier is None:
            return
        with contextlib.suppress(*FAULTS):  # a container uses it, and `release_all` tries again
            with contextlib.suppress(NotFound):
                if not earlier or self._api.inspect_image(str(name))["Id"] != earlier:
                    self._api.remove_image(str(name), noprune=True)
            self._earlier.pop(name, None)

    def _about(self, name: Reference | str) -> dict[str, Any]:
        with engine_errors("list its images"), contextlib.suppress(NotFound):
            return dict(self._api.inspect_image(str(name)))
        return {}
