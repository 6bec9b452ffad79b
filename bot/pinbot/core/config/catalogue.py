"""Expands an INI's `[image]` sections, and joins them with its pins: one recipe for each image."""

import fnmatch
import graphlib
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from pinbot.core.config.aliases import require_conditions_met, require_valid_alias
from pinbot.core.config.axes import Selectors, read_platforms, variants
from pinbot.core.config.bake import with_target
from pinbot.core.config.checks import read_check, read_runner, section_names
from pinbot.core.config.recipe_fields import PLACEHOLDER, RecipeFields, fill
from pinbot.core.config.recipes import RECIPE_KEYS, Recipe, read_contexts, read_cuda_archs
from pinbot.core.config.settings import SETTING_KEYS
from pinbot.core.config.unexpanded import unexpanded
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest
from pinbot.util import limits


def read_recipes(ini: Ini, pins: Pins, environ: Mapping[str, str], files: DataFiles) -> dict[str, Recipe]:
    """Return every image's recipe."""
    recipes = recipes_by_pin(ini, pins, RecipeReader(ini, environ, files).read)
    fields = RecipeFields(settings_section(ini), SETTING_KEYS, environ, files)
    recipes = {name: _with_repositories(pins, fields, recipe) for name, recipe in recipes.items()}
    _require_distinct_tags(recipes.values())
    return recipes


def could_name(section: Section, name: str) -> bool:
    """Return whether some values of its axes would give one of a section's images this name."""
    return fnmatch.fnmatchcase(name, PLACEHOLDER.sub("?*", section.name))


class RecipeReader:
    """Expands `[image]` sections through templates and axes. With no `files`, a `{file:...}` raises NeedsDataFile."""

    def __init__(self, ini: Ini, environ: Mapping[str, str], files: DataFiles | None) -> None:
        self._fields_of = partial(RecipeFields, keys=RECIPE_KEYS, environ=environ, files=files)
        runners, checks, templates = (_by_name(ini, kind).items() for kind in ("runner", "check", "template"))
        self._runners = {name: read_runner(section, environ) for name, section in runners}
        self._checks = {name: read_check(section, self._runners, environ) for name, section in checks}
        self._templates = {name: self._fields_of(section) for name, section in templates}

    def read(self, section: Section) -> Iterator[Recipe]:
        """Yield a recipe for each of a section's variants."""
        fields, layers = self._with_templates(section)
        kept = variants(fields, own_keys=section.entries)
        if "aliases" in section.entries:
            require_conditions_met(fields, kept)
        for variant in kept:
            own_layers = [layer.of_variant(*variant) for layer in layers]
            yield self._recipe(fields.of_variant(*variant), own_layers)

    def names(self, section: Section) -> list[str]:
        """Return the names of a section's images, reading only its axes."""
        fields, _ = self._with_templates(section)
        return [_image_name(section, variant.values) for variant in variants(fields, own_keys=())]

    def _with_templates(self, section: Section) -> tuple[RecipeFields, list[RecipeFields]]:
        """Return the section with all that it inherits, and its layers: its templates, and last itself."""
        layers: list[RecipeFields] = []
        self._add_layers(self._fields_of(section), layers, ())
        entries = {key: entry for layer in layers for key, entry in layer.entries.items()}
        return self._fields_of(section._replace(entries=entries)), layers

    def _add_layers(self, fields: RecipeFields, layers: list[RecipeFields], trail: tuple[str, ...]) -> None:
        """Add a section to `layers` after the templates that it extends, each once. `trail` holds those on the way."""
        for name in section_names(fields, "extends", "template", self._templates):
            if name in trail or len(trail) >= limits.INHERITANCE_DEPTH:
                problem = f"templates form a cycle, or a chain of more than {limits.INHERITANCE_DEPTH}"
                raise fields.error("extends", problem, f"break up {' -> '.join([*trail, name])}")
            if self._templates[name] not in layers:
                self._add_layers(self._templates[name], layers, (*trail, name))
        layers.append(fields)

    def _recipe(self, fields: RecipeFields, layers: list[RecipeFields]) -> Recipe:
        recipe = Recipe(_image_name(fields.section, fields.axes), fields.section.place, **fields.read(RECIPE_KEYS))
        contexts = {name: folder for layer in layers for name, folder in read_contexts(layer).items()}
        recipe = replace(recipe, contexts=contexts, platforms=read_platforms(fields))
        places = {key: entry.place for key, entry in fields.entries.items()}
        if fields.raw("bake"):
            recipe = with_target(recipe, fields)
            places = dict.fromkeys(("dockerfile", "context", "contexts", "secrets"), places["bake"]) | places
        selectors = Selectors(fields, recipe.platforms, recipe.args)
        args, of_args = selectors.arguments(layers)
        archs, arch_platforms = selectors.listed("cuda_archs", partial(read_cuda_archs, fields))
        checks, check_platforms = selectors.listed("checks", lambda k: section_names(fields, k, "check", self._checks))
        of_contexts = [origin for layer in layers for origin in layer.origins if origin.key == "contexts"]
        return replace(
            recipe,
            context=recipe.context or posixpath.dirname(recipe.dockerfile) or ".",
            args=recipe.args | args.pop(""),
            platform_args=args,
            written=unexpanded(recipe, selectors, fields, layers),
            build_retries=fields.whole_number("build_retries", recipe.build_retries),
            axes=dict(fields.axes),
            cuda_archs=archs,
            arch_platforms=arch_platforms,
            runners=[self._runners[name] for name in section_names(fields, "runner", "runner", self._runners)],
            chosen_runners=selectors.runners(self._runners),
            checks=[self._checks[name] for name in checks],
            check_platforms=check_platforms,
            places=places,
            origins=[*fields.axis_origins, *of_args, *of_contexts, *fields.origins],
        )


