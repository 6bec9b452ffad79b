"""Reads all that a decision rests on, and tells when that has changed."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pruning.bundles import Bundle
from pinbot.core.pruning.decide import Decision, decide
from pinbot.core.pruning.listing import Listing
from pinbot.core.pruning.rules import BaseTip, Rules
from pinbot.core.pruning.tags import is_handle
from pinbot.errors import UsageError
from pinbot.project.project import Project
from pinbot.project.pruning.listings import read_listing, read_tags
from pinbot.project.pruning.places import Places
from pinbot.project.pruning.reuse import TipInputs
from pinbot.project.pruning.spared import Spared, SparedReader
from pinbot.project.snapshot import Snapshot
from pinbot.util.parallel import Once, both, each

_REPOSITORIES_AT_ONCE = 4
# Nothing cheap shows a tag that moves or a fork's pull request, so a survey is trusted only for a while.
_SHELF_SECONDS = 60
_SHELF_FACTOR = 5  # times what it took, if that is longer


@dataclass(frozen=True)
class PruneSurvey:
    decision: Decision
    places: Places
    refs: dict[str, str]
    tags: dict[Repository, set[str]]
    expires: float


class Surveyor:
    def __init__(self, project: Project, names: Collection[str], *, production: bool) -> None:
        self.project = project
        self._names = names
        self._production = production
        self._since = time.time() - project.settings.keep
        self._reader = SparedReader(project, self._since)
        self._tips: Once[TipInputs | None] = Once()

    def survey(self) -> PruneSurvey:
        """Git is read again last, so that a pin of any image that was listed is seen."""
        start = time.monotonic()
        at_first = self._reader.read(self._reader.read_refs())
        places = self._places(at_first)
        read = each(partial(self._list, places, at_first), places.listed.values(), _REPOSITORIES_AT_ONCE)
        listings = [listing for listing, _ in read]
        refs = self._reader.read_refs()
        spared = self._reader.read(refs)

        rules = replace(self._rules(spared, places), base_tips=self._base_tips(spared, listings))
        decision = decide(listings, rules, places.prunable(production=self._production))
        end = time.monotonic()
        tags = {listing.repository.repository: tags for listing, tags in read}
        return PruneSurvey(decision, places, refs, tags, end + max(_SHELF_SECONDS, _SHELF_FACTOR * (end - start)))

    def still_holds(self, survey: PruneSurvey, bundle: Bundle) -> bool:
        """Whether git is as it was, and nothing new is tagged where a bump of this image would write."""

        def has_new_tags(repository: Repository) -> bool:
            new = read_tags(self.project, survey.places.listed[repository]) - survey.tags[repository]
            return not all(map(is_handle, new))

        if time.monotonic() > survey.expires:
            return False
        beside = survey.places.beside(bundle.repository.repository)
        refs, new_tags = both(self._reader.read_refs, lambda: each(has_new_tags, beside))
        return refs == survey.refs and not any(new_tags)

    def read_rules(self) -> tuple[Rules, Places]:
        """From git and GitHub alone."""
        spared = self._reader.read(self._reader.read_refs())
        places = Places([self.project.config], self._names)
        return self._rules(spared, places), places

    def _rules(self, spared: Spared, places: Places) -> Rules:
        address = self.project.address
        own = places.prunable(production=True)
        return Rules(
            since=self._since,
            source=f"{address.server}/{address.repository}".lower() if address else "",
            names=self._names,
            templates=places.templates,
            pins=spared.pins,
            mentions=spared.mentions,
            once_pinned={each for pin in spared.once_pinned if pin.repository in own for each in (pin.tag, pin.digest)},
            branches=spared.branches,
        )

    def _places(self, spared: Spared) -> Places:
        tips = filter(None, map(self._tip, spared.base_tips))
        return Places([self.project.config, *(tip.config for tip in tips)], self._names)

    def _list(self, places: Places, spared: Spared, repository: Reference) -> tuple[Listing, set[str]]:
        tags = read_tags(self.project, repository)
        pinned = {pin.digest for pin in spared.pins if pin.digest and pin.repository == repository.repository}
        is_production = repository.repository in places.production
        return read_listing(self.project.registry, repository, tags, pinned, is_production=is_production), tags

    def _base_tips(self, spared: Spared, listings: Sequence[Listing]) -> list[BaseTip]:
        manifests = [stored for listing in listings for stored in listing.manifests.values()]
        builds = {stored.digest: stored.build for stored in manifests if stored.build}
        tips = {commit: self._tip(commit) for commit in spared.base_tips}
        return [BaseTip(spared.base_tips[commit], tip.matching(builds)) for commit, tip in tips.items() if tip]

    def _tip(self, commit: str) -> TipInputs | None:
        return self._tips.get(commit, partial(self._read_tip, commit))

    def _read_tip(self, commit: str) -> TipInputs | None:
        """None for a base that lacks this INI."""
        git = self.project.git
        if git.read(commit, self.project.location.in_repository) is None:
            return None
        try:
            return TipInputs(Snapshot(self.project, git.commits([commit])[0].tree))
        except UsageError as error:
            raise UsageError(f"on the base at {commit[:9]}, {error}", error.help) from None
