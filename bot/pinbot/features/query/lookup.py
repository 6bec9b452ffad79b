"""Finds the images that a person asks about."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action
from pinbot.errors import Place, Refusal, ServiceError, UsageError
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.project.project import Project


class Found(NamedTuple):
    reference: Reference
    image: Image


def recipe_at(project: Project, name: str, revision: str | None) -> Recipe:
    """Today's recipe. An image that was pinned at the revision, and has since been retired, gets an empty one."""
    try:
        return project.config.recipes[project.config.select_one(name)]
    except UsageError:
        if not revision or not project.history.lookup(project.history.pins_at(revision), name.lower()):
            raise
        return Recipe(name.lower(), Place(project.location.shown))


def existing(project: Project, reference: Reference) -> Found:
    if not (image := project.image(reference)):
        help = "it may be misspelt, or have been pruned; 'pinbot history' lists the other pins"
        raise Refusal(f"{reference} does not exist", help)
    return Found(reference, image)


def candidate_of(project: Project, name: str, platform: str | None = None) -> Found | None:
    """The build in staging for an image's committed inputs, or else what is proposed for it."""
    # As after `build --force`: any build that is newer than the pin counts, declined or not.
    request = Request([name], force=True, retry=True, after_build=True)
    planner = Planner.of_head(project, request)
    item = next(item for item in planner.plan().images if item.name == name)
    if item.action == Action.UNKNOWN:
        raise ServiceError(item.reasons[0], item.help)
    if item.is_new:
        with contextlib.suppress(Refusal):
            image = planner.candidates.image(item, platform if platform in item.platforms else None)
            return Found(planner.candidates.source(item).at(image.digest), image)
    return existing(project, Reference.parse(item.proposed)) if item.proposed else None
