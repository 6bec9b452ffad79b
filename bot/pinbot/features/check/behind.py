"""Finds the pins that changes to the repository have left behind their inputs, for `check`."""

from __future__ import annotations

from pinbot.errors import PinbotError
from pinbot.pipeline.plan.changed import Changes
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map


def pins_behind(project: Project, history: History, *, offline: bool) -> dict[str, list[str]]:
    """Return what changed for each pin that is behind, uncommitted files included. One on hold is so on purpose."""
    config, git = project.config, project.git
    names = [name for name in config.pinned if config.recipes[name].dockerfile and not config.recipes[name].hold]
    if not names or not (project.root / ".git").exists() or not git.find("HEAD"):
        return {}
    if offline and git.is_shallow():
        return {}
    changes = Changes(Gatherer(project, config), Snapshot(project, git.head.tree, git.uncommitted()), history)

    def reasons(name: str) -> list[str]:
        try:
            return changes.reasons(name, offline=offline)
        except PinbotError:  # a look-up that failed, or a missing Dockerfile, is a finding of its own
            return []

    return {name: found for name, found in zip(names, parallel_map(reasons, names), strict=True) if found}
