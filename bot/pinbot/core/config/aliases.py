"""The key `aliases`: moving tags in production, each of one image."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.config.axes import Rule, Variant, parse_rule, require_known_terms, rule_matches
from pinbot.core.config.fields import unquote
from pinbot.core.config.recipe_fields import RecipeFields, axis_key
from pinbot.core.oci.reference import TAG, Repository
from pinbot.core.oci.tags import STAMP
from pinbot.errors import Place, UsageError, suggest
from pinbot.util.grouping import grouped

_IF = re.compile(r"(?<![^\s,])if(?!\S)", re.IGNORECASE)
_HELP = "write tags, then any condition: 'latest if cuda=13.0 py=3.13'"


class Alias(NamedTuple):
    repository: Repository
    tag: str


def read_aliases(fields: RecipeFields, key: str) -> list[str]:
    """Return one variant's aliases, with their placeholders still in them."""
    lines = [_parse_line(fields, line) for line in fields.lines(key)]
    return [template for templates, rule in lines if rule_matches(rule, fields.axes) for template in templates]


def require_conditions_met(fields: RecipeFields, variants: list[Variant]) -> None:
    """Refuse an alias whose `if` no variant meets, which is a typo."""
    for written, keys in fields.lines_by_axes("aliases"):
        # A query that uses an axis gives a condition for each of its values.
        groups = grouped((repr(_only_axes(variant.values, keys)), variant) for variant in variants)
        conditions = [
            (_parse_line(fields, line)[1], group)
            for group in groups.values()
            for line in fields.of_variant(*group[0]).spread("aliases", written)
        ]
        meant = [(rule, group) for rule, group in conditions if rule_matches(_only_axes(rule, keys), group[0].values)]
        for rule, group in meant or conditions:
            require_known_terms(fields, "aliases", rule, group)
            if not any(rule_matches(rule, variant.values) for variant in group):
                terms = " ".join(map("=".join, rule.items()))
                raise fields.error("aliases", f"no image has {terms}", "choose a variant that 'exclude' leaves in")


def _only_axes(values: Mapping[str, str], keys: set[str]) -> dict[str, str]:
    return {axis: value for axis, value in values.items() if axis_key(axis) in keys}


def require_valid_alias(tag: str, image: str, placeholders: Mapping[str, str], place: Place) -> None:
    """Refuse a filled-in alias that is no tag, or could be a build's tag or one of pinbot's own."""
    unknown = re.search(r"\{(\w*)\}", tag)
    if "{stamp}" in tag.lower() or re.search(STAMP, tag):
        problem, help = "could be a build's tag", "leave the stamp out: a build's tag is never moved"
    elif unknown:
        problem, help = f"has an unknown {unknown[0]}", suggest(unknown[1], placeholders)
    elif not re.fullmatch(TAG, tag):
        problem, help = "is not a tag", f"use letters, digits, '_', '.' and '-', and no repository; {_HELP}"
    elif tag.startswith(formats.OWN_TAG_PREFIXES):
        prefixes = ", ".join(formats.OWN_TAG_PREFIXES)
        problem, help = "could be one of pinbot's own tags", f"start it with none of {prefixes}"
    else:
        return
    raise UsageError(f"the alias '{tag}' of {image} {problem}", help, place)


def _parse_line(fields: RecipeFields, line: str) -> tuple[list[str], Rule]:
    """Return a line's tags, and the rule after its `if`, which is empty if there is none."""
    tags, *conditions = _IF.split(line)
    templates = [unquote(word) for word in tags.replace(",", " ").split()]
    rule = parse_rule(fields, "aliases", conditions[0].strip()) if conditions else {}
    is_sound = bool(rule) and all(rule.values()) and len(conditions) == 1
    has_comment = any(word.startswith(("#", ";")) for word in templates)
    if not templates or has_comment or (conditions and not is_sound):
        raise fields.error("aliases", f"cannot use '{line}'", _HELP)
    return templates, rule
