"""Reads all that a decision rests on, such as the builds that a bump could reuse, and tells when that has changed."""

from __future__ import annotations

import contextlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import expected_fingerprint, hash_of
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.features.prune.bundles import Bundle
from pinbot.features.prune.decide import Decision, decide
from pinbot.features.prune.listing import Listing, StoredBuild
from pinbot.features.prune.pins import PinReader
from pinbot.features.prune.registry import read_listing, read_tags
from pinbot.features.prune.rules import BaseTip, Places, Rules
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, parallel_map, run_both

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
        ini = project.location.in_repository
        self._reader = PinReader(
            project.git, project.clone.remote, project.clone.github, project.clone.bases, project.config, ini
        )
        self._tips: Once[TipInputs] = Once()

    def survey(self) -> Survey:
        """List the repositories and decide. Git is read again last, so that a pin of any listed image is seen."""
        start = time.monotonic()
        at_first, places = self.read_rules()
        pinned = defaultdict(set)
        for pin in at_first.pins:
            pinned[pin.repository].add(pin.digest)
        read = parallel_map(
            partial(self._read_repository, places, pinned), places.listed.values(), _REPOSITORIES_AT_ONCE
        )
        listings = [listing for listing, _ in read]
        refs = self._reader.read_refs()
        rules = replace(self._reader.read(refs), templates=places.templates, unselected=at_first.unselected)
        rules = replace(rules, base_tips=self._base_tips(refs, listings))
        decision = decide(listings, rules, places.prunable(production=self._production))
        end = time.monotonic()
        tags = {listing.repository.repository: tags for listing, tags in read}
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
        places = Places([self._project.config, *(tip.config for tip in self._base_branch_inputs(refs))], self._names)
        return replace(rules, templates=places.templates, unselected=set(rules.names) - set(self._names)), places

    def _read_tags(self, repository: Reference) -> set[str]:
        return read_tags(self._project.registry, repository, self._project.config.pinned.values())

    def _read_repository(
        self, places: Places, pins: dict[Repository, set[str]], store: Reference
    ) -> tuple[Listing, set[str]]:
        tags, digests = self._read_tags(store), pins.get(store.repository, set()) - {""}
        is_production = store.repository in places.production
        return read_listing(self._project.registry, store, tags, digests, is_production=is_production), tags

    def _base_tips(self, refs: dict[str, str], listings: Sequence[Listing]) -> list[BaseTip]:
        """Return the pins and reusable builds at the tip of each base branch and pull request."""
        builds = _group_builds(listings)
        tips = [tip.with_builds(builds) for tip in self._base_branch_inputs(refs)]
        for commit, base in self._reader.proposals(refs):
            with contextlib.suppress(UsageError, Refusal):  # what cannot be built reuses nothing
                tips += (tip.with_builds(builds) for tip in self._proposal_inputs(commit, base))
        return tips

    def _base_branch_inputs(self, refs: dict[str, str]) -> Iterator[TipInputs]:
        """Yield the inputs at the tip of each base branch. An error names the branch."""
        for base, commit in self._reader.base_branches(refs).items():
            try:
                yield from self._inputs_at(commit)
            except UsageError as error:
                raise UsageError(f"on branch {base}, {error}", error.help) from None

    def _proposal_inputs(self, commit: str, base: str) -> Iterator[TipInputs]:
        """Yield what a pull request's CI may build: its head, and its merge with the base branch."""
        yield from self._inputs_at(commit)
        if base and self._project.git.merge_base(base, commit) not in ("", base, commit):
            yield from self._inputs_at(self._project.git.merge(base, commit)[0])

    def _inputs_at(self, revision: str) -> list[TipInputs]:
        paths = self._reader.inis_at(revision)
        return [self._tips.get((revision, path), partial(self._read_tip, revision, path)) for path in paths]

    def _read_tip(self, revision: str, path: str) -> TipInputs:
        """Return a revision's inputs, with the INI that it has at `path`, whatever this clone has checked out."""
        git, location = self._project.git, Location(str(self._project.root / path))
        ini = Ini(git.read(revision, path) or b"", path)
        config = data_files.config_in_tree(git, revision, ini)
        tracked = replace(self._project.ini, location=location, config=config)
        return TipInputs(Snapshot(tracked, git.text("rev-parse", f"{revision}^{{tree}}")))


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


class TipInputs:
    """The recipes, pins and files at the tip of a base branch or a pull request."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.config = snapshot.config
        self._pins = list(snapshot.pins.references().values())
        self._snapshot = snapshot

    def with_builds(self, groups: Iterable[BuildGroup]) -> BaseTip:
        """Return the tip's pins, with the digests of the builds that have its own inputs."""
        found: set[str] = set()
        for build, digests in groups:
            recipe = self.config.recipes.get(build.name)
            if not recipe or not recipe.dockerfile:
                continue
            platforms, inheritance = recipe.platforms or _platforms(build), Inheritance.from_settings(build.settings)
            with contextlib.suppress(Refusal):  # as a bump of it would be
                inputs = Inputs.of(self._snapshot, recipe, platforms, inheritance)
                settings = inputs.settings({})
                for built_on, by_fingerprint in digests.items():
                    expected = expected_fingerprint(settings, inputs.files_hash, dict(built_on))
                    found.update(by_fingerprint.get(expected, ()))
        return BaseTip(self._pins, found)
