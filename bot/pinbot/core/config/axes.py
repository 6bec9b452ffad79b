"""A recipe's variants: the product of its axes less `exclude`, and the `KEY.VALUE` keys that apply to each."""

import graphlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinbot.core.config import bake_call
from pinbot.core.config.arguments import COMMIT, USE, with_uses_filled
from pinbot.core.config.checks import Runner, runner_for, section_names
from pinbot.core.config.recipe_fields import Origin, RecipeFields, axes_in, axis_key
from pinbot.core.cuda import short_cuda
from pinbot.core.oci.platforms import ARCHITECTURES, names_for, normalize_platform
from pinbot.errors import UsageError, suggest
from pinbot.util import limits
from pinbot.util.grouping import grouped
from pinbot.util.parallel import parallel_map

_RESERVED = ("cuda", "cu", "name", "dashed", "stamp", "image", "out", "platform")

Rule = dict[str, str]


# A `{word}` is another program's after `$` or `%`, and inside other braces, as in JSON or a template.
_UNFILLED = re.compile(r"\{[^{}]*+\{.*|(?<![$%])(\\)?\{([A-Za-z_]\w*)\}")


class Variant(NamedTuple):
    values: dict[str, str]  # of its axes, and `cu`
    origins: list[Origin]


def variants(fields: RecipeFields, own_keys: Collection[str]) -> list[Variant]:
    """Return the variants that `exclude` leaves.

    A rule or selector among `own_keys` that can never apply is refused as a typo. One from a template may be meant for
    another recipe.
    """
    every = _all_variants(fields)
    rules = _exclude_rules(fields, every, must_apply="exclude" in own_keys)
    kept = [variant for variant in every if not any(rule_matches(rule, variant.values) for rule in rules)]
    if not kept:
        raise fields.error("exclude", "the rules leave no image", "loosen them; to pause an image, use 'hold'")
    _require_selectors(fields, own_keys, every)
    return kept


def _all_variants(fields: RecipeFields) -> list[Variant]:
    product = [Variant({}, [])]
    for axis in _ordered_axes(fields):
        if axis in _bake_axis(fields):  # its calls are slow, and their answers are kept
            parallel_map(lambda each: bake_call.target_names(fields.of_variant(each.values)), product, jobs=4)
        grown: list[Variant] = []
        for variant in product:
            grown += _expand_along(axis, fields.of_variant(variant.values), variant)
            if len(grown) > limits.VARIANTS_PER_RECIPE:
                problem = f"[{fields.section.title}] expands to more than {limits.VARIANTS_PER_RECIPE} images"
                raise UsageError(problem, "shorten its axes", fields.section.place)
        product = grown
    return product


def _ordered_axes(fields: RecipeFields) -> list[str]:
    """Return the axes as they are written, but each after those that its queries use."""
    axes = fields.family("matrix")
    for axis in axes:
        if axis in _RESERVED or not axis.isidentifier():
            raise fields.error(f"matrix.{axis}", f"'{axis}' cannot name an axis", "choose another name")
    if fields.expanded("cuda").strip(" \n,\"'"):
        axes.insert(0, "cuda")

    order = graphlib.TopologicalSorter(dict.fromkeys(axes, ()))
    for axis in axes:
        used = axes_in(fields.uses(axis_key(axis)))
        order.add(axis, *(other for other in axes if axis_key(other) in used))
    try:
        return [*order.static_order(), *_bake_axis(fields)]
    except graphlib.CycleError as error:
        cycle = error.args[1]
        problem = f"axes depend on each other: {' -> '.join(cycle)}"
        raise fields.error(axis_key(cycle[0]), problem, "let one of the queries do without an axis") from None


def _bake_axis(fields: RecipeFields) -> list[str]:
    """Return the axis of bake's targets, if there is one. It comes last, since `bake_env` may use the others."""
    if fields.raw("bake") and bake_call.AXIS in fields.family("matrix"):
        raise fields.error("matrix.target", "with 'bake', {target} is its target", "choose another name")
    if fields.raw("bake_env") and not fields.raw("bake"):
        raise fields.error("bake_env", "there is no 'bake' to read it", "build arguments go in 'args'")
    return [bake_call.AXIS] if fields.raw("bake") else []


