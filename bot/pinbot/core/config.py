"""Everything that an INI says, resolved and checked before anything runs."""

from __future__ import annotations

import difflib
import fnmatch
import graphlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from pinbot.core import limits
from pinbot.core.checks import read_check, read_runner
from pinbot.core.fields import Fields
from pinbot.core.ini import Ini, Section
from pinbot.core.pin_edits import shared_tag
from pinbot.core.pins import Pins, not_built
from pinbot.core.recipes import Recipe, RecipeReader, fill
from pinbot.core.reference import TAG, Reference, Repository
from pinbot.core.settings import SETTING_KEYS, read_settings
from pinbot.errors import Place, UsageError, suggest


class Config:
    def __init__(self, ini: Ini, environ: Mapping[str, str], pins: Pins | None = None) -> None:
        """`pins` stands in for the INI's own, where that is on a branch that already moves them."""
        self.ini = ini
        self.pins = pins or Pins(ini)
        self.pinned = self.pins.references()
        empty = Section("pinbot", "pinbot", "pinbot", Place(ini.file), 0, {})
        self._defaults = Fields(_by_name(ini, "pinbot").get("pinbot", empty), SETTING_KEYS, environ)
        self.settings = read_settings(self._defaults)
        self.recipes = self._read_recipes(environ)  # parents before their children
        self.shared_tags = {name: tag for name in self.pins.names if (tag := shared_tag(self.pins, name))}
        self._groups: dict[str, list[str]] = {}
        for name, tag in self.shared_tags.items():
            self._groups.setdefault(tag.variable, []).append(name)

    def group(self, name: str) -> list[str]:
        """The pins that share this one's tag variable, itself included."""
        return self._groups[self.shared_tags[name].variable] if name in self.shared_tags else [name]

    def members(self, name: str) -> list[str]:
        """The image of this name, or those that share a tag variable of this name."""
        return [name] if name in self.recipes else self._groups.get(name, [])

    def select(self, patterns: Iterable[str]) -> list[str]:
        """The images that names and globs stand for. None at all stands for every image."""
        chosen = set()
        for pattern in patterns:
            if not (matches := self._match(pattern.lower())):
                raise UsageError(
                    f"there is no image named '{pattern}'", suggest(pattern.lower(), self.recipes), Place(self.ini.file)
                )
            chosen.update(matches)
        return [name for name in self.recipes if name in chosen or not chosen]

    def select_one(self, pattern: str, *, or_group: bool = False) -> str:
        """With `or_group`, the first of the pins that share a tag stands for them all."""
        first, *others = self.select([pattern])
        if others and not (or_group and set(others) <= set(self.group(first))):
            raise UsageError(f"'{pattern}' names several images", suggest("", [first, *others]))
        return first

    def pin(self, name: str) -> Reference:
        if name not in self.pinned:
            raise not_built(name)
        return self.pinned[name]

    def staging(self, name: str) -> Reference:
        if not self.recipes[name].staging:
            raise UsageError(
                f"{name} has no staging repository",
                "add a line such as 'staging: ghcr.io/OWNER/staging/{name}' under [pinbot]",
                self.recipes[name].place,
            )
        return Reference(self.recipes[name].staging)

    def production(self, name: str) -> Reference:
        """The repository to promote to, spelt as the pin spells it."""
        recipe = self.recipes[name]
        if not (production := self._production(recipe)):
            raise UsageError(
                f"{name} has no production repository, and no pin in production to take one from",
                "add a line such as 'production: ghcr.io/OWNER/{dashed}' under [pinbot]",
                recipe.place,
            )
        # Only here, so that a pin that has strayed can still be read, checked and set right.
        if recipe.dockerfile and len(names := self._owners[Reference(production).repository, recipe.tag]) > 1:
            raise UsageError(
                f"{' and '.join(names[:2])} would both be {production}:{recipe.tag}",
                "correct the pin that points at the other's repository, or give its recipe a 'production'",
                self.place(name),
            )
        return Reference(production)

    def is_staged(self, name: str) -> bool:
        """Whether a pin points at its own staging repository."""
        return _is_in(self.pinned.get(name), self.recipes[name].staging)

    def pin_meant_by(self, name: str) -> str | None:
        """For a recipe that has no line among the pins, a pin without a recipe whose name is nearly the same."""
        if name in self.pins.values:
            return None
        return next(iter(difflib.get_close_matches(name, self._without_recipes, n=1, cutoff=0.75)), None)

    def place(self, name: str) -> Place:
        return self.pins.values[name].place if name in self.pins.values else self.recipes[name].place

    def _production(self, recipe: Recipe) -> str:
        pin = self.pinned.get(recipe.name)
        is_home = _is_in(pin, recipe.production) if recipe.production else not _is_in(pin, recipe.staging)
        return pin.name if pin and is_home else recipe.production

    @cached_property
    def _without_recipes(self) -> list[str]:
        return [name for name in self.pins.names if self.recipes[name].place is self.pins.values[name].place]

    @cached_property
    def _owners(self) -> dict[tuple[Repository, str], list[str]]:
        """The images that are built for each production repository and tag."""
        owners: dict[tuple[Repository, str], list[str]] = {}
        for recipe in self.recipes.values():
            if recipe.dockerfile and (production := self._production(recipe)):
                owners.setdefault((Reference(production).repository, recipe.tag), []).append(recipe.name)
        return owners

    def _check_distinct(self, recipes: Iterable[Recipe]) -> None:
        taken: dict[object, str] = {}
        for recipe in recipes:
            for repository in (recipe.staging, recipe.production) if recipe.dockerfile else ():
                key = Reference(repository).repository, recipe.tag
                if repository and (other := taken.setdefault(key, recipe.name)) != recipe.name:
                    raise UsageError(
                        f"{other} and {recipe.name} would both be {repository}:{recipe.tag}",
                        "put {name} in the repository, or an axis in the tag: 'tag: cuda{cuda}-{stamp}'",
                        recipe.place,
                    )

    def _match(self, pattern: str) -> list[str]:
        if not re.search(r"[*?[]", pattern):
            return self.members(self.pins.find(pattern) or pattern)
        ids = {name: value.id for name, value in self.pins.values.items()}
        return [name for name in self.recipes if fnmatch.filter((name, ids.get(name, name)), pattern)]

    def _read_recipes(self, environ: Mapping[str, str]) -> dict[str, Recipe]:
        runners = {name: read_runner(each, environ) for name, each in _by_name(self.ini, "runner").items()}
        checks = {name: read_check(each, runners, environ) for name, each in _by_name(self.ini, "check").items()}
        reader = RecipeReader(_by_name(self.ini, "template"), checks, runners, environ)
        recipes = {name: Recipe(name, self.pins.values[name].place, tag="") for name in self.pins.names}
        written: set[str] = set()
        for section in self.ini.of_kind("image"):
            for recipe in reader.read(section):
                name = self._pin_for(recipe, recipes)
                if name in written:
                    raise UsageError(
                        f"two images are named '{name}'",
                        "give each its own name; a recipe with axes needs {cu} or {AXIS} in its name",
                        recipe.place,
                    )
                written.add(name)
                if len(written) > limits.IMAGES:
                    raise UsageError(
                        f"the recipes expand to more than {limits.IMAGES} images",
                        "shorten their axes, or split the file and choose a part with -f",
                        recipe.place,
                    )
                recipes[name] = replace(recipe, name=name)
        recipes = {name: self._with_repositories(recipe) for name, recipe in recipes.items()}
        self._check_distinct(recipes.values())
        return {name: recipes[name] for name in _parents_first(recipes)}

    def _pin_for(self, recipe: Recipe, known: Mapping[str, Recipe]) -> str:
        name = self.pins.find(recipe.name)
        if name and name not in known:
            raise UsageError(
                f"'{name}' has a recipe, but its value makes it a variable",
                "write it as REPOSITORY:TAG, or leave it empty, and let no other value refer to it",
                self.pins.values[name].place,
            )
        section, _, key = recipe.name.partition(".")
        if not name and key and any(each.name == section for each in self.ini.of_kind("pins")):
            raise UsageError(f"[{section}] has no pin '{key}'", f"add the line '{key}:' to it", recipe.place)
        return name or recipe.name

    def _with_repositories(self, recipe: Recipe) -> Recipe:
        key = self.pins.values[recipe.name].key if recipe.name in self.pins.values else recipe.name
        values = recipe.axes | {"name": key, "dashed": key.replace("_", "-")}
        places = {each: self._defaults.place(each) for each in ("staging", "production", "tag")} | recipe.places

        def template(which: str, own: str, default: str = "") -> str:
            text = fill(own or self._defaults.text(which, default), values)
            known = [*values, "stamp"] if which == "tag" else list(values)
            for unknown in re.findall(r"\{(\w*)\}", text):
                if unknown.lower() not in known:
                    raise UsageError(
                        f"{which} of {recipe.name} has an unknown {{{unknown}}}", suggest(unknown, known), places[which]
                    )
            return text

        staging = _repository(template("staging", recipe.staging), places["staging"])
        production = _repository(template("production", recipe.production), places["production"])
        if staging and production and staging.repository == production.repository:
            raise UsageError(
                f"staging and production of {recipe.name} are both {staging}",
                "give staging a repository of its own",
                places["staging"],
            )
        tag = fill(template("tag", recipe.tag, "{stamp}"), {"stamp": "{stamp}"})
        if "{stamp}" not in tag or not re.fullmatch(TAG, tag.replace("{stamp}", "0" * 25)):
            raise UsageError(
                f"'{tag}' cannot make tags for {recipe.name}",
                "use {stamp}, since a production tag is never moved, with letters, digits, '_', '.' and '-'",
                places["tag"],
            )
        return replace(
            recipe,
            staging=staging.name if staging else "",
            production=production.name if production else "",
            tag=tag,
            places=places,
        )


