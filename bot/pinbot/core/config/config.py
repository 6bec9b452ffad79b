"""Everything that an INI says, resolved and checked before anything runs."""

from __future__ import annotations

import difflib
import fnmatch
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from pinbot.core.config.aliases import Alias, owners_of_aliases
from pinbot.core.config.catalogue import read_recipes, sections_by_name
from pinbot.core.config.conventions import require_not_nested_on_hub
from pinbot.core.config.fields import Fields
from pinbot.core.config.recipes import Recipe
from pinbot.core.config.settings import SETTING_KEYS, read_bare_copies, read_settings
from pinbot.core.data.files import DataFiles, no_file
from pinbot.core.graph import Graph
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pins.edits import SharedTag, shared_tag
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.pins.values import Pins, not_built
from pinbot.errors import Place, UsageError, suggest
from pinbot.util.parallel import once_property


class Config:
    def __init__(
        self, ini: Ini, environ: Mapping[str, str], pins: Pins | None = None, read: Callable[[str], bytes] = no_file
    ) -> None:
        """`pins` stands in for the INI's own, where that is on a branch that already moves them.

        `read` gives the data files of the INI's own tree.
        """
        self.ini = ini
        self.pins = pins or Pins(ini)
        self.pinned = self.pins.references()
        empty = Section("pinbot", "pinbot", "pinbot", Place(ini.file), 0, {})
        defaults = sections_by_name(ini, "pinbot").get("pinbot", empty)
        settings = Fields(defaults, SETTING_KEYS, environ)
        self.settings = read_settings(settings)
        files = DataFiles(read)
        self.recipes = read_recipes(ini, self.pins, defaults, environ, files)  # parents before their children
        self.data_files = files.paths
        self.shared_tags = {name: tag for name in self.pins.names if (tag := shared_tag(self.pins, name))}
        self.joining = self._joining()  # the tags that new variants will share
        self.shared_tags |= self.joining
        self._groups: dict[str, list[str]] = {}
        for name, tag in self.shared_tags.items():
            self._groups.setdefault(tag.variable, []).append(name)
        self.graph = Graph({name: recipe.parents for name, recipe in self.recipes.items()}, self._groups.values())
        require_followable(self.recipes, self.pinned, self.graph.groups)
        self.aliases = owners_of_aliases(self.recipes, self._homes_of_aliases(), self.pinned)
        self.bare_copies = read_bare_copies(settings, self.pins, self.recipes, self.shared_tags)
        self.copy_patterns = list(dict.fromkeys([*self.settings.copies, *(copy.pattern for copy in self.bare_copies)]))

    def members(self, name: str) -> list[str]:
        """The image of this name, or those that share a tag variable of this name."""
        return [name] if name in self.recipes else self._groups.get(name, [])

    def pinned_siblings(self, name: str) -> list[str]:
        """The other variants of an image's recipe that have a pin."""
        variants = self._variants[self.recipes[name].place]
        return [each for each in variants if each != name and each in self.pinned]

    def form_of(self, name: str) -> Reference | None:
        """The pin whose form (tag, digest or both) an image's next pin takes."""
        return self.pinned.get(self.pinned_siblings(name)[0] if name in self.joining else name)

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
        if others and not (or_group and set(others) <= set(self.graph.group(first))):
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
        require_not_nested_on_hub(self.recipes[name].staging, self.recipes[name].at("staging"))
        return Reference(self.recipes[name].staging)

    def production(self, name: str) -> Reference:
        """The repository to promote to, spelt as the pin spells it."""
        recipe = self.recipes[name]
        production = self._production(recipe)
        if not production and recipe.follow:
            help = "write a first pin for it, or name the repository as 'production'"
            raise UsageError(f"{name} has no pin, so the repository to follow is not known", help, recipe.at("follow"))
        if not production:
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
        require_not_nested_on_hub(production, recipe.at("production"))
        return Reference(production)

    def source(self, name: str) -> Reference:
        """The repository that new images are taken from: staging, or the one that is followed."""
        return self.production(name) if self.recipes[name].follow else self.staging(name)

    def require_no_alias(self, reference: Reference) -> None:
        """For what is about to be pinned."""
        if Alias(reference.repository, reference.tag or reference.version) in self.aliases:
            raise UsageError(f"{reference.label} is an alias in {reference.name}", "pin a tag that is never moved")

    def is_staged(self, name: str) -> bool:
        """Whether a pin points at its own staging repository."""
        return _is_in(self.pinned.get(name), self.recipes[name].staging)

    def pin_meant_by(self, name: str, retired: Collection[str]) -> str | None:
        """For a recipe that has no line among the pins, a pin without a recipe whose name is nearly the same."""
        if name in self.pins.values:
            return None
        is_variant = bool(self.recipes[name].axes)  # which may well take the place of a retired one
        pins = [each for each in self.without_recipes if not (is_variant and each in retired)]
        return next(iter(difflib.get_close_matches(name, pins, n=1, cutoff=0.75)), None)

    def place(self, name: str) -> Place:
        return self.pins.values[name].place if name in self.pins.values else self.recipes[name].place

    def _joining(self) -> dict[str, SharedTag]:
        joining = {}
        for name, recipe in self.recipes.items():
            if self.shared_tags and name not in self.pinned:
                siblings = [self.recipes[each] for each in self.pinned_siblings(name)]
                if tag := tag_to_join(recipe, siblings, self.pins, self.shared_tags):
                    joining[name] = tag
        return joining

    @once_property
    def _variants(self) -> dict[Place, list[str]]:
        """By the place of their recipe."""
        variants: dict[Place, list[str]] = {}
        for name, recipe in self.recipes.items():
            variants.setdefault(recipe.place, []).append(name)
        return variants

    def _production(self, recipe: Recipe) -> str:
        pin = self.pinned.get(recipe.name)
        is_home = _is_in(pin, recipe.production) if recipe.production else not _is_in(pin, recipe.staging)
        return pin.name if pin and (is_home or recipe.follow) else recipe.production

    def _homes_of_aliases(self) -> dict[str, str]:
        """An image that has no repository yet is told so when it is bumped."""
        homes = {name: self._production(recipe) for name, recipe in self.recipes.items() if recipe.aliases}
        return {name: home for name, home in homes.items() if home}

    @once_property
    def without_recipes(self) -> list[str]:
        return [name for name in self.pins.names if self.recipes[name].place is self.pins.values[name].place]

    @once_property
    def _owners(self) -> dict[tuple[Repository, str], list[str]]:
        """The images that are built for each production repository and tag."""
        owners: dict[tuple[Repository, str], list[str]] = {}
        for recipe in self.recipes.values():
            if recipe.dockerfile and (production := self._production(recipe)):
                owners.setdefault((Reference(production).repository, recipe.tag), []).append(recipe.name)
        return owners

    def _match(self, pattern: str) -> list[str]:
        if not re.search(r"[*?[]", pattern):
            return self.members(self.pins.find(pattern) or pattern)
        ids = {name: value.id for name, value in self.pins.values.items()}
        return [name for name in self.recipes if fnmatch.filter((name, ids.get(name, name)), pattern)]


