"""The inputs that a recipe itself gives, and how values from the environment are kept out of what is published."""

import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.config.build_flags import input_flags
from pinbot.core.config.fields import ENVIRONMENT
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import own_hash
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, UsageError

_FULL_PROVENANCE = re.compile(r"--(provenance|attest)[= ]\S*mode=max")  # it lists every argument


def recipe_settings(recipe: Recipe, platforms: Collection[str]) -> dict[str, str]:
    """Return a recipe's build inputs other than files, with real values, which may be secret: store only a hash."""
    settings = {formats.PLATFORMS_KEY: ", ".join(platforms), formats.CONTEXT_KEY: recipe.context}
    if recipe.target:
        settings[formats.TARGET_KEY] = recipe.target
    if recipe.git:
        settings[formats.GIT_KEY] = "yes"
    if flags := input_flags(recipe.build_flags):
        settings[formats.BUILD_FLAGS_KEY] = shlex.join(flags)
    if recipe.written.secrets:
        settings[formats.SECRETS_KEY] = " ".join(sorted(recipe.written.secrets))
    for name, source in (recipe.contexts | recipe.stand_ins).items():
        settings[formats.NAMED_CONTEXT_KEY.format(name=name)] = source
    return settings | {key: recipe.args_for(platform)[name] for key, name, platform in _arg_keys(recipe, platforms)}


def written_settings(recipe: Recipe, platforms: Collection[str]) -> dict[str, str]:
    """Return what to store and show for the settings that hold a value from the environment."""
    if not recipe.written.variables:
        return {}
    written = {key: recipe.written_argument(name, platform) for key, name, platform in _arg_keys(recipe, platforms)}
    written[formats.BUILD_FLAGS_KEY] = shlex.join(input_flags(recipe.written.build_flags))
    real = recipe_settings(recipe, platforms)
    return {key: text for key, text in written.items() if text != real.get(key, text)}


def with_values(item: ImagePlan, recipe: Recipe | None) -> ImagePlan:
    """Return a plan's image with this machine's values in the place of `${NAME}`. They must be the planner's."""
    if item.action != Action.BUILD or not item.own_hash or not recipe:  # a plan without that hash has the values
        return item
    settings = item.settings | recipe_settings(recipe, item.platforms)
    written = written_settings(recipe, item.platforms)
    if not own_hash(settings, item.files_hash).startswith(item.own_hash):
        uses = ENVIRONMENT.finditer(" ".join([*item.settings.values(), *written.values()]))
        variables = " or ".join(sorted({use[0] for use in uses})) or "a variable that its recipe reads"
        raise UsageError(
            f"{item.name}: the value of {variables} is not what the plan was made with",
            "give every stage the same variables as the plan, or plan again",
            recipe.at("args"),
        )
    args = {platform: recipe.args_for(platform) for platform in item.platforms}
    return replace(item, args=args, settings=settings, written=written)


def private_arguments(recipe: Recipe, platform: str) -> dict[str, str]:
    """Return the arguments that may hold a secret, each with the variable that gives it."""
    found = {
        name: recipe.written.private_in(recipe.written_argument(name, platform)) for name in recipe.args_for(platform)
    }
    return {name: variables[0] for name, variables in found.items() if variables}


def require_unrecorded(recipe: Recipe, platform: str, recorded: Collection[str]) -> None:
    """Refuse a private value that BuildKit would publish. It writes the `recorded` arguments into the history."""
    flags = " ".join(input_flags(recipe.written.build_flags))
    found = [
        (variable, "build_flags", "NAME", "its labels or provenance") for variable in recipe.written.private_in(flags)
    ]
    for name, variable in private_arguments(recipe, platform).items():
        if name in recorded:
            found.append((variable, "args", name, f"its history, since a stage of the image declares ARG {name}"))
        elif _FULL_PROVENANCE.search(" ".join(recipe.build_flags)):
            found.append((variable, "args", name, "its provenance, under mode=max"))
    if found:
        variable, key, name, where = found[0]
        raise Refusal(
            f"the value of ${{{variable}}} would be published with the image, in {where}",
            f"pass it as 'secrets: id={name},env={variable}'. If it is no secret, write the value in the INI; "
            f"or give a default, as in ${{NAME:-VALUE}}, under a name that is not like a key's or a password's",
            recipe.at(key),
        )


def _arg_keys(recipe: Recipe, platforms: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Yield each build argument's key in the fingerprint's settings, with its name and its platform."""
    by_platform = {platform: recipe.args_for(platform) for platform in platforms}
    for platform, args in by_platform.items():
        for name, value in args.items():
            is_shared = all(other.get(name) == value for other in by_platform.values())
            key = formats.ARGUMENT_KEY if is_shared else formats.PLATFORM_ARGUMENT_KEY
            yield key.format(name=name, platform=platform), name, platform
