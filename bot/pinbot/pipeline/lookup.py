"""Finds and compares the images that a person asks about, for `show`, `diff`, `run` and `bisect`."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image, sizes
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action
from pinbot.core.validation.evidence import Summary
from pinbot.core.validation.inventory import Inventory, PackageChange, compare
from pinbot.errors import Place, Refusal, ServiceError, UsageError, suggest
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.git.repository import Git
from pinbot.services.registry.client import Registry
from pinbot.services.registry.documents import read_document
from pinbot.store.summaries import first_tag


class NamedImage(NamedTuple):
    reference: Reference
    image: Image


class Difference(NamedTuple):
    sizes: dict[str, int]
    changes: list[PackageChange] | None  # None unless both have the platform, and can list their packages


def recipe_at(project: Project, name: str, revision: str | None) -> Recipe:
    """Return today's recipe, or an empty one for an image that was pinned at the revision and is retired since."""
    try:
        return project.config.recipes[project.config.select_one(name)]
    except UsageError:
        if not revision or not project.history.lookup(project.history.pins_at(revision), name.lower()):
            raise
        return Recipe(name.lower(), Place(project.location.shown), tag="{stamp}")


def require_image(images: ImageReader, reference: Reference) -> NamedImage:
    """Return the image that a reference names. Refuse one that does not exist."""
    if not (image := images.get(reference)):
        help = "it may be misspelt, or have been pruned; 'pinbot history' lists the other pins"
        raise Refusal(f"{reference} does not exist", help)
    return NamedImage(reference, image)


def candidate_of(project: Project, name: str, platform: str | None = None) -> NamedImage | None:
    """Return staging's build of an image's committed inputs, or else what is proposed for it."""
    # As after `build --force`: any build that is newer than the pin counts, declined or not.
    request = Request([name], force=True, retry=True, after_build=True)
    planner = Planner.of_head(project, request)
    item = next(item for item in planner.plan().images if item.name == name)
    if item.action == Action.UNKNOWN:
        raise ServiceError(item.reasons[0], item.help)
    if item.is_new:
        with contextlib.suppress(Refusal):
            image = planner.candidates.image(item, platform if platform in item.platforms else None)
            return NamedImage(planner.candidates.source(item).at(image.digest), image)
    return require_image(project.images, Reference.parse(item.proposed)) if item.proposed else None


def choose_platform(name: str, offered: Collection[str], wanted: str | None, native: str) -> str:
    """Return the `wanted` platform, or else the engine's own, or else the first that the image offers."""
    if wanted and wanted not in offered:
        raise UsageError(f"{name} has no {wanted}", suggest(wanted, offered))
    return wanted or (native if native in offered else min(offered))


def compare_images(git: Git, registry: Registry, old: NamedImage, new: NamedImage) -> dict[str, Difference]:
    """Return, by platform, how the sizes and packages of two images differ."""
    differences = {}
    with Sandbox(git, registry) as sandbox:
        for platform in sorted({*old.image.platforms, *new.image.platforms}):
            before, after = old.image.platforms.get(platform), new.image.platforms.get(platform)
            changes: list[PackageChange] | None = None
            if before and after and before.digest == after.digest:
                changes = []
            elif before and after:
                lists = [_inventory(registry, sandbox, side, platform) for side in (old, new)]
                changes = compare(*lists) if all(lists) else None
            differences[platform] = Difference(sizes(after, before), changes)
    return differences


def _inventory(registry: Registry, sandbox: Sandbox, found: NamedImage, platform: str) -> Inventory:
    """Return an image's packages, from its promotion's summary or by running it. Empty if it cannot run here."""
    summary = read_document(registry, first_tag(found.reference.at(found.image.digest)), Summary)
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
