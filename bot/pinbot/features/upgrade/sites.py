"""Finds the versions that images have, where each is written, and which images share one.

To find a version, it changes each place that has the same digits, reads the files again, and keeps those at which the
image's version followed. So every format and every way of passing a value is understood as a build understands it, and
a comment or another tool's version is never taken for it.
"""

import contextlib
import re
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from pinbot.core.config.recipe_fields import axis_key
from pinbot.core.config.recipes import SELECTABLE, Recipe
from pinbot.core.data.document import DataError
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.pins.ini import Entry
from pinbot.core.upgrade import CUDA, Edit
from pinbot.errors import PinbotError, Refusal, UsageError
from pinbot.features.upgrade.preview import Preview
from pinbot.features.upgrade.versions import NUMBERS, Version
from pinbot.util.parallel import once_method

# What an occurrence is: a value, an item of an axis, the end of a key such as `args.12.4`, or a term of a rule.
VALUE, AXIS, SELECTOR, EXCLUDE, ALIASES = "value", "axis", "selector", "exclude", "aliases"


class VersionUse(NamedTuple):
    """A version that an image has."""

    recipe: Recipe
    version: Version
    base: Reference | None = None  # none for the recipe's `cuda`
    position: int = 0  # among its base images

    @property
    def subject(self) -> str:
        return self.base.name if self.base else CUDA

    def value_in(self, preview: Preview, recipe: Recipe) -> str:
        """Return the tag, or the `cuda`, that a recipe of a preview has in this use's place."""
        if not self.base:
            return recipe.cuda
        bases = preview.base_images(recipe)
        return Reference.parse(bases[self.position].use.image).tag if self.position < len(bases) else ""


class Span(NamedTuple):
    path: str
    start: int
    end: int


class Occurrence(NamedTuple):
    """A place where a version, or some of its numbers, is written."""

    span: Span
    first: int  # the version's numbers that stand there, as a slice
    stop: int
    kind: str = VALUE
    axis: str = ""

    def edit(self, new: Version) -> Edit:
        """Return the edit that writes a new version's numbers here."""
        parts = new.parts + ("0",) * self.stop
        return Edit(*self.span, ".".join(parts[self.first : self.stop]))


class Site(NamedTuple):
    """One version, with all the images that have it from the same place. They move together."""

    uses: list[VersionUse]
    occurrences: list[Occurrence]

    @property
    def lead(self) -> VersionUse:
        """The use whose newer versions are looked for: a base image, if there is one, with the most numbers."""
        return max(self.uses, key=lambda use: (bool(use.base), len(use.version.parts)))

    @property
    def subject(self) -> str:
        return self.lead.subject if all(use.base for use in self.uses) else CUDA

    @property
    def users(self) -> list[str]:
        return sorted({use.recipe.name for use in self.uses})


def version_uses(preview: Preview, recipe: Recipe) -> tuple[list[VersionUse], list[Reference]]:
    """Return the versions of a recipe's `cuda` and base images, and the base images whose tags hold none."""
    uses, unversioned = [], []
    if recipe.cuda:
        parts = tuple(recipe.cuda.split("."))
        uses.append(VersionUse(recipe, Version(".".join("#" for _ in parts), parts)))
    pinned = {pin.repository for pin in preview.config.pinned.values()}
    for index, base in enumerate(preview.base_images(recipe)):
        try:
            reference = Reference.parse(base.use.image, base.use.place)
        except UsageError as error:  # which would stop every image
            raise Refusal(error.message, error.help, error.place) from None
        version = Version.of(reference.tag)
        is_own_build = stamp_time(reference.tag) and reference.repository in pinned  # only its pin says which is due
        if version and not is_own_build:
            uses.append(VersionUse(recipe, version, reference, index))
        else:
            unversioned.append(reference)
    return uses, unversioned


