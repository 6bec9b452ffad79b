"""Reads all that a decision rests on, and tells when that has changed."""

from __future__ import annotations

import contextlib
import copy
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pins.ini import Ini
from pinbot.core.validation.evidence import project_id
from pinbot.errors import Refusal, UsageError
from pinbot.features.prune.bundles import Bundle
from pinbot.features.prune.decide import Decision, decide
from pinbot.features.prune.listing import Listing
from pinbot.features.prune.rules import BaseTip, Rules
from pinbot.features.prune.spared.listings import read_listing, read_tags
from pinbot.features.prune.spared.places import Places
from pinbot.features.prune.spared.reuse import TipInputs, group_builds
from pinbot.features.prune.spared.spared import Spared, SparedReader
from pinbot.features.prune.tags import is_handle
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, parallel_map, run_both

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
        self._reader = SparedReader(project)
        self._tips: Once[TipInputs] = Once()

    def survey(self) -> PruneSurvey:
        """Git is read again last, so that a pin of any image that was listed is seen."""
        start = time.monotonic()
        at_first = self._reader.read(self._reader.read_refs())
        places = self._places(at_first)
        pinned = defaultdict(set)
        for pin in at_first.pins:
            pinned[pin.repository].add(pin.digest)
        read = parallel_map(partial(self._list, places, pinned), places.listed.values(), _REPOSITORIES_AT_ONCE)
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
        beside = survey.places.beside[bundle.repository.repository]
        refs, new_tags = run_both(self._reader.read_refs, lambda: parallel_map(has_new_tags, beside))
        return refs == survey.refs and not any(new_tags)

    def read_rules(self) -> tuple[Rules, Places]:
        """From git and GitHub alone."""
        spared = self._reader.read(self._reader.read_refs())
        places = self._places(spared)
        return self._rules(spared, places), places

    def _rules(self, spared: Spared, places: Places) -> Rules:
        address = self.project.address
        names = set(self.project.config.recipes)
        return Rules(
            since=spared.since,
            source=f"{address.server}/{address.repository}".lower() if address else "",
            names=names,
            templates=places.templates,
            pins=spared.pins,
            mentions=spared.mentions,
            once_pinned=spared.once_pinned,
            branches=spared.branches,
            promoter=project_id(self.project.remote.url),
            unselected=names.difference(self._names),
        )

    def _places(self, spared: Spared) -> Places:
        return Places([self.project.config, *(tip.config for tip in self._bases(spared))], self._names)

    def _list(self, places: Places, pins: dict[Repository, set[str]], store: Reference) -> tuple[Listing, set[str]]:
        tags, digests = read_tags(self.project, store), pins.get(store.repository, set()) - {""}
        is_production = store.repository in places.production
        return read_listing(self.project.registry, store, tags, digests, is_production=is_production), tags

    def _base_tips(self, spared: Spared, listings: Sequence[Listing]) -> list[BaseTip]:
        builds = group_builds(listings)
        tips = [BaseTip(tip.pins, tip.matching(builds)) for tip in self._bases(spared)]
        for commit, base in spared.proposals:
            with contextlib.suppress(UsageError, Refusal):  # what cannot be built reuses nothing
                tips += (BaseTip(tip.pins, tip.matching(builds)) for tip in self._proposed(commit, base))
        return tips

    def _bases(self, spared: Spared) -> Iterator[TipInputs]:
        for base, commit in spared.bases.items():
            try:
                yield from self._inputs_at(commit)
            except UsageError as error:
                raise UsageError(f"on branch {base}, {error}", error.help) from None

    def _proposed(self, commit: str, base: str) -> Iterator[TipInputs]:
        """A pull request's CI builds its head, or its merge with the base."""
        yield from self._inputs_at(commit)
        if base and self.project.git.merge_base(base, commit) not in ("", base, commit):
            yield from self._inputs_at(self.project.git.merge(base, commit)[0])

    def _inputs_at(self, revision: str) -> list[TipInputs]:
        paths = self._reader.inis_at(revision)
        return [self._tips.get((revision, path), partial(self._read_tip, revision, path)) for path in paths]

    def _read_tip(self, revision: str, path: str) -> TipInputs:
        """With the path, pins and recipes that the INI has there, whatever this clone has checked out."""
        project, git = copy.copy(self.project), self.project.git
        project.location = Location(str(project.root / path))
        ini = Ini(git.read(revision, path) or b"", path)
        project.config = Config(ini, os.environ, read=partial(data_files.from_tree, git, revision))
        return TipInputs(Snapshot(project, git.text("rev-parse", f"{revision}^{{tree}}")))