def _image_name(section: Section, axes: Mapping[str, str]) -> str:
    name = fill(section.name, axes).lower()
    if not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]*", name):
        help = "use letters, digits, '_', '.' and '-', and as {placeholders} only the recipe's own axes"
        raise UsageError(f"[{section.title}] gives an image the name '{name}'", help, section.place)
    return name


def recipes_by_pin(ini: Ini, pins: Pins, read: Callable[[Section], Iterable[Recipe]]) -> dict[str, Recipe]:
    """Return the recipes that `read` gives under their pins' names, and an empty one for each other pin."""
    recipes = {name: Recipe(name, pins.values[name].place) for name in pins.names}
    written: set[str] = set()
    for section in ini.of_kind("image"):
        for recipe in read(section):
            name = _pin_name(ini, pins, recipe, recipes)
            if name in written:
                help = "give each its own name; with axes, that takes a {cu}, {cuda} or {AXIS} in which they differ"
                raise UsageError(f"two images are named '{name}'", help, recipe.place)
            written.add(name)
            if len(written) > limits.IMAGES:
                help = "shorten their axes, or split the file and choose a part with -f"
                raise UsageError(f"the recipes expand to more than {limits.IMAGES} images", help, recipe.place)
            recipes[name] = replace(recipe, name=name)
    return recipes


def _pin_name(ini: Ini, pins: Pins, recipe: Recipe, known: Mapping[str, Recipe]) -> str:
    """Return the name under which a recipe's pin is listed, or will be."""
    name = pins.find(recipe.name)
    if name and name not in known:
        help = "write it as REPOSITORY:TAG, or leave it empty, and let no other value refer to it"
        raise UsageError(f"'{name}' has a recipe, but its value makes it a variable", help, pins.values[name].place)
    section, _, key = recipe.name.partition(".")
    if not name and key and any(each.name == section for each in ini.of_kind("pins")):
        raise UsageError(f"[{section}] has no pin '{key}'", f"add the line '{key}:' to it", recipe.place)
    return name or recipe.name