class VersionFinder:
    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self._ini = preview.config.ini
        self._ini_path = preview.follow(preview.ini)
        self._config_files = {self._ini_path, *map(preview.follow, preview.config.data_files)}

    def occurrences(self, use: VersionUse) -> list[Occurrence]:
        """Return where the repository has a version, whole or in pieces as in `${CUDA_VERSION}.1`."""
        found: list[Occurrence] = []
        length = len(use.version.parts)
        for size in range(length, 0, -1):
            for first in range(length - size + 1):
                if not any(known.first < first + size and first < known.stop for known in found):
                    found += self._piece_occurrences(use, first, first + size)
        return found

    def word_spans(self, use: VersionUse, word: str) -> list[Span]:
        """Return where a word of a base image's reference is written, such as its digest's hex or `cudnn8`."""
        other = "0" * len(word)
        wanted = self.preview.base_images(use.recipe)[use.position].use.image.replace(word, other)
        found = [(path, re.finditer(word, self.preview.text(path))) for path in self._files_of(use.recipe)]
        spans = [Span(path, *match.span()) for path, matches in found for match in matches]

        def follows(probe: Preview, probed: Recipe) -> bool:
            return probe.base_images(probed)[use.position].use.image == wanted

        return [span for span in spans if self._passes_with([span], other, use.recipe, follows)]

    def _piece_occurrences(self, use: VersionUse, first: int, stop: int) -> list[Occurrence]:
        """Return where the version's numbers from `first` to `stop` are written together."""
        parts = list(use.version.parts)
        piece = ".".join(parts[first:stop])
        parts[stop - 1] = "97" if parts[stop - 1] != "97" else "96"
        other, probed_tag = ".".join(parts[first:stop]), use.version._replace(parts=tuple(parts)).tag

        def follows(probe: Preview, probed: Recipe) -> bool:
            return use.value_in(probe, probed) == probed_tag

        def stays(probe: Preview, probed: Recipe) -> bool:
            return bool(probe.read(probed.dockerfile)) and not follows(probe, probed)

        listed = [axis for axis in use.recipe.axes if axis_key(axis) in use.recipe.places and axis != "cu"]
        axes = [axis for axis in listed if piece in NUMBERS.findall(use.recipe.axes[axis])]
        items = {axis: self._axis_items(use.recipe, axis, piece, other) for axis in axes}
        on_axes = {span: axis for axis in axes for span in items[axis]}
        spans = [span for path in self._files_of(use.recipe) for span in self._number_spans(path, piece, use.recipe)]
        found = [span for span in spans if self._passes_with([span], other, use.recipe, follows)]
        # Changing an axis alone may rename the image or break a key, so that there is nothing to compare.
        # A value that the axis lists twice has to change in both places.
        if not found:
            moving = [axis for axis in axes if not self._passes_with(items[axis], other, use.recipe, stays)]
            found = [span for span, axis in on_axes.items() if axis in moving]

        kinds = [(span, AXIS if span in on_axes else VALUE, on_axes.get(span, "")) for span in found]
        for axis in dict.fromkeys(on_axes[span] for span in found if span in on_axes):
            kinds += [(span, kind, axis) for span, kind in self._axis_mentions(use.recipe, axis, piece)]
        return [Occurrence(span, first, stop, kind, axis) for span, kind, axis in kinds]

    def _passes_with(
        self, spans: list[Span], text: str, recipe: Recipe, test: Callable[[Preview, Recipe], bool]
    ) -> bool:
        """Whether the recipe still exists, and passes the test, with that text at the spans."""
        with contextlib.suppress(PinbotError, DataError):  # the edits may leave the files unreadable
            probe, recipes = self._probe(tuple(Edit(*span, text) for span in spans))
            return recipe.name in recipes and test(probe, recipes[recipe.name])
        return False

    @once_method
    def _probe(self, edits: tuple[Edit, ...]) -> tuple[Preview, dict[str, Recipe]]:
        """Return the files with these edits, and their recipes."""
        is_of_recipes = any(edit.path in self._config_files for edit in edits)
        probe = self.preview.edited(edits, None if is_of_recipes else self.preview.config)
        return probe, probe.config.recipes

    def _axis_items(self, recipe: Recipe, axis: str, piece: str, other: str) -> list[Span]:
        """Return where the recipe's value of an axis is listed."""
        key, value = axis_key(axis), recipe.axes[axis]
        origins = [origin for origin in recipe.origins if origin.key == key and not origin.argument]
        if not origins:
            entry = next(entry for _, entry in self._entries_of(recipe) if entry.place == recipe.at(key))
            item = rf"(?<![^\s,'\":=]){re.escape(value)}(?![^\s,'\"])"
            return list(self._spans_in_ini(entry.start, entry.end, item, piece))

        wanted = NUMBERS.sub(lambda number: other if number[0] == piece else number[0], value)
        found = []
        for use in dict.fromkeys(origin.use for origin in origins):
            for span in self._number_spans(self.preview.follow(use.path), piece, recipe):
                with contextlib.suppress(DataError):
                    if wanted in str(DataFiles(self.preview.edited([Edit(*span, other)]).read).find(*use)):
                        found.append(span)
        return found

    def _axis_mentions(self, recipe: Recipe, axis: str, piece: str) -> Iterator[tuple[Span, str]]:
        """Yield the span and the kind of each key and rule that is about the recipe's value of an axis."""
        value = recipe.axes[axis]
        term = rf"(?<!\w){re.escape(axis)}\s*=\s*{re.escape(value)}(?![^\s,'\"])"
        for key, entry in self._entries_of(recipe):
            family, _, selector = key.partition(".")
            if family in SELECTABLE and selector == value.lower():
                key_start = line_start(self._ini.text, entry.start)
                spans = self._spans_in_ini(key_start, entry.start, re.escape(value), piece)
                yield from ((span, SELECTOR) for span in spans)
            elif key in (EXCLUDE, ALIASES):
                yield from ((span, key) for span in self._spans_in_ini(entry.start, entry.end, term, piece))

    def _spans_in_ini(self, start: int, end: int, pattern: str, piece: str) -> Iterator[Span]:
        """Yield where `piece` is in the matches of a pattern in a part of the INI, outside comments."""
        text = self._ini.text
        for match in re.compile(pattern, re.IGNORECASE).finditer(text, start, end):
            if not text[line_start(text, match.start()) : match.start()].lstrip().startswith(("#", ";")):
                numbers = NUMBERS.finditer(text, *match.span())
                yield from (Span(self._ini_path, *number.span()) for number in numbers if number[0] == piece)

    def _entries_of(self, recipe: Recipe) -> list[tuple[str, Entry]]:
        """Return the keys and entries of a recipe's section and its templates: of all, if a variable names them."""
        layers = [self.preview.section_of(recipe)]
        for layer in layers:
            extends = layer.entries["extends"].value.lower() if "extends" in layer.entries else ""
            names = re.findall(r"[^\s,'\"]+", extends)
            extended = [section for section in self._ini.of_kind("template") if section.name in names or "{" in extends]
            layers += [section for section in extended if section not in layers]
        return [item for layer in layers for item in layer.entries.items()]

    def _files_of(self, recipe: Recipe) -> list[str]:
        paths = [recipe.dockerfile, self.preview.ini, *(origin.use.path for origin in recipe.origins)]
        paths += recipe.bake.files if recipe.bake else []
        return list(dict.fromkeys(map(self.preview.follow, paths)))

    def _number_spans(self, path: str, piece: str, recipe: Recipe) -> list[Span]:
        """Return where a file has the number `piece`; in the INI, only within the recipe's own values."""
        text = self.preview.text(path)
        parts = [(0, len(text))]
        if path == self._ini_path:
            parts = [(entry.start, entry.end) for _, entry in self._entries_of(recipe)]
        numbers = (number for start, end in parts for number in NUMBERS.finditer(text, start, end))
        return [Span(path, *number.span()) for number in numbers if number[0] == piece]


