"""Finds the parents that Dockerfiles and bake files name in their own ways: by a target, its tag, or an alias."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from pinbot.core.config.bake_call import AXIS
from pinbot.core.config.recipes import Recipe, context_name
from pinbot.core.data.document import DataError
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.errors import Refusal, UsageError
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few


def with_parents(
    recipes: Mapping[str, Recipe], aliases: Iterable[tuple[str, str]], read: Callable[[str], bytes]
) -> tuple[dict[str, Recipe], list[str]]:
    """Return the recipes with their `stand_ins` for parents, and the Dockerfiles that were read to find them.

    `aliases` are pairs of a reference and its image's name.
    """
    baked = [(recipe, recipe.bake) for recipe in recipes.values() if recipe.bake]
    if not baked and not aliases:
        return dict(recipes), []
    from pinbot.core.inputs.dockerfile import Dockerfile  # which other projects' `list` can do without

    tags = [(tag, recipe.name) for recipe, bake in baked for tag in bake.tags]
    owners = grouped((context_name(reference), name) for reference, name in (*aliases, *tags))
    targets = grouped(((_source(recipe), recipe.axes[AXIS]), recipe) for recipe, _ in baked)
    dockerfile = functools.cache(lambda path: Dockerfile(read(path), path))

    def completed(recipe: Recipe) -> Recipe:
        stand_ins = dict(recipe.stand_ins)
        for context, target in recipe.bake.links.items() if recipe.bake else ():
            stand_ins[context] = _only_parent(recipe, f"target:{target}", targets.get((_source(recipe), target), []))
        bases = []
        for platform in (recipe.platforms or [DEFAULT_PLATFORM]) if owners and recipe.dockerfile else []:
            with contextlib.suppress(DataError, Refusal):  # the planner reports it, and stops only this image
                arguments = recipe.args_for(platform), recipe.target, platform, recipe.contexts
                bases += dockerfile(recipe.dockerfile).needs(*arguments, stand_ins=stand_ins).images
        for base in bases:
            names = dict.fromkeys(owners.get(context_name(base.image), []))
            if names and recipe.name not in names and (base.starts_stage or base.flag):
                parent = _only_parent(recipe, base.image, [recipes[name] for name in names])
                stand_ins[base.context or context_name(base.image)] = parent
        return replace(recipe, stand_ins=stand_ins) if stand_ins else recipe

    dockerfiles = {recipe.dockerfile for recipe in recipes.values() if owners and recipe.dockerfile}
    return {name: completed(recipe) for name, recipe in recipes.items()}, sorted(dockerfiles)


def _source(recipe: Recipe) -> object:
    """Return what the targets of one reading by bake have in common."""
    return recipe.bake and (recipe.bake.call.files, recipe.bake.call.env)


def _only_parent(child: Recipe, written: str, candidates: list[Recipe]) -> str:
    """Return the `{image:NAME}` of the one image that a name stands for: of several, that of the child's bake."""
    names = [each.name for each in candidates if _source(each) == _source(child)] or [each.name for each in candidates]
    if not names:
        help = "add that target after the '#' of 'bake', so that it is built and pinned too"
        raise UsageError(f"{child.name} is built on {written}, which is no image", help, child.at("bake"))
    if len(names) > 1:
        problem = f"{child.name} is built on {written}, which could be any of {first_few(names)}"
        raise UsageError(problem, "give each a tag of its own, or pass {image:NAME} in 'args'", child.at("dockerfile"))
    return f"{{image:{names[0]}}}"
