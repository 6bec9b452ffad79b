"""The summaries that promotion leaves beside an image in production.

An image can be promoted again, as a child is once its parent has been rolled back. The first summary
stays, and a later one is kept under the digest of the pin that it replaces. Tags may be immutable, so one
that is later still is kept under the hash of the tag before it.
"""

from __future__ import annotations

import contextlib

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Summary, summary_tag
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util.parallel import run_both


def first_tag(image: Reference) -> Reference:
    return image.tagged(summary_tag(image.digest))


def latest(registry: Registry, image: Reference, pinned_digest: str) -> Summary | None:
    """Return that of the last promotion over this pin, or else the first."""
    return _latest_and_next(registry, image, pinned_digest)[0]


def leave(registry: Registry, image: Reference, summary: Summary, *, is_first: bool) -> None:
    """A rerun writes nothing."""
    known, tag = (None, first_tag(image)) if is_first else _latest_and_next(registry, image, summary.pinned_digest)
    if known and known.promoter in ("", summary.promoter) and _findings(known) == _findings(summary):
        return
    with contextlib.suppress(TagHeld):  # another run has just left its own
        write_document(registry, tag, summary)


def _findings(summary: Summary) -> object:
    return summary.pinned_digest, summary.checks, summary.rules


def _latest_and_next(registry: Registry, image: Reference, pinned_digest: str) -> tuple[Summary | None, Reference]:
    """Return the latest summary over this pin, and the tag for one more."""
    tag = _later_tag(image, pinned_digest)
    known, later = run_both(
        lambda: read_document(registry, first_tag(image), Summary),
        lambda: read_document(registry, tag, Summary),
    )
    while later:
        known, tag = later, _later_tag(image, f"sha256:{hash_of([tag.tag])}")
        later = read_document(registry, tag, Summary)
    return known, tag


def _later_tag(image: Reference, pinned_digest: str) -> Reference:
    tag = formats.LATER_SUMMARY_TAG.format(digest=hex_of(image.digest), pinned=hex_of(pinned_digest) or "none")
    return image.tagged(tag)
