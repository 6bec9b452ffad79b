"""How each pin stands today. A look-up that fails spoils its own row and no other."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.store.stores import StagingStore
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map, run_all


@dataclass
class Status:
    name: str
    reference: str | None
    state: str = "unknown"  # or "ok", "unbuilt", "missing", "broken"
    digest: str | None = None
    created: int | None = None  # in seconds since 1970
    size: int | None = None  # compressed, of its largest platform
    platforms: list[str] = field(default_factory=list)
    stale: bool | None = None  # None without a Dockerfile, or where it is unknown
    reasons: list[str] = field(default_factory=list)
    hold: str | None = None
    newer_tag: str | None = None
    is_followed: bool = False
    skipped: list[str] = field(default_factory=list)  # why higher tags are not offered
    errors: list[str] = field(default_factory=list)
    help: str | None = None  # what to do about the error


def status_of(project: Project, names: list[str]) -> list[Status]:
    """Return how each of these pins stands: whether it resolves, whether it is stale, and any newer tag."""
    config, gatherer = project.config, Gatherer(project.clone, project.images, project.config)
    newest, staleness = Newest(gatherer, StagingStore(project.clone, project.images, config), only_names=True), None
    if any(config.recipes[name].dockerfile for name in names):  # pins alone need no repository
        snapshot = Snapshot(project.ini, project.git.head.tree, project.git.uncommitted())
        staleness = Staleness(gatherer, snapshot, int(time.time()))
    rebuilt: set[str] = set()  # those that a bump would build

    def resolve(status: Status) -> None:
        recipe = config.recipes[status.name]
        with _recording_errors(status):
            _fill_in_image(project.images, recipe, config.pinned.get(status.name), status)
            if staleness and recipe.dockerfile:
                parents = {name: gatherer.parent_image(name) for name in recipe.parents}
                item = staleness.assess(replace(gatherer.undecided(status.name), settled_parents=parents), {})
                status.stale, status.reasons = item.moves, status.reasons or item.reasons
                if item.moves and not recipe.hold:
                    rebuilt.add(status.name)

    def find_newer(status: Status) -> None:
        recipe = config.recipes[status.name]
        status.is_followed = bool(recipe.follow)
        if status.reference and (recipe.staging or recipe.follow):
            with _recording_errors(status):
                tag, status.skipped = (recipe.moving_tag, []) if recipe.moving_tag else newest.choose(status.name)
                status.newer_tag = None if tag and recipe.follow and _is_pinned(gatherer, recipe, tag) else tag

    statuses = {
        name: Status(name, str(config.pinned.get(name) or "") or None, hold=config.recipes[name].hold or None)
        for name in _with_ancestors(config, names)
    }
    wanted = [statuses[name] for name in names]
    run_all(partial(parallel_map, resolve, statuses.values()), partial(parallel_map, find_newer, wanted))
    _mark_children_stale(config, statuses, rebuilt)
    return wanted


def _fill_in_image(images: ImageReader, recipe: Recipe, pin: Reference | None, status: Status) -> None:
    """Fill in the state of a pin and, if that is "ok", its image's digest, size, platforms and age."""
    try:
        image = images.get(pin) if pin else None
        if pin and image and not recipe.moving_tag:
            images.whole_image(pin, image)
    except Refusal as error:  # a part of it or its tag is gone, or it is not an image
        status.state, status.reasons = "broken", [error.message]
        return
    status.state = "ok" if image else "missing" if pin else "unbuilt"
    if image:
        status.digest, status.size, status.platforms = image.digest, image.size, sorted(image.platforms)
        status.created = int(image.created) or None


def _with_ancestors(config: Config, names: list[str]) -> list[str]:
    """Return these images and their ancestors, parents first."""
    needed = set(names)
    for name in reversed(config.recipes):
        if name in needed:
            needed.update(config.recipes[name].parents)
    return [name for name in config.recipes if name in needed]


def _mark_children_stale(config: Config, statuses: dict[str, Status], rebuilt: set[str]) -> None:
    """Mark as stale the children of the images that a bump would build, since it would build them too."""
    for name, status in statuses.items():
        recipe = config.recipes[name]
        moving = [parent for parent in recipe.parents if parent in rebuilt]
        if moving and recipe.dockerfile:
            status.stale = True
            status.reasons += [f"its parent {parent} is stale" for parent in moving]
            if not recipe.hold:
                rebuilt.add(name)


def _is_pinned(gatherer: Gatherer, recipe: Recipe, tag: str) -> bool:
    """Return whether a followed tag names the very image that the pin holds."""
    pin, images = gatherer.config.pinned[recipe.name], gatherer.images
    pinned = gatherer.pinned(recipe.name) if recipe.moving_tag else pin
    image = images.get(pin.tagged(tag))
    if not image and recipe.moving_tag:
        raise Refusal(f"{pin.name} has no tag '{tag}' to follow")
    return bool(image and pinned and images.digest_to_pin(pin, image) == pinned.digest)


@contextlib.contextmanager
def _recording_errors(status: Status) -> Iterator[None]:
    """Put what the block raises into the pin's row."""
    try:
        yield
    except Refusal as error:  # such as a base image that is gone: it cannot be rebuilt as it is
        status.stale, status.reasons = True, [*status.reasons, str(error)]
    except ServiceError as error:
        if not status.errors:
            status.errors, status.help = [error.message], error.help
