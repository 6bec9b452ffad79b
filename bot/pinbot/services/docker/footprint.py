"""What a run has pulled or built into the engine, so that it can take that away again, and nothing else."""

import contextlib
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from docker.errors import NotFound

from pinbot.core.oci.reference import Reference
from pinbot.services.docker.connection import FAULTS, engine_errors

_UNTRACKED_SHARE = 0.05  # of the free space that the first build found


class Footprint:
    """The images that a run owns. Only their names are removed, so one that has another name or a container stays."""

    def __init__(self, api: Any, free_bytes: Callable[[], int | None], *, keeps: bool) -> None:
        """With `keeps`, nothing counts as the run's own."""
        self._api = api
        self._free_bytes = free_bytes
        self._keeps = keeps
        self._start = datetime.now(UTC)
        self._earlier: dict[Reference, str] = {}  # by each name of ours, the image that it had before, if any
        self._built_as: dict[Reference, Reference] = {}
        self._free_before_builds: int | None = None
        self._cached_layers: set[str] = set()
        self._lock = threading.Lock()

    def has(self, name: Reference) -> bool:
        """Whether the engine has an image, whoever put it there."""
        return bool(self._inspect_or_empty(name))

    def owns(self, name: Reference) -> bool:
        return name in self._earlier or name in self._built_as

    def expect_pull(self, name: Reference, ids: Iterable[str]) -> None:
        """Own a name that is about to be pulled, unless the engine has its image, by one of these ids, with no name."""
        found = filter(None, map(self._inspect_or_empty, ids))
        if not self._keeps and all(about.get("RepoTags") or about.get("RepoDigests") for about in found):
            self._earlier.setdefault(name, "")

    def expect_build(self, tag: Reference) -> None:
        """Own a tag that is about to be built. The engine's own builder keeps even what it pushes."""
        if self._free_before_builds is None:
            self._free_before_builds = self._free_bytes()
        self._earlier.setdefault(tag, self._inspect_or_empty(tag).get("Id", ""))

    def note_build(self, tag: Reference, image: Reference) -> None:
        """Record that a tag was built as `image`, so that releasing the image releases the tag."""
        self._built_as[image] = tag

    def release(self, name: Reference) -> None:
        """Remove an image. If the disk is filling, note which records of the build cache were its layers.

        A record does not say whose build made it, but it does say whether an image has it.
        """
        if not self.owns(name):
            return
        is_filling = self._is_filling()
        with self._lock if is_filling else contextlib.nullcontext():
            in_images = self._new_cache(in_image=True) if is_filling else set()
            self._remove(name)
            if built_as := self._built_as.pop(name, None):
                self._remove(built_as)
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

    def _is_filling(self) -> bool:
        """Whether the run's builds have taken enough of the free space for their cache to be worth tracking."""
        before = self._free_before_builds
        return before is not None and (self._free_bytes() or 0) <= before * (1 - _UNTRACKED_SHARE)

    def _new_cache(self, *, in_image: bool) -> set[str]:
        """Return the ids of the build cache's records since the run began, that are or are not an image's layers."""
        with contextlib.suppress(*FAULTS):
            # The SDK's own df() would also measure every image and volume. API 1.52 moved the list.
            url = self._api._url("/system/df?type=build-cache&verbose=1")
            usage = self._api._result(self._api._get(url), json=True)
            records = usage.get("BuildCacheUsage", {}).get("Items") or usage.get("BuildCache") or []
            new = [record for record in records if datetime.fromisoformat(record["CreatedAt"]) >= self._start]
            return {record["ID"] for record in new if record["Shared"] == in_image}
        return set()

    def _remove(self, name: Reference) -> None:
        """Remove a name of ours, unless it names the image that it did before the run."""
        earlier = self._earlier.get(name)
        if earlier is None:
            return
        with contextlib.suppress(*FAULTS):  # a container uses it, and `release_all` tries again
            with contextlib.suppress(NotFound):
                if not earlier or self._api.inspect_image(str(name))["Id"] != earlier:
                    self._api.remove_image(str(name), noprune=True)
            self._earlier.pop(name, None)

    def _inspect_or_empty(self, name: Reference | str) -> dict[str, Any]:
        """Return what the engine says of an image: nothing, if it lacks it."""
        with engine_errors("list its images"), contextlib.suppress(NotFound):
            return dict(self._api.inspect_image(str(name)))
        return {}
