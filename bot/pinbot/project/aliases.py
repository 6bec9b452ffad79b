"""Where each alias should point: at the pin on the tip of the base that it belongs to."""

from collections.abc import Mapping
from functools import cache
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


class Tips(NamedTuple):
    """The default branch's name, and each branch's last commit."""

    default: str
    commits: Mapping[str, str]  # by branch


class MergedAliases:
    """Reads the aliases and pins that have been merged into the base branches."""

    def __init__(self, clone: Clone) -> None:
        self._clone = clone
        self._config_at = cache(self._read_config)

    def read_tips(self) -> Tips:
        """Return the branches' tips as the remote has them now or, with no remote, as this clone does."""
        clone = self._clone
        if clone.remote.name:
            default, commits = clone.remote.branches("*")
            clone.bases.note_default(default)
            return Tips(default, commits)
        lines = clone.git.text("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
        return Tips(clone.bases.default, dict(line.split() for line in lines.splitlines()))

    def targets(self, base: str, tips: Tips) -> dict[Alias, Target]:
        """Return the target of each alias of a base branch, and of all the base branches that rank above it."""
        if base not in tips.commits:
            raise UsageError(f"there is no branch '{base}' on the remote", "push it, or correct 'base' under [pinbot]")
        found: dict[Alias, Target] = {}
        configs = self._higher_bases(base, tips)
        if own := self._config_at(tips.commits[base]):
            configs.append((base, own))
        for branch, config in configs:
            for alias, target in targets_in(config, branch).items():
                found.setdefault(alias, target)
        return found

    def _higher_bases(self, base: str, tips: Tips) -> list[tuple[str, Config]]:
        """Return the base branches that rank above this one, with their configs. The default branch's list leads."""
        if base == tips.default:
            return []
        of_default = self._config_at(tips.commits[tips.default]) if tips.default in tips.commits else None
        listed = [*(of_default.settings.bases if of_default else ()), *self._clone.bases.listed, base]
        ranked = rank_branches(tips.commits, tips.default, listed)
        higher = ranked[: ranked.index(base)]
        self._clone.remote.fetch(*(tips.commits[branch] for branch in higher))

        configs = [(branch, self._config_at(tips.commits[branch])) for branch in higher]
        return [
            (branch, config)
            for branch, config in configs
            if config and is_listed(branch, config.settings.bases or [tips.default])  # else it moves no alias
        ]

    def _read_config(self, commit: str) -> Config | None:
        """Return a commit's own pins and recipes, or None if it has no INI."""
        self._clone.remote.fetch(commit)
        ini = self._clone.history.pins_at(commit).ini
        return data_files.config_in_tree(self._clone.git, commit, ini) if ini.text else None


def targets_in(config: Config, base: str) -> dict[Alias, Target]:
    return {
        alias: Target(config.production(name).tagged(alias.tag), name, config.pinned.get(name), base)
        for alias, name in config.aliases.items()
    }
