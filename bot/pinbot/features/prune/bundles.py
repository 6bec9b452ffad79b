"""Sorts a repository's manifests into bundles, each of which stays whole or goes whole.

A bundle is an image with its platforms, every index that shares one of those, and all that is
attached to any of them. Deleting by digest takes every tag along, so nothing smaller is safe.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

from pinbot.core.formats import BUILD_TAG
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.validation.evidence import summary_tag
from pinbot.features.prune import tags
from pinbot.features.prune.listing import Listing, Stored, StoredBuild
from pinbot.util.parallel import once_property


@dataclass(frozen=True, eq=False)
class Bundle:
    listing: Listing
    manifests: dict[str, Stored]
    holders: dict[str, set[str]]  # for each manifest, those that list it or that it is attached to

    @property
    def repository(self) -> Reference:
        return self.listing.repository

    @once_property
    def tags(self) -> list[str]:
        return sorted(tag for stored in self.manifests.values() for tag in stored.tags)

    @once_property
    def builds(self) -> dict[str, StoredBuild]:
        return {digest: stored.build for digest, stored in self.manifests.items() if stored.build}

    @once_property
    def names(self) -> list[str]:
        return sorted({build.name for build in self.builds.values()})

    @once_property
    def time(self) -> int:
        """Its latest stamp. An old build that a bump takes up again gets a new one, in a tag."""
        times = [*map(stamp_time, self.tags), *(build.time for build in self.builds.values())]
        return max(times, default=0)

    @once_property
    def built_on(self) -> set[str]:
        return {digest for build in self.builds.values() for digest in build.built_on.values()}

    @once_property
    def is_whole(self) -> bool:
        """A list of referrers may outlive them, so it does not count."""
        images = [stored for digest, stored in self.manifests.items() if not self.holders[digest]]
        return all(child in self.manifests for stored in images for child in stored.children)

    @once_property
    def subjects(self) -> set[str]:
        """The keys of all that its attachments belong to, whether or not the repository has that."""
        return {key for stored in self.manifests.values() for key in _subjects(stored, self.listing)}

    @property
    def is_remnant(self) -> bool:
        """Whether it is what an interrupted prune left of an image."""
        return all(tags.handle_of(digest) in stored.tags for digest, stored in self.manifests.items())

    def is_among(self, versions: Collection[str]) -> bool:
        return any(version in versions for version in (*self.tags, *self.manifests))

    @property
    def label(self) -> str:
        """The tag that tells a person most."""
        stamped = [tag for tag in self.tags if stamp_time(tag)]
        if stamped:
            return max(stamped, key=stamp_time)
        return next((tag for tag in self.tags if tag.startswith(BUILD_TAG.prefix)), self.tags[0])

    def in_order(self) -> list[Stored]:
        """Each manifest comes before its parts and attachments, so no tag is left on a part of an image."""
        holders = {digest: sorted(self.holders[digest]) for digest in sorted(self.manifests)}
        return [self.manifests[digest] for digest in TopologicalSorter(holders).static_order()]

    def without_handles(self) -> list[Stored]:
        """Those that a rerun could not find, or could not tell from another's, once their holders are gone."""
        held = [stored for digest, stored in self.manifests.items() if self.holders[digest]]
        return [stored for stored in held if tags.handle_of(stored.digest) not in stored.tags]

    def foreign_tags(self, templates: Collection[str], once_pinned: Collection[str]) -> list[str]:
        """Those that pinbot did not make. `once_pinned` has tags and digests."""
        return [
            tag
            for stored in self.manifests.values()
            for tag in stored.tags
            if not self._is_own(tag, stored, templates, once_pinned)
        ]

    def _is_own(self, tag: str, stored: Stored, templates: Collection[str], once_pinned: Collection[str]) -> bool:
        handle = tags.handle_of(stored.digest)
        if tag in (handle, tags.joined_tag(stored.digest)):
            return True
        subject = _subject_by_tag(tag, stored, self.listing)
        if subject and tags.is_baseline(tag):  # its image is in production, and losing it costs one run of a check
            return True
        if subject:
            # One whose image is elsewhere has no age, and may be the first write of a promotion.
            return handle in stored.tags or subject in self._keys
        builds = [self.builds[digest] for digest in (stored.digest, *stored.children) if digest in self.builds]
        if not tags.fits_any(tag, templates):
            return any(tags.is_of_build(tag, build) for build in builds)
        if builds and stored.is_joined:
            return True
        # An image that was built elsewhere, and that pinbot promoted.
        was_pinned = tag in once_pinned or stored.digest in once_pinned
        return was_pinned and summary_tag(stored.digest) in self.tags

    @once_property
    def _keys(self) -> set[str]:
        return set(map(tags.key_of, self.manifests))


def bundles_in(listing: Listing) -> list[Bundle]:
    holders = _holders(listing)
    neighbours: dict[str, set[str]] = defaultdict(set)
    for digest, above in holders.items():
        for holder in above:
            neighbours[digest].add(holder)
            neighbours[holder].add(digest)

    bundles = []
    seen: set[str] = set()
    for first in sorted(listing.manifests):
        members = sorted(_connected(first, neighbours, seen))
        manifests = {digest: listing.manifests[digest] for digest in members}
        if any(stored.tags for stored in manifests.values()):
            bundles.append(Bundle(listing, manifests, {digest: holders[digest] for digest in members}))
    return bundles


def _connected(first: str, neighbours: dict[str, set[str]], seen: set[str]) -> Iterator[str]:
    pending = [first]
    while pending:
        digest = pending.pop()
        if digest not in seen:
            seen.add(digest)
            pending += neighbours[digest]
            yield digest


def _holders(listing: Listing) -> dict[str, set[str]]:
    by_key = {tags.key_of(digest): digest for digest in listing.manifests}
    holders: dict[str, set[str]] = {digest: set() for digest in listing.manifests}
    for digest, stored in listing.manifests.items():
        for child in holders.keys() & stored.children:
            holders[child].add(digest)
        holders[digest] |= {by_key[key] for key in _subjects(stored, listing) if key in by_key}
    return holders


def _subjects(stored: Stored, listing: Listing) -> set[str]:
    by_tag = {_subject_by_tag(tag, stored, listing) for tag in stored.tags}
    return (by_tag | {tags.key_of(stored.subject)}) - {""}


def _subject_by_tag(tag: str, stored: Stored, listing: Listing) -> str:
    """People also tag an image with its own digest, to keep it. That is no attachment."""
    if stored.children:
        key = tags.lists_referrers_of(tag)
        listed = [listing.manifests[child] for child in stored.children if child in listing.manifests]
        if any(tags.key_of(referrer.subject) != key for referrer in listed):
            return ""
    else:
        key = "" if stored.build else tags.attached_to(tag)
    return "" if key == tags.key_of(stored.digest) else key
