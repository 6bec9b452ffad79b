"""What a repository holds, sorted into bundles, each of which stays whole or goes whole.

A bundle is an image with its platforms, every index that shares one of those, and all that is
attached to any of them. Deleting by digest takes every tag along, so nothing smaller is safe.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import own_settings, stored_settings
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import STAMP, stamp_time
from pinbot.core.validation.evidence import summary_tag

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


class Bundle:
    def __init__(self, listing: Listing, digests: list[str], holders: dict[str, set[str]]) -> None:
        self.listing = listing
        self.repository = listing.repository
        self.manifests = {digest: listing.manifests[digest] for digest in digests}
        self.tags = sorted(tag for stored in self.manifests.values() for tag in stored.tags)
        self.versions = {*digests, *self.tags}
        self.builds = {digest: stored.build for digest, stored in self.manifests.items() if stored.build}
        self.names = sorted({build.name for build in self.builds.values()})
        self.built_on = {digest for build in self.builds.values() for digest in build.built_on.values()}
        # Its latest stamp. An old build that a bump takes up again gets a new one, in a tag.
        self.time = max([*map(stamp_time, self.tags), *(build.time for build in self.builds.values())], default=0)
        # The short digests of all that its attachments belong to, whether or not the repository has that.
        self.subjects = {subject for stored in self.manifests.values() for subject in _subjects(stored, listing)}
        self._holders = holders
        self._short_digests = set(map(short_digest, digests))

    @property
    def is_whole(self) -> bool:
        """Whether its images have all their platforms. A list of referrers may outlive those that it lists."""
        images = [stored for digest, stored in self.manifests.items() if not self._holders[digest]]
        return all(child in self.manifests for stored in images for child in stored.children)

    @property
    def is_remnant(self) -> bool:
        """Whether it is what an interrupted prune left of an image."""
        return all(pruning_tag(digest) in stored.tags for digest, stored in self.manifests.items())

    @property
    def label(self) -> str:
        """The tag that tells a person most."""
        if stamped := [tag for tag in self.tags if stamp_time(tag)]:
            return max(stamped, key=stamp_time)
        return next((tag for tag in self.tags if tag.startswith(formats.BUILD_TAG.prefix)), self.tags[0])

    def deletion_order(self) -> list[StoredManifest]:
        """Return each manifest before its parts and attachments, so that no tag is left on a part of an image."""
        holders = {digest: sorted(self._holders[digest]) for digest in self.manifests}
        return [self.manifests[digest] for digest in TopologicalSorter(holders).static_order()]

    def parts_to_tag(self) -> list[str]:
        """Return the digests of platforms and attachments that need a tag, so that a rerun can still find them."""
        parts = [digest for digest in self.manifests if self._holders[digest]]
        return [digest for digest in parts if pruning_tag(digest) not in self.manifests[digest].tags]

    def is_own_tag(self, tag: str, stored: StoredManifest, templates: Collection[str], pinned: Container[str]) -> bool:
        """Whether pinbot made this tag of one of its manifests. `pinned` has all past pins' tags and digests."""
        if tag in (pruning_tag(stored.digest), formats.JOINED_TAG.format(digest=hex_of(stored.digest))):
            return True
        if subject := _subject_by_tag(tag, stored, self.listing):
            if formats.BASELINE_TAG.parse(tag):  # its image is in production, and losing it costs one run of a check
                return True
            # One whose image is elsewhere has no age, and may be the first write of a promotion.
            return pruning_tag(stored.digest) in stored.tags or subject in self._short_digests
        builds = [self.builds[digest] for digest in (stored.digest, *stored.children) if digest in self.builds]
        if not fits_any(tag, templates):
            return any(build.is_pushed_as(tag) for build in builds)
        if builds and stored.is_joined:
            return True
        # An image that was built elsewhere, and that pinbot promoted.
        was_pinned = tag in pinned or stored.digest in pinned
        return was_pinned and summary_tag(stored.digest) in self.tags


def bundles_in(listing: Listing) -> list[Bundle]:
    """Return a repository's bundles, leaving out those with no tag."""
    holders = _holders(listing)
    groups = {digest: {digest} for digest in sorted(holders)}
    for digest, above in holders.items():
        joined = groups[digest].union(*(groups[holder] for holder in above))
        groups |= dict.fromkeys(joined, joined)
    bundles = [Bundle(listing, sorted(group), holders) for digest, group in groups.items() if digest == min(group)]
    return [bundle for bundle in bundles if bundle.tags]


def _holders(listing: Listing) -> dict[str, set[str]]:
    """Return, for each manifest, the indexes that list it and the manifests that it is attached to."""
    digests = {short_digest(digest): digest for digest in listing.manifests}
    holders: dict[str, set[str]] = {digest: set() for digest in listing.manifests}
    for digest, stored in listing.manifests.items():
        for child in holders.keys() & stored.children:
            holders[child].add(digest)
        holders[digest] |= {digests[subject] for subject in _subjects(stored, listing) if subject in digests}
    return holders


def _subjects(stored: StoredManifest, listing: Listing) -> set[str]:
    """Return the short digests of what a manifest is attached to, by its tags or by its `subject`."""
    by_tag = {_subject_by_tag(tag, stored, listing) for tag in stored.tags}
    return (by_tag | {short_digest(stored.subject)}) - {""}


def _subject_by_tag(tag: str, stored: StoredManifest, listing: Listing) -> str:
    """Return the short digest that a tag attaches its manifest to, or an empty string."""
    if stored.children:
        subject = digest_in(tag, formats.REFERRERS_TAG)
        listed = [listing.manifests[child] for child in stored.children if child in listing.manifests]
        if any(short_digest(referrer.subject) != subject for referrer in listed):
            return ""
    else:
        subject = "" if stored.build else digest_in(tag, *DOCUMENT_TAGS, formats.COSIGN_TAG)
    # People also tag an image with its own digest, to keep it. That is no attachment.
    return "" if subject == short_digest(stored.digest) else subject
