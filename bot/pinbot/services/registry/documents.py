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


def write_document(registry: Registry, reference: Reference, document: Document) -> None:
    """Store a document as an artifact or, where a registry allows only the media types that it knows, as an image.

    The layer is bare JSON in both, so every release reads both.
    """
    data, media_type = document.encode(), document.FORMAT.media_type

    def put(config: bytes, config_type: str, layer_type: str, **fields: object) -> None:
        parallel_map(partial(_put_blob, registry, reference), (config, data))
        blobs = {"config": describe(config, config_type), "layers": [describe(data, layer_type)]}
        registry.put_manifest(reference, Manifest.of(OCI_MANIFEST, **blobs, **fields))

    try:
        put(b"{}", "application/vnd.oci.empty.v1+json", media_type, artifactType=media_type)
    except RegistryError as error:
        if error.status not in (400, 415):
            raise
        rootfs = {"type": "layers", "diff_ids": [digest_of(data)]}
        config = json.dumps({"architecture": "unknown", "os": "unknown", "rootfs": rootfs}).encode()
        types = "application/vnd.oci.image.config.v1+json", "application/vnd.oci.image.layer.v1.tar"
        put(config, *types, annotations={TYPE_ANNOTATION: media_type})


def read_document(registry: Registry, reference: Reference, kind: type[D], *, ours: bool = False) -> D | None:
    """Return the document at a reference. None if there is nothing, or something else, which proves nothing either."""
    manifest = registry.manifest(reference, ours=ours)
    if not manifest or not manifest.layers:
        return None
    return kind.decode(registry.blob(reference, manifest.layers[0]["digest"]) or b"")


def _put_blob(registry: Registry, repository: Reference, blob: bytes) -> None:
    digest = digest_of(blob)
    registry.write_once(repository, digest, partial(registry.put_blob, repository, digest, blob))
