"""How each pin stands today. A look-up that fails spoils its own row and no other."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from pinbot.core.config.config import Config
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.project.project import Project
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
    config = project.config
    # Pins alone need no repository.
    has_builds = any(config.recipes[name].dockerfile for name in names)
    snapshot = Snapshot(project, project.git.head.tree, project.git.uncommitted()) if has_builds else None
    gatherer = Gatherer(project, config)
    newest = Newest(gatherer, only_names=True)
    now = int(time.time())
    rebuilt: set[str] = set()  # those that a bump would build

    def resolve(status: Status) -> None:
        with _noting(status):
            try:
                image = project.image(config.pinned[status.name]) if status.reference else None
                if image and not config.recipes[status.name].moving_tag:
                    project.images.whole_image(config.pinned[status.name], image)
                status.state = "ok" if image else "missing" if status.reference else "unbuilt"
            except Refusal as error:  # a part of it or its tag is gone, or it is not an image
                image, status.state, status.reasons = None, "broken", [error.message]
            if image:
                status.digest, status.size, status.platforms = (image.digest, image.size, sorted(image.platforms))
                status.created = int(image.created) or None
            recipe = config.recipes[status.name]
            if snapshot and recipe.dockerfile:
                parents = {name: gatherer.parent_image(name) for name in recipe.parents}
                item = replace(gatherer.undecided(status.name), settled_parents=parents)
                item = Staleness(gatherer, snapshot, now).assess(item, {})
                status.stale, status.reasons = item.moves, status.reasons or item.reasons
                if item.moves and not recipe.hold:
                    rebuilt.add(status.name)

    def find_newer(status: Status) -> None:
        with _noting(status):
            recipe = config.recipes[status.name]
            status.is_followed = bool(recipe.follow)
            if recipe.moving_tag and status.reference:
                status.newer_tag = _moved_tag(gatherer, status.name)
            elif (recipe.staging or recipe.follow) and status.reference:
                tag, status.skipped = newest.choose(status.name)
                status.newer_tag = None if tag and recipe.follow and _is_pinned(gatherer, status.name, tag) else tag

    statuses = {
        name: Status(name, str(config.pinned.get(name) or "") or None, hold=config.recipes[name].hold or None)
        for name in _with_ancestors(config, names)
    }
    wanted = [statuses[name] for name in names]
    run_all(partial(parallel_map, resolve, statuses.values()), partial(parallel_map, find_newer, wanted))
    _pass_down(config, statuses, rebuilt)
    return wanted


def _with_ancestors(config: Config, names: list[str]) -> list[str]:
    """Parents first."""
    needed = set(names)
    for name in reversed(config.recipes):
        if name in needed:
            needed.update(config.recipes[name].parents)
    return [name for name in config.recipes if name in needed]


def _pass_down(config: Config, statuses: dict[str, Status], rebuilt: set[str]) -> None:
    """A bump that builds a parent builds its children too."""
    for name, status in statuses.items():
        recipe = config.recipes[name]
        moving = [parent for parent in recipe.parents if parent in rebuilt]
        if moving and recipe.dockerfile:
            status.stale = True
            status.reasons += [f"its parent {parent} is stale" for parent in moving]
            if not recipe.hold:
                rebuilt.add(name)


def _moved_tag(gatherer: Gatherer, name: str) -> str | None:
    """The moving tag that an image follows, if that is no longer its pin."""
    project, tag = gatherer.project, gatherer.config.recipes[name].moving_tag
    pin, pinned = gatherer.config.pinned[name], gatherer.pinned(name)
    image = project.image(pin.tagged(tag))
    if not image:
        raise Refusal(f"{pin.name} has no tag '{tag}' to follow")
    return None if pinned and project.images.digest_to_pin(pin, image) == pinned.digest else tag


def _is_pinned(gatherer: Gatherer, name: str, tag: str) -> bool:
    """Whether a followed tag is only another name for the digest that the pin holds."""
    pin = gatherer.config.pinned[name]
    image = gatherer.project.image(pin.tagged(tag))
    return bool(image and gatherer.project.images.digest_to_pin(pin, image) == pin.digest)


@contextlib.contextmanager
def _noting(status: Status) -> Iterator[None]:
    try:
        yield
    except Refusal as error:  # such as a base image that is gone: it cannot be rebuilt as it is
        status.stale, status.reasons = True, [*status.reasons, str(error)]
    except ServiceError as error:
        if not status.errors:
            status.errors, status.help = [error.message], error.help
