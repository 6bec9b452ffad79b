"""Which bundles stay and why, which go and in what order, and how many bytes that frees."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from pinbot.core.formats import BASELINE_TAG, FAILURE_TAG
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import STAMP
from pinbot.features.prune import rules as why
from pinbot.features.prune.bundles import Bundle, Listing, bundles_in, short_digest
from pinbot.features.prune.rules import BaseTip, Hold, Rules
from pinbot.util.grouping import grouped


class Decision(NamedTuple):
    spared: dict[Bundle, Hold]
    doomed: dict[Bundle, int]  # in the order of deleting, to the bytes that each frees


def decide(listings: Sequence[Listing], rules: Rules, prunable: Collection[Repository]) -> Decision:
    """Return what stays and what goes in the `prunable` repositories. The others count for what their images need."""
    judge = _Judge([bundle for listing in listings for bundle in bundles_in(listing)], rules)
    judge.spare_pins()
    judge.spare_children_to_go_back_to()
    judge.spare_baselines()
    judge.spare_foreign()
    judge.spare_work_in_progress()
    judge.spare_last_tags()
    judge.spare_unselected(prunable)  # only now, so that a selection can only narrow the list
    judge.spare_parents()
    judge.spare_plain_builds()
    doomed = judge.children_first()
    spared = {bundle: hold for bundle, hold in judge.spared.items() if bundle.repository.repository in prunable}
    return Decision(spared, _freed(doomed, judge.spared))


class _Judge:
    """Spares bundles, rule by rule. Each keeps the first reason that it is given."""

    def __init__(self, bundles: list[Bundle], rules: Rules) -> None:
        self.spared: dict[Bundle, Hold] = {}
        self._bundles = sorted(bundles, key=lambda bundle: bundle.time)
        self._rules = rules
        self._having: dict[str, list[Bundle]] = defaultdict(list)  # by digest, and by tag
        self._at_home: dict[tuple[Repository, str], Bundle] = {}
        for bundle in self._bundles:
            for version in bundle.versions:
                self._having[version].append(bundle)
                self._at_home[bundle.repository.repository, version] = bundle

    def spare_pins(self) -> None:
        for pin, hold in self._rules.pins.items():
            self._spare(self._pinned_bundles(pin), hold)
        for bundle in self._bundles:
            stamps = [found[0] for tag in bundle.tags for found in re.finditer(STAMP, tag)]
            for word in self._rules.mentions.keys() & {*bundle.manifests, *stamps}:
                self._spare([bundle], self._rules.mentions[word])

    def spare_children_to_go_back_to(self) -> None:
        """Spare each child's last pin on a spared parent, and so on down: the parent's rollback would take it."""
        children: dict[str, list[Bundle]] = defaultdict(list)
        for bundle in self._bundles:
            is_undone = bundle in self.spared and self.spared[bundle].reason == why.ROLLED_BACK
            was_pinned = any(version in self._rules.once_pinned for version in bundle.versions)
            if bundle.listing.is_production and was_pinned and not is_undone:
                for digest in bundle.built_on:
                    children[digest].append(bundle)
        pending = list(self.spared)
        while pending:
            built = [child for digest in pending.pop().manifests for child in children[digest]]
            latest = {tuple(child.names): child for child in sorted(built, key=lambda child: child.time)}
            pending += [child for child in latest.values() if child not in self.spared]
            self._spare(latest.values(), Hold("its parent's rollback would take it"))

    def spare_baselines(self) -> None:
        """Spare the pinned images' check results, which are in staging even where the image is not."""
        pinned = {short_digest(digest) for bundle in self.spared for digest in bundle.manifests}
        baselines = [bundle for bundle in self._bundles if all(map(BASELINE_TAG.parse, bundle.tags))]
        self._spare([bundle for bundle in baselines if bundle.subjects & pinned], Hold("the results of a pinned image"))

    def spare_foreign(self) -> None:
        for bundle in self._bundles:
            if hold := self._why_not_ours(bundle):
                self._spare([bundle], hold)

    def spare_unselected(self, prunable: Collection[Repository]) -> None:
        for bundle in self._bundles:
            is_left_out = any(name in self._rules.unselected for name in bundle.names)
            if is_left_out or bundle.repository.repository not in prunable:
                self._spare([bundle], Hold(why.NOT_SELECTED))

    def spare_work_in_progress(self) -> None:
        """Spare what is young, a live cache or reusable, with its copies in production: a bump may be promoting it."""
        active = {}
        for bundle in self._bundles:
            if bundle.time >= self._rules.since:
                active[bundle] = Hold(why.YOUNG)
            elif any(map(self._rules.is_live_cache, bundle.tags)):
                active[bundle] = Hold(why.CACHE)
        for tip in self._rules.base_tips:
            for bundle in self._reusable(tip):
                active.setdefault(bundle, Hold("a bump would reuse it"))

        attached = grouped((subject, bundle) for bundle in self._bundles for subject in bundle.subjects)
        for bundle, hold in active.items():
            self._spare([bundle], hold)
            for digest in bundle.manifests:
                copies = [*self._having[digest], *attached.get(short_digest(digest), [])]
                self._spare([copy for copy in copies if copy.listing.is_production], hold)

    def spare_last_tags(self) -> None:
        """Spare the newest bundle of a repository that would be emptied, where the registry does not allow that."""
        kept = {bundle.repository for bundle in self.spared}
        newest = {bundle.repository: bundle for bundle in self._bundles if bundle.listing.must_keep_a_tag}
        self._spare(
            [bundle for name, bundle in newest.items() if name not in kept], Hold("the registry keeps the last tag")
        )

    def spare_parents(self) -> None:
        pending = list(self.spared)
        while pending:
            child = pending.pop()
            parents = [parent for digest in child.built_on for parent in self._best_copies(digest)]
            pending += [parent for parent in parents if parent not in self.spared]
            self._spare(parents, Hold("another image is built on it", ", ".join(child.names)))

    def spare_plain_builds(self) -> None:
        """Spare the builds that have the layer caches of spared images under `layers: reuse`."""
        digests = [build.plain for bundle in self.spared for build in bundle.builds.values() if build.plain]
        self._spare([bundle for digest in digests for bundle in self._having[digest]], Hold(why.CACHE))

    def children_first(self) -> list[Bundle]:
        """Return the bundles that go, children first, so that a kill leaves none without its parent."""
        children: dict[Bundle, list[Bundle]] = {bundle: [] for bundle in self._bundles if bundle not in self.spared}
        for child in children:
            for digest in child.built_on - child.manifests.keys():
                for parent in self._having[digest]:
                    children.get(parent, []).append(child)
        return list(TopologicalSorter(children).static_order())

    def _spare(self, bundles: Iterable[Bundle], hold: Hold) -> None:
        for bundle in bundles:
            self.spared.setdefault(bundle, hold)

    def _pinned_bundles(self, pin: Reference) -> list[Bundle]:
        """Return a pin's bundles, and other copies too if its own repository lacks it or is an unlisted mirror."""
        tagged, by_digest = (self._at_home.get((pin.repository, version)) for version in (pin.tag, pin.digest))
        at_home, meant = list(filter(None, (tagged, by_digest))), by_digest if pin.digest else tagged
        return at_home if meant and meant.is_whole else at_home + self._best_copies(pin.version)

    def _why_not_ours(self, bundle: Bundle) -> Hold | None:
        """Return why a bundle is not this project's, if so. Who promoted it counts before where it was built."""
        rules = self._rules
        promoters = {stored.promoter for stored in bundle.manifests.values()} - {""}
        if promoters - {rules.promoter}:
            return Hold("promoted by another project")
        if all(map(FAILURE_TAG.parse, bundle.tags)):  # a running bump may have just written it
            return Hold("the latest reason for an alert")
        is_ours = bool(promoters) or bundle.is_remnant
        if hold := rules.why_not_ours(bundle.builds.values(), is_ours=is_ours):
            return hold
        for stored in bundle.manifests.values():
            for tag in stored.tags:
                if not bundle.is_own_tag(tag, stored, rules.templates, rules.once_pinned):
                    return Hold(why.FOREIGN, tag)
        if bundle.listing.is_production and not is_ours:
            return Hold("it is not known who promoted it")
        return None

    def _best_copies(self, version: str) -> list[Bundle]:
        """Return the bundles with a tag or digest. For a digest, only production's whole copies, if it has any."""
        copies = self._having[version]
        held = [bundle for bundle in copies if bundle.listing.is_production and bundle.is_whole]
        return held if held and ":" in version else copies

    def _reusable(self, tip: BaseTip) -> list[Bundle]:
        """Return the builds that a bump at this tip would reuse: after a revert or a rollback, they may be years old.

        Each is the latest with the tip's own inputs, or the latest of those on the parents that the bump will use.
        """
        builds = {digest: bundle.builds[digest] for digest in tip.builds for bundle in self._having[digest]}
        oldest_first = sorted(builds.items(), key=lambda pair: (pair[1].time, bool(pair[1].plain), pair[0]))
        pinned = {digest for pin in tip.pins for bundle in self._pinned_bundles(pin) for digest in bundle.manifests}
        chosen = set({(build.name, build.platform): digest for digest, build in oldest_first}.values())
        on_parents = {(build.name, build.platform, build.parents): digest for digest, build in oldest_first}
        while True:
            bundles = [bundle for digest in sorted(chosen - pinned) for bundle in self._having[digest]]
            usable = pinned | {digest for bundle in bundles for digest in bundle.manifests}
            more = {digest for (_, _, parents), digest in on_parents.items() if parents <= usable} - chosen
            if not more:
                return bundles
            chosen |= more


def _freed(doomed: list[Bundle], spared: Iterable[Bundle]) -> dict[Bundle, int]:
    """Return the bytes that each bundle frees. A shared layer counts for the last to go, if none keeps it."""
    counted = {blob for bundle in spared for blob in _blob_sizes(bundle)}
    freed = dict.fromkeys(doomed, 0)
    for bundle in reversed(doomed):
        sizes = _blob_sizes(bundle)
        freed[bundle] = sum(size for blob, size in sizes.items() if blob not in counted)
        counted.update(sizes)
    return freed


def _blob_sizes(bundle: Bundle) -> dict[tuple[str, str], int]:
    """Return the size of each blob, by host and digest: a registry stores it once for all its repositories."""
    host = bundle.repository.repository.host
    return {(host, digest): size for stored in bundle.manifests.values() for digest, size in stored.sizes.items()}
