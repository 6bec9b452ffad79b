"""Reads all that a decision rests on, such as the builds that a bump could reuse, and tells when that has changed."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import expected_fingerprint, hash_of
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.features.prune.bundles import Bundle, Listing, StoredBuild
from pinbot.features.prune.decide import Decision, decide
from pinbot.features.prune.pins import PinReader
from pinbot.features.prune.registry import read_listing
from pinbot.features.prune.rules import BaseTip, Places, Rules
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.services.registry.errors import Denied
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.util.grouping import grouped
from pinbot.util.parallel import parallel_map, run_both

_REPOSITORIES_AT_ONCE = 4
# Nothing cheap shows a tag that moves or a fork's pull request, so a survey is trusted only for a while.
_TRUSTED_SECONDS = 60
_TRUSTED_FACTOR = 5  # times what it took, if that is longer


class Survey(NamedTuple):
    """A decision, and the refs and tags that it rests on."""

    decision: Decision
    places: Places
    refs: dict[str, str]
    tags: dict[Repository, set[str]]
    expires: float


class Surveyor:
    """Reads git and the registries, and decides what can go."""

    def __init__(self, project: Project, names: Collection[str], *, production: bool) -> None:
        self._project = project
        self._names = names
        self._production = production
        self._reader = PinReader(project.clone)
        self._snapshot = cache(self._read_snapshot)

    def survey(self) -> Survey:
        """List the repositories and decide. Git is read again last, so that a pin of any listed image is seen."""
        start = time.monotonic()
        at_first, places = self.read_rules()
        pinned = grouped((pin.repository, pin.digest) for pin in at_first.pins if pin.digest)
        tags: dict[Repository, set[str]] = {}

        def read(store: Reference) -> Listing:
            tags[store.repository] = found = self._read_tags(store)
            digests, is_production = pinned.get(store.repository, []), store.repository in places.production
            return read_listing(self._project.registry, store, found, digests, is_production=is_production)

        listings = parallel_map(read, places.listed.values(), _REPOSITORIES_AT_ONCE)
        refs = self._reader.read_refs()
        rules = replace(self._reader.read(refs), templates=places.templates, unselected=at_first.unselected)
        rules = replace(rules, base_tips=self._base_tips(refs, listings))
        decision = decide(listings, rules, places.prunable(production=self._production))
        end = time.monotonic()
        return Survey(decision, places, refs, tags, end + max(_TRUSTED_SECONDS, _TRUSTED_FACTOR * (end - start)))

    def is_up_to_date(self, survey: Survey, bundle: Bundle) -> bool:
        """Whether a survey is recent, git is unchanged, and nothing new is tagged where this image's bump writes."""

        def has_new_tags(repository: Repository) -> bool:
            new = self._read_tags(survey.places.listed[repository]) - survey.tags[repository]
            return not all(map(formats.PRUNING_TAG.parse, new))

        if time.monotonic() > survey.expires:
            return False
        beside = survey.places.beside[bundle.repository.repository]
        refs, new_tags = run_both(self._reader.read_refs, lambda: parallel_map(has_new_tags, beside))
        return refs == survey.refs and not any(new_tags)

    def read_rules(self) -> tuple[Rules, Places]:
        """Return what must stay, and the repositories to look in, from git and GitHub alone."""
        refs = self._reader.read_refs()
        rules = self._reader.read(refs)
        places = Places([self._project.config, *(tip.config for tip in self._base_branch_trees(refs))], self._names)
        return replace(rules, templates=places.templates, unselected=set(rules.names) - set(self._names)), places

    def _read_tags(self, store: Reference) -> set[str]:
        """Return a repository's tags. A denial means "not created yet", if no pin names it and pushing is allowed."""
        try:
            return set(self._project.registry.tags(store))
        except Denied:
            if any(pin.repository == store.repository for pin in self._project.config.pinned.values()):
                raise
            self._project.registry.require_push(store)
            return set()

    def _base_tips(self, refs: dict[str, str], listings: Sequence[Listing]) -> list[BaseTip]:
        """Return the pins and reusable builds at the tip of each base branch and pull request."""
        builds = _group_builds(listings)
        tips = [_base_tip(tip, builds) for tip in self._base_branch_trees(refs)]
        for commit, base in self._reader.proposals(refs):
            with contextlib.suppress(UsageError, Refusal):  # what cannot be built reuses nothing
                tips += (_base_tip(tip, builds) for tip in self._proposal_trees(commit, base))
        return tips

    def _base_branch_trees(self, refs: dict[str, str]) -> Iterator[Snapshot]:
        """Yield the tree at the tip of each base branch. An error names the branch."""
        for base, commit in self._reader.base_branches(refs).items():
            try:
                yield from self._trees_at(commit)
            except UsageError as error:
                raise UsageError(f"on branch {base}, {error}", error.help) from None

    def _proposal_trees(self, commit: str, base: str) -> Iterator[Snapshot]:
        """Yield what a pull request's CI may build: its head, and its merge with the base branch."""
        yield from self._trees_at(commit)
        if base and self._project.git.merge_base(base, commit) not in ("", base, commit):
            yield from self._trees_at(self._project.git.merge(base, commit)[0])

    def _trees_at(self, revision: str) -> list[Snapshot]:
        return [self._snapshot(revision, path) for path in self._reader.inis_at(revision)]

    def _read_snapshot(self, revision: str, path: str) -> Snapshot:
        """Return a revision's tree, with the INI that it has at `path`, whatever this clone has checked out."""
        git, location = self._project.git, Location(str(self._project.root / path))
        ini = Ini(git.read(revision, path) or b"", path)
        config = data_files.config_in_tree(git, revision, ini)
        tracked = replace(self._project.ini, location=location, config=config)
        return Snapshot(tracked, git.text("rev-parse", f"{revision}^{{tree}}"), config=config)


