"""The variants of a recipe: the product of `cuda` and each `matrix.AXIS`, less what `exclude` rules out."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Collection

from pinbot.core.config.fields import Fields
from pinbot.core.cuda import short_cuda
from pinbot.core.oci.platforms import normalize_platform
from pinbot.errors import UsageError, suggest
from pinbot.util import limits

_RESERVED = ("cuda", "cu", "name", "dashed", "stamp", "image", "out", "platform")

Axes = dict[str, list[str]]


def variants(fields: Fields, own_keys: Collection[str]) -> list[dict[str, str]]:
    """A rule or an `args.VALUE` that can never apply is a typo, unless it came with a template that others use."""
    axes = _axes(fields)
    for key in own_keys:
        if key.startswith("args."):
            _require_selector(fields, key, axes)
    rules = _rules(fields)
    if "exclude" in own_keys:
        _require_terms(fields, rules, axes)
    every = (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
    if not (kept := [variant for variant in every if not any(_covers(rule, variant) for rule in rules)]):
        raise fields.error("exclude", "the rules leave no image", "loosen them; to pause an image, use 'hold'")
    return kept


def _axes(fields: Fields) -> Axes:
    axes = {}
    if versions := fields.words("cuda", r"\d{1,2}\.\d{1,2}(\.\d+)?", "CUDA versions such as 12.4, 13.0"):
        axes["cuda"] = versions
    for axis in fields.family("matrix"):
        key = f"matrix.{axis}"
        if axis in _RESERVED or not axis.isidentifier():
            raise fields.error(key, f"'{axis}' cannot name an axis", "choose another name")
        axes[axis] = fields.words(key)
        if not axes[axis]:
            raise fields.error(key, "the axis has no values", "list them, or delete the key")
    if math.prod(map(len, axes.values())) > limits.VARIANTS_PER_RECIPE:
        raise UsageError(
            f"[{fields.section.title}] expands to more than {limits.VARIANTS_PER_RECIPE} images",
            "shorten its axes",
            fields.section.place,
        )
    return axes


def _rules(fields: Fields) -> list[dict[str, str]]:
    rules = []
    for line in fields.lines("exclude"):
        terms = [term.partition("=") for term in re.sub(r"\s*=\s*", "=", line.lower()).replace(",", " ").split()]
        rules.append(rule := {axis: value for axis, _, value in terms})
        if len(rule) < len(terms):
            raise fields.error("exclude", f"'{line}' names an axis twice", "write one rule a line")
    return rules


def _covers(rule: dict[str, str], variant: dict[str, str]) -> bool:
    return all(axis in variant and variant[axis].lower() == value for axis, value in rule.items())


def _require_terms(fields: Fields, rules: list[dict[str, str]], axes: Axes) -> None:
    known = {f"{axis}={value.lower()}" for axis, values in axes.items() for value in values}
    for term in (f"{axis}={value}" for rule in rules for axis, value in rule.items()):
        if term not in known:
            raise fields.error("exclude", f"nothing has {term}", suggest(term, known))


def _require_selector(fields: Fields, key: str, axes: Axes) -> None:
    selector, platforms = key.removeprefix("args."), fields.platforms("platforms")
    known = [value.lower() for values in axes.values() for value in values]
    known += [short_cuda(version) for version in axes.get("cuda", ())]
    # Without `platforms`, the pinned image decides which there are.
    applies = (not platforms or normalize_platform(selector) in platforms) if "/" in selector else selector in known
    if not applies:
        raise fields.error(key, f"no platform or axis has the value '{selector}'", suggest(selector, known + platforms))
