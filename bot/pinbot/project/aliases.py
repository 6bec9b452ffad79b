"""Where each alias should point: at the pin on the tip of the base branch that it belongs to."""

from collections.abc import Mapping
from functools import cache, partial
from typing import NamedTuple

from pinbot.core.bases import is_listed, rank_branches
from pinbot.core.config.aliases import Alias
from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.project import data_files
from pinbot.project.clone import Clone


class Target(NamedTuple):
    """An alias, and the pin that it should point at."""

    alias: Reference
    name: str  # of its image
    pin: Reference | None  # none until the image is built
    base: str  # the one that it belongs to


def merged_targets(clone: Clone, base: str, tips: Mapping[str, str]) -> dict[Alias, Target]:
    """Return the target of each alias of a base branch, and of those that rank above it. `tips` are by branch."""
    if base not in tips:
        raise UsageError(f"there is no branch '{base}' on the remote", "push it, or correct 'base' under [pinbot]")
    default, ranked = clone.bases.default, [base]
    config_at = cache(partial(_config_at, clone))
    if base != default:  # the default branch's list of bases leads
        of_default = config_at(tips[default]) if default in tips else None
        listed = [*(of_default.settings.bases if of_default else ()), *clone.bases.listed, base]
        ranked = rank_branches(tips, default, listed)
        ranked = ranked[: ranked.index(base) + 1]
        clone.remote.fetch(*(tips[branch] for branch in ranked))

    found: dict[Alias, Target] = {}
    for branch in ranked:
        config = config_at(tips[branch])
        if config and (branch == base or is_listed(branch, config.settings.bases or [default])):  # else it moves none
            for alias, target in targets_in(config, branch).items():
                found.setdefault(alias, target)
    return found


def _config_at(clone: Clone, commit: str) -> Config | None:
    """Return a commit's own pins and recipes, or None if it has no INI."""
    clone.remote.fetch(commit)
    ini = clone.history.pins_at(commit).ini
    return data_files.config_in_tree(clone.git, commit, ini) if ini.text else None


def targets_in(config: Config, base: str) -> dict[Alias, Target]:
    return {
        alias: Target(config.production(name).tagged(alias.tag), name, config.pinned.get(name), base)
        for alias, name in config.aliases.items()
    }