def group_into_sites(
    finder: VersionFinder, uses: list[VersionUse], is_cuda_image: Callable[[Reference], bool]
) -> list[Site]:
    """Group the uses that are written in one place, or must keep to one version."""
    sites: dict[int, Site] = {}
    owners: dict[Hashable, int] = {}  # the number of a site, by what ties a use to it
    for number, use in enumerate(uses):
        site = Site([use], finder.occurrences(use))
        ties = [*(occurrence.span for occurrence in site.occurrences), *_tie_keys(use, is_cuda_image)]
        tied = {owners[tie] for tie in ties if tie in owners}
        for other in sorted(tied, reverse=True):
            earlier = sites.pop(other)
            site = Site(earlier.uses + site.uses, list(dict.fromkeys(earlier.occurrences + site.occurrences)))
        first = min(tied, default=number)
        if len(tied) > 1:
            owners = {tie: first if owner in tied else owner for tie, owner in owners.items()}
        owners |= dict.fromkeys(ties, first)
        sites[first] = site
    return [sites[number] for number in sorted(sites)]


def _tie_keys(use: VersionUse, is_cuda_image: Callable[[Reference], bool]) -> Iterator[Hashable]:
    """Yield keys that a use shares with those that must move with it.

    An image's stages keep to one version of a base image. Its `cuda` keeps to its base image's, and to its parents'.
    """
    recipe, release = use.recipe, use.version.parts[:2]
    if use.base:
        yield recipe.name, use.base.repository, use.version.parts
    if not use.base or (release == tuple(recipe.cuda.split(".")[:2]) and is_cuda_image(use.base)):
        yield from ((name, CUDA, release) for name in (recipe.name, *recipe.parents))
    elif "cuda" in use.base.repository.path:  # for a child that has a `cuda`, where its parent has none
        yield recipe.name, CUDA, release


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
