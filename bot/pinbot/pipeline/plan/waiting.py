"""An image that waits in the proposal is not validated again, whatever has become of its checks."""

from __future__ import annotations

import contextlib

from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.edits import settings_of
from pinbot.core.plan import Action, Item
from pinbot.core.validation import gates
from pinbot.errors import UsageError
from pinbot.pipeline.plan.start import Start
from pinbot.project.project import Project
from pinbot.project.snapshot import Snapshot
from pinbot.report.repeats import warn_each

_WARNING = "its checks or gates have changed since it was proposed; --force validates it again"


def warn_of_changed_checks(project: Project, start: Start, items: list[Item]) -> None:
    waiting, now = [item for item in items if item.action == Action.PROPOSED], start.snapshot.config
    with contextlib.suppress(UsageError):  # a person has broken the INI on the branch
        if not waiting or settings_of(project.history.pins_at(start.proposal.tip).ini) == settings_of(now.ini):
            return
        then = Snapshot(project, project.git.commits([start.proposal.tip])[0].tree).config.recipes
        warn_each(
            (item.name, _WARNING, now.recipes[item.name].place)
            for item in waiting
            if item.name in then and _demands(then[item.name], item) != _demands(now.recipes[item.name], item)
        )


def _demands(recipe: Recipe, item: Item) -> list[object]:
    return [
        (gates.definition(recipe, platform), [check.definition for check in recipe.checks_for(platform)])
        for platform in item.platforms
    ]
