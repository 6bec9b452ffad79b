"""Puts an INI's pins and recipes together: one recipe for each image, with its repositories and tag."""

from __future__ import annotations

import fnmatch
import graphlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from pinbot.core.config.aliases import require_alias
from pinbot.core.config.checks import read_check, read_runner
from pinbot.core.config.fields import FILE_START
from pinbot.core.config.recipe_fields import PLACEHOLDER, NeedsDataFile, RecipeFields, fill
from pinbot.core.config.recipes import Recipe, RecipeReader
from pinbot.core.config.settings import SETTING_KEYS
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest
from pinbot.util import limits


def read_recipes(
    ini: Ini, pins: Pins, defaults: Section, environ: Mapping[str, str], files: DataFiles
) -> dict[str, Recipe]:
    """Parents come before their children. `defaults` is the [pinbot] section."""
    recipes = _by_pin(ini, pins, _reader(ini, environ, files).read)
    fields = RecipeFields(defaults, SETTING_KEYS, environ, files)
    recipes = {name: _with_repositories(pins, fields, recipe) for name, recipe in recipes.items()}
    _check_distinct(recipes.values())
    return {name: recipes[name] for name in _parents_first(recipes)}


def uses_files(ini: Ini) -> bool:
    return any(FILE_START.search(entry.value) for section in ini.sections for entry in section.entries.values())


def outline_recipes(ini: Ini, pins: Pins, environ: Mapping[str, str]) -> tuple[dict[str, Recipe], list[Section]]:
    """The images' names, as far as the INI alone gives them, and the sections whose names depend on data files."""
    reader = _reader(ini, environ, None)
    unread = []

    def outline(section: Section) -> list[Recipe]:
        try:
            return reader.outline(section)
        except NeedsDataFile:
            if "{" not in section.name:
                return [Recipe(section.name, section.place)]
            unread.append(section)
            return []

    return _by_pin(ini, pins, outline), unread


def could_name(section: Section, name: str) -> bool:
    """Whether some values of its axes would give one of a section's images this name."""
    return fnmatch.fnmatchcase(name, PLACEHOLDER.sub("?*", section.name))


def _reader(ini: Ini, environ: Mapping[str, str], files: DataFiles | None) -> RecipeReader:
    runners = {name: read_runner(each, environ) for name, each in sections_by_name(ini, "runner").items()}
    checks = {name: read_check(each, runners, environ) for name, each in sections_by_name(ini, "check").items()}
    return RecipeReader(sections_by_name(ini, "template"), checks, runners, environ, files)


def _by_pin(ini: Ini, pins: Pins, read: Callable[[Section], Iterable[Recipe]]) -> dict[str, Recipe]:
    recipes = {name: Recipe(name, pins.values[name].place, tag="") for name in pins.names}
    written: set[str] = set()
    for section in ini.of_kind("image"):
        for recipe in read(section):
            name = _pin_for(ini, pins, recipe, recipes)
            if name in written:
                raise UsageError(f"two images are named '{name}'", _to_tell_apart(recipes[name], recipe), recipe.place)
            written.add(name)
            if len(written) > limits.IMAGES:
                raise UsageError(
                    f"the recipes expand to more than {limits.IMAGES} images",
                    "shorten their axes, or split the file and choose a part with -f",
                    recipe.place,
                )
            recipes[name] = replace(recipe, name=name)
    return recipes


def _to_tell_apart(first: Recipe, second: Recipe) -> str:
    if first.cuda != second.cuda and first.axes.get("cu") == second.axes.get("cu"):
        return f"{first.cuda} and {second.cuda} have the same {{cu}}; keep one of them, or put {{cuda}} in the name"
    return "give each its own name; a recipe with axes needs {cu} or {AXIS} in its name"


def _pin_for(ini: Ini, pins: Pins, recipe: Recipe, known: Mapping[str, Recipe]) -> str:
    name = pins.find(recipe.name)
    if name and name not in known:
        raise UsageError(
            f"'{name}' has a recipe, but its value makes it a variable",
            "write it as REPOSITORY:TAG, or leave it empty, and let no other value refer to it",
            pins.values[name].place,
        )
    section, _, key = recipe.name.partition(".")
    if not name and key and any(each.name == section for each in ini.of_kind("pins")):
        raise UsageError(f"[{section}] has no pin '{key}'", f"add the line '{key}:' to it", recipe.place)
    return name or recipe.name


def _with_repositories(pins: Pins, defaults: RecipeFields, recipe: Recipe) -> Recipe:
    key = pins.values[recipe.name].key if recipe.name in pins.values else recipe.name
    values = recipe.axes | {"name": key, "dashed": key.replace("_", "-")}
    defaults = defaults.of_variant(recipe.axes)
    places = {each: defaults.place(each) for each in ("staging", "production", "tag")} | recipe.places

    def template(which: str, own: str, default: str = "") -> str:
        text = fill(own or defaults.text(which, default), values)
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
    aliases = list(dict.fromkeys(fill(alias, values) for alias in recipe.aliases))
    for alias in aliases:
        require_alias(recipe, alias, values)
    return replace(
        recipe,
        aliases=aliases,
        staging=staging.name if staging else "",
        production=production.name if production else "",
        tag=tag,
        places=places,
        origins=[*recipe.origins, *defaults.origins],
    )


def _check_distinct(recipes: Iterable[Recipe]) -> None:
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


def sections_by_name(ini: Ini, kind: str) -> dict[str, Section]:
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
