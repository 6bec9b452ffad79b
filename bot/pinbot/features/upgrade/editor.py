"""Writes a newer version at a site: in place or, where a name holds the version, as one more variant."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from pinbot.core.config.recipe_fields import fill
from pinbot.core.config.recipes import Recipe
from pinbot.core.cuda import parse_version, short_cuda
from pinbot.core.data.document import DataError
from pinbot.core.oci.reference import Reference
from pinbot.core.upgrade import Edit, Upgrade
from pinbot.errors import PinbotError
from pinbot.features.upgrade import lists
from pinbot.features.upgrade.reading import Reading
from pinbot.features.upgrade.sites import Site
from pinbot.features.upgrade.spots import AXIS, EXCLUDE, SELECTOR, Finder, Spot, VersionUse
from pinbot.features.upgrade.versions import MAJOR, NUMBERS, Version
from pinbot.util.text import first_few

# In a comment, or in a JSON string that stands for one.
_DO_NOT_EDIT = re.compile(r'(?:^\W{0,20}?#|": ?").{0,200}?(do not edit|@generated)', re.IGNORECASE | re.MULTILINE)


class Uneditable(Exception):
    """Says why, in words that can follow "12.6.1 exists; "."""


class Editor:
    def __init__(
        self,
        reading: Reading,
        finder: Finder,
        digest_of: Callable[[Reference], str | None],
        tags_of: Callable[[Reference], Collection[str]],
    ) -> None:
        self._reading = reading
        self._sources = reading.sources
        self._finder = finder
        self._digest_of = digest_of
        self._tags_of = tags_of

    def describe(self, site: Site, new: Version) -> Upgrade:
        """All but its edits and the images that they reach."""
        old = site.lead.version
        places = [self._place(spot) for spot in site.spots if self._changes(spot, new)]
        adds_variant = any(self._is_renamed(site, use.recipe, new) for use in site.uses)
        level = old.step_to(new)
        return Upgrade(site.subject, str(old), str(new), site.users, level, list(dict.fromkeys(places)), adds_variant)

    def is_for_a_sibling(self, site: Site, new: Version) -> bool:
        """Of the variants 12.4 and 12.6, only the second gets 12.8 added."""
        if _of_another_release(site):
            return False
        is_major = site.lead.version.step_to(new) == MAJOR
        for recipe in (use.recipe for use in site.uses if self._is_renamed(site, use.recipe, new)):
            siblings = [each for each in self._reading.config.recipes.values() if each.place == recipe.place]
            for axis in self._moving_axes(site, recipe, new):
                own = parse_version(recipe.axes[axis])
                later = [other for each in siblings if (other := parse_version(each.axes[axis])) > own]
                if any(is_major or other[0] == own[0] for other in later):
                    return True
        return False

    def written(self, site: Site, new: Version) -> Upgrade:
        """With edits that are known to give each image the new version, and to lose none."""
        upgrade = self.describe(site, new)
        held = next((use.recipe for use in site.uses if use.recipe.hold), None)
        if held:
            raise Uneditable(f"{held.name} is on hold: {held.hold}")
        other = _of_another_release(site)
        if other:
            raise Uneditable(f"a part of it is written in a place that {other.version}, in {other.recipe.name}, shares")
        self._require_true_names(site, new)
        edits = list(dict.fromkeys(spot.edit(new) for spot in site.spots if self._changes(spot, new)))
        edits += [edit for use in site.uses for edit in self._word_edits(use, new)]
        if upgrade.adds_variant:
            edits = list(dict.fromkeys(self._additions(site, new, edits)))
        self._require_editable(edits)
        try:
            self._verify(site, new, Reading(self._sources, edits), adds_variant=upgrade.adds_variant)
        except PinbotError as error:
            raise Uneditable(f"the files do not allow for it: {error.message}") from None
        except DataError as error:
            raise Uneditable(f"a Dockerfile for it {error.problem}") from None
        return replace(upgrade, edits=edits)

    def _changes(self, spot: Spot, new: Version) -> bool:
        return self._old_text(spot) != spot.edit(new).text

    def _old_text(self, spot: Spot) -> str:
        return self._sources.text(spot.span.path)[spot.span.start : spot.span.end]

    def _place(self, spot: Spot) -> str:
        above = self._sources.text(spot.span.path)[: spot.span.start]
        line = len(re.split(r"\r\n?|\n", above))
        return f"{spot.span.path}:{line}"

    def _moving_axes(self, site: Site, recipe: Recipe, new: Version) -> dict[str, str]:
        """Those of a recipe that the site is on, with their new values."""
        moved = {}
        for spot in site.spots:
            if spot.kind == AXIS and spot.axis in recipe.axes and self._changes(spot, new):
                old, text = self._old_text(spot), spot.edit(new).text
                pieces = re.split(f"({NUMBERS.pattern})", recipe.axes[spot.axis])
                if old in pieces:
                    moved[spot.axis] = "".join(text if piece == old else piece for piece in pieces)
        return moved

    def _new_axes(self, site: Site, recipe: Recipe, new: Version) -> dict[str, str]:
        axes = recipe.axes | self._moving_axes(site, recipe, new)
        return axes | {"cu": short_cuda(axes["cuda"])} if recipe.cuda else axes

    def _is_renamed(self, site: Site, recipe: Recipe, new: Version) -> bool:
        name = self._finder.section_of(recipe).name
        return fill(name, recipe.axes) != fill(name, self._new_axes(site, recipe, new))

    def _require_true_names(self, site: Site, new: Version) -> None:
        """An image named `ci_cu124` by hand must not come to have 12.6, and there is no axis to add that to."""
        for use in site.uses:
            name = self._finder.section_of(use.recipe).name
            for length in range(1, len(use.version.parts) + 1):
                old = use.version.parts[:length]
                is_telling = len("".join(old)) > 1 and old != use.version.moved_to(new).parts[:length]
                if is_telling and re.search(rf"(?<![0-9]){'[._-]?'.join(old)}(?![0-9])", name):
                    raise Uneditable(f"the name {name} holds the version, so it takes an axis to add a variant")

    def _require_editable(self, edits: list[Edit]) -> None:
        """Refuse a generated file, where the next generation would undo the edit. The INI is pinbot's to edit."""
        for path in sorted({edit.path for edit in edits} - {self._sources.follow(self._sources.ini)}):
            if notice := _DO_NOT_EDIT.search(self._sources.text(path)):
                raise Uneditable(f"{path} says '{notice[1]}', so change the version in what it is made from")

    def _new_tag(self, use: VersionUse, new: Version) -> str:
        version = use.version.moved_to(new)
        return version.tag_among(self._tags_of(use.base)) if use.base and version.has_moving_words else version.tag

    def _word_edits(self, use: VersionUse, new: Version) -> Iterator[Edit]:
        """Yield the edits of what moves with a base's numbers: a commit, cuDNN's name, and the digest."""
        version = use.version.moved_to(new)
        if not use.base or version == use.version:
            return
        tag = self._new_tag(use, new)
        words = dict(zip(re.split("[-_.]", version.tag), re.split("[-_.]", tag), strict=True))
        if use.base.digest:
            digest = self._digest_of(use.base.tagged(tag))
            if not digest:
                raise Uneditable(f"there is no {use.base.tagged(tag)}")
            words[use.base.digest.partition(":")[2]] = digest.partition(":")[2]
        for old, text in words.items():
            if old == text:
                continue
            spans = self._finder.word_spans(use, old)
            if not spans:
                raise Uneditable(f"the '{old:.12}' of {use.subject} is not written in this repository")
            yield from (Edit(*span, text) for span in spans)

    def _additions(self, site: Site, new: Version, edits: list[Edit]) -> Iterator[Edit]:
        """Copies of the old variant's item, keys and exclusions. Its aliases stay its own."""
        ini, edits = self._reading.config.ini, list(dict.fromkeys(edits))
        entries = [entry for section in ini.sections for entry in section.entries.values()]
        for spot in (spot for spot in site.spots if self._changes(spot, new)):
            path, start, end = spot.span
            text = self._sources.text(path)
            if spot.kind == SELECTOR:
                entry = next(entry for entry in entries if entry.start > start)
                yield lists.copy_lines(text, path, start, entry.end, edits)
            elif spot.kind == EXCLUDE:
                line = lists.copy_lines(text, path, start, end, edits)
                yield line._replace(text=re.sub(r"(?i)exclude\s*[:=]", lambda key: " " * len(key[0]), line.text))
            elif spot.kind == AXIS and path == self._sources.follow(self._sources.ini):
                yield lists.add_in_ini(text, spot.span, edits)
            elif spot.kind == AXIS:
                name = next(each for each in self._reading.config.data_files if self._sources.follow(each) == path)
                added = lists.add_in_data(text, name, spot.span, edits)
                if not added:
                    raise Uneditable(f"it would be one more variant, and {self._place(spot)} is no list to add it to")
                yield added

    def _verify(self, site: Site, new: Version, after: Reading, *, adds_variant: bool) -> None:
        before, recipes = self._reading.config.recipes, after.config.recipes
        lost, gained = sorted(before.keys() - recipes.keys()), sorted(recipes.keys() - before.keys())
        if lost:
            raise Uneditable(f"writing it would remove {first_few(lost)}")
        if gained and not adds_variant:
            raise Uneditable(f"writing it would undo what excludes {first_few(gained)}")
        for use in site.uses:
            successor = self._successor(site, use, new, after)
            has = use.value_in(after, successor)
            if has != self._new_tag(use, new):
                why = "all variants have that" if adds_variant else "that is not written in this repository"
                raise Uneditable(f"{successor.name} would have {use.subject} {has}, since {why}")

    def _successor(self, site: Site, use: VersionUse, new: Version, after: Reading) -> Recipe:
        """The recipe that is to have the new version."""
        if not self._is_renamed(site, use.recipe, new):
            return after.config.recipes[use.recipe.name]
        name = fill(self._finder.section_of(use.recipe).name, self._new_axes(site, use.recipe, new)).lower()
        name = after.config.pins.find(name) or name
        if name not in after.config.recipes:
            raise Uneditable(f"adding it would not give {name}")
        return after.config.recipes[name]


def _of_another_release(site: Site) -> VersionUse | None:
    """As with `${CUDA_VERSION}.1`, where the variants for 12.4 and 12.6 have their last number from one place."""
    release = site.lead.version.parts[:2]
    return next((use for use in site.uses if use.version.parts[:2] != release[: len(use.version.parts)]), None)
