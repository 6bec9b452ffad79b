"""Lists a registry's repository, and deletes from it."""

from collections.abc import Collection
from functools import partial

from pinbot.core.formats import PRUNING_TAG
from pinbot.core.oci.manifest import Manifest, PlatformImage, parse_config, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.core.provenance import Provenance
from pinbot.core.validation.evidence import Summary, project_id
from pinbot.features.prune.bundles import (
    BUILD_TAGS,
    DOCUMENT_TAGS,
    SUMMARY_TAGS,
    Bundle,
    Listing,
    StoredBuild,
    StoredManifest,
    digest_in,
    pruning_tag,
)
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting import Deleter, LeftUntagged, must_keep_a_tag
from pinbot.services.registry.documents import read_document
from pinbot.util.grouping import grouped
from pinbot.util.parallel import parallel_map

_JOBS = 16
_WRITES_AT_ONCE = 8
_BUILD_PREFIXES = tuple(shape.prefix for shape in BUILD_TAGS)
_IMAGE_CONFIGS = ("application/vnd.oci.image.config.v1+json", "application/vnd.docker.container.image.v1+json")


def read_listing(
    registry: Registry, repository: Reference, tags: Collection[str], pinned: Collection[str], *, is_production: bool
) -> Listing:
    """Return every manifest that these tags and pinned digests lead to, through indexes and referrers.

    A pinned digest may have no tag, and yet share a platform with an image that has.
    """
    if not any(tag.startswith(_BUILD_PREFIXES) or digest_in(tag, *DOCUMENT_TAGS, PRUNING_TAG) for tag in tags):
        return Listing(repository, is_production, {})  # it holds nothing that could be deleted
    tags = sorted(tags)
    digests = parallel_map(lambda tag: registry.digest(repository.tagged(tag)), tags, _JOBS)
    tags_of = grouped((digest, tag) for tag, digest in zip(tags, digests, strict=True) if digest)

    level = [*sorted(tags_of), *sorted(set(pinned) - tags_of.keys())]
    has_referrers = bool(level) and registry.referrers(repository.at(level[0])) is not None
    manifests: dict[str, StoredManifest] = {}
    seen = set(level)
    while level:
        found = list(filter(None, parallel_map(partial(_read_manifest, registry, repository, tags_of), level, _JOBS)))
        manifests |= {stored.digest: stored for stored in found}
        below = {child for stored in found for child in stored.children}
        if has_referrers:
            lists = parallel_map(partial(_read_referrers, registry, repository), found, _JOBS)
            below |= {digest for referrers in lists for digest in referrers}
        level = sorted(below - seen)
        seen |= below
    return Listing(repository, is_production, manifests, must_keep_a_tag(repository))


def _read_manifest(
    registry: Registry, repository: Reference, tags_of: dict[str, list[str]], digest: str
) -> StoredManifest | None:
    manifest = registry.manifest(repository.at(digest))
    if not manifest:
        return None
    tags = tuple(tags_of.get(digest, ()))
    subject = manifest.body.get("subject")
    is_summary = any(digest_in(tag, *SUMMARY_TAGS) for tag in tags)
    return StoredManifest(
        digest=digest,
        tags=tags,
        children=tuple(entry["digest"] for entry in manifest.children),
        subject=str(subject.get("digest", "")) if isinstance(subject, dict) else "",
        sizes={blob["digest"]: blob["size"] for blob in (manifest.descriptor, *manifest.blobs)},
        build=_read_build(registry, repository, manifest),
        is_joined=manifest.is_index
        and manifest.raw == Manifest.of(manifest.media_type, manifests=manifest.children).raw,
        promoter=_promoter(registry, repository.at(digest)) if is_summary else "",
    )


def _promoter(registry: Registry, reference: Reference) -> str:
    """Return the id of the project that promoted an image, from the summary at `reference`, or "" if unknown."""
    summary = read_document(registry, reference, Summary)
    if not summary:
        return ""
    repository, is_on_actions, _ = Provenance.from_json(summary.provenance).run.partition("/actions/runs/")
    return str(summary.promoter) or (project_id(repository) if is_on_actions else "")


def _read_build(registry: Registry, repository: Reference, manifest: Manifest) -> StoredBuild | None:
    if manifest.is_index or manifest.blobs[0].get("mediaType") not in _IMAGE_CONFIGS:
        return None
    try:
        config = parse_config(registry.blob(repository, manifest.blobs[0]["digest"]) or b"")
    except ValueError:
        return None
    image = PlatformImage(manifest, config)
    return StoredBuild.from_labels(image.labels, platform_of(config), image.plain_digest if image.is_reused else "")


def _read_referrers(registry: Registry, repository: Reference, stored: StoredManifest) -> list[str]:
    if any(digest_in(tag, *DOCUMENT_TAGS) for tag in stored.tags):
        return []
    return [entry["digest"] for entry in registry.referrers(repository.at(stored.digest)) or ()]


def delete_bundle(registry: Registry, deleter: Deleter, bundle: Bundle) -> None:
    """Delete an image with its platforms and attachments. Those get tags first, or a kill would strand them."""

    def tag_part(digest: str) -> None:
        if manifest := registry.manifest(bundle.repository.at(digest)):
            registry.put_manifest(bundle.repository.tagged(pruning_tag(digest)), manifest)

    parts = bundle.parts_to_tag()
    parallel_map(tag_part, parts, _WRITES_AT_ONCE)
    left = []
    for stored in bundle.deletion_order():
        marker = pruning_tag(stored.digest)
        tags = [tag for tag in stored.tags if tag != marker]
        if marker in stored.tags or stored.digest in parts:
            tags.append(marker)  # last, since it vouches for the others
        try:
            deleter.delete(stored.digest, tags)
        except LeftUntagged as error:
            left.append(error)
    if left:
        raise left[0]
