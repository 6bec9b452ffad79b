"""Deletes from staging and production, a bundle at a time."""

from __future__ import annotations

from functools import partial

from pinbot.core.oci.reference import Reference
from pinbot.features.prune.bundles import Bundle
from pinbot.features.prune.decide import Decision
from pinbot.features.prune.outcome import DELETED, LISTED, SPARED, JudgedImage, Pruned, attempt
from pinbot.features.prune.survey import Surveyor
from pinbot.features.prune.tags import handle_of
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting import Deleter, deleter_for
from pinbot.services.registry.deleting.docker_hub import LeftUntagged
from pinbot.util.parallel import Once, parallel_map

_HANDLES_AT_ONCE = 8


def prune_registry(surveyor: Surveyor, outcome: Pruned, *, delete: bool) -> None:
    survey = surveyor.survey()
    if not delete:
        outcome.entries += [_entry(bundle, LISTED, freed) for bundle, freed in survey.decision.doomed.items()]
        outcome.entries += _spared(survey.decision)
        return

    registry = surveyor.project.registry
    deleters: Once[Deleter] = Once()

    def deleter(repository: Reference) -> Deleter:
        return deleters.get(repository, partial(_connect, registry, repository))

    parallel_map(deleter, {bundle.repository for bundle in survey.decision.doomed})
    tried: set[tuple[Reference, str]] = set()
    pending = list(survey.decision.doomed)
    while pending:
        if not surveyor.still_holds(survey, pending[0]):
            survey = surveyor.survey()
            pending = [bundle for bundle in survey.decision.doomed if tried.isdisjoint(_parts(bundle))]
            if not pending:
                break
        bundle = pending.pop(0)
        tried |= _parts(bundle)
        remove = partial(_delete, registry, deleter(bundle.repository), bundle)
        outcome.entries.append(attempt(remove, _entry(bundle, DELETED, survey.decision.doomed[bundle])))
    outcome.entries += _spared(survey.decision)


def _connect(registry: Registry, repository: Reference) -> Deleter:
    deleter = deleter_for(registry, repository)
    deleter.require_access()
    return deleter


def _delete(registry: Registry, deleter: Deleter, bundle: Bundle) -> None:
    """The parts get tags first. A registry lists only tags, so after a kill nothing else would lead to them."""

    def give_handle(digest: str) -> None:
        manifest = registry.manifest(bundle.repository.at(digest))
        if manifest:
            registry.put_manifest(bundle.repository.tagged(handle_of(digest)), manifest)

    parts = [stored.digest for stored in bundle.without_handles()]
    parallel_map(give_handle, parts, _HANDLES_AT_ONCE)
    left = []
    for stored in bundle.in_order():
        handle = handle_of(stored.digest)
        tags = [tag for tag in stored.tags if tag != handle]
        if handle in stored.tags or stored.digest in parts:
            tags.append(handle)  # last, since it vouches for the others
        try:
            deleter.delete(stored.digest, tags)
        except LeftUntagged as error:
            left.append(error)
    if left:
        raise left[0]


def _parts(bundle: Bundle) -> set[tuple[Reference, str]]:
    return {(bundle.repository, digest) for digest in bundle.manifests}


def _spared(decision: Decision) -> list[JudgedImage]:
    return [_entry(bundle, SPARED, 0).spared(hold) for bundle, hold in decision.spared.items()]


def _entry(bundle: Bundle, state: str, freed: int) -> JudgedImage:
    return JudgedImage(
        name=", ".join(bundle.names),
        store="production" if bundle.listing.is_production else "staging",
        repository=bundle.repository.name,
        label=bundle.label,
        tags=bundle.tags,
        digests=[stored.digest for stored in bundle.in_order()],
        created=bundle.time,
        state=state,
        bytes=freed,
    )
