"""Writes a newer version at a site: in place or, where a name holds the version, as one more variant."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from pinbot.core.config.recipe_fields import fill
from pinbot.core.config.recipes import Recipe
from pinbot.core.cuda import parse_version, short_cuda
from pinbot.core.data.bake import ENDINGS
from pinbot.core.data.document import DataError
from pinbot.core.oci.reference import Reference
from pinbot.core.upgrade import Edit, Upgrade
from pinbot.errors import PinbotError
from pinbot.features.upgrade import lists
from pinbot.features.upgrade.preview import Preview
from pinbot.features.upgrade.sites import AXIS, EXCLUDE, SELECTOR, Occurrence, Site, Span, VersionFinder, VersionUse
from pinbot.features.upgrade.versions import MAJOR, NUMBERS, Version
from pinbot.util.text import first_few

# In a comment, or in a JSON string that stands for one.
_DO_NOT_EDIT = re.compile(r'(?:^\W{0,20}?#|": ?").{0,200}?(do not edit|@generated)', re.IGNORECASE | re.MULTILINE)

TagsOf = Callable[[Reference], Collection[str]]


class Uneditable(Exception):
    """A version cannot be written. The message can follow "12.6.1 exists; "."""


class VersionEditor:
    def __init__(self, finder: VersionFinder, digest_of: Callable[[Reference], str | None], tags_of: TagsOf) -> None:
        self._preview = finder.preview
        self._finder = finder
        self._digest_of = digest_of
        self._tags_of = tags_of

    def describe(self, site: Site, new: Version) -> Upgrade:
        """Return the upgrade to a new version, without its edits and the images that they reach."""
        old = site.lead.version
        places = list(dict.fromkeys(self._file_and_line(each.span) for each in self._changed_occurrences(site, new)))
        adds_variant = any(self._new_name(site, use.recipe, new) for use in site.uses)
        return Upgrade(site.subject, str(old), str(new), site.users, old.level_of_change(new), places, adds_variant)

    def belongs_to_sibling(self, site: Site, new: Version) -> bool:
        """Whether a later variant is the one to add this version to: of 12.4 and 12.6, only the second gets 12.8."""
        if _use_of_another_release(site):
            return False
        is_major = site.lead.version.level_of_change(new) == MAJOR
        for recipe in (use.recipe for use in site.uses if self._new_name(site, use.recipe, new)):
            siblings = [other for other in self._preview.config.recipes.values() if other.place == recipe.place]
            for axis in self._moving_axes(site, recipe, new):
                own = parse_version(recipe.axes[axis])
                versions = [parse_version(sibling.axes[axis]) for sibling in siblings]
                if any(other > own and (is_major or other[0] == own[0]) for other in versions):
                    return True
        return False

    def with_edits(self, site: Site, new: Version) -> Upgrade:
        """Return the upgrade to a new version with its edits, which have been verified, or raise `Uneditable`."""
        upgrade = self.describe(site, new)
        if held := next((use.recipe for use in site.uses if use.recipe.hold), None):
            raise Uneditable(f"{held.name} is on hold: {held.hold}")
        if other := _use_of_another_release(site):
            raise Uneditable(f"a part of it is written in a place that {other.version}, in {other.recipe.name}, shares")
        self._refuse_version_in_name(site, new)
        edits = [occurrence.edit(new) for occurrence in self._changed_occurrences(site, new)]
        edits += [edit for use in site.uses for edit in self._word_edits(use, new)]
        edits = list(dict.fromkeys(edits))
        if upgrade.adds_variant:
            edits = list(dict.fromkeys(self._variant_edits(site, new, edits)))
        self._refuse_generated_files(edits)
        self._refuse_bake_files(site, edits)
        try:
            self._verify(site, new, self._preview.edited(edits), adds_variant=upgrade.adds_variant)
        except PinbotError as error:
            raise Uneditable(f"the files do not allow for it: {error.message}") from None
        except DataError as error:
            raise Uneditable(f"a Dockerfile for it {error.problem}") from None
        return replace(upgrade, edits=edits)

    def _changed_occurrences(self, site: Site, new: Version) -> list[Occurrence]:
        """Return the occurrences whose text the new version changes."""
        return [written for written in site.occurrences if self._text_at(written.span) != written.edit(new).text]

    def _text_at(self, span: Span) -> str:
        return self._preview.text(span.path)[span.start : span.end]

    def _file_and_line(self, span: Span) -> str:
        above = self._preview.text(span.path)[: span.start]
        line = len(re.split(r"\r\n?|\n", above))
        return f"{span.path}:{line}"

    def _moving_axes(self, site: Site, recipe: Recipe, new: Version) -> dict[str, str]:
        """Return the new value of each of a recipe's axes that holds the version."""
        moved = {}
        for occurrence in self._changed_occurrences(site, new):
            if occurrence.kind == AXIS and occurrence.axis in recipe.axes:
                old, text = self._text_at(occurrence.span), occurrence.edit(new).text
                pieces = re.split(f"({NUMBERS.pattern})", recipe.axes[occurrence.axis])
                if old in pieces:
                    moved[occurrence.axis] = "".join(text if piece == old else piece for piece in pieces)
        return moved

    def _new_name(self, site: Site, recipe: Recipe, new: Version) -> str:
        """Return the name that a recipe's section gives it with the new version, or "" if that is today's."""
        axes = recipe.axes | self._moving_axes(site, recipe, new)
        axes |= {"cu": short_cuda(axes["cuda"])} if recipe.cuda else {}
        name = self._preview.section_of(recipe).name
        return fill(name, axes).lower() if fill(name, axes) != fill(name, recipe.axes) else ""

    def _refuse_version_in_name(self, site: Site, new: Version) -> None:
        """Refuse to give 12.6 to an image that is named `ci_cu124` by hand, with no axis to add a variant to."""
        for use in site.uses:
            name = self._preview.section_of(use.recipe).name
            for length in range(1, len(use.version.parts) + 1):
                old = use.version.parts[:length]
                is_telling = len("".join(old)) > 1 and old != use.version.with_numbers_of(new).parts[:length]
                if is_telling and re.search(rf"(?<![0-9]){'[._-]?'.join(old)}(?![0-9])", name):
                    raise Uneditable(f"the name {name} holds the version, so it takes an axis to add a variant")

    def _refuse_generated_files(self, edits: list[Edit]) -> None:
        """Refuse a generated file, where the next generation would undo the edit. The INI is pinbot's to edit."""
        for path in sorted({edit.path for edit in edits} - {self._preview.follow(self._preview.ini)}):
            if notice := _DO_NOT_EDIT.search(self._preview.text(path)):
                raise Uneditable(f"{path} says '{notice[1]}', so change the version in what it is made from")

    def _refuse_bake_files(self, site: Site, edits: list[Edit]) -> None:
        """Refuse a bake or compose file, where the version may also stand in a tag or a name that others use."""
        files = [path for use in site.uses if use.recipe.bake for path in use.recipe.bake.files]
        theirs = {self._preview.follow(path) for path in files if path.endswith(ENDINGS)}
        if places := [self._file_and_line(Span(*edit[:3])) for edit in edits if edit.path in theirs]:
            remedy = "change it there, or move it to 'bake_env' or a compose file's .env"
            raise Uneditable(f"it is written at {first_few(places)}, in a file for bake: {remedy}")

    def _new_tag(self, use: VersionUse, new: Version) -> str:
        version = use.version.with_numbers_of(new)
        return version.tag_among(self._tags_of(use.base)) if use.base and version.has_moving_words else version.tag

    def _word_edits(self, use: VersionUse, new: Version) -> Iterator[Edit]:
        """Yield the edits of what moves with a base image's numbers: a commit, cuDNN's name, and the digest."""
        version = use.version.with_numbers_of(new)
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

    def _variant_edits(self, site: Site, new: Version, edits: list[Edit]) -> Iterator[Edit]:
        """Yield the edits that add a variant: copies of the old one's item, keys and exclusions, but not aliases."""
        entries = [entry for section in self._preview.config.ini.sections for entry in section.entries.values()]
        for occurrence in self._changed_occurrences(site, new):
            path, start, end = occurrence.span
            text = self._preview.text(path)
            if occurrence.kind == SELECTOR:
                entry = next(entry for entry in entries if entry.start > start)
                yield lists.copy_lines(text, path, start, entry.end, edits)
            elif occurrence.kind == EXCLUDE:
                line = lists.copy_lines(text, path, start, end, edits)
                yield line._replace(text=re.sub(r"(?i)exclude\s*[:=]", lambda key: " " * len(key[0]), line.text))
            elif occurrence.kind == AXIS and path == self._preview.follow(self._preview.ini):
                yield lists.add_in_ini(text, occurrence.span, edits)
            elif occurrence.kind == AXIS:
                name = next(file for file in self._preview.config.data_files if self._preview.follow(file) == path)
                added = lists.add_in_data(text, name, occurrence.span, edits)
                if not added:
                    place = self._file_and_line(occurrence.span)
                    raise Uneditable(f"it would be one more variant, and {place} is no list to add it to")
                yield added

    def _verify(self, site: Site, new: Version, after: Preview, *, adds_variant: bool) -> None:
        """Raise unless the edits give each image, or its new variant, the new version, and lose no image."""
        before, recipes = self._preview.config.recipes, after.config.recipes
        lost, gained = sorted(before.keys() - recipes.keys()), sorted(recipes.keys() - before.keys())
        if lost:
            raise Uneditable(f"writing it would remove {first_few(lost)}")
        if gained and not adds_variant:
            raise Uneditable(f"writing it would undo what excludes {first_few(gained)}")
        for use in site.uses:
            name = self._new_name(site, use.recipe, new)
            name = (after.config.pins.find(name) or name) if name else use.recipe.name
            if name not in recipes:
                raise Uneditable(f"adding it would not give {name}")
            has = use.value_in(after, recipes[name])
            if has != self._new_tag(use, new):
                why = "all variants have that" if adds_variant else "that is not written in this repository"
                raise Uneditable(f"{name} would have {use.subject} {has}, since {why}")


def _use_of_another_release(site: Site) -> VersionUse | None:
    """Return a use of another X.Y than the lead's, as when 12.4 and 12.6 share the 1 of `${CUDA_VERSION}.1`."""
    release = site.lead.version.parts[:2]
    return next((use for use in site.uses if use.version.parts[:2] != release[: len(use.version.parts)]), None)
