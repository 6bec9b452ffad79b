"""Holds what a registry sends to its digest, its format and pinbot's limits."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator

from pinbot.core.oci.manifest import Manifest, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.errors import RegistryError
from pinbot.services.registry.messages import Reply
from pinbot.util import limits


def parse_manifest(reply: Reply, digest: str = "", default_type: str = "") -> Manifest:
    media_type = default_type or reply.headers.get("Content-Type", "")
    try:
        manifest = Manifest.parse(reply.body, media_type, digest)
    except ValueError:
        raise RegistryError(
            f"{reply.request} did not give an OCI or Docker version 2 manifest",
            "push the image again with a current Docker",
        ) from None
    if len(manifest.children) > limits.INDEX_ENTRIES:
        raise RegistryError(
            f"{reply.request} gave an index of more than {limits.INDEX_ENTRIES:,} entries, which is pinbot's limit",
            "check that the reference names an image",
        )
    return manifest


def verify(data: bytes, repository: Reference, digest: str) -> None:
    if digest_of(data, digest) != digest:
        raise _corrupt(repository, digest)


def verified(pieces: Iterable[bytes], repository: Reference, digest: str, size: int) -> Iterator[bytes]:
    """The same bytes. The last piece is held back until the digest is checked."""
    algorithm, _, expected = digest.partition(":")
    running = hashlib.new(algorithm)
    received, held = 0, b""
    for piece in pieces:
        received += len(piece)
        if received > size:
            break
        yield held
        held = piece
        running.update(piece)
    if received != size or running.hexdigest() != expected:
        raise _corrupt(repository, digest)
    yield held


def _corrupt(repository: Reference, digest: str) -> RegistryError:
    return RegistryError(
        f"{repository.name} sent content that does not match {digest}",
        "check the registry and any proxy before it",
    )
