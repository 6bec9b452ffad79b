"""Lists what cosign has attached to an image. cosign itself can take a failed look-up for "unsigned"."""

from __future__ import annotations

from typing import NamedTuple

from pinbot.core.formats import SIGNATURE_TYPE
from pinbot.core.oci.manifest import Json
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.client import Registry
from pinbot.util.parallel import parallel_map

_BUNDLE_TYPE = "dev.sigstore.bundle.predicateType"


class Attached(NamedTuple):
    """Whether there is one in each of cosign's two formats. It may be anyone's."""

    under_tag: bool  # cosign 2
    in_bundle: bool  # cosign 3


def attached(registry: Registry, image: Reference, kind: str) -> Attached:
    """`kind` is a signature's type, or an attestation's. An attestation under a tag is a layer there."""
    tag = image.digest.replace(":", "-")
    if kind == SIGNATURE_TYPE:
        under_tag = bool(registry.digest(image.tagged(f"{tag}.sig")))
    else:
        attestations = registry.manifest(image.tagged(f"{tag}.att"))
        layers = attestations.layers if attestations else []
        under_tag = any(_annotation(layer, "predicateType") == kind for layer in layers)

    entries = registry.referrers(image)
    if entries is None:
        listing = registry.manifest(image.tagged(tag))
        entries = listing.children if listing else []
    # A list need not repeat the annotations of what it lists.
    referrers = parallel_map(lambda entry: registry.manifest(image.at(entry["digest"])), entries)
    in_bundle = any(_annotation(referrer.body, _BUNDLE_TYPE) == kind for referrer in referrers if referrer)
    return Attached(under_tag, in_bundle)


def _annotation(holder: Json, name: str) -> object:
    annotations = holder.get("annotations")
    return annotations.get(name) if isinstance(annotations, dict) else None