def _by_name(ini: Ini, kind: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for section in ini.of_kind(kind):
        if sections.setdefault(section.name, section) is not section:
            raise UsageError(f"[{section.title}] appears twice", "merge the two sections", section.place)
    return sections


def _repository(text: str, place: Place) -> Reference | None:
    if not text:
        return None
    reference = Reference.parse(text.lower(), place)  # owners on GitHub may have capitals; repositories may not
    if reference.tag or reference.digest:
        raise UsageError(f"'{text}' is more than a repository", "put the tag's template under 'tag'", place)
    return reference


def _is_in(pin: Reference | None, repository: str) -> bool:
    return bool(pin and repository and pin.repository == Reference(repository).repository)


def _parents_first(recipes: Mapping[str, Recipe]) -> list[str]:
    for recipe in recipes.values():
        for parent in recipe.parents:
            if parent not in recipes:
                raise UsageError(f"{{image:{parent}}} names no image", suggest(parent, recipes), recipe.at("args"))
    depth: dict[str, int] = {}
    try:
        for name in graphlib.TopologicalSorter({n: r.parents for n, r in recipes.items()}).static_order():
            depth[name] = max((depth[parent] + 1 for parent in recipes[name].parents), default=0)
    except graphlib.CycleError as error:
        cycle = error.args[1]
        raise UsageError(
            f"images are built on each other: {' -> '.join(cycle)}",
            "remove one of the {image:NAME} arguments",
            recipes[cycle[0]].at("args"),
        ) from None
    return sorted(recipes, key=depth.__getitem__)
