"""The summaries that promotion leaves beside an image in production.

An image can be promoted again, as a child is once its parent has been rolled back. The first summary
stays, and a later one is kept under the digest of the pin that it replaces.
"""

from __future__ import annotations

import contextlib

from pinbot.core import formats
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Summary, summary_tag
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util.parallel import both


def first_tag(image: Reference) -> Reference:
    return image.tagged(summary_tag(image.digest))


def latest(registry: Registry, image: Reference, pinned_digest: str) -> Summary | None:
    """That of the promotion over this pin, or else the first."""
    later, first = both(
        lambda: read_document(registry, _later_tag(image, pinned_digest), Summary),
        lambda: read_document(registry, first_tag(image), Summary),
    )
    return later or first


def leave(registry: Registry, image: Reference, summary: Summary, *, is_first: bool) -> None:
    """A rerun writes nothing."""
    if not is_first:
        known = latest(registry, image, summary.pinned_digest)
        is_ours = known and known.promoter in ("", summary.promoter)
        if known and is_ours and (known.pinned_digest, known.checks) == (summary.pinned_digest, summary.checks):
            return
    tag = first_tag(image) if is_first else _later_tag(image, summary.pinned_digest)
    with contextlib.suppress(TagHeld):  # another run has just left its own
        write_document(registry, tag, summary)


def _later_tag(image: Reference, pinned_digest: str) -> Reference:
    tag = formats.LATER_SUMMARY_TAG.format(digest=hex_of(image.digest), pinned=hex_of(pinned_digest) or "none")
    return image.tagged(tag)
