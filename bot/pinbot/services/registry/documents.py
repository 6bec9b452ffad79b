"""Stores JSON documents in a registry, as OCI artifacts."""

from __future__ import annotations

import json
from typing import TypeVar

from pinbot.core.formats import Document
from pinbot.core.oci.manifest import OCI_MANIFEST, Manifest, describe, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.client import Registry
from pinbot.util.parallel import each

D = TypeVar("D", bound=Document)

_EMPTY = b"{}"


def write_document(registry: Registry, reference: Reference, document: Document) -> None:
    data = json.dumps(document.to_json(), sort_keys=True).encode()
    media_type = document.FORMAT.media_type
    each(lambda blob: registry.put_blob(reference, digest_of(blob), blob), (_EMPTY, data))
    manifest = Manifest.of(
        OCI_MANIFEST,
        artifactType=media_type,
        config=describe(_EMPTY, "application/vnd.oci.empty.v1+json"),
        layers=[describe(data, media_type)],
    )
    registry.put_manifest(reference, manifest)


def read_document(registry: Registry, reference: Reference, kind: type[D], *, ours: bool = False) -> D | None:
    """None also for what is not such a document, which proves nothing either."""
    manifest = registry.manifest(reference, ours=ours)
    if not manifest or not manifest.layers:
        return None
    data = registry.blob(reference, manifest.layers[0]["digest"])
    try:
        return kind.from_json(json.loads(data or b""))
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