def _with_repositories(pins: Pins, defaults: RecipeFields, recipe: Recipe) -> Recipe:
    """Return the recipe with its repositories, tag and aliases filled in and checked."""
    key = pins.values[recipe.name].key if recipe.name in pins.values else recipe.name
    values = recipe.axes | {"name": key, "dashed": key.replace("_", "-")}
    defaults = defaults.of_variant(recipe.axes)
    places = {each: defaults.place(each) for each in ("staging", "production", "tag")} | recipe.places

    def template(which: str, own: str, default: str = "") -> str:
        text = fill(own or defaults.text(which, default), values)
        known = [*values, "stamp"] if which == "tag" else list(values)
        for unknown in re.findall(r"\{(\w*)\}", text):
            if unknown.lower() not in known:
                problem = f"{which} of {recipe.name} has an unknown {{{unknown}}}"
                raise UsageError(problem, suggest(unknown, known), places[which])
        return text

    staging = _parse_repository(template("staging", recipe.staging), places["staging"])
    production = _parse_repository(template("production", recipe.production), places["production"])
    if staging and production and Reference(staging).repository == Reference(production).repository:
        help = "give staging a repository of its own"
        raise UsageError(f"staging and production of {recipe.name} are both {staging}", help, places["staging"])
    tag = fill(template("tag", recipe.tag, "{stamp}"), {"stamp": "{stamp}"})
    if "{stamp}" not in tag or not re.fullmatch(TAG, tag.replace("{stamp}", "0" * 25)):
        help = "use {stamp}, since a production tag is never moved, with letters, digits, '_', '.' and '-'"
        raise UsageError(f"'{tag}' cannot make tags for {recipe.name}", help, places["tag"])
    aliases = list(dict.fromkeys(fill(alias, values) for alias in recipe.aliases))
    for alias in aliases:
        require_valid_alias(alias, recipe.name, values, recipe.at("aliases"))
    origins = [*recipe.origins, *defaults.origins]
    return replace(
        recipe, staging=staging, production=production, tag=tag, aliases=aliases, places=places, origins=origins
    )


def _require_distinct_tags(recipes: Iterable[Recipe]) -> None:
    taken: dict[object, str] = {}
    for recipe in recipes:
        for repository in (recipe.staging, recipe.production) if recipe.dockerfile else ():
            key = Reference(repository).repository, recipe.tag
            if repository and (other := taken.setdefault(key, recipe.name)) != recipe.name:
                problem = f"{other} and {recipe.name} would both be {repository}:{recipe.tag}"
                help = "put {name} in the repository, or an axis in the tag: 'tag: cuda{cuda}-{stamp}'"
                raise UsageError(problem, help, recipe.place)


def _by_name(ini: Ini, kind: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for section in ini.of_kind(kind):
        if sections.setdefault(section.name, section) is not section:
            raise UsageError(f"[{section.title}] appears twice", "merge the two sections", section.place)
    return sections


def settings_section(ini: Ini) -> Section:
    """Return the [pinbot] section, or an empty one."""
    return _by_name(ini, "pinbot").get("pinbot") or Section("pinbot", "pinbot", "pinbot", Place(ini.file), 0, {})


def _parse_repository(text: str, place: Place) -> str:
    name = text.lower()  # owners on GitHub may have capitals; repositories may not
    if name and Reference.parse(name, place).name != name:
        raise UsageError(f"'{text}' is more than a repository", "put the tag's template under 'tag'", place)
    return name


def parents_first(recipes: Mapping[str, Recipe]) -> dict[str, Recipe]:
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
        problem = f"images are built on each other: {' -> '.join(cycle)}"
        help = "remove one of the {image:NAME} arguments, or a FROM of another's tag"
        raise UsageError(problem, help, recipes[cycle[0]].at("args")) from None
    return {name: recipes[name] for name in sorted(recipes, key=depth.__getitem__)}
