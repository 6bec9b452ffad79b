"""`KEY.VALUE`: what a recipe adds for one platform, or for one value of an axis."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinbot.core.config.axes import Variant
from pinbot.core.config.checks import Runner, named, runner_for
from pinbot.core.config.file_uses import Origin
from pinbot.core.config.recipe_fields import RecipeFields
from pinbot.core.oci.platforms import ARCHITECTURES, names_for, normalize_platform
from pinbot.errors import suggest

# A `{word}` is another program's after `$` or `%`, and inside other braces, as in JSON or a template.
_UNFILLED = re.compile(r"\{[^{}]*+\{.*|(?<![$%])(\\)?\{([A-Za-z_]\w*)\}")


class Arguments(NamedTuple):
    shared: dict[str, str]
    by_platform: dict[str, dict[str, str]]
    origins: list[Origin]


class Listed(NamedTuple):
    items: list[str]  # of all platforms
    platforms: dict[str, list[str]]  # for the items that only some platforms have


def platform_of(key: str) -> str:
    """Empty for a key that holds on every platform."""
    selector = key.partition(".")[2]
    return normalize_platform(selector) if "/" in selector else ""


class Selected:
    """The keys that apply to one variant."""

    def __init__(self, fields: RecipeFields, variant: Variant, platforms: list[str]) -> None:
        self._fields = fields
        self._variant = variant
        self._platforms = platforms

    def arguments(self, layers: Sequence[RecipeFields]) -> Arguments:
        """They merge by name, through the templates and then the selectors."""
        cuda = self._variant.values.get("cuda")
        found = {"": {"CUDA_VERSION": cuda} if cuda else {}}
        of_cuda = [each._replace(argument="CUDA_VERSION") for each in self._variant.origins if each.key == "cuda"]
        origins = {("", "CUDA_VERSION"): of_cuda}
        sources: dict[tuple[str, str], tuple[RecipeFields, str]] = {}
        for key in ("args", *self._of_axes("args"), *self._of_platforms("args")):
            platform = platform_of(key)
            args = found.setdefault(platform, {})
            for layer in layers:
                for name, value in layer.assignments(key).items():
                    args[name], sources[platform, name] = value, (layer, key)
                    origins[platform, name] = [
                        each for each in layer.origins if (each.key, each.argument) == (key, name)
                    ]
        for (platform, name), (layer, key) in sources.items():
            found[platform][name] = self._without_placeholders(layer, key, name, found[platform][name])
        shared = found.pop("")
        return Arguments(shared, found, [origin for some in origins.values() for origin in some])

    def listed(self, family: str, read: Callable[[str], list[str]]) -> Listed:
        """The key's own list, and what its selectors add to that."""
        shared = [item for key in (family, *self._of_axes(family)) for item in read(key)]
        platforms: dict[str, list[str]] = {}
        for key in filter(self._is_built, self._of_platforms(family)):
            for item in read(key):
                if item not in shared:
                    platforms.setdefault(item, []).append(platform_of(key))
        return Listed(list(dict.fromkeys([*shared, *platforms])), platforms)

    def runners(self, known: Mapping[str, Runner]) -> list[Runner]:
        """Those of platforms come before those of axes, and of these the last key's comes first."""

        def read(key: str) -> list[Runner]:
            return [known[name] for name in named(self._fields, key, "runner", known)]

        chosen = []
        for key in filter(self._is_built, self._of_platforms("runner")):
            platform, runners = platform_of(key), read(key)
            runner = runner_for(runners, platform)
            if runner:
                chosen.append(replace(runner, platforms=[platform]))
            elif runners:
                problem = f"[runner {runners[0].name}] does not serve {platform}"
                raise self._fields.error(key, problem, "add that to its 'platform', or name another runner")
        return chosen + [runner for key in reversed(self._of_axes("runner")) for runner in read(key)]

    def _without_placeholders(self, layer: RecipeFields, key: str, name: str, value: str) -> str:
        """Return an argument's value with escaped braces unescaped. Refuse a `{word}` that no axis has filled."""

        def unescaped(use: re.Match[str]) -> str:
            if not use[2] or use[0] not in layer.written(key):  # a data file or the environment may have given it
                return use[0]
            if use[1]:
                return use[0][1:]
            word, axes = use[2], self._variant.values
            help = suggest(word, axes) if axes else f"add its values, as 'matrix.{word}: …'"
            help = f"for those very characters, write \\{use[0]}; else, {help}"
            raise layer.error(key, f"{name} has {use[0]}, which is no axis of this image", help)

        return _UNFILLED.sub(unescaped, value)

    def _of_axes(self, family: str) -> list[str]:
        values = {value.lower() for value in self._variant.values.values()}
        return [f"{family}.{each}" for each in self._fields.family(family) if each in values]

    def _of_platforms(self, family: str) -> list[str]:
        keys = [f"{family}.{each}" for each in self._fields.family(family) if "/" in each]
        for key in keys:
            if (arch := f"{platform_of(key)}/".split("/")[1]) not in ARCHITECTURES:
                raise self._fields.error(key, f"'{arch}' is not an architecture", suggest(arch, ARCHITECTURES))
        return keys

    def _is_built(self, key: str) -> bool:
        """A template may have keys for platforms that this image lacks."""
        return not self._platforms or any(platform_of(key) in names_for(each) for each in self._platforms)
