"""Lists a repository: every manifest that a tag or a pin leads to, through indexes and referrers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from functools import partial

from pinbot.core.oci.manifest import Manifest, PlatformImage, parse_config, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.core.provenance import Provenance
from pinbot.core.validation.evidence import Summary, project_id
from pinbot.features.prune import tags as own_tags
from pinbot.features.prune.listing import Listing, Stored, StoredBuild
from pinbot.project.project import Project
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting import must_keep_a_tag
from pinbot.services.registry.documents import read_document
from pinbot.services.registry.host import Denied
from pinbot.util.parallel import parallel_map

_JOBS = 16
_IMAGE_CONFIGS = ("application/vnd.oci.image.config.v1+json", "application/vnd.docker.container.image.v1+json")


def read_tags(project: Project, repository: Reference) -> set[str]:
    try:
        return set(project.registry.tags(repository))
    except Denied:
        # Some registries deny a repository that does not exist yet. One that a pin names does.
        if any(pin.repository == repository.repository for pin in project.config.pinned.values()):
            raise
        project.registry.require_push(repository)
        return set()


def read_listing(
    registry: Registry, repository: Reference, tags: Collection[str], pinned: Collection[str], *, is_production: bool
) -> Listing:
    """A digest in `pinned` may have no tag, and yet share a platform with an image that has."""
    if not any(map(own_tags.shows_pinbot, tags)):
        return Listing(repository, is_production, {})
    tags = sorted(tags)
    digests = parallel_map(lambda tag: registry.digest(repository.tagged(tag)), tags, _JOBS)
    tags_of: dict[str, list[str]] = defaultdict(list)
    for tag, digest in zip(tags, digests, strict=True):
        if digest:
            tags_of[digest].append(tag)

    level = [*sorted(tags_of), *sorted(set(pinned) - tags_of.keys())]
    has_referrers = bool(level) and registry.referrers(repository.at(level[0])) is not None
    manifests: dict[str, Stored] = {}
    seen = set(level)
    while level:
        found = list(filter(None, parallel_map(partial(_read, registry, repository, tags_of), level, _JOBS)))
        manifests |= {stored.digest: stored for stored in found}
        below = {child for stored in found for child in stored.children}
        if has_referrers:
            lists = parallel_map(partial(_referrers, registry, repository), found, _JOBS)
            below |= {digest for referrers in lists for digest in referrers}
        level = sorted(below - seen)
        seen |= below
    return Listing(repository, is_production, manifests, must_keep_a_tag(repository))


def _read(registry: Registry, repository: Reference, tags_of: dict[str, list[str]], digest: str) -> Stored | None:
    manifest = registry.manifest(repository.at(digest))
    if not manifest:
        return None
    tags = tuple(tags_of.get(digest, ()))
    subject = manifest.body.get("subject")
    return Stored(
        digest=digest,
        tags=tags,
        children=tuple(entry["digest"] for entry in manifest.children),
        subject=str(subject.get("digest", "")) if isinstance(subject, dict) else "",
        sizes={blob["digest"]: blob["size"] for blob in (manifest.descriptor, *manifest.blobs)},
        build=_build(registry, repository, manifest),
        is_joined=_is_joined(manifest),
        promoter=_promoter(registry, repository.at(digest)) if any(map(own_tags.is_summary, tags)) else "",
    )


def _promoter(registry: Registry, reference: Reference) -> str:
    """Empty if the summary does not tell. An older one does only by the address of its run on Actions."""
    summary = read_document(registry, reference, Summary)
    if not summary:
        return ""
    repository, is_on_actions, _ = Provenance.from_json(summary.provenance).run.partition("/actions/runs/")
    return str(summary.promoter) or (project_id(repository) if is_on_actions else "")


def _is_joined(manifest: Manifest) -> bool:
    return manifest.is_index and manifest.raw == Manifest.of(manifest.media_type, manifests=manifest.children).raw


def _build(registry: Registry, repository: Reference, manifest: Manifest) -> StoredBuild | None:
    if manifest.is_index or manifest.blobs[0].get("mediaType") not in _IMAGE_CONFIGS:
        return None
    try:
        config = parse_config(registry.blob(repository, manifest.blobs[0]["digest"]) or b"")
    except ValueError:
        return None
    return StoredBuild.of(PlatformImage(manifest, config).labels, platform_of(config))


def _referrers(registry: Registry, repository: Reference, stored: Stored) -> list[str]:
    if any(map(own_tags.is_document, stored.tags)):
        return []
    return [entry["digest"] for entry in registry.referrers(repository.at(stored.digest)) or ()]
