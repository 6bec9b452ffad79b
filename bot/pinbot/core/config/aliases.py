"""The key `aliases`: moving tags in production, each of one image."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from pinbot.core import formats
from pinbot.core.config.axes import Rule, Variant, parse_rule, rule_matches
from pinbot.core.config.fields import unquote
from pinbot.core.config.recipe_fields import RecipeFields, axis_key
from pinbot.core.oci.reference import TAG, Reference, Repository
from pinbot.core.oci.tags import STAMP, has_order, shape_of
from pinbot.errors import UsageError, suggest

if TYPE_CHECKING:
    from pinbot.core.config.recipes import Recipe

_IF = re.compile(r"(?<![^\s,])if(?!\S)", re.IGNORECASE)
_HELP = "write tags, then any condition: 'latest if cuda=13.0 py=3.13'"


class Alias(NamedTuple):
    repository: Repository
    tag: str

    @classmethod
    def of(cls, reference: Reference) -> Alias:
        return cls(reference.repository, reference.tag)


class _Line(NamedTuple):
    templates: list[str]
    rule: Rule  # empty for every variant


def read_aliases(fields: RecipeFields, variant: Variant) -> list[str]:
    """One variant's, with their placeholders still in them."""
    lines = [_parse(fields, line) for line in fields.lines("aliases")]
    return [template for line in lines if rule_matches(line.rule, variant.values) for template in line.templates]


def require_conditions(fields: RecipeFields, variants: list[Variant]) -> None:
    """A condition that no variant meets is a typo. As with `exclude`, a template's is not held to this."""
    for written, keys in fields.lines_by_axes("aliases"):
        # A query that uses an axis gives a condition for each of its values.
        groups: dict[str, list[Variant]] = defaultdict(list)
        for variant in variants:
            groups[repr(_on_axes(variant.values, keys))].append(variant)
        conditions = [
            (_parse(fields, line).rule, group)
            for group in groups.values()
            for line in fields.of_variant(*group[0]).spread("aliases", written)
        ]
        meant = [(rule, group) for rule, group in conditions if rule_matches(_on_axes(rule, keys), group[0].values)]
        for rule, group in meant or conditions:
            _require_met(fields, rule, group)


def _on_axes(values: Mapping[str, str], keys: set[str]) -> dict[str, str]:
    return {axis: value for axis, value in values.items() if axis_key(axis) in keys}


def _require_met(fields: RecipeFields, rule: Rule, variants: list[Variant]) -> None:
    if any(rule_matches(rule, variant.values) for variant in variants):
        return
    known = {f"{axis}={value.lower()}" for each in variants for axis, value in each.values.items() if axis != "cu"}
    terms = [f"{axis}={value}" for axis, value in rule.items()]
    unknown = [term for term in terms if term not in known]
    if unknown:
        raise fields.error("aliases", f"nothing has {unknown[0]}", suggest(unknown[0], known))
    raise fields.error("aliases", f"no image has {' '.join(terms)}", "choose a variant that 'exclude' leaves in")


def require_alias(recipe: Recipe, tag: str, placeholders: Mapping[str, str]) -> None:
    """Takes an alias that has been filled in."""
    unknown = re.search(r"\{(\w*)\}", tag)
    if "{stamp}" in tag.lower() or re.search(STAMP, tag):
        problem, help = "could be a build's tag", "leave the stamp out: a build's tag is never moved"
    elif unknown:
        problem, help = f"has an unknown {unknown[0]}", suggest(unknown[1], placeholders)
    elif not re.fullmatch(TAG, tag):
        problem, help = "is not a tag", f"use letters, digits, '_', '.' and '-', and no repository; {_HELP}"
    elif tag.startswith(formats.OWN_TAG_PREFIXES):
        problem, help = (
            "could be one of pinbot's own tags",
            f"start it with none of {', '.join(formats.OWN_TAG_PREFIXES)}",
        )
    else:
        return
    raise UsageError(f"the alias '{tag}' of {recipe.name} {problem}", help, recipe.at("aliases"))


def owners_of_aliases(
    recipes: Mapping[str, Recipe], productions: Mapping[str, str], pinned: Mapping[str, Reference]
) -> dict[Alias, str]:
    """The image of each alias. `productions` has the repository of each image that has aliases."""
    pin_of = {(pin.repository, _kind_of(pin.tag or pin.version)): name for name, pin in pinned.items() if productions}
    owners: dict[Alias, str] = {}
    for name, production in productions.items():
        recipe = recipes[name]
        for tag in recipe.aliases:
            alias = Alias.of(Reference(production, tag))
            other = owners.setdefault(alias, name)
            if other != name:
                raise UsageError(
                    f"{other} and {name} both have the alias {production}:{tag}",
                    "put an axis in it, as in 'cuda{cuda}', or give it to one of them, as in 'latest if cuda=13.0'",
                    recipe.at("aliases"),
                )
            pin = pin_of.get((alias.repository, _kind_of(tag)))
            if pin:
                raise UsageError(
                    f"the alias '{tag}' of {name} could be a pinned tag: {pin} is pinned to {pinned[pin].label}",
                    "a pinned tag is never moved: choose another alias, or pin a tag that stays",
                    recipe.at("aliases"),
                )
    return owners


def _kind_of(tag: str) -> str:
    """A pin that is 1.2 today was 1.1 in an earlier commit, and will be 1.3."""
    return shape_of(tag) if has_order(tag) else tag


def _parse(fields: RecipeFields, line: str) -> _Line:
    tags, *conditions = _IF.split(line)
    templates = [unquote(word) for word in tags.replace(",", " ").split()]
    rule = parse_rule(fields, "aliases", conditions[0].strip()) if conditions else {}
    is_sound = bool(rule) and all(rule.values()) and len(conditions) == 1
    has_comment = any(word.startswith(("#", ";")) for word in templates)
    if not templates or has_comment or (conditions and not is_sound):
        raise fields.error("aliases", f"cannot use '{line}'", _HELP)
    return _Line(templates, rule)
