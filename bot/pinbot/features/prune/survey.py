"""Reads all that a decision rests on, and tells when that has changed."""

from __future__ import annotations

import contextlib
import copy
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.formats import PRUNING_TAG
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import stamp_time, template_of
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.features.prune.bundles import Bundle
from pinbot.features.prune.decide import Decision, decide
from pinbot.features.prune.listing import Listing
from pinbot.features.prune.pins import PinReader
from pinbot.features.prune.registry import read_listing, read_tags
from pinbot.features.prune.rules import BaseTip, Rules
from pinbot.features.prune.spared.reuse import TipInputs, group_builds
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, parallel_map, run_both

_REPOSITORIES_AT_ONCE = 4
# Nothing cheap shows a tag that moves or a fork's pull request, so a survey is trusted only for a while.
_TRUSTED_SECONDS = 60
_TRUSTED_FACTOR = 5  # times what it took, if that is longer


class Places:
    """The repositories that `prune` may delete from, and those that it has to read."""

    def __init__(self, configs: Sequence[Config], names: Collection[str]) -> None:
        """`configs` has the work tree's INI, then those of the base branches. `names` are the selected images."""
        self.listed: dict[Repository, Reference] = {}
        self.production: set[Repository] = set()
        self.templates: set[str] = set()
        self.beside: dict[Repository, set[Repository]] = defaultdict(set)  # itself, and its images' other store
        self._selected: set[Repository] = set()
        for config in configs:
            for name in config.recipes:
                if _is_stamped(config, name):
                    self._add(config, name, is_selected=name in names and config is configs[0])
        self._selected -= {repository for config in configs for repository in _followed(config)}

    def prunable(self, *, production: bool) -> set[Repository]:
        """Return the selected images' staging repositories, and with `production` those too."""
        return self._selected if production else self._selected - self.production

    def _add(self, config: Config, name: str, *, is_selected: bool) -> None:
        recipe, pin = config.recipes[name], config.pinned.get(name)
        own = [Reference(recipe.staging)] if recipe.staging else []
        with contextlib.suppress(UsageError):  # it has none yet
            own.append(config.production(name))
            self.production.add(own[-1].repository)
        for store in own:
            self.listed.setdefault(store.repository, store)
            self.beside[store.repository].update(other.repository for other in own)
            if is_selected:
                self._selected.add(store.repository)
        self.templates.add(recipe.tag)
        if pin and stamp_time(pin.tag):  # a group's tags come from its variable
            self.templates.add(template_of(pin.tag))


def _followed(config: Config) -> Iterator[Repository]:
    for name, recipe in config.recipes.items():
        if recipe.follow and (name in config.pinned or recipe.production):
            yield config.source(name).repository


def _is_stamped(config: Config, name: str) -> bool:
    """Whether pinbot builds or promotes an image under stamped tags, rather than others publishing it."""
    recipe, pin = config.recipes[name], config.pinned.get(name)
    return not recipe.follow and bool(recipe.dockerfile or (pin and stamp_time(pin.tag)))


class Survey(NamedTuple):
    decision: Decision
    places: Places
    refs: dict[str, str]
    tags: dict[Repository, set[str]]
    expires: float


class Surveyor:
    """Reads git and the registries, and decides what can go."""

    def __init__(self, project: Project, names: Collection[str], *, production: bool) -> None:
        self.project = project
        self._names = names
        self._production = production
        ini = project.location.in_repository
        self._reader = PinReader(project.git, project.remote, project.github, project.bases, project.config, ini)
        self._tips: Once[TipInputs] = Once()

    def survey(self) -> Survey:
        """List the repositories and decide. Git is read again last, so that a pin of any listed image is seen."""
        start = time.monotonic()
        at_first, places = self.read_rules()
        pinned = defaultdict(set)
        for pin in at_first.pins:
            pinned[pin.repository].add(pin.digest)
        read = parallel_map(partial(self._list, places, pinned), places.listed.values(), _REPOSITORIES_AT_ONCE)
        listings = [listing for listing, _ in read]
        refs = self._reader.read_refs()
        rules = replace(self._reader.read(refs), templates=places.templates, unselected=at_first.unselected)
        rules = replace(rules, base_tips=self._base_tips(refs, listings))
        decision = decide(listings, rules, places.prunable(production=self._production))
        end = time.monotonic()
        tags = {listing.repository.repository: tags for listing, tags in read}
        return Survey(decision, places, refs, tags, end + max(_TRUSTED_SECONDS, _TRUSTED_FACTOR * (end - start)))

    def still_holds(self, survey: Survey, bundle: Bundle) -> bool:
        """Whether git is as it was, and nothing new is tagged where a bump of this image would write."""

        def has_new_tags(repository: Repository) -> bool:
            new = self._read_tags(survey.places.listed[repository]) - survey.tags[repository]
            return not all(map(PRUNING_TAG.parse, new))

        if time.monotonic() > survey.expires:
            return False
        beside = survey.places.beside[bundle.repository.repository]
        refs, new_tags = run_both(self._reader.read_refs, lambda: parallel_map(has_new_tags, beside))
        return refs == survey.refs and not any(new_tags)

    def read_rules(self) -> tuple[Rules, Places]:
        """Return what must stay, and the repositories to look in, from git and GitHub alone."""
        refs = self._reader.read_refs()
        rules = self._reader.read(refs)
        places = Places([self.project.config, *(tip.config for tip in self._bases(refs))], self._names)
        return replace(rules, templates=places.templates, unselected=set(rules.names) - set(self._names)), places

    def _read_tags(self, repository: Reference) -> set[str]:
        return read_tags(self.project.registry, repository, self.project.config.pinned.values())

    def _list(self, places: Places, pins: dict[Repository, set[str]], store: Reference) -> tuple[Listing, set[str]]:
        tags, digests = self._read_tags(store), pins.get(store.repository, set()) - {""}
        is_production = store.repository in places.production
        return read_listing(self.project.registry, store, tags, digests, is_production=is_production), tags

    def _base_tips(self, refs: dict[str, str], listings: Sequence[Listing]) -> list[BaseTip]:
        builds = group_builds(listings)
        tips = [BaseTip(tip.pins, tip.matching(builds)) for tip in self._bases(refs)]
        for commit, base in self._reader.proposals(refs):
            with contextlib.suppress(UsageError, Refusal):  # what cannot be built reuses nothing
                tips += (BaseTip(tip.pins, tip.matching(builds)) for tip in self._proposed(commit, base))
        return tips

    def _bases(self, refs: dict[str, str]) -> Iterator[TipInputs]:
        for base, commit in self._reader.base_branches(refs).items():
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
