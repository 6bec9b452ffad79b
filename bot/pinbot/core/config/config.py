"""Everything that an INI says, resolved and checked before anything runs."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping

from pinbot.core.config.aliases import Alias
from pinbot.core.config.catalogue import parents_first, read_recipes, settings_section
from pinbot.core.config.checks import CHECK_KEYS
from pinbot.core.config.conventions import require_not_nested_on_hub
from pinbot.core.config.fields import Fields
from pinbot.core.config.parents import with_parents
from pinbot.core.config.recipes import Recipe
from pinbot.core.config.settings import SETTING_KEYS, read_bare_copies, read_settings
from pinbot.core.data.bake import Baker
from pinbot.core.data.files import DataFiles, no_file
from pinbot.core.graph import Graph
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import has_order, shape_of
from pinbot.core.pins.edits import SharedTag, shared_tag
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins, not_built
from pinbot.errors import Place, UsageError, suggest
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property

_KEY_ON_LAST_LINE = re.compile(r"\n(\w+) ?[:=] .*\Z")
_NEARLY_A_FILE = re.compile(r"\$\{file:(?![-?=+])|\{\s+file:|\{[\w./-]{1,200}\.(?:ya?ml|json|toml)#", re.IGNORECASE)


class Config:
    def __init__(
        self,
        ini: Ini,
        environ: Mapping[str, str],
        pins: Pins | None = None,
        read: Callable[[str], bytes] = no_file,
        baker: Baker | None = None,
    ) -> None:
        """Read an INI, whose tree's data files `read` gives. `pins` replaces its own, if a branch moves them."""
        self.ini = ini
        self.pins = pins or Pins(ini)
        self.pinned = self.pins.references()
        settings = Fields(settings_section(ini), SETTING_KEYS, environ)
        self.settings = read_settings(settings)
        files = DataFiles(read, baker)
        self.recipes = read_recipes(ini, self.pins, environ, files)
        self.aliases = self._alias_owners()
        aliases = [(f"{alias.repository}:{alias.tag}", name) for alias, name in self.aliases.items()]
        recipes, self.dockerfiles_read = with_parents(self.recipes, aliases, read)
        self.recipes = parents_first(recipes)
        self.data_files = files.paths
        self._variants = grouped((recipe.place, name) for name, recipe in self.recipes.items())
        self.shared_tags = {name: tag for name in self.pins.names if (tag := shared_tag(self.pins, name))}
        self.joining = {name: tag for name in self.recipes if (tag := self._tag_to_join(name))}  # new variants
        self.shared_tags |= self.joining
        self._groups = grouped((tag.variable, name) for name, tag in self.shared_tags.items())
        self.graph = Graph({name: recipe.parents for name, recipe in self.recipes.items()}, self._groups.values())
        self._require_followable()
        self.bare_copies = read_bare_copies(settings, self.pins, self.recipes, self.shared_tags)
        self.copy_patterns = list(dict.fromkeys([*self.settings.copies, *(copy.pattern for copy in self.bare_copies)]))

    def members(self, name: str) -> list[str]:
        """Return the image of this name, or those that share a tag variable of this name."""
        return [name] if name in self.recipes else self._groups.get(name, [])

    def pinned_siblings(self, name: str) -> list[str]:
        """Return the other variants of an image's recipe that have a pin."""
        variants = self._variants[self.recipes[name].place]
        return [each for each in variants if each != name and each in self.pinned]

    def form_of(self, name: str) -> Reference | None:
        """Return the pin whose form (tag, digest or both) an image's next pin takes."""
        return self.pinned.get(self.pinned_siblings(name)[0] if name in self.joining else name)

    def select(self, patterns: Iterable[str]) -> list[str]:
        """Return the images that names and globs stand for, or every image if none is given."""
        chosen = set()
        for pattern in patterns:
            wanted = pattern.lower()
            matches = self.members(self.pins.find(wanted) or wanted) or matching_names(wanted, self.recipes, self.pins)
            if not matches:
                help = suggest(wanted, self.recipes)
                raise UsageError(f"there is no image named '{pattern}'", help, Place(self.ini.file))
            chosen.update(matches)
        return [name for name in self.recipes if name in chosen or not chosen]

    def select_one(self, pattern: str, *, or_group: bool = False) -> str:
        """Return the one image that a name or glob stands for. `or_group` also takes a shared tag, for its first."""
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
            help = "add a line such as 'staging: ghcr.io/OWNER/staging/{name}' under [pinbot]"
            raise UsageError(f"{name} has no staging repository", help, self.recipes[name].place)
        require_not_nested_on_hub(self.recipes[name].staging, self.recipes[name].at("staging"))
        return Reference(self.recipes[name].staging)

    def production(self, name: str) -> Reference:
        """Return the repository to promote to, spelt as the pin spells it."""
        recipe = self.recipes[name]
        production = self._production_of(recipe)
        if not production and recipe.follow:
            help = "write a first pin for it, or name the repository as 'production'"
            raise UsageError(f"{name} has no pin, so the repository to follow is not known", help, recipe.at("follow"))
        if not production:
            problem = f"{name} has no production repository, and no pin in production to take one from"
            help = "add a line such as 'production: ghcr.io/OWNER/{dashed}' under [pinbot]"
            raise UsageError(problem, help, recipe.place)
        # Only here, so that a pin that has strayed can still be read, checked and set right.
        if recipe.dockerfile and len(names := self._images_by_tag[Reference(production).repository, recipe.tag]) > 1:
            problem = f"{' and '.join(names[:2])} would both be {production}:{recipe.tag}"
            help = "correct the pin that points at the other's repository, or give its recipe a 'production'"
            raise UsageError(problem, help, self.place(name))
        require_not_nested_on_hub(production, recipe.at("production"))
        return Reference(production)

    def source(self, name: str) -> Reference:
        """Return the repository that new images are taken from: staging, or the one that is followed."""
        return self.production(name) if self.recipes[name].follow else self.staging(name)

    def require_no_alias(self, reference: Reference) -> None:
        """Refuse to pin a tag that is an alias, since it moves."""
        if Alias(reference.repository, reference.tag or reference.version) in self.aliases:
            raise UsageError(f"{reference.label} is an alias in {reference.name}", "pin a tag that is never moved")

    def require_sound_checks(self) -> None:
        """Refuse a [check] that no image lists, or whose script ends in a key. A past INI is not held to this."""
        listed = {check.name for recipe in self.recipes.values() for check in recipe.checks}
        for section in self.ini.of_kind("check"):
            if section.name not in listed:
                help = f"add 'checks: {section.name}' to an [image], or delete the section"
                raise UsageError(f"no image lists [{section.title}], so it would never run", help, section.place)
            run = section.entries["run"]
            if (key := _KEY_ON_LAST_LINE.search(run.value.rstrip())) and key[1].lower() in CHECK_KEYS:
                problem = f"[{section.title}] run: the line of '{key[1]}' is indented, and so part of the script"
                raise UsageError(problem, "unindent it", run.place)

    def refuse_misspelt_files(self) -> None:
        """Refuse what is nearly a `{file:...}`, which would reach an image as text. A past INI is not held to this."""
        for section in (*self.ini.of_kind("image"), *self.ini.of_kind("template")):
            for key, entry in section.entries.items():
                if found := _NEARLY_A_FILE.search(entry.value):
                    problem = f"[{section.title}] {key}: '{found[0]}' would be taken as plain text"
                    raise UsageError(problem, "a value from a file is written {file:PATH#QUERY}", entry.place)

    def is_in_production(self, name: str, image: Reference) -> bool:
        """Return whether an image is in the repository that a recipe promotes to, or follows."""
        return name in self.recipes and _is_in_repository(image, self._production_of(self.recipes[name]))

    def pins_staging(self, name: str) -> bool:
        """Return whether a pin points at its own staging repository."""
        return _is_in_repository(self.pinned.get(name), self.recipes[name].staging)

    def place(self, name: str) -> Place:
        """Return the line of an image's pin, or else of its recipe."""
        return self.pins.values[name].place if name in self.pins.values else self.recipes[name].place

    def _tag_to_join(self, name: str) -> SharedTag | None:
        """Return the shared tag that a variant with no pin will use, if all its pinned siblings point to the same."""
        recipe, line = self.recipes[name], self.pins.values.get(name)
        siblings = self.pinned_siblings(name) if self.shared_tags and name not in self.pinned else []
        tags = {_adapted_tag(self.shared_tags.get(other), self.recipes[other], recipe) for other in siblings}
        tag = tags.pop() if len(tags) == 1 else None
        if tag and line and self.pins.values[tag.variable].section not in (line.section, "default"):
            return None  # the variable cannot be seen from there
        return tag

    def _require_followable(self) -> None:
        """Refuse `follow` of an image's own staging, or by only some of the pins that share a tag."""
        for name, recipe in self.recipes.items():
            if recipe.follow and self.pins_staging(name):
                problem = f"{name} follows {self.pinned[name].name}, which is also its staging repository"
                help = "give staging a repository of its own: the evidence is written there"
                raise UsageError(problem, help, recipe.at("follow"))
        for group in self.graph.groups:
            members = [self.recipes[name] for name in group]
            follower = next((member for member in members if member.follow), None)
            # The members' moving tags may differ, by the text around the variable.
            for other in members:
                if follower and not (other.follow and bool(other.moving_tag) == bool(follower.moving_tag)):
                    raise UsageError(
                        f"{follower.name} shares its tag with {other.name}, which does not follow {follower.follow}",
                        "give them the same 'follow', through a template, or write one of the pins out in full",
                        follower.at("follow"),
                    )

    def _production_of(self, recipe: Recipe) -> str:
        """Return an image's production repository, from its pin or else its recipe, or "" if neither tells."""
        pin = self.pinned.get(recipe.name)
        is_home = _is_in_repository(pin, recipe.production) if recipe.production else not self.pins_staging(recipe.name)
        return pin.name if pin and (is_home or recipe.follow) else recipe.production

    def _alias_owners(self) -> dict[Alias, str]:
        """Return the image of each alias. Refuse one that two images have, or that could be a pinned tag."""
        # An image that has no repository yet is told so when it is bumped.
        recipes = [recipe for recipe in self.recipes.values() if recipe.aliases and self._production_of(recipe)]
        pins = self.pinned if recipes else {}
        pin_of = {(pin.repository, _tag_series(pin.tag or pin.version)): name for name, pin in pins.items()}
        owners: dict[Alias, str] = {}
        for recipe in recipes:
            name, production = recipe.name, self._production_of(recipe)
            for tag in recipe.aliases:
                alias = Alias(Reference(production).repository, tag)
                if (other := owners.setdefault(alias, name)) != name:
                    raise UsageError(
                        f"{other} and {name} both have the alias {production}:{tag}",
                        "put an axis in it, as in 'cuda{cuda}', or give it to one of them, as in 'latest if cuda=13.0'",
                        recipe.at("aliases"),
                    )
                if pin := pin_of.get((alias.repository, _tag_series(tag))):
                    problem = f"the alias '{tag}' of {name} could be a pinned tag: {pin} is pinned to {pins[pin].label}"
                    help = "a pinned tag is never moved: choose another alias, or pin a tag that stays"
                    raise UsageError(problem, help, recipe.at("aliases"))
        return owners

    @once_property
    def without_recipes(self) -> list[str]:
        """The pins that have no [image] section."""
        return [name for name in self.pins.names if self.recipes[name].place is self.pins.values[name].place]

    @once_property
    def _images_by_tag(self) -> dict[tuple[Repository, str], list[str]]:
        """The images that are built for each production repository and tag."""
        homes = [(self._production_of(recipe), recipe) for recipe in self.recipes.values() if recipe.dockerfile]
        return grouped(((Reference(home).repository, recipe.tag), recipe.name) for home, recipe in homes if home)


def _is_in_repository(pin: Reference | None, repository: str) -> bool:
    return bool(pin and repository and pin.repository == Reference(repository).repository)


def _adapted_tag(tag: SharedTag | None, sibling: Recipe, new: Recipe) -> SharedTag | None:
    """Return a sibling's shared tag as a new variant would write it: cuda12.9-%(tag)s may give cuda13.0-%(tag)s."""
    if not tag or new.tag == sibling.tag:
        return tag
    before, inner, after = new.tag.partition(tag.value(sibling.tag))
    return SharedTag(tag.variable, before, after) if inner and tag.tag(inner) == sibling.tag else None


def _tag_series(tag: str) -> str:
    """Return what a tag shares with its other versions: a pin that is 1.2 today was 1.1, and will be 1.3."""
    return shape_of(tag) if has_order(tag) else tag


def matching_names(pattern: str, names: Iterable[str], pins: Pins) -> list[str]:
    """Return the images that a glob matches, by name or as `section.key`."""
    ids = {name: value.id for name, value in pins.values.items()}
    return [name for name in names if fnmatch.filter((name, ids.get(name, name)), pattern)]
