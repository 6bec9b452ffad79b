"""Finds where a version is written.

It changes each place that has the same digits, reads the files again, and keeps those at which the
image's version followed. So every format and every way of passing a value is understood as a build
understands it, and a comment or another tool's version is never taken for it.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pinbot.core.config.recipe_fields import axis_key
from pinbot.core.config.recipes import SELECTABLE, Recipe
from pinbot.core.data.document import DataError
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Section
from pinbot.core.upgrade import CUDA, Edit
from pinbot.errors import PinbotError
from pinbot.features.upgrade.reading import Reading
from pinbot.features.upgrade.versions import NUMBERS, Version

# What a spot is: a value, an item of an axis, the end of a key such as `args.12.4`, or a term of a rule.
VALUE, AXIS, SELECTOR, EXCLUDE, ALIASES = "value", "axis", "selector", "exclude", "aliases"


class VersionUse(NamedTuple):
    """A version that an image has."""

    recipe: Recipe
    version: Version
    base: Reference | None = None  # none for the recipe's `cuda`
    position: int = 0  # among its bases

    @property
    def subject(self) -> str:
        return self.base.name if self.base else CUDA

    def value_in(self, reading: Reading, recipe: Recipe) -> str:
        """The tag, or the `cuda`, that a recipe has in its place."""
        if not self.base:
            return recipe.cuda
        bases = reading.bases(recipe)
        return Reference.parse(bases[self.position].use.image).tag if self.position < len(bases) else ""


class Span(NamedTuple):
    path: str
    start: int
    end: int


class Spot(NamedTuple):
    span: Span
    first: int  # the version's numbers that stand there, as a slice
    stop: int
    kind: str = VALUE
    axis: str = ""

    def edit(self, new: Version) -> Edit:
        parts = new.parts + ("0",) * self.stop
        return Edit(*self.span, ".".join(parts[self.first : self.stop]))


class Finder:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._sources = reading.sources
        self._ini = reading.config.ini
        self._ini_path = self._sources.follow(self._sources.ini)
        self._probes: dict[tuple[Edit, ...], Reading | None] = {}

    def spots(self, use: VersionUse) -> list[Spot]:
        """A version may be written in pieces, as in `${CUDA_VERSION}.1`. Some or all may not be in the repository."""
        found: list[Spot] = []
        length = len(use.version.parts)
        for size in range(length, 0, -1):
            for first in range(length - size + 1):
                if not any(spot.first < first + size and first < spot.stop for spot in found):
                    found += self._spots_of_piece(use, first, first + size)
        return found

    def word_spans(self, use: VersionUse, word: str) -> list[Span]:
        """Return where a word of a base's reference is written, such as its digest's hex or `cudnn8`."""
        other = "0" * len(word)
        wanted = self._reading.bases(use.recipe)[use.position].use.image.replace(word, other)
        found = [(path, re.finditer(word, self._sources.text(path))) for path in self._files(use.recipe)]
        spans = [Span(path, *match.span()) for path, matches in found for match in matches]

        def follows(probe: Reading, probed: Recipe) -> bool:
            return probe.bases(probed)[use.position].use.image == wanted

        return [span for span in spans if self._holds([span], other, use.recipe, follows)]

    def section_of(self, recipe: Recipe) -> Section:
        return next(section for section in self._ini.of_kind("image") if section.place == recipe.place)

    def _spots_of_piece(self, use: VersionUse, first: int, stop: int) -> list[Spot]:
        parts = list(use.version.parts)
        piece = ".".join(parts[first:stop])
        parts[stop - 1] = "97" if parts[stop - 1] != "97" else "96"
        other, probed_tag = ".".join(parts[first:stop]), use.version._replace(parts=tuple(parts)).tag

        def follows(probe: Reading, probed: Recipe) -> bool:
            return use.value_in(probe, probed) == probed_tag

        def stays(probe: Reading, probed: Recipe) -> bool:
            return bool(probe.read(probed.dockerfile)) and not follows(probe, probed)

        axes = [axis for axis, value in use.recipe.axes.items() if axis != "cu" and piece in NUMBERS.findall(value)]
        items = {axis: self._items(use.recipe, axis, piece, other) for axis in axes}
        on_axes = {span: axis for axis in axes for span in items[axis]}
        spans = [span for path in self._files(use.recipe) for span in self._spans(path, piece, use.recipe)]
        found = [span for span in spans if self._holds([span], other, use.recipe, follows)]
        # Changing an axis alone may rename the image or break a key, so that there is nothing to compare.
        # A value that the axis lists twice has to change in both places.
        if not found:
            moving = [axis for axis in axes if not self._holds(items[axis], other, use.recipe, stays)]
            found = [span for span, axis in on_axes.items() if axis in moving]

        spots = [Spot(span, first, stop, AXIS if span in on_axes else VALUE, on_axes.get(span, "")) for span in found]
        for axis in dict.fromkeys(on_axes[span] for span in found if span in on_axes):
            spots += [Spot(span, first, stop, kind, axis) for span, kind in self._mentions(use.recipe, axis, piece)]
        return spots

    def _holds(self, spans: list[Span], text: str, recipe: Recipe, test: Callable[[Reading, Recipe], bool]) -> bool:
        """Whether the recipe still exists, and passes the test, with that text at the spans."""
        edits = tuple(Edit(*span, text) for span in spans)
        if edits not in self._probes:
            self._probes[edits] = self._probe(edits)
        probe, name = self._probes[edits], recipe.name
        with contextlib.suppress(PinbotError, DataError):
            return probe is not None and name in probe.config.recipes and test(probe, probe.config.recipes[name])
        return False

    def _probe(self, edits: tuple[Edit, ...]) -> Reading | None:
        """None if the edits leave the INI unreadable."""
        is_of_recipes = any(edit.path in (self._ini_path, *self._data_files) for edit in edits)
        probe = Reading(self._sources, edits, None if is_of_recipes else self._reading.config)
        try:
            return probe if probe.config else None
        except PinbotError:
            return None

    def _items(self, recipe: Recipe, axis: str, piece: str, other: str) -> list[Span]:
        """Where the recipe's value of an axis is listed."""
        key, value = axis_key(axis), recipe.axes[axis]
        origins = [origin for origin in recipe.origins if origin.key == key and not origin.argument]
        if not origins:
            entries = [entry for section in self._layers(recipe) for entry in section.entries.values()]
            entry = next(entry for entry in entries if entry.place == recipe.at(key))
            item = rf"(?<![^\s,'\":=]){re.escape(value)}(?![^\s,'\"])"
            return list(self._within(entry.start, entry.end, item, piece))

        wanted = NUMBERS.sub(lambda number: other if number[0] == piece else number[0], value)
        found = []
        for use in dict.fromkeys(origin.use for origin in origins):
            for span in self._spans(self._sources.follow(use.path), piece, recipe):
                with contextlib.suppress(DataError):
                    if wanted in str(DataFiles(Reading(self._sources, [Edit(*span, other)]).read).find(*use)):
                        found.append(span)
        return found

    def _mentions(self, recipe: Recipe, axis: str, piece: str) -> Iterator[tuple[Span, str]]:
        """The keys and rules that are about the recipe's value of an axis."""
        value = recipe.axes[axis]
        term = rf"(?<!\w){re.escape(axis)}\s*=\s*{re.escape(value)}(?![^\s,'\"])"
        for section in self._layers(recipe):
            for key, entry in section.entries.items():
                family, _, selector = key.partition(".")
                if family in SELECTABLE and selector == value.lower():
                    spans = self._within(line_start(self._ini.text, entry.start), entry.start, re.escape(value), piece)
                    yield from ((span, SELECTOR) for span in spans)
                elif key in (EXCLUDE, ALIASES):
                    yield from ((span, key) for span in self._within(entry.start, entry.end, term, piece))

    def _within(self, start: int, end: int, pattern: str, piece: str) -> Iterator[Span]:
        """The piece, in each match in that part of the INI that is not in a comment."""
        text = self._ini.text
        for match in re.compile(pattern, re.IGNORECASE).finditer(text, start, end):
            if not text[line_start(text, match.start()) : match.start()].lstrip().startswith(("#", ";")):
                numbers = NUMBERS.finditer(text, *match.span())
                yield from (Span(self._ini_path, *number.span()) for number in numbers if number[0] == piece)

    def _layers(self, recipe: Recipe) -> list[Section]:
        """Its section, and the templates that it extends. Where a variable or a file names those, any may be one."""
        layers = [self.section_of(recipe)]
        for layer in layers:
            extends = layer.entries["extends"].value.lower() if "extends" in layer.entries else ""
            names = re.findall(r"[^\s,'\"]+", extends)
            extended = [each for each in self._ini.of_kind("template") if each.name in names or "{" in extends]
            layers += [each for each in extended if each not in layers]
        return layers

    def _files(self, recipe: Recipe) -> list[str]:
        paths = [recipe.dockerfile, self._sources.ini, *(origin.use.path for origin in recipe.origins)]
        return list(dict.fromkeys(map(self._sources.follow, paths)))

    @property
    def _data_files(self) -> list[str]:
        return [self._sources.follow(path) for path in self._reading.config.data_files]

    def _spans(self, path: str, piece: str, recipe: Recipe) -> list[Span]:
        """In the INI, only those in the recipe's own values."""
        text = self._sources.text(path)
        parts = [(0, len(text))]
        if path == self._ini_path:
            parts = [(entry.start, entry.end) for layer in self._layers(recipe) for entry in layer.entries.values()]
        numbers = (number for start, end in parts for number in NUMBERS.finditer(text, start, end))
        return [Span(path, *number.span()) for number in numbers if number[0] == piece]


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