def _expand_along(axis: str, fields: RecipeFields, variant: Variant) -> list[Variant]:
    """Return the variant once for each value of another axis."""
    key = axis_key(axis)
    if axis == "cuda":
        versions = fields.words(key, r"\d{1,2}\.\d{1,2}(\.\d+)?", "CUDA versions such as 12.4, 13.0")
        added = [{"cuda": version, "cu": short_cuda(version)} for version in versions]
    elif axis in _bake_axis(fields):
        added = [{axis: name} for name in bake_call.target_names(fields)]
    else:
        added = [{axis: value} for value in fields.words(key)]
    if not added:
        raise fields.error(key, "the axis has no values", "list them, or delete the key")

    def origins(value: str) -> list[Origin]:
        exact = [origin for origin in fields.origins if origin.value == value]
        return exact or [origin for origin in fields.origins if origin.value in value or value in origin.value.split()]

    most = added[: limits.VARIANTS_PER_RECIPE + 1]
    return [Variant(variant.values | values, variant.origins + origins(values[axis])) for values in most]


def _exclude_rules(fields: RecipeFields, every: list[Variant], *, must_apply: bool) -> list[Rule]:
    """Return the rules of `exclude`. With `must_apply`, refuse one that names an unknown axis or, inline, value."""
    axes = {axis for variant in every for axis in variant.values} - {"cu"}
    rules = []
    for written in fields.rules("exclude"):
        rule = parse_rule(fields, "exclude", written) if isinstance(written, str) else written
        if must_apply and isinstance(written, str):
            require_known_terms(fields, "exclude", rule, every)
        # Other tools keep a file's rules, which may outlive a value. But their axes must be ours.
        if must_apply and (unknown := [axis for axis in rule if axis not in axes]):
            help = f"rename the keys in the query, as in [].{{AXIS: KEY}}; {suggest(unknown[0], axes)}"
            raise fields.error("exclude", f"there is no axis '{unknown[0]}'", help)
        rules.append(rule)
    return rules


def require_known_terms(fields: RecipeFields, key: str, rule: Rule, among: list[Variant]) -> None:
    """Refuse a rule with an `axis=value` that none of these variants has."""
    for axis, value in rule.items():
        if not any(rule_matches({axis: value}, variant.values) for variant in among):
            known = {f"{a}={v.lower()}" for variant in among for a, v in variant.values.items() if a != "cu"}
            raise fields.error(key, f"nothing has {axis}={value}", suggest(f"{axis}={value}", known))


def parse_rule(fields: RecipeFields, key: str, line: str) -> Rule:
    """Parse a line such as `cuda=13.0 py=3.13`."""
    terms = [term.partition("=") for term in re.sub(r"\s*=\s*", "=", line.lower()).replace(",", " ").split()]
    rule = {axis: value for axis, _, value in terms}
    if len(rule) < len(terms):
        raise fields.error(key, f"'{line}' names an axis twice", "write one rule a line")
    return rule


def rule_matches(rule: Rule, values: Mapping[str, str]) -> bool:
    return all(axis != "cu" and values.get(axis, " ").lower() == value for axis, value in rule.items())


def _require_selectors(fields: RecipeFields, own_keys: Collection[str], every: list[Variant]) -> None:
    """Refuse a `KEY.VALUE` whose value no axis or platform has."""
    keys = [key for key in own_keys if "." in key and not key.startswith("matrix.")]
    if not keys:
        return
    values = sorted({value.lower() for variant in every for value in variant.values.values()})
    deciding = every if fields.uses("platforms") or fields.family("platforms") else every[:1]
    lists = [read_platforms(fields.of_variant(variant.values)) for variant in deciding]
    platforms = sorted({name for listed in lists for each in listed for name in names_for(each)}) if all(lists) else []
    for key in keys:
        selector = key.partition(".")[2]
        # Without `platforms`, the pinned image decides which there are.
        applies = (
            (not platforms or normalize_platform(selector) in platforms) if "/" in selector else selector in values
        )
        if not applies:
            problem = f"no platform or axis has the value '{selector}'"
            raise fields.error(key, problem, suggest(selector, values + platforms))


def read_platforms(fields: RecipeFields) -> list[str]:
    """Return a variant's platforms: those of the last `platforms.VALUE` that applies, or else of `platforms`."""
    for selector in fields.family("platforms"):
        if "/" in selector:
            raise fields.error(f"platforms.{selector}", "a platform cannot choose platforms", "name an axis's value")
    return fields.platforms(["platforms", *_axis_keys(fields, "platforms")][-1])


def _axis_keys(fields: RecipeFields, family: str) -> list[str]:
    values = {value.lower() for value in fields.axes.values()}
    return [f"{family}.{each}" for each in fields.family(family) if each in values]


def platform_of(key: str) -> str:
    """Return the platform in a key such as `args.linux/arm64`, or "" for a key that holds on all."""
    selector = key.partition(".")[2]
    return normalize_platform(selector) if "/" in selector else ""


