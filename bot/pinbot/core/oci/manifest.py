"""Manifests and images. A manifest keeps its raw bytes, because they are what its digest names."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Any, Self

from pinbot.core.formats import FINGERPRINT_LABEL, REFRESHED_LABEL, REUSE_FIELD, STAMP_LABEL
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import DIGEST
from pinbot.core.oci.tags import stamp_time

OCI_INDEX = "application/vnd.oci.image.index.v1+json"
OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
DOCKER_INDEX = "application/vnd.docker.distribution.manifest.list.v2+json"
DOCKER_MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"
MEDIA_TYPES = (OCI_INDEX, OCI_MANIFEST, DOCKER_INDEX, DOCKER_MANIFEST)

Json = dict[str, Any]

GB = 1_000_000_000
_UNPACKED = 4  # an image unpacks to up to three times its compressed size, beside the download itself
_SPARE = 2 * GB  # for the tree's copy, and what a check writes


def digest_of(data: bytes, like: str = "sha256:") -> str:
    """Return the digest of some bytes, by the algorithm of the digest `like`."""
    algorithm = like.partition(":")[0]
    return f"{algorithm}:{hashlib.new(algorithm, data).hexdigest()}"


def hex_of(digest: str) -> str:
    return digest.partition(":")[2][:64]


def describe(data: bytes, media_type: str) -> Json:
    """Return the OCI descriptor of a blob."""
    return {"mediaType": media_type, "digest": digest_of(data), "size": len(data)}


def platform_of(fields: Json) -> str:
    """Return the platform of an image's config, or of an index entry's `platform`."""
    parts = fields.get("os", "unknown"), fields.get("architecture", "unknown"), fields.get("variant") or ""
    return normalize_platform("/".join(map(str, parts)))


def parse_config(raw: bytes) -> Json:
    """Parse an image's config. Raises ValueError if a field that pinbot reads has the wrong type."""
    with suppress(AttributeError, TypeError, RecursionError):
        config = {**json.loads(raw)}
        settings = config.get("config") or {}
        texts = [*(settings.get("Labels") or {}).values()]
        for name in ("Env", "Entrypoint", "Cmd", "OnBuild"):
            texts += settings.get(name) or []
        if all(isinstance(text, str) for text in texts):
            return config
    raise ValueError("not an image's config")


def _is_descriptor(entry: Json) -> bool:
    has_size = type(entry["size"]) is int and 0 <= entry["size"] < 1 << 63
    return has_size and bool(re.fullmatch(DIGEST, entry["digest"])) and isinstance(entry.get("platform") or {}, dict)


@dataclass(frozen=True)
class Manifest:
    raw: bytes
    digest: str
    media_type: str
    body: Json

    @classmethod
    def parse(cls, raw: bytes, content_type: str = "", digest: str = "") -> Self:
        """Parse a manifest or index. Raises ValueError unless it is well formed."""
        with suppress(AttributeError, KeyError, TypeError, RecursionError):
            body = json.loads(raw)
            media_type = body.get("mediaType") or content_type.partition(";")[0]
            manifest = cls(raw, digest or digest_of(raw), media_type, body)
            entries = manifest.children if manifest.is_index else [body["config"], *manifest.layers]
            if media_type in MEDIA_TYPES and all(map(_is_descriptor, entries)):
                return manifest
        raise ValueError("not an OCI or Docker version 2 manifest")

    @classmethod
    def of(cls, media_type: str, **fields: object) -> Self:
        body = {"schemaVersion": 2, "mediaType": media_type, **fields}
        return cls.parse(json.dumps(body, sort_keys=True, separators=(",", ":")).encode())

    @property
    def is_index(self) -> bool:
        return self.media_type in (OCI_INDEX, DOCKER_INDEX)

    @property
    def children(self) -> list[Json]:
        return list(self.body["manifests"] or []) if self.is_index else []

    @property
    def layers(self) -> list[Json]:
        return [] if self.is_index else list(self.body.get("layers") or [])

    @property
    def blobs(self) -> list[Json]:
        """Its config and the layers that a registry holds; those with URLs of their own live elsewhere."""
        return [] if self.is_index else [self.body["config"], *(x for x in self.layers if not x.get("urls"))]

    @property
    def subject(self) -> str:
        """The digest of the manifest that this one is attached to, if any."""
        subject = self.body.get("subject")
        digest = str(subject.get("digest")) if isinstance(subject, dict) else ""
        return digest if re.fullmatch(DIGEST, digest) else ""

    @property
    def descriptor(self) -> Json:
        return {"mediaType": self.media_type, "digest": self.digest, "size": len(self.raw)}


