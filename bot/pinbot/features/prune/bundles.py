"""Sorts a repository's manifests into bundles, each of which stays whole or goes whole.

A bundle is an image with its platforms, every index that shares one of those, and all that is
attached to any of them. Deleting by digest takes every tag along, so nothing smaller is safe.
"""

from graphlib import TopologicalSorter

from pinbot.core import formats
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.tags import stamp_time
from pinbot.core.validation.evidence import summary_tag
from pinbot.features.prune.listing import (
    DOCUMENT_TAGS,
    Listing,
    StoredManifest,
    digest_in,
    fits_any,
    pruning_tag,
    short_digest,
)
from pinbot.features.prune.rules import Rules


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

    def is_own_tag(self, tag: str, stored: StoredManifest, rules: Rules) -> bool:
        """Whether pinbot made this tag of one of its manifests."""
        if tag in (pruning_tag(stored.digest), formats.JOINED_TAG.format(digest=hex_of(stored.digest))):
            return True
        if subject := _subject_by_tag(tag, stored, self.listing):
            if formats.BASELINE_TAG.parse(tag):  # its image is in production, and losing it costs one run of a check
                return True
            # One whose image is elsewhere has no age, and may be the first write of a promotion.
            return pruning_tag(stored.digest) in stored.tags or subject in self._short_digests
        builds = [self.builds[digest] for digest in (stored.digest, *stored.children) if digest in self.builds]
        if not fits_any(tag, rules.templates):
            return any(build.is_pushed_as(tag) for build in builds)
        if builds and stored.is_joined:
            return True
        # An image that was built elsewhere, and that pinbot promoted.
        was_pinned = tag in rules.once_pinned or stored.digest in rules.once_pinned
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
