"""Finds and compares the images that a person asks about, for `show`, `diff`, `run` and `bisect`."""

import contextlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.contents.differences import Differences, differences
from pinbot.core.contents.table import Contents
from pinbot.core.oci.manifest import Image, sizes
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action
from pinbot.core.validation.evidence import Summary
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange, compare, has_tools, inventory_of
from pinbot.errors import Place, Refusal, ServiceError, UsageError, suggest
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.git.checkout import captured
from pinbot.services.registry.client import Registry
from pinbot.services.registry.documents import read_document
from pinbot.services.registry.errors import Corrupt
from pinbot.store.file_tables import FileTables
from pinbot.store.summaries import first_tag


class NamedImage(NamedTuple):
    reference: Reference
    image: Image


class Difference(NamedTuple):
    sizes: dict[str, int]
    changes: list[PackageChange] | None = None  # None unless both have the platform, and can list their packages
    others: Differences | None = None


def recipe_at(project: Project, name: str, revision: str | None) -> Recipe:
    """Return today's recipe, or an empty one for an image that was pinned at the revision and is retired since."""
    try:
        return project.config.recipes[project.config.select_one(name)]
    except UsageError:
        if not revision or not project.history.lookup(project.history.pins_at(revision), name.lower()):
            raise
        return Recipe(name.lower(), Place(project.location.shown), tag="{stamp}")


def require_image(images: ImageReader, name: str, reference: Reference) -> NamedImage:
    """Return the image that a reference names. Refuse one that does not exist, with help for the pin `name`."""
    if not (image := images.get(reference)):
        help = f"it may be misspelt, or have been pruned; 'pinbot history {name}' lists the other pins"
        raise Refusal(f"{reference} does not exist", help)
    return NamedImage(reference, image)


def pinned_image(project: Project, name: str, revision: str | None = None) -> NamedImage:
    """Return the image that is pinned today, or was at a revision."""
    pin = project.history.pin_at(name, revision) if revision else project.config.pin(name)
    return require_image(project.images, name, pin)


def candidate_of(project: Project, name: str, platform: str | None = None) -> NamedImage | None:
    """Return staging's build of an image's committed inputs, or else what is proposed for it."""
    # A whole bump builds it on its parents' candidates. After `build --force`, any build newer than the pin counts.
    with_ancestors = project.config.graph.reach([name], parents=project.config.recipes)
    for names, force in (with_ancestors, False), ([name], True):
        planner = Planner.of_head(project, Request(names, force=force, retry=True, after_build=True))
        item = next(item for item in planner.plan().images if item.name == name)
        if item.action == Action.UNKNOWN:
            raise ServiceError(item.reasons[0], item.help)
        if item.is_new:
            with contextlib.suppress(Refusal):
                image = planner.candidates.image(item, platform if platform in item.platforms else None)
                return NamedImage(planner.candidates.source(item).at(image.digest), image)
    return require_image(project.images, name, Reference.parse(item.proposed)) if item.proposed else None


def choose_platform(name: str, offered: Collection[str], wanted: str | None, native: str) -> str:
    """Return the `wanted` platform, or else the engine's own, or else the first that the image offers."""
    if wanted and wanted not in offered:
        raise UsageError(f"{name} has no {wanted}", suggest(wanted, offered))
    return wanted or (native if native in offered else min(offered))


@contextlib.contextmanager
def work_tree_sandbox(project: Project, problem: str, *, keeps_images: bool = False) -> Iterator[Sandbox]:
    """Yield a sandbox with the work tree's files. If this machine cannot run a check, refuse with `problem`."""
    git = project.git
    try:
        with captured(git) as (_, tree), Sandbox(git, project.registry, tree, keeps_images=keeps_images) as sandbox:
            yield sandbox
    except CannotRunHere as why:
        raise Refusal(f"{problem}: {why}", "use a machine that can run it") from None


def compare_platform(project: Project, recipe: Recipe, old: NamedImage, new: NamedImage, platform: str) -> Difference:
    """Return how one platform differs: as a promotion has stored it, or else from the layers.

    Inventories of two promotions are never compared, since an earlier release saw fewer environments.
    """
    before, after = old.image.platforms.get(platform), new.image.platforms.get(platform)
    sized = sizes(after, before)
    if not before or not after or before == after:
        return Difference(sized, [] if before == after else None)
    summary = _summary(project.registry, new)
    gates = summary.gates.get(platform) if summary and summary.pinned_digest == old.image.digest else None
    if gates and gates.differences:
        return Difference(sized, gates.changes, gates.differences)
    tables = FileTables(project.registry)
    try:
        with progress.task(f"read the files of {old.reference.label} and {new.reference.label} ({platform})"):
            was = tables.contents(old.reference.at(before.digest), before)
            now = tables.contents(new.reference.at(after.digest), after)
    except (Refusal, Corrupt) as error:
        progress.warn(f"their files are not compared: {error.message}")
        return Difference(sized, gates.changes if gates else None)
    try:
        tools = [_tools(project, old, platform, was), _tools(project, new, platform, now)]
    except (CannotRunHere, Refusal, ServiceError) as error:
        progress.warn(f"the versions of compilers and tools are not compared: {error}")
        tools = [{}, {}]
    lists = inventory_of(was, tools[0]), inventory_of(now, tools[1])
    others = differences(was, now, recipe.volatile)
    return Difference(sized, compare(*lists) if all(lists) else None, others)


def _summary(registry: Registry, found: NamedImage) -> Summary | None:
    return read_document(registry, first_tag(found.reference.at(found.image.digest)), Summary)


def _tools(project: Project, found: NamedImage, platform: str, contents: Contents) -> dict[str, str]:
    """Return the versions of an image's tools, from its promotion's summary or by running it."""
    if not has_tools(contents):
        return {}
    if not contents.files.get("/bin/sh"):
        raise CannotRunHere(f"{found.reference.label} has no /bin/sh")
    summary = _summary(project.registry, found)
    if summary and platform in summary.gates:
        return summary.gates[platform].inventory.get(TOOLCHAIN, {})
    task = progress.task(f"run the tools of {found.reference.label} ({platform})")
    with Sandbox(project.git, project.registry) as sandbox, task:
        return sandbox.probe(Subject.of(found.reference, found.image, platform)).tools
