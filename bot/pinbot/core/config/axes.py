"""The variants of a recipe: the product of `cuda` and each `matrix.AXIS`, less what `exclude` rules out."""

from __future__ import annotations

import graphlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinbot.core.config.checks import Runner, runner_for, section_names
from pinbot.core.config.recipe_fields import Origin, RecipeFields, axes_in, axis_key
from pinbot.core.cuda import short_cuda
from pinbot.core.oci.platforms import ARCHITECTURES, names_for, normalize_platform
from pinbot.errors import UsageError, suggest
from pinbot.util import limits

SELECTABLE = ("args", "cuda_archs", "checks", "runner")  # the keys that take a `.VALUE`

_RESERVED = ("cuda", "cu", "name", "dashed", "stamp", "image", "out", "platform")

Rule = dict[str, str]


# A `{word}` is another program's after `$` or `%`, and inside other braces, as in JSON or a template.
_UNFILLED = re.compile(r"\{[^{}]*+\{.*|(?<![$%])(\\)?\{([A-Za-z_]\w*)\}")


class Variant(NamedTuple):
    values: dict[str, str]  # of its axes, and `cu`
    origins: list[Origin]


class Arguments(NamedTuple):
    shared: dict[str, str]
    by_platform: dict[str, dict[str, str]]
    origins: list[Origin]


class SelectedItems(NamedTuple):
    items: list[str]  # of all platforms
    platforms: dict[str, list[str]]  # for the items that only some platforms have


def variants(fields: RecipeFields, own_keys: Collection[str]) -> list[Variant]:
    """A rule that can never apply is a typo, unless it came with a template that others use."""
    every = _product(fields)
    rules = _rules(fields, every, must_apply="exclude" in own_keys)
    kept = [variant for variant in every if not any(rule_matches(rule, variant.values) for rule in rules)]
    if not kept:
        raise fields.error("exclude", "the rules leave no image", "loosen them; to pause an image, use 'hold'")
    _require_selectors(fields, own_keys, every)
    return kept


def outgrown_rules(fields: RecipeFields, kept: list[Variant]) -> list[str]:
    """Warnings of a file's rules that name another patch of a version than its axis has, and so no longer apply."""
    written = [rule for rule in fields.rules("exclude") if isinstance(rule, dict)]
    rules = [{axis.lower(): value.lower() for axis, value in rule.items()} for rule in written]
    known = {term for variant in _product(fields) for term in variant.values.items()} if rules else set()
    warnings = set()
    for rule in rules:
        for axis, value in rule.items() - known:
            others = {other: term for other, term in rule.items() if other != axis}
            reached = {variant.values.get(axis, "") for variant in kept if rule_matches(others, variant.values)}
            near = [each for each in reached if each != value and each.split(".")[:2] == value.split(".")[:2]]
            warnings |= {f"exclude: a rule has {axis}={value}, so it does not rule out {each}" for each in near}
    return sorted(warnings)


def _product(fields: RecipeFields) -> list[Variant]:
    product = [Variant({}, [])]
    for axis in _axes(fields):
        grown: list[Variant] = []
        for variant in product:
            grown += _along(axis, fields.of_variant(variant.values), variant)
            if len(grown) > limits.VARIANTS_PER_RECIPE:
                problem = f"[{fields.section.title}] expands to more than {limits.VARIANTS_PER_RECIPE} images"
                raise UsageError(problem, "shorten its axes", fields.section.place)
        product = grown
    return product


def _axes(fields: RecipeFields) -> list[str]:
    """As they are written, but each after those that its queries use."""
    for axis in fields.family("matrix"):
        if axis in _RESERVED or not axis.isidentifier():
            raise fields.error(f"matrix.{axis}", f"'{axis}' cannot name an axis", "choose another name")
    axes = fields.family("matrix")
    if fields.expanded("cuda").strip(" \n,\"'"):
        axes.insert(0, "cuda")

    def needs(axis: str) -> list[str]:
        used = axes_in(fields.uses(axis_key(axis)))
        return [other for other in axes if axis_key(other) in used]

    order = graphlib.TopologicalSorter(dict.fromkeys(axes, ()))
    for axis in axes:
        order.add(axis, *needs(axis))
    try:
        return list(order.static_order())
    except graphlib.CycleError as error:
        cycle = error.args[1]
        problem = f"axes depend on each other: {' -> '.join(cycle)}"
        raise fields.error(axis_key(cycle[0]), problem, "let one of the queries do without an axis") from None


