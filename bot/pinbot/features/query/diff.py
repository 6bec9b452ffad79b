"""What differs between two images of a pin."""

from __future__ import annotations

import re
from typing import NamedTuple

from pinbot.core.oci.manifest import sizes
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.validation.evidence import Summary, summary_tag
from pinbot.core.validation.inventory import Inventory, PackageChange, compare
from pinbot.errors import Refusal, UsageError
from pinbot.features.query.lookup import Found, candidate_of, existing
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.registry.documents import read_document


class Difference(NamedTuple):
    sizes: dict[str, int]
    changes: list[PackageChange] | None  # None unless both have the platform, and can list their packages


def sides(project: Project, name: str, old: str | None, new: str | None) -> tuple[Found, Found]:
    if old and new:
        return _find(project, name, old), _find(project, name, new)
    pinned = existing(project, project.config.pin(name))
    if old:
        return _find(project, name, old), pinned
    if candidate := candidate_of(project, name):
        return pinned, candidate
    if not (earlier := [change.pin for change in project.history.of(name)[:-1] if change.pin]):
        raise Refusal(f"{name} has no candidate and no earlier pin", "name what to compare it with")
    return existing(project, earlier[-1]), pinned


def compare_images(project: Project, old: Found, new: Found) -> dict[str, Difference]:
    differences = {}
    with Sandbox(project.git, project.registry) as sandbox:
        for platform in sorted({*old.image.platforms, *new.image.platforms}):
            before, after = old.image.platforms.get(platform), new.image.platforms.get(platform)
            changes: list[PackageChange] | None = None
            if before and after and before.digest == after.digest:
                changes = []
            elif before and after:
                lists = [_inventory(project, sandbox, side, platform) for side in (old, new)]
                changes = compare(*lists) if all(lists) else None
            differences[platform] = Difference(sizes(after, before), changes)
    return differences


def _find(project: Project, name: str, word: str) -> Found:
    config = project.config
    if (project.root / ".git").exists() and project.git.find(word):
        return existing(project, project.history.pin_at(name, word))
    if re.fullmatch(TAG, word):
        repositories = [config.pinned[name].name] if name in config.pinned else []
        for repository in filter(None, (*repositories, config.recipes[name].staging)):
            if image := project.image(reference := Reference(repository, word)):
                return Found(reference, image)
    elif ":" in word:
        return existing(project, Reference.parse(word))
    raise UsageError(f"'{word}' is not a revision, a tag of {name} or a reference", f"see 'pinbot history {name}'")


def _inventory(project: Project, sandbox: Sandbox, found: Found, platform: str) -> Inventory:
    """From the summary of its promotion, or else by running it."""
    summary = read_document(project.registry, found.reference.tagged(summary_tag(found.image.digest)), Summary)
    if summary and platform in summary.gates:
        return summary.gates[platform].inventory
    subject = Subject.of(found.reference, found.image, platform)
    try:
        with progress.task(f"list the packages of {found.reference.label} ({platform})"):
            inventory = sandbox.probe(subject).inventory
    except CannotRunHere as why:
        progress.warn(str(why))
        inventory = {}
    sandbox.release(subject)
    return inventory