class BuildGroup(NamedTuple):
    """The builds of one image for which a tree gives the same own inputs."""

    sample: StoredBuild
    digests: dict[frozenset[tuple[str, str]], dict[str, set[str]]]  # by what they are built on, then by fingerprint


def _group_builds(listings: Iterable[Listing]) -> list[BuildGroup]:
    """Return the listed builds in groups, so that a tree's inputs are read once for each group."""
    groups: dict[str, BuildGroup] = {}
    for stored in (stored for listing in listings for stored in listing.manifests.values()):
        if build := stored.build:
            key = hash_of([build.name, _platforms(build), Inheritance.from_settings(build.settings).settings()])
            digests = groups.setdefault(key, BuildGroup(build, defaultdict(dict))).digests
            digests[frozenset(build.built_on.items())].setdefault(build.fingerprint, set()).add(stored.digest)
    return list(groups.values())


def _platforms(build: StoredBuild) -> list[str]:
    return build.settings.get(formats.PLATFORMS_KEY, build.platform).split(", ")


def _base_tip(snapshot: Snapshot, groups: Iterable[BuildGroup]) -> BaseTip:
    """Return a tree's pins, with the digests of the builds that have its own inputs."""
    found: set[str] = set()
    for build, digests in groups:
        recipe = snapshot.config.recipes.get(build.name)
        if not recipe or not recipe.dockerfile:
            continue
        platforms, inheritance = recipe.platforms or _platforms(build), Inheritance.from_settings(build.settings)
        with contextlib.suppress(Refusal):  # as a bump of it would be
            inputs = Inputs.of(snapshot, recipe, platforms, inheritance)
            settings = inputs.settings({})
            for built_on, by_fingerprint in digests.items():
                expected = expected_fingerprint(settings, inputs.files_hash, dict(built_on))
                found.update(by_fingerprint.get(expected, ()))
    return BaseTip(snapshot.config.pinned.values(), found)
