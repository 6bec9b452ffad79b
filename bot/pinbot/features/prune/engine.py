"""Removes pinbot's images from the local engine."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from pinbot.core import formats
from pinbot.core.oci.reference import Reference, Repository
from pinbot.features.prune import holdings
from pinbot.features.prune.listing import StoredBuild
from pinbot.features.prune.local import LocalImage, hold_on
from pinbot.features.prune.outcome import DELETED, LISTED, JudgedImage, Pruned, attempt
from pinbot.features.prune.rules import Hold, Rules
from pinbot.features.prune.survey import Surveyor
from pinbot.project.project import Project
from pinbot.services.registry.images import find_image
from pinbot.store.local import local_repository
from pinbot.util.parallel import parallel_map

_OF_TRY = formats.LOCAL_REPOSITORY.partition("{")[0]


def judge_engine(surveyor: Surveyor) -> dict[LocalImage, Hold | None]:
    """Each of the project's images there, newest first, with why it stays."""
    project = surveyor.project
    images = holdings.labelled_images()
    rules, places = surveyor.read_rules()
    images = [image for image in images if not rules.against([image.build])]
    remote = places.prunable(production=True)
    own = remote | {local_repository(project.root, name).repository for name in rules.names}
    if rules.source:  # then the label tells that another checkout's are this project's too
        own |= {each.repository for image in images for each in image.references if each.name.startswith(_OF_TRY)}

    unheld = [image for image in images if not hold_on(image, rules, own, {})]
    may_be_pinned = any(each.repository in remote for image in unheld for each in image.references)
    pinned = _pinned_builds(project, rules, remote) if may_be_pinned else {}
    images.sort(key=lambda image: image.time, reverse=True)  # so children come before their parents
    return {image: hold_on(image, rules, own, pinned) for image in images}


def prune_engine(holds: dict[LocalImage, Hold | None], outcome: Pruned, *, delete: bool) -> None:
    for image, hold in holds.items():
        entry = _entry(image)
        if hold:
            entry = entry.spared(hold)
        elif delete:
            entry = attempt(partial(holdings.remove_image, image), entry._replace(state=DELETED))
        outcome.entries.append(entry)


def _pinned_builds(project: Project, rules: Rules, repositories: Collection[Repository]) -> dict[str, Hold]:
    pins = [pin for pin in rules.pins if pin.repository in repositories]
    holds: dict[str, Hold] = {}
    for pin, image in zip(pins, parallel_map(partial(find_image, project.registry), pins), strict=True):
        platforms = image.platforms if image else {}
        for build in filter(None, (StoredBuild.of(part.labels, platform) for platform, part in platforms.items())):
            holds.setdefault(build.identity, rules.pins[pin])
    return holds


def _entry(image: LocalImage) -> JudgedImage:
    first = image.references[0] if image.references else Reference("<none>", digest=image.id)
    return JudgedImage(
        name=image.build.name,
        store="local",
        repository=first.name,
        label=first.label,
        tags=[str(each) for each in image.references],
        digests=[image.id],
        created=image.time,
        state=LISTED,
        bytes=image.size,
    )
