"""What a pass holds for. A key covers all that the gates, or a check, could see."""

from collections.abc import Collection, Iterable, Mapping

from pinbot.core import formats
from pinbot.core.config.checks import NO_RULE, Check
from pinbot.core.config.config import Config
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.validation import gates

_RULES_REVISION = 3  # raise it when a check that passed may now fail


def of_gates(recipe: Recipe, platform: str, offered: Collection[str], pinned_digest: str) -> str:
    """Return the key of the gates' evidence. `offered` holds all of the candidate's platforms."""
    return _key(formats.GATES, gates.definition(recipe, platform), platform, sorted(offered), pinned_digest)


def of_check(recipe: Recipe, check: Check, platform: str, tree: str, pinned_digest: str) -> str:
    """Return the key of a check's evidence. `tree` is the hash of the files that it runs on."""
    flags = recipe.run_flags_for(check)
    covered = [_RULES_REVISION, check.name, check.definition, recipe.name, recipe.axes, flags, tree]
    return _key(covered, platform, pinned_digest if check.compares else "")


def of_check_anywhere(recipe: Recipe, check: Check, platform: str, tree: str, pinned_digest: str) -> str:
    """Return a check's key that is the same on machines whose variables differ. No pass counts under it."""
    return _key("anywhere", check.name, recipe.name, platform, tree, pinned_digest if check.compares else "")


def of_pinned_check(recipe: Recipe, check: Check, platform: str, tree: str, where: str) -> str:
    """Return the key of the pinned image's results, which hold for any candidate on the kind of machine `where`."""
    return _key("pinned", of_check(recipe, check, platform, tree, ""), where)


def of_rules(config: Config, name: str, platforms: Iterable[str]) -> list[str]:
    """Return a hash of the gates and of each check that an image must pass. Variables are not filled in."""
    recipe = config.recipes[name]
    sections = {section.name: section.entries for section in config.ini.of_kind("check")}
    rules: list[object] = []
    for platform in sorted(platforms):
        rules.append([platform, gates.definition(recipe, platform)])
        for check in recipe.checks_for(platform):
            written = sorted(
                (key, entry.value.strip()) for key, entry in sections[check.name].items() if key not in NO_RULE
            )
            rules.append([platform, check.name, written, _RULES_REVISION])
    return [_key(rule)[:16] for rule in rules]


def of_pinned_probe(script: str) -> str:
    return _key("pinned", script)


def of_staging_ci(required_checks: list[str], images: Mapping[str, str], tree: str) -> str:
    return _key(formats.STAGING_CI, required_checks, images, tree)


def _key(*covered: object) -> str:
    return hash_of([formats.EVIDENCE.version, *covered])
