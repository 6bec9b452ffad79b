"""Looks up the newer versions at each site, and says what stands in the way of each."""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from pinbot.core import cuda
from pinbot.core.config.recipes import Recipe
from pinbot.core.data.document import DataError
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.oci.reference import Reference
from pinbot.core.upgrade import CUDA, Record, Upgrade, edits_of
from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.features.upgrade.editor import Uneditable, VersionEditor
from pinbot.features.upgrade.obstacles import ObstacleFinder, images_to_build
from pinbot.features.upgrade.preview import Preview
from pinbot.features.upgrade.sites import Site, VersionFinder, group_into_sites, version_uses
from pinbot.features.upgrade.versions import Version, covers, offers, possible_successor
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.project import data_files
from pinbot.project.project import Project
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import Once, T, parallel_map
from pinbot.util.text import first_few

READY, BLOCKED, DECLINED, PROPOSED, FAILED = "ready", "blocked", "declined", "proposed", "failed"
CURRENT, UNVERSIONED, UNKNOWN, SKIPPED, WAITING = "current", "unversioned", "unknown", "skipped", "waiting"


class UpgradeFinding(NamedTuple):
    upgrade: Upgrade  # with no `new`, if there is none
    result: str
    why: str = ""
    error: PinbotError | None = None


class Veto(NamedTuple):
    """What to say of an upgrade that is not to be tried."""

    result: str
    why: str
    error: PinbotError | None = None


