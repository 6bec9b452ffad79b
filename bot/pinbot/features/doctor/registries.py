"""Pushing to every repository; and in one of each registry, storing, reading, mounting and deleting."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.formats import Document
from pinbot.core.oci.manifest import digest_of
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence, Summary, evidence_tag, summary_tag
from pinbot.errors import PinbotError, Refusal
from pinbot.features.doctor.diagnosis import OK, UNKNOWN, WARNING, Diagnosis, diagnose, from_error, not_tried
from pinbot.pipeline.access import repositories_to_write
from pinbot.project.project import Project
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting import Deleter, deleter_for, must_keep_a_tag
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util.grouping import grouped
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_NAME = "pinbot doctor"  # which no image or check can have


def findings(project: Project) -> Iterator[Diagnosis]:
    """Yield a diagnosis of pushing to each repository, and of a document's round trip in each registry."""
    routes, problems = _routes(project.config)
    yield from problems
    if not routes and not problems:
        yield Diagnosis(OK, "push", "no image is built, so nothing is pushed")

    registry = project.registry
    repositories = list(dict.fromkeys(repository for route in routes for repository in route))
    tried = parallel_map(lambda target: diagnose("push", partial(registry.require_push, target)), repositories)
    pushes = dict(zip(repositories, tried, strict=True))
    yield from _merge_alike(pushes)

    by_hosts = grouped((tuple(target.repository.host for target in route), route) for route in routes)
    for alike in by_hosts.values():
        allowed = [route for route in alike if all(pushes[target].state == OK for target in route)]
        if allowed:
            yield from _round_trip(registry, allowed)
        else:
            obstacle = next(pushes[target] for target in alike[0] if pushes[target].state != OK)
            yield not_tried(f"evidence in {alike[0][0].name}", obstacle)


def _routes(config: Config) -> tuple[list[list[Reference]], list[Diagnosis]]:
    """Return the repositories that each image is pushed to, staging first, and why any image lacks them."""
    routes = []
    problems: dict[str, Diagnosis] = {}  # one for each remedy
    for recipe in config.recipes.values():
        try:
            if recipe.dockerfile:
                config.staging(recipe.name)
            if recipe.dockerfile or recipe.follow:
                routes.append(repositories_to_write(config, recipe.name, is_new=True))
        except PinbotError as error:
            problems.setdefault(error.help, from_error("push", error))
    return [route for route in routes if route], list(problems.values())


def _merge_alike(pushes: dict[Reference, Diagnosis]) -> Iterator[Diagnosis]:
    """Yield one finding for all the repositories of a registry that fared alike."""
    alike = grouped(((target.repository.host, found.state, found.help), target) for target, found in pushes.items())
    for first, *others in alike.values():
        finding, names = pushes[first], [other.name for other in others]
        if finding.state == OK:
            yield finding._replace(message=f"allowed to {first_few([first.name, *names])}")
        else:
            yield finding._replace(message=f"{finding.message}; likewise {first_few(names)}") if names else finding


def _round_trip(registry: Registry, routes: list[list[Reference]]) -> Iterator[Diagnosis]:
    """Store, read, mount and delete documents along the first of these routes that is safe to write to."""
    route = next((route for route in routes if all(_may_write(registry, target) for target in route)), None)
    if not route:
        message = "not tried: GHCR would keep the new package, and might then refuse the workflow's token"
        help = "run this in the workflow, or after a bump"
        yield Diagnosis(UNKNOWN, f"evidence in {routes[0][0].name}", message, help)
        return

    staging = ScratchDocuments(registry, route[0])
    production = ScratchDocuments(registry, route[1]) if route[1:] else None
    try:
        stored = diagnose(f"evidence in {staging.name}", partial(_store_evidence, staging))
        yield stored
        if production:
            summary = Summary(_NAME, production.digest, "", [], "", [])
            store = partial(production.store, summary_tag(production.digest), summary)
            yield diagnose(f"summary in {production.name}", store, success="stored and read back")
            mount = partial(_diagnose_mount, registry, staging, production)
            yield diagnose("mount", mount, WARNING) if stored.state == OK else not_tried("mount", stored)
    finally:
        deletions = [scratch.delete() for scratch in (staging, production) if scratch]
    yield from deletions


def _may_write(registry: Registry, repository: Reference) -> bool:
    """Whether a write does no harm. On GHCR, a new package would belong to whoever runs this."""
    if not must_keep_a_tag(repository) or "GITHUB_ACTIONS" in os.environ:
        return True
    with contextlib.suppress(PinbotError):  # GHCR refuses to list a package that does not exist
        return bool(registry.tags(repository))
    return False


class ScratchDocuments:
    """Stores and deletes documents about an image that does not exist. `prune` takes any that stay."""

    def __init__(self, registry: Registry, repository: Reference) -> None:
        self.name = repository.name
        self.repository = repository
        self.blob = ""  # the last document's
        self._registry = registry
        self._deleter: Deleter | None = None
        self._tag = ""
        self._written: list[str] = []  # the digests that the tag has had
        try:
            self._deleter = deleter_for(registry, repository)
            self.digest = digest_of(uuid.uuid4().bytes)  # so that two machines can try at once
        except PinbotError:
            self.digest = digest_of(b"")  # so that no more than one tag is ever left

    def store(self, tag: str, document: Document) -> None:
        """Write a document, and raise unless it reads back the same."""
        reference = self.repository.tagged(tag)
        write_document(self._registry, reference, document)
        manifest = self._registry.manifest(reference, ours=True)
        if manifest:
            self._tag = tag
            self._written.append(manifest.digest)
            self.blob = manifest.layers[0]["digest"]
        if read_document(self._registry, reference, type(document), ours=True) != document:
            raise Refusal(f"{reference} does not read back as it was written", "check any cache before the registry")

    def delete(self) -> Diagnosis:
        """Delete all that was stored, and return how that went."""
        subject = f"delete in {self.name}"
        if not self._written:
            return Diagnosis(UNKNOWN, subject, "not tried, since nothing was stored")
        try:
            deleter = self._deleter or deleter_for(self._registry, self.repository)  # which says why there is none
            for digest in self._written:
                deleter.delete(digest, [self._tag] if digest == self._written[-1] else [])
        except PinbotError as error:
            finding = from_error(subject, error, WARNING)  # only `prune` needs to delete
            return finding._replace(message=f"{finding.message}; the tag {self._tag} is left")
        return Diagnosis(OK, subject, "the throw-away document is gone")


def _store_evidence(staging: ScratchDocuments) -> str:
    """Store evidence and replace it, as when a check that failed is run again."""
    tag = evidence_tag(staging.digest, "0" * 40)
    for where in ("first", "second"):
        staging.store(tag, Evidence(_NAME, digest=staging.digest, where=where))
    return "stored, replaced and read back"


def _diagnose_mount(registry: Registry, staging: ScratchDocuments, production: ScratchDocuments) -> str | Diagnosis:
    """Say whether promotion can link layers from staging, and need not upload them again."""
    if staging.repository.repository.host != production.repository.repository.host:
        return "staging and production are two registries, so promotion streams the layers"
    if registry.mount_blob(production.repository, staging.blob, staging.repository):
        return "promotion moves no layers"
    message = f"{production.name} does not mount from {staging.name}, so promotion uploads every layer again"
    return Diagnosis(WARNING, "mount", message, "let production's login read staging, if the registry can mount at all")
