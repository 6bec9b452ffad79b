"""Deletes, or only lists, the images that nothing needs: in the registries, and in the local engine."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.features.prune.bundles import Bundle
from pinbot.features.prune.engine import LocalImage, judge_engine, labelled_images, remove_image
from pinbot.features.prune.registry import delete_bundle
from pinbot.features.prune.survey import Surveyor
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting import deleter_for
from pinbot.util.parallel import parallel_map
from pinbot.util.text import size

LISTED, DELETED, REFUSED, SPARED = "listed", "deleted", "refused", "spared"


class JudgedImage(NamedTuple):
    """A bundle of a registry, or an image of the engine."""

    name: str
    store: str  # "staging", "production" or "local"
    repository: str
    label: str
    tags: list[str]
    digests: list[str]  # in the order of deleting
    created: int
    bytes: int  # that deleting it frees
    state: str = LISTED
    reason: str = ""  # why it stays
    where: str = ""


def prune(project: Project, patterns: list[str], *, production: bool, local: bool, delete: bool) -> list[JudgedImage]:
    """Judge the selected images and, with `delete`, delete the unneeded ones. All is read before anything goes.

    It prunes staging, and with `production` that too. `local` adds the engine, and alone means only the engine.
    """
    surveyor = Surveyor(project, set(project.config.select(patterns)), production=production)
    in_engine = {}
    if local:
        images = labelled_images()
        rules, places = surveyor.read_rules()
        in_engine = judge_engine(images, rules, places.prunable(production=True), project.root, project.registry)
    judged = list(_prune_registries(project.registry, surveyor, delete=delete)) if production or not local else []
    for image, hold in in_engine.items():
        entry = _engine_entry(image)
        if hold:
            entry = entry._replace(state=SPARED, bytes=0, reason=hold.reason, where=hold.where)
        elif delete:
            entry = _try_to_delete(partial(remove_image, image), entry)
        judged.append(entry)
    return judged


def _prune_registries(registry: Registry, surveyor: Surveyor, *, delete: bool) -> Iterator[JudgedImage]:
    """Yield each bundle's fate. Before each deletion, it decides anew if what it read has changed."""
    connect = cache(partial(deleter_for, registry))
    survey = surveyor.survey()
    if delete:
        pending = list(survey.decision.doomed)
        parallel_map(connect, {bundle.repository for bundle in pending})
        tried: set[tuple[Reference, str]] = set()
        while pending:
            if not surveyor.is_up_to_date(survey, pending[0]):
                survey = surveyor.survey()
                pending = [bundle for bundle in survey.decision.doomed if tried.isdisjoint(_manifest_keys(bundle))]
                if not pending:
                    break
            bundle = pending.pop(0)
            tried |= _manifest_keys(bundle)
            remove = partial(delete_bundle, registry, connect(bundle.repository), bundle)
            yield _try_to_delete(remove, _bundle_entry(bundle, survey.decision.doomed[bundle]))
    else:
        yield from (_bundle_entry(bundle, freed) for bundle, freed in survey.decision.doomed.items())
    for bundle, hold in survey.decision.spared.items():
        yield _bundle_entry(bundle, 0)._replace(state=SPARED, reason=hold.reason, where=hold.where)


def _try_to_delete(remove: Callable[[], None], entry: JudgedImage) -> JudgedImage:
    """Call `remove`, and return the entry as deleted or refused. A refusal does not hold up the other images."""
    try:
        remove()
    except Refusal as error:
        progress.show_error(error)
        return entry._replace(state=REFUSED, reason=error.message, bytes=0)
    progress.say(f"deleted {entry.repository}:{entry.label} ({size(entry.bytes)})")
    return entry._replace(state=DELETED)


def _manifest_keys(bundle: Bundle) -> set[tuple[Reference, str]]:
    return {(bundle.repository, digest) for digest in bundle.manifests}


def _bundle_entry(bundle: Bundle, freed: int) -> JudgedImage:
    return JudgedImage(
        name=", ".join(bundle.names),
        store="production" if bundle.listing.is_production else "staging",
        repository=bundle.repository.name,
        label=bundle.label,
        tags=bundle.tags,
        digests=[stored.digest for stored in bundle.deletion_order()],
        created=bundle.time,
        bytes=freed,
    )


def _engine_entry(image: LocalImage) -> JudgedImage:
    first = image.references[0] if image.references else Reference("<none>", digest=image.id)
    return JudgedImage(
        name=image.build.name,
        store="local",
        repository=first.name,
        label=first.label,
        tags=list(map(str, image.references)),
        digests=[image.id],
        created=image.time,
        bytes=image.size,
    )