class Selectors:
    """Reads a key together with those of its `KEY.VALUE` forms that apply to one variant."""

    def __init__(self, fields: RecipeFields, platforms: list[str], baked: Mapping[str, str]) -> None:
        """`baked` are the arguments that the variant's bake target gives."""
        self._fields = fields
        self._baked = baked
        self._platforms = platforms

    def arguments(self, layers: Sequence[RecipeFields]) -> tuple[dict[str, dict[str, str]], list[Origin]]:
        """Return the merged build arguments by platform ("" for all), and their origins. Later layers win."""
        winners = {
            (platform_of(key), name): (layer, key, value)
            for key in ("args", *_axis_keys(self._fields, "args"), *self._platform_keys("args"))
            for layer in layers
            for name, value in layer.assignments(key).items()
        }
        cuda = self._fields.axes.get("cuda")
        args = {"": {"CUDA_VERSION": cuda} if cuda else {}}
        of_cuda = [origin for origin in self._fields.axis_origins if origin.key == "cuda"]
        origins = [] if ("", "CUDA_VERSION") in winners else [old._replace(argument="CUDA_VERSION") for old in of_cuda]
        names = {*self._baked, *args[""], *(name for _, name in winners)}
        for (platform, name), (layer, key, value) in winners.items():
            args.setdefault(platform, {})[name] = self._with_marks(layer, key, name, value, names)
            origins += [origin for origin in layer.origins if (origin.key, origin.argument) == (key, name)]

        def error(platform: str, name: str, problem: str, help: str) -> UsageError:
            layer, key, _ = [winners[each, name] for each in ("", *names_for(platform)) if (each, name) in winners][-1]
            return layer.error(key, f"{name} {problem}", help)

        return with_uses_filled(args, self._platforms, self._baked, error), origins

    def listed(self, family: str, read: Callable[[str], list[str]]) -> tuple[list[str], dict[str, list[str]]]:
        """Return the items of the keys `family` and `family.VALUE`, and the platforms of those that only some have."""
        shared = [item for key in (family, *_axis_keys(self._fields, family)) for item in read(key)]
        keys = filter(self._is_built, self._platform_keys(family))
        platforms = grouped((item, platform_of(key)) for key in keys for item in read(key) if item not in shared)
        return list(dict.fromkeys([*shared, *platforms])), platforms

    def runners(self, known: Mapping[str, Runner]) -> list[Runner]:
        """Return the runners that selectors name, best first: by platform, then by axis from the last key up."""

        def read(key: str) -> list[Runner]:
            return [known[name] for name in section_names(self._fields, key, "runner", known)]

        chosen = []
        for key in filter(self._is_built, self._platform_keys("runner")):
            platform, runners = platform_of(key), read(key)
            runner = runner_for(runners, platform)
            if runner:
                chosen.append(replace(runner, platforms=[platform]))
            elif runners:
                problem = f"[runner {runners[0].name}] does not serve {platform}"
                raise self._fields.error(key, problem, "add that to its 'platform', or name another runner")
        return chosen + [runner for key in reversed(_axis_keys(self._fields, "runner")) for runner in read(key)]

    def _with_marks(self, layer: RecipeFields, key: str, name: str, value: str, arguments: Collection[str]) -> str:
        """Return an argument's value, unescaped, with its uses of the commit and of arguments marked. Refuse others."""

        def unescaped(use: re.Match[str]) -> str:
            if not use[2] or use[0] not in layer.written(key):  # a data file or the environment may have given it
                return use[0]
            if use[1]:
                return use[0][1:]
            word, axes = use[2], self._fields.axes
            if word == "commit" or word in arguments:
                return COMMIT if word == "commit" else USE.format(name=word)
            help = suggest(word, [*axes, *arguments]) if axes else f"add its values, as 'matrix.{word}: …'"
            help = f"for those very characters, write \\{use[0]}; else, {help}"
            raise layer.error(key, f"{name} has {use[0]}, which is no axis or argument of this image", help)

        return _UNFILLED.sub(unescaped, value)

    def _platform_keys(self, family: str) -> list[str]:
        keys = [f"{family}.{each}" for each in self._fields.family(family) if "/" in each]
        for key in keys:
            if (arch := f"{platform_of(key)}/".split("/")[1]) not in ARCHITECTURES:
                raise self._fields.error(key, f"'{arch}' is not an architecture", suggest(arch, ARCHITECTURES))
        return keys

    def _is_built(self, key: str) -> bool:
        """Return whether the image is built for a key's platform. A template may have keys for others."""
        return not self._platforms or any(platform_of(key) in names_for(each) for each in self._platforms)
