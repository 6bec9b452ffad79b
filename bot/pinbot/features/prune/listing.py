"""What a repository holds, and what pinbot's tags and labels say about it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import own_settings, stored_settings
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import STAMP, stamp_time

BUILD_TAGS = formats.BUILD_TAG, formats.INPUTS_TAG, formats.CACHE_TAG
SUMMARY_TAGS = formats.SUMMARY_TAG, formats.LATER_SUMMARY_TAG
DOCUMENT_TAGS = formats.EVIDENCE_TAG, formats.BASELINE_TAG, formats.REFRESH_TAG, *SUMMARY_TAGS

_SHORT_DIGEST = 40  # the digits of a digest that every attachment's tag has
_STAMP_LENGTHS = range(23, 57)
_PARENT = formats.PARENT_KEY.format(name="")


@dataclass(frozen=True)
class StoredBuild:
    """What pinbot's labels say about a build. An image that someone else builds on one of pinbot's inherits them."""

    name: str
    platform: str
    fingerprint: str  # a builder stage has none of its own
    time: int
    source: str  # the address of its git repository; empty if that is not on GitHub
    settings: Mapping[str, str]
    plain: str = ""  # of an image that reuses layers: the digest of the build that has its layer cache

    @classmethod
    def from_labels(cls, labels: Mapping[str, str], platform: str, plain: str = "") -> StoredBuild | None:
        """Return the build that an image's labels describe, or None if they have no stamp."""
        time = stamp_time(labels.get(formats.STAMP_LABEL, ""))
        if not time:
            return None
        fingerprint = labels.get(formats.FINGERPRINT_LABEL, "")
        name = labels.get(formats.TITLE_LABEL, "")
        source = labels.get(formats.SOURCE_LABEL, "").lower()
        settings = stored_settings(labels.get(formats.INPUTS_LABEL, ""))
        return cls(name, platform, fingerprint, time, source, settings, plain)

    @property
    def identity(self) -> str:
        """A key that tells it from other builds, under whichever digest an engine knows it."""
        return f"{self.fingerprint} {self.platform} {self.time}"

    @property
    def built_on(self) -> dict[str, str]:
        """The settings that hold the digests of its base images and parents."""
        own = own_settings(self.settings)
        return {key: value for key, value in self.settings.items() if key not in own}

    @property
    def parents(self) -> frozenset[str]:
        return frozenset(digest for key, digest in self.settings.items() if key.startswith(_PARENT))

    def is_pushed_as(self, tag: str) -> bool:
        """Whether pinbot pushes this build, or one of its builder stages, under the tag."""
        if stage := formats.STAGE_TAG.parse(tag):  # it has no fingerprint, and may run on the builder's platform
            return any(shape.parse(stage["tag"]) for shape in BUILD_TAGS)
        if shared := formats.INPUTS_TAG.parse(tag) or formats.CACHE_TAG.parse(tag):
            return shared["platform"] == slug(self.platform)
        return formats.BUILD_TAG.parse(tag) == {"fingerprint": self.fingerprint, "platform": slug(self.platform)}


@dataclass(frozen=True)
class StoredManifest:
    """A manifest or an index."""

    digest: str
    tags: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    subject: str = ""  # what it refers to, as a signature does
    sizes: Mapping[str, int] = field(default_factory=dict)  # of itself and of its blobs, by digest
    build: StoredBuild | None = None
    is_joined: bool = False  # an index in the very bytes that pinbot writes for these children
    promoter: str = ""  # of a summary that tells: the `project_id` of the git repository that wrote it


@dataclass(frozen=True)
class Listing:
    """Every manifest that a tag or a pin leads to."""

    repository: Reference
    is_production: bool
    manifests: Mapping[str, StoredManifest]
    must_keep_a_tag: bool = False  # the registry does not let the last one go


def short_digest(digest: str) -> str:
    return hex_of(digest)[:_SHORT_DIGEST]


def digest_in(tag: str, *shapes: formats.TagShape) -> str:
    """Return the short digest that a tag names, or an empty string if it has none of these shapes."""
    return next((fields["digest"][:_SHORT_DIGEST] for shape in shapes if (fields := shape.parse(tag))), "")


def pruning_tag(digest: str) -> str:
    """Return the tag by which a rerun finds a part of an image whose deletion was interrupted."""
    return formats.PRUNING_TAG.format(digest=hex_of(digest))


def fits_any(tag: str, templates: Collection[str]) -> bool:
    """Whether one of the templates could have made the tag. It looks them up, since each variant may have its own."""
    stamp = re.search(STAMP, tag)
    # A template may go on with a letter that is also a digit of a hash.
    return any(tag.replace(stamp[0][:n], "{stamp}") in templates for n in _STAMP_LENGTHS) if stamp else False