class Survey:
    """Finds the upgrades for HEAD. It keeps what it looks up, for all the rounds of a run."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._snapshot = Snapshot(project.ini, project.git.head.tree)
        self._gatherer = Gatherer(project.clone, project.images, project.config)
        self._tags: Once[list[str]] = Once()
        self._files: Once[Collection[str]] = Once()
        ini = project.location.in_repository
        follow = functools.cache(lambda path: self._snapshot.locate(path).path)
        baker = data_files.baker_of(project.git, self._snapshot.id)
        self._head = Preview(ini, follow, functools.cache(self._text), self._platforms, baker)
        self._finder = VersionFinder(self._head)
        self._editor = VersionEditor(self._finder, self._digest_of, self._tags_of)
        self._sites, self._without_site = self._find_sites()

    def renewed(self, stated: list[Upgrade]) -> list[Upgrade]:
        """Return the proposed upgrades that still apply, with their edits for today's files."""
        found: list[Upgrade] = []
        for old in stated:
            for unread in self._without_site:
                if isinstance(unread.error, ServiceError) and unread.upgrade.users[0] in old.users:
                    raise unread.error  # what is unknown is no reason to withdraw it
            for site in self._sites:
                version = site.lead.version
                is_same_site = site.subject == old.subject and {*site.users} & {*old.users}
                new = version.with_text(old.new) if is_same_site else None
                if new and new.numbers > version.numbers and not self._editor.belongs_to_sibling(site, new):
                    with contextlib.suppress(Uneditable):
                        upgrade = self._editor.with_edits(site, new)
                        found.append(replace(upgrade, images=self._effects(upgrade, found)[0], is_proposed=True))
        return found

    def findings(
        self, names: Collection[str], level: str, proposed: list[Upgrade], vetoes: Mapping[Record, Veto]
    ) -> list[UpgradeFinding]:
        """Return the upgrades up to `level` for these images, each with whether it can go ahead."""
        sites = [site for site in self._sites if not {*site.users}.isdisjoint(names)]
        _prefetch(self._tags_of, [site.lead.base for site in sites if site.lead.base])
        found = []
        for site in sites:
            try:
                found += self._site_findings(site, level, proposed, vetoes)
            except (Refusal, ServiceError) as error:
                found.append(UpgradeFinding(_upgrade_without_target(site), UNKNOWN, error.message, error))
        return found + [finding for finding in self._without_site if finding.upgrade.users[0] in names]

    def reach(self, upgrade: Upgrade, proposed: list[Upgrade]) -> set[str]:
        """Return the images that may fail with an upgrade: those it builds, their groups, a new variant's siblings."""
        config = self._head.edited(edits_of([*proposed, upgrade])).config
        places = {config.recipes[name].place for name in upgrade.images} if upgrade.adds_variant else set()
        siblings = [name for name, recipe in config.recipes.items() if recipe.place in places]
        return set(config.graph.reach([*upgrade.images, *siblings]))

    def _site_findings(
        self, site: Site, level: str, proposed: list[Upgrade], vetoes: Mapping[Record, Veto]
    ) -> list[UpgradeFinding]:
        """Return a site's upgrades from the newest version down, as far as the first that can go ahead."""
        found: list[UpgradeFinding] = []
        settled = set()  # a new variant does not take the place of a patch for the old one
        for new in self._offers(site, level):
            upgrade = self._editor.describe(site, new)
            waiting = [site.lead.version.with_text(other.new) for other in proposed if upgrade.replaces(other)]
            if any(version and version.numbers >= new.numbers for version in waiting):
                settled.add(upgrade.adds_variant)
            if upgrade.adds_variant in settled or self._editor.belongs_to_sibling(site, new):
                continue
            veto = _veto(site, new, vetoes)
            finding = UpgradeFinding(upgrade, *veto) if veto else self._judge(site, new, upgrade, proposed)
            if finding.result == READY:
                settled.add(upgrade.adds_variant)
            if not found or (finding.result, finding.why) != (found[-1].result, found[-1].why):
                found.append(finding)
        return found if found or settled else [self._finding_without_offers(site)]

    def _finding_without_offers(self, site: Site) -> UpgradeFinding:
        lead = site.lead
        later = possible_successor(lead.version, self._tags_of(lead.base)) if lead.base else None
        if not later:
            return UpgradeFinding(_upgrade_without_target(site), CURRENT)
        why = f"no later tag is of its variant; if {later} succeeds it, write that yourself"
        return UpgradeFinding(_upgrade_without_target(site), UNKNOWN, why)

    def _judge(self, site: Site, new: Version, upgrade: Upgrade, proposed: list[Upgrade]) -> UpgradeFinding:
        """Return an upgrade as ready, with its edits and images, or as blocked, with the reason."""
        try:
            upgrade = self._editor.with_edits(site, new)
            images, obstacles = self._effects(upgrade, proposed)
            found = obstacles.find(images, upgrade.old)
        except (Uneditable, DataError) as why:
            return UpgradeFinding(upgrade, BLOCKED, f"{new} exists; {why}")
        upgrade = replace(upgrade, images=images)
        if found:
            listed = f"{', '.join(found[:-1])}, and {found[-1]}" if found[1:] else found[0]
            return UpgradeFinding(upgrade, BLOCKED, f"{new} exists; it {listed}")
        verb = "adds" if upgrade.adds_variant else "rebuilds"
        return UpgradeFinding(upgrade, READY, f"it {verb} {first_few(images)}")

    def _effects(self, upgrade: Upgrade, proposed: list[Upgrade]) -> tuple[list[str], ObstacleFinder]:
        """Return the images that an upgrade builds on top of the proposed ones, and the finder of their obstacles."""
        others = [other for other in proposed if not upgrade.replaces(other)]
        before = self._head.edited(edits_of(others)) if others else self._head
        after = self._head.edited(edits_of([*others, upgrade]))
        edited = {edit.path for edit in upgrade.edits}
        try:
            images = images_to_build(before, after, lambda recipe: not edited.isdisjoint(self._files_of(recipe)))
        except PinbotError as error:
            raise Uneditable(f"it does not go with what is proposed: {error.message}") from None
        return images, ObstacleFinder(before, after, self._image_of)

    def _offers(self, site: Site, level: str) -> list[Version]:
        """Return the newer versions of a site, up to `level`: from its base image's tags, or CUDA's releases."""
        lead = site.lead
        if lead.base:
            return offers(lead.version, self._tags_of(lead.base), level, lead.base.name)
        releases = [Version("", tuple(map(str, release))) for release in cuda.RELEASES]
        return offers(lead.version, [lead.version.with_numbers_of(release).tag for release in releases], level)

    def _tags_of(self, base: Reference) -> list[str]:
        source = self._project.settings.mirrored(Reference(base.name))
        return self._tags.get(base.repository, lambda: self._project.registry.tags(source))

    def _digest_of(self, base: Reference) -> str | None:
        return self._gatherer.digest(self._project.settings.mirrored(base))

    def _image_of(self, base: Reference) -> Image | None:
        return self._project.images.get(self._project.settings.mirrored(base))

    def _find_sites(self) -> tuple[list[Site], list[UpgradeFinding]]:
        """Return the sites of all images, as one that was not named may share a place, and what has no site."""
        recipes = [recipe for recipe in self._head.config.recipes.values() if recipe.dockerfile]
        _prefetch(self._platforms, recipes)
        uses, without_site = [], []
        for recipe in recipes:
            try:
                Inputs.of(self._snapshot, recipe, self._platforms(recipe))  # which explains a missing Dockerfile
                versioned, unversioned = version_uses(self._head, recipe)
            except (Refusal, ServiceError) as error:
                without_site.append(UpgradeFinding(Upgrade("", "", "", [recipe.name]), UNKNOWN, error.message, error))
                continue
            uses += versioned
            for base in dict.fromkeys(unversioned):
                upgrade = Upgrade(base.name, base.label, "", [recipe.name])
                without_site.append(UpgradeFinding(upgrade, UNVERSIONED, "its tag holds no version to compare"))
        return group_into_sites(self._finder, uses, self._is_cuda_image), without_site

    def _is_cuda_image(self, base: Reference) -> bool:
        """Whether a base image's name or environment says CUDA. Its version cannot: Debian has a 12.4 too."""
        if CUDA in base.repository.path:
            return True
        image = self._image_of(base)
        return image is not None and any("CUDA_VERSION" in build.env for build in image.platforms.values())

    def _platforms(self, recipe: Recipe) -> list[str]:
        pinned = None if recipe.platforms else self._gatherer.pinned(recipe.name)
        return recipe.platforms or (sorted(pinned.platforms) if pinned else [DEFAULT_PLATFORM])

    def _files_of(self, recipe: Recipe) -> Collection[str]:
        """Return the files that a recipe's build reads, which may include a data file or another's Dockerfile."""

        def read() -> set[str]:
            files = {self._head.follow(recipe.dockerfile)}
            with contextlib.suppress(Refusal, ServiceError):  # it has been reported, and cannot be built
                files |= Inputs.of(self._snapshot, recipe, self._platforms(recipe)).files.keys()
            return files

        return self._files.get(recipe.name, read)

    def _text(self, path: str) -> str:
        return data_files.from_tree(self._project.git, self._snapshot.id, path).decode(errors="surrogateescape")


def _prefetch(look_up: Callable[[T], object], items: list[T]) -> None:
    """Fill a look-up's cache for all items at once. An error is raised again where the result is needed."""

    def quietly(item: T) -> None:
        with contextlib.suppress(PinbotError):
            look_up(item)

    parallel_map(quietly, items)


def _upgrade_without_target(site: Site) -> Upgrade:
    return Upgrade(site.subject, str(site.lead.version), "", site.users)


def _veto(site: Site, new: Version, vetoes: Mapping[Record, Veto]) -> Veto | None:
    """Return the veto against this version, or against a later one that covers it."""
    current = site.lead.version
    for record, veto in vetoes.items():
        is_same_site = record.subject == site.subject and record.user in site.users
        version = current.with_text(record.new) if is_same_site else None
        if version and covers(current, version, new):
            return veto
    return None
