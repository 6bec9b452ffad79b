"""Stores JSON documents in a registry, as OCI artifacts."""

import json
from functools import partial
from typing import TypeVar

from pinbot.core.formats import TYPE_ANNOTATION, Document
from pinbot.core.oci.manifest import OCI_MANIFEST, Manifest, describe, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import RegistryError
from pinbot.util.parallel import parallel_map

D = TypeVar("D", bound=Document)

_EMPTY = b"{}"


def write_document(registry: Registry, reference: Reference, document: Document) -> None:
    """Store a document as an artifact or, where a registry allows only the media types that it knows, as an image."""
    data = document.encode()
    media_type = document.FORMAT.media_type
    parallel_map(partial(_put_blob, registry, reference), (_EMPTY, data))
    try:
        registry.put_manifest(reference, _as_artifact(data, media_type))
    except RegistryError as error:
        if error.status not in (400, 415):
            raise
        rootfs = {"type": "layers", "diff_ids": [digest_of(data)]}
        config = json.dumps({"architecture": "unknown", "os": "unknown", "rootfs": rootfs}).encode()
        _put_blob(registry, reference, config)
        registry.put_manifest(reference, _as_image(data, media_type, config))


def read_document(registry: Registry, reference: Reference, kind: type[D], *, ours: bool = False) -> D | None:
    """Return the document at a reference. None if there is nothing, or something else, which proves nothing either."""
    manifest = registry.manifest(reference, ours=ours)
    if not manifest or not manifest.layers:
        return None
    return kind.decode(registry.blob(reference, manifest.layers[0]["digest"]) or b"")


def _put_blob(registry: Registry, repository: Reference, blob: bytes) -> None:
    digest = digest_of(blob)
    registry.write_once(repository, digest, partial(registry.put_blob, repository, digest, blob))


def _as_artifact(data: bytes, media_type: str) -> Manifest:
    return Manifest.of(
        OCI_MANIFEST,
        artifactType=media_type,
        config=describe(_EMPTY, "application/vnd.oci.empty.v1+json"),
        layers=[describe(data, media_type)],
    )


def _as_image(data: bytes, media_type: str, config: bytes) -> Manifest:
    """Return a document's manifest in an image's types. The layer is still bare JSON, so every release reads both."""
    return Manifest.of(
        OCI_MANIFEST,
        config=describe(config, "application/vnd.oci.image.config.v1+json"),
        layers=[describe(data, "application/vnd.oci.image.layer.v1.tar")],
        annotations={TYPE_ANNOTATION: media_type},
    )
