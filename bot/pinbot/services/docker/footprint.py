"""What a run has pulled or built into the engine, so that it can take that away again, and nothing else."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable
from datetime import UTC, datetime

from pinbot.core.oci.reference import Reference
from pinbot.services.docker.cli import current_context, docker, inspect


class Footprint:
    """The images that a run owns. Only their names are removed, so one that has another name or a container stays."""

    def __init__(self, *, keeps: bool) -> None:
        """With `keeps`, nothing counts as the run's own."""
        self._keeps = keeps
        self._start = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
        self._earlier: dict[Reference, str] = {}  # by each name of ours, the image that it had before, if any
        self._built_as: dict[Reference, Reference] = {}
        self._has_built = False
        self._cached_layers: set[str] = set()
        self._lock = threading.Lock()

    def has(self, name: Reference) -> bool:
        """Whether the engine has an image, whoever put it there."""
        return bool(inspect("image", str(name)))

    def owns(self, name: Reference) -> bool:
        return name in self._earlier or name in self._built_as

    def expect_pull(self, name: Reference, ids: Iterable[str]) -> None:
        """Own a name that is about to be pulled, unless the engine has its image, by one of these ids, with no name."""
        found = inspect("image", *ids)
        if not self._keeps and all(about.get("RepoTags") or about.get("RepoDigests") for about in found):
            self._earlier.setdefault(name, "")

    def expect_build(self, tag: Reference) -> None:
        """Own a tag that is about to be built. The engine's own builder keeps even what it pushes."""
        self._has_built = True
        self._earlier.setdefault(tag, "".join(image["Id"] for image in inspect("image", str(tag))))

    def note_build(self, tag: Reference, image: Reference) -> None:
        """Record that a tag was built as `image`, so that releasing the image releases the tag."""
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
        with self._lock:
            if self._cached_layers:  # if it fails, the disk stays as full as it was
                _builder("prune", "--all", "--force", f"--filter=id={'|'.join(self._cached_layers)}")

    def _new_cache(self, *, in_image: bool) -> set[str]:
        """Return the ids of the build cache's records since the run began, that are or are not an image's layers."""
        listed = _builder("du", "--verbose") if self._has_built else ""
        records = re.findall(r"^ID:\s+(\w+)$.*?^Created at:\s+(\S+ \S+).*?^Shared:\s+(\w+)", listed, re.M | re.S)
        return {id for id, created, shared in records if created >= self._start and (shared == "true") == in_image}

    def _remove(self, name: Reference) -> None:
        """Remove a name of ours, unless it names the image that it did before the run."""
        earlier = self._earlier.get(name)
        if earlier is None:
            return
        if earlier and docker("image", "inspect", "--format={{.Id}}", str(name)).stdout.strip() in (earlier, ""):
            self._earlier.pop(name, None)
            return
        done = docker("image", "rm", "--no-prune", str(name))
        if not done.returncode or "no such image" in done.stderr.lower():  # else `release_all` tries again
            self._earlier.pop(name, None)


def _builder(*args: str) -> str:
    """Return the output of a buildx command for the engine's own builder. It is empty if that fails."""
    return docker("buildx", *args, f"--builder={current_context().name}").stdout