def _is_in(pin: Reference | None, repository: str) -> bool:
    return bool(pin and repository and pin.repository == Reference(repository).repository)


def tag_to_join(new: Recipe, pinned: Sequence[Recipe], pins: Pins, shared: Mapping[str, SharedTag]) -> SharedTag | None:
    """None unless all its `pinned` siblings use one variable, in a way that says how this one would."""
    ways = {_as_in(new, sibling, shared[sibling.name]) if sibling.name in shared else None for sibling in pinned}
    tag = ways.pop() if len(ways) == 1 else None
    line = pins.values.get(new.name)
    if tag and line and pins.values[tag.variable].section not in (line.section, "default"):
        return None  # the variable cannot be seen from there
    return tag


def _as_in(new: Recipe, sibling: Recipe, tag: SharedTag) -> SharedTag | None:
    """Under `tag: cuda{cuda}-{stamp}`, cuda12.9-%(tag)s gives cuda13.0-%(tag)s."""
    if new.tag == sibling.tag:
        return tag
    before, inner, after = new.tag.partition(tag.value(sibling.tag))
    return SharedTag(tag.variable, before, after) if inner and tag.tag(inner) == sibling.tag else None


def require_followable(
    recipes: Mapping[str, Recipe], pinned: Mapping[str, Reference], groups: Iterable[list[str]]
) -> None:
    for recipe in recipes.values():
        pin = pinned.get(recipe.name)
        if recipe.follow and recipe.staging and pin and pin.repository == Reference(recipe.staging).repository:
            raise UsageError(
                f"{recipe.name} follows {pin.name}, which is also its staging repository",
                "give staging a repository of its own: the evidence is written there",
                recipe.at("follow"),
            )
    for group in groups:
        follower = next((recipes[name] for name in group if recipes[name].follow), None)
        others = [name for name in group if follower and _way(recipes[name]) != _way(follower)]
        if follower and others:
            raise UsageError(
                f"{follower.name} shares its tag with {others[0]}, which does not follow {follower.follow}",
                "give them the same 'follow', through a template, or write one of the pins out in full",
                follower.at("follow"),
            )


def _way(recipe: Recipe) -> tuple[bool, bool]:
    """The members' moving tags may differ, by the text around the variable."""
    return bool(recipe.follow), bool(recipe.moving_tag)
