"""Copies images byte for byte, with the signatures and attestations that belong to them."""

from __future__ import annotations

import threading
from functools import partial

from pinbot.core.oci.manifest import OCI_INDEX, Json, Manifest
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.client import Registry
from pinbot.services.registry.images import child_of
from pinbot.services.registry.transport import Upload
from pinbot.util import limits
from pinbot.util.parallel import Once, each, together

_COSIGN_SUFFIXES = (".sig", ".att", ".sbom")
_DEPTH = 2 * limits.INDEX_DEPTH  # an image's own, and as much again for what is attached to its parts
_streams = threading.Semaphore(6)  # each holds a few megabytes


class Copier:
    """Copies between two repositories: by mounting within a registry, and by streaming between two."""

    def __init__(self, registry: Registry, source: Reference, target: Reference) -> None:
        self._registry = registry
        self._source = source
        self._target = target
        self._done: Once[None] = Once()

    def contents(self, manifest: Manifest, depth: int = 0) -> None:
        """Copy all that a manifest names and all that is attached to it, so that it can be put and used."""
        together(partial(self._parts, manifest, depth), partial(self._attachments, manifest.digest, depth))

    def _parts(self, manifest: Manifest, depth: int) -> None:
        together(
            *(partial(self._done.get, blob["digest"], partial(self._blob, blob)) for blob in manifest.blobs),
            *(partial(self._child, entry, depth) for entry in manifest.children),
        )

    def _child(self, entry: Json, depth: int) -> None:
        def copy() -> None:
            child = child_of(self._registry, self._source, entry, depth, _DEPTH)

            def itself() -> None:
                self._parts(child, depth + 1)
                self._registry.put_manifest(self._target.at(child.digest), child)

            together(itself, partial(self._attachments, child.digest, depth + 1))

        self._done.get((entry["digest"], depth), copy)

    def _blob(self, blob: Json) -> None:
        registry, digest, size = self._registry, blob["digest"], blob["size"]
        is_near = self._source.repository.host == self._target.repository.host
        if is_near and registry.mount_blob(self._target, digest, self._source):
            return
        if not registry.has_blob(self._target, digest, ours=True):
            content = Upload(partial(registry.stream_blob, self._source, digest, size), size)
            with _streams:
                registry.put_blob(self._target, digest, content)

    def _attachments(self, digest: str, depth: int) -> None:
        tag = digest.replace(":", "-")
        together(
            partial(self._referrers, digest, tag, depth),
            *(partial(self._cosign, tag + suffix, depth) for suffix in _COSIGN_SUFFIXES),
        )

    def _cosign(self, tag: str, depth: int) -> None:
        digest = self._registry.digest(self._source.tagged(tag))
        if digest and not self._registry.digest(self._target.tagged(tag), ours=True):
            manifest = child_of(self._registry, self._source, {"digest": digest}, depth, _DEPTH)
            self._parts(manifest, depth + 1)
            self._registry.put_manifest(self._target.tagged(tag), manifest)

    def _referrers(self, digest: str, fallback_tag: str, depth: int) -> None:
        entries = self._registry.referrers(self._source.at(digest))
        if entries is None:  # a list under a tag outlives what is deleted from the registry
            listed = self._listed(self._source.tagged(fallback_tag))
            found = each(lambda entry: self._registry.manifest(self._source.at(entry["digest"])), listed)
            entries = [entry for entry, manifest in zip(listed, found, strict=True) if manifest]
        if not entries:
            return
        each(lambda entry: self._child(entry, depth), entries)
        if self._registry.referrers(self._target.at(digest)) is None:  # then the list is the client's to keep
            listed = self._listed(self._target.tagged(fallback_tag))
            if new := [entry for entry in entries if all(entry["digest"] != old["digest"] for old in listed)]:
                index = Manifest.of(OCI_INDEX, manifests=listed + new)
                self._registry.put_manifest(self._target.tagged(fallback_tag), index)

    def _listed(self, reference: Reference) -> list[Json]:
        digest = self._registry.digest(reference)
        index = self._registry.manifest(reference.at(digest)) if digest else None
        return index.children if index else []