def _along(axis: str, fields: RecipeFields, variant: Variant) -> list[Variant]:
    """The variant, once for each value of another axis."""
    key = axis_key(axis)
    if axis == "cuda":
        versions = fields.words(key, r"\d{1,2}\.\d{1,2}(\.\d+)?", "CUDA versions such as 12.4, 13.0")
        added = [{"cuda": version, "cu": short_cuda(version)} for version in versions]
    else:
        added = [{axis: value} for value in fields.words(key)]
    if not added:
        raise fields.error(key, "the axis has no values", "list them, or delete the key")

    def origins(value: str) -> list[Origin]:
        exact = [origin for origin in fields.origins if origin.value == value]
        return exact or [origin for origin in fields.origins if origin.value in value or value in origin.value.split()]

    most = added[: limits.VARIANTS_PER_RECIPE + 1]
    return [Variant(variant.values | values, variant.origins + origins(values[axis])) for values in most]


def _rules(fields: RecipeFields, every: list[Variant], *, must_apply: bool) -> list[Rule]:
    known = {f"{axis}={value.lower()}" for each in every for axis, value in each.values.items() if axis != "cu"}
    axes = {term.partition("=")[0] for term in known}
    rules = []
    for written in fields.rules("exclude"):
        if isinstance(written, str):
            rule = parse_rule(fields, "exclude", written)
            unknown = [term for axis, value in rule.items() if (term := f"{axis}={value}") not in known]
            if unknown and must_apply:
                raise fields.error("exclude", f"nothing has {unknown[0]}", suggest(unknown[0], known))
        else:
            # Other tools keep a file's rules, which may outlive a value. But their axes must be ours.
            rule = {axis.lower(): value.lower() for axis, value in written.items()}
            unknown = [axis for axis in rule if axis not in axes]
            if unknown and must_apply:
                help = f"rename the keys in the query, as in [].{{AXIS: KEY}}; {suggest(unknown[0], axes)}"
                raise fields.error("exclude", f"there is no axis '{unknown[0]}'", help)
        rules.append(rule)
    return rules


def parse_rule(fields: RecipeFields, key: str, line: str) -> Rule:
    terms = [term.partition("=") for term in re.sub(r"\s*=\s*", "=", line.lower()).replace(",", " ").split()]
    rule = {axis: value for axis, _, value in terms}
    if len(rule) < len(terms):
        raise fields.error(key, f"'{line}' names an axis twice", "write one rule a line")
    return rule


def rule_matches(rule: Rule, values: Mapping[str, str]) -> bool:
    return all(axis != "cu" and values.get(axis, " ").lower() == value for axis, value in rule.items())


def _require_selectors(fields: RecipeFields, own_keys: Collection[str], every: list[Variant]) -> None:
    """A `KEY.VALUE` that can never apply is a typo too."""
    keys = [key for key in own_keys if "." in key and key.partition(".")[0] in SELECTABLE]
    if not keys:
        return
    values = sorted({value.lower() for variant in every for value in variant.values.values()})
    deciding = every if fields.uses("platforms") else every[:1]
    listed = {each for variant in deciding for each in fields.of_variant(variant.values).platforms("platforms")}
    platforms = sorted({name for each in listed for name in names_for(each)})
    for key in keys:
        selector = key.partition(".")[2]
        # Without `platforms`, the pinned image decides which there are.
        applies = (
            (not platforms or normalize_platform(selector) in platforms) if "/" in selector else selector in values
        )
        if not applies:
            problem = f"no platform or axis has the value '{selector}'"
            raise fields.error(key, problem, suggest(selector, values + platforms))


def platform_of(key: str) -> str:
    """Empty for a key that holds on every platform."""
    selector = key.partition(".")[2]
    return normalize_platform(selector) if "/" in selector else ""


class Selectors:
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

    def listed(self, family: str, read: Callable[[str], list[str]]) -> SelectedItems:
        """The key's own list, and what its selectors add to that."""
        shared = [item for key in (family, *self._of_axes(family)) for item in read(key)]
        platforms: dict[str, list[str]] = {}
        for key in filter(self._is_built, self._of_platforms(family)):
            for item in read(key):
                if item not in shared:
                    platforms.setdefault(item, []).append(platform_of(key))
        return SelectedItems(list(dict.fromkeys([*shared, *platforms])), platforms)

    def runners(self, known: Mapping[str, Runner]) -> list[Runner]:
        """Those of platforms come before those of axes, and of these the last key's comes first."""

        def read(key: str) -> list[Runner]:
            return [known[name] for name in section_names(self._fields, key, "runner", known)]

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
