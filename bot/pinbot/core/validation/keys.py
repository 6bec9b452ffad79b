"""What a pass holds for. A key covers all that the gates, or a check, could see."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from pinbot.core import formats
from pinbot.core.config import run_flags
from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.validation import gates

_RULES_REVISION = 1  # raise it when a report that passed may now fail


def of_gates(recipe: Recipe, platform: str, offered: Collection[str], pinned_digest: str) -> str:
    """`offered` holds all of the candidate's platforms."""
    return _key(formats.GATES, gates.definition(recipe, platform), platform, sorted(offered), pinned_digest)


def of_check(
    recipe: Recipe, check: Check, platform: str, tree: str, lacking: Collection[str] | None, pinned_digest: str
) -> str:
    """`tree` stands for the files. `lacking` names the submodules and LFS files that the checkout lacks,
    and is None for a tree that can have none.
    """
    covered: list[object] = [check.name, check.definition, recipe.name, recipe.axes, tree]
    # These count only where they apply, so that a plain check keeps the passes that earlier releases stored.
    flags = recipe.run_flags_for(check)
    if flags != run_flags.DEFAULTS:
        covered.append({"run_flags": flags})
    if lacking is not None:
        covered.append({"lacking": sorted(lacking)})
    if check.results:
        covered.append({"rules": _RULES_REVISION})
    return _key(covered, platform, pinned_digest if check.compares else "")


def of_check_anywhere(recipe: Recipe, check: Check, platform: str, tree: str, pinned_digest: str) -> str:
    """The same on machines whose variables or checkouts differ. No pass counts under it."""
    return _key("anywhere", check.name, recipe.name, platform, tree, pinned_digest if check.compares else "")


def of_pinned_check(
    recipe: Recipe, check: Check, platform: str, tree: str, lacking: Collection[str], where: str
) -> str:
    """For the pinned image's own results. They hold for any candidate, but only on the same kind of machine."""
    return _key("pinned", of_check(recipe, check, platform, tree, lacking, ""), where)


def of_pinned_probe(script: str) -> str:
    return _key("pinned", script)


def of_staging_ci(required_checks: list[str], images: Mapping[str, str], tree: str) -> str:
    return _key(formats.STAGING_CI, required_checks, images, tree)


def _key(*covered: object) -> str:
    return hash_of([formats.EVIDENCE.version, *covered])
