"""Copies images byte for byte, with the signatures and attestations that belong to them."""

import threading
from functools import partial
from itertools import compress

from pinbot.core.oci.manifest import OCI_INDEX, Json, Manifest
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.client import Registry
from pinbot.services.registry.images import child_of
from pinbot.services.registry.transport import Upload
from pinbot.util import limits
from pinbot.util.parallel import Once, parallel_map, run_all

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

    def contents(self, manifest: Manifest) -> None:
        """Copy all that a manifest names and all that is attached to it, so that it can be put and used."""
        run_all(partial(self._copy_parts, manifest, 0), partial(self._copy_attachments, manifest, 0))

    def _copy_parts(self, manifest: Manifest, depth: int) -> None:
        """Copy all that has to be there before a manifest. GitLab counts its subject among that."""
        below = [entry["digest"] for entry in manifest.children]
        if manifest.subject and self._registry.manifest(self._source.at(manifest.subject)):
            below.append(manifest.subject)
        blobs = [partial(self.copy_blob, blob) for blob in manifest.blobs]
        run_all(*blobs, *(partial(self._copy_manifest, digest, depth) for digest in below))

    def _copy_manifest(self, digest: str, depth: int) -> None:
        def copy() -> None:
            manifest = self._read(digest, depth)
            self._copy_parts(manifest, depth + 1)
            put = partial(self._registry.put_manifest, self._target.at(digest), manifest)
            self._registry.write_once(self._target, digest, put)

        self._done.get(("manifest", digest), copy)

    def _read(self, digest: str, depth: int) -> Manifest:
        return child_of(self._registry, self._source, digest, depth, _DEPTH)

    def copy_blob(self, blob: Json) -> None:
        digest = blob["digest"]
        transfer = partial(self._transfer, digest, blob["size"])
        self._done.get(digest, partial(self._registry.write_once, self._target, digest, transfer))

    def _transfer(self, digest: str, size: int) -> None:
        registry = self._registry
        is_near = self._source.repository.host == self._target.repository.host
        if is_near and registry.mount_blob(self._target, digest, self._source):
            return
        if not registry.has_blob(self._target, digest, ours=True):
            content = Upload(partial(registry.stream_blob, self._source, digest, size), size)
            with _streams:
                registry.put_blob(self._target, digest, content)

    def _copy_attachments(self, manifest: Manifest, depth: int) -> None:
        """Copy the signatures and referrers of a manifest and of its children."""
        tag = manifest.digest.replace(":", "-")
        referrers = partial(self._copy_referrers, manifest.digest, tag, depth)
        signatures = [partial(self.copy_tag, tag + suffix, depth) for suffix in _COSIGN_SUFFIXES]
        children = [partial(self._copy_attachments_of, entry["digest"], depth) for entry in manifest.children]
        run_all(referrers, *signatures, *children)

    def _copy_attachments_of(self, digest: str, depth: int) -> None:
        # A list of referrers can lead in a circle, which only the depth ends.
        self._done.get((digest, depth), lambda: self._copy_attachments(self._read(digest, depth), depth + 1))

    def copy_tag(self, tag: str, depth: int = 0) -> None:
        """Copy what a tag names, if the source has it and the target does not."""
        digest = self._registry.digest(self._source.tagged(tag))
        if digest and not self._registry.digest(self._target.tagged(tag), ours=True):
            manifest = self._read(digest, depth)
            self._copy_parts(manifest, depth + 1)
            self._registry.put_manifest(self._target.tagged(tag), manifest)

    def _copy_referrers(self, digest: str, fallback_tag: str, depth: int) -> None:
        entries = self._registry.referrers(self._source.at(digest))
        if entries is None:  # the fallback tag's list outlives what is deleted
            listed = self._listed(self._source.tagged(fallback_tag))
            found = parallel_map(lambda entry: self._registry.manifest(self._source.at(entry["digest"])), listed)
            entries = list(compress(listed, found))
        if not entries:
            return
        self._copy_manifest(digest, depth)  # Quay lists no referrers of what it lacks, as if it had no such API
        parallel_map(lambda entry: self._copy_manifest(entry["digest"], depth), entries)
        parallel_map(lambda entry: self._copy_attachments_of(entry["digest"], depth), entries)
        if self._registry.referrers(self._target.at(digest)) is None:
            self._add_to_list(self._target.tagged(fallback_tag), entries)

    def _add_to_list(self, reference: Reference, entries: list[Json]) -> None:
        """Add referrers to a fallback tag's list, which the client keeps where a registry has no referrers API."""
        listed = self._listed(reference)
        known = {entry["digest"] for entry in listed}
        new = [entry for entry in entries if entry["digest"] not in known]
        if new:
            self._registry.put_manifest(reference, Manifest.of(OCI_INDEX, manifests=listed + new))

    def _listed(self, reference: Reference) -> list[Json]:
        digest = self._registry.digest(reference)
        index = self._registry.manifest(reference.at(digest)) if digest else None
        return index.children if index else []
