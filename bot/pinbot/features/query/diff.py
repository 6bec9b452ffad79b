"""Chooses the two images that `diff` compares."""

from __future__ import annotations

import re

from pinbot.core.oci.reference import TAG, Reference
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.lookup import NamedImage, candidate_of, require_image
from pinbot.project.project import Project


def sides(project: Project, name: str, old: str | None, new: str | None) -> tuple[NamedImage, NamedImage]:
    if old and new:
        return _find(project, name, old), _find(project, name, new)
    pinned = require_image(project, project.config.pin(name))
    if old:
        return _find(project, name, old), pinned
    if candidate := candidate_of(project, name):
        return pinned, candidate
    if not (earlier := [change.pin for change in project.history.of(name)[:-1] if change.pin]):
        raise Refusal(f"{name} has no candidate and no earlier pin", "name what to compare it with")
    return require_image(project, earlier[-1]), pinned


def _find(project: Project, name: str, word: str) -> NamedImage:
    config = project.config
    if (project.root / ".git").exists() and project.git.find(word):
        return require_image(project, project.history.pin_at(name, word))
    if re.fullmatch(TAG, word):
        repositories = [config.pinned[name].name] if name in config.pinned else []
        for repository in filter(None, (*repositories, config.recipes[name].staging)):
            if image := project.image(reference := Reference(repository, word)):
                return NamedImage(reference, image)
    elif ":" in word:
        return require_image(project, Reference.parse(word))
    raise UsageError(f"'{word}' is not a revision, a tag of {name} or a reference", f"see 'pinbot history {name}'")