@dataclass(frozen=True)
class PlatformImage:
    manifest: Manifest
    config: Json

    @property
    def digest(self) -> str:
        return self.manifest.digest

    @property
    def settings(self) -> Json:
        return self.config.get("config") or {}

    @property
    def labels(self) -> dict[str, str]:
        return self.settings.get("Labels") or {}

    @property
    def env(self) -> dict[str, str]:
        return {name: value for name, _, value in (line.partition("=") for line in self.settings.get("Env") or [])}

    @property
    def size(self) -> int:
        """Its compressed size, as a runner pulls it."""
        return self.size_beyond(None)

    def size_beyond(self, other: Self | None) -> int:
        """Return the bytes that a runner that has `other` must pull. A layer is reused only on the same layers."""
        ours, theirs = self.manifest.layers, other.manifest.layers if other else []
        shared = takewhile(lambda pair: pair[0]["digest"] == pair[1]["digest"], zip(ours, theirs, strict=False))
        return sum(int(layer["size"]) for layer in ours[len(list(shared)) :])

    @property
    def is_reused(self) -> bool:
        return self.plain_digest != self.digest

    @property
    def plain_digest(self) -> str:
        """The digest of the image as the builder made it, which has the layer cache. Usually that is its own."""
        digest = str(self._reuse.get("plain"))
        return digest if re.fullmatch(DIGEST, digest) else self.digest

    @property
    def added_layers(self) -> list[Json]:
        """Those that `layers: reuse` has put on top of an earlier build's."""
        added = self._reuse.get("added")
        return self.manifest.layers[-added:] if isinstance(added, int) and added > 0 else []

    @property
    def _reuse(self) -> Json:
        return record if isinstance(record := self.config.get(REUSE_FIELD), dict) else {}

    @property
    def created(self) -> float:
        """When it was built, or 0 if it does not say."""
        try:
            claimed = datetime.fromisoformat(str(self.config.get("created"))).timestamp()
        except (ValueError, OverflowError):
            claimed = 0
        return stamp_time(self.labels.get(STAMP_LABEL, "")) or max(claimed, 0)

    @property
    def refreshed(self) -> float:
        """When the last build that used no cache made its layers. If it does not say, when it was built."""
        seconds = self.labels.get(REFRESHED_LABEL, "")
        return float(seconds) if seconds.isdecimal() else self.created


@dataclass(frozen=True)
class Image:
    """What a reference resolves to: an index or one manifest, and its platforms less any attestations."""

    manifest: Manifest
    platforms: dict[str, PlatformImage]

    @property
    def digest(self) -> str:
        return self.manifest.digest

    @property
    def created(self) -> float:
        return min((image.created for image in self.platforms.values()), default=0)

    @property
    def refreshed(self) -> float:
        return min((image.refreshed for image in self.platforms.values()), default=0)

    @property
    def size(self) -> int:
        return max((image.size for image in self.platforms.values()), default=0)

    @property
    def fingerprint(self) -> str:
        return self.label(FINGERPRINT_LABEL)

    def label(self, name: str) -> str:
        """Return a label's value if all the platforms agree on it, or else ""."""
        values = {image.labels.get(name, "") for image in self.platforms.values()}
        return values.pop() if len(values) == 1 else ""


def sizes(image: PlatformImage | None, pinned: PlatformImage | None) -> dict[str, int]:
    """Return the sizes "image" and "pinned", where they exist, and "new": what a runner with the pinned one pulls."""
    found = {"image": image.size, "new": image.size_beyond(pinned)} if image else {}
    return found | ({"pinned": pinned.size} if pinned else {})


def join(builds: Iterable[Image]) -> Image:
    """Return one index of several builds, with their attestations. The same builds always give the same bytes."""
    platforms: dict[str, PlatformImage] = {}
    entries: list[Json] = []
    for build in sorted(builds, key=lambda each: sorted(each.platforms)):
        platforms |= build.platforms
        if build.manifest.is_index:
            entries += build.manifest.children
        else:
            (platform,) = build.platforms
            fields = dict(zip(("os", "architecture", "variant"), platform.split("/"), strict=False))
            entries.append(build.manifest.descriptor | {"platform": fields})
    is_docker = all(entry.get("mediaType") == DOCKER_MANIFEST for entry in entries)
    return Image(Manifest.of(DOCKER_INDEX if is_docker else OCI_INDEX, manifests=entries), platforms)


def room_for(compressed: int) -> int:
    """Return the free disk, in bytes, that it takes to pull and run an image of this compressed size."""
    return compressed * _UNPACKED + _SPARE
