"""Reads whole images: an index, its platforms' manifests and their configs."""

from pinbot.core.oci.manifest import Image, Json, Manifest, PlatformImage, parse_config, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import RegistryError
from pinbot.util import limits
from pinbot.util.parallel import parallel_map

Listed = tuple[Json, Manifest]  # a manifest, with the index entry that lists it


class Broken(Refusal):
    """A manifest answers, but something that it names is confirmed gone."""

    def __init__(self, reference: Reference, what: str, digest: str) -> None:
        super().__init__(
            f"{reference} is broken: its {what} {digest[:19]} is gone",
            "build it again, and keep the registry's clean-up from deleting untagged manifests",
        )


def read_image(
    registry: Registry, reference: Reference, *, ours: bool = False, only: frozenset[str] | None = None
) -> Image | None:
    """Return an image with its platforms' manifests and configs, or None if the reference names nothing.

    Where an index lists all the platforms of `only`, its others are left out: Docker Hub counts a pull for each.
    """
    top = registry.manifest(reference, ours=ours)
    if not top:
        return None

    def read(leaf: Listed) -> tuple[str, PlatformImage]:
        entry, manifest = leaf
        config = _config(registry, reference, manifest)
        return platform_of(entry.get("platform") or config), PlatformImage(manifest, config)

    listed = [(entry, platform_of(entry.get("platform") or {})) for entry in top.children]
    if top.is_index and only is not None and only <= {platform for _, platform in listed}:
        wanted = [entry for entry, platform in listed if platform in only]
        level = parallel_map(lambda entry: (entry, child_of(registry, reference, entry, 0)), wanted)
        leaves = _leaves(registry, reference, level, attestations=False, depth=1)
    else:
        leaves = _leaves(registry, reference, [({}, top)], attestations=False)
    platforms = parallel_map(read, leaves)
    # Where an index lists a platform twice, engines take the first.
    return Image(top, dict(reversed(platforms)))


def find_image(registry: Registry, reference: Reference, *, ours: bool = False) -> Image | None:
    """Return an image as `read_image` does, but None for a broken one too."""
    try:
        return read_image(registry, reference, ours=ours)
    except Broken:
        return None


def require_whole(registry: Registry, reference: Reference, top: Manifest) -> None:
    """Raise Broken unless every manifest and layer below `top` is still there."""
    leaves = _leaves(registry, reference, [({}, top)], attestations=True)
    digests = list({blob["digest"]: None for _, manifest in leaves for blob in manifest.blobs})
    found = parallel_map(lambda digest: registry.has_blob(reference, digest), digests)
    for digest, exists in zip(digests, found, strict=True):
        if not exists:
            raise Broken(reference, "layer", digest)


def child_of(
    registry: Registry, reference: Reference, entry: Json, depth: int, most: int = limits.INDEX_DEPTH
) -> Manifest:
    """Return the manifest that an index entry names. Raise if it is gone, or nested `most` deep."""
    if depth >= most:
        raise RegistryError(
            f"{reference.name} nests manifests more than {most} deep, which is pinbot's limit",
            "check that the reference names an image",
        )
    child = registry.manifest(reference.at(entry["digest"]))
    if not child:
        raise Broken(reference, "manifest", entry["digest"])
    return child


def _leaves(
    registry: Registry, reference: Reference, level: list[Listed], *, attestations: bool, depth: int = 0
) -> list[Listed]:
    """Return each non-index manifest at and below one level of an image once, with or without `attestations`."""
    entries = {
        (entry["digest"], str(entry.get("platform"))): entry
        for _, manifest in level
        for entry in manifest.children
        if attestations or not _is_attestation(entry)
    }
    below = parallel_map(lambda entry: (entry, child_of(registry, reference, entry, depth)), entries.values())
    leaves = [(entry, manifest) for entry, manifest in level if not manifest.is_index]
    if below:
        leaves += _leaves(registry, reference, below, attestations=attestations, depth=depth + 1)
    return leaves


def _is_attestation(entry: Json) -> bool:
    return bool(entry.get("platform")) and platform_of(entry["platform"]) == "unknown/unknown"


def _config(registry: Registry, reference: Reference, manifest: Manifest) -> Json:
    digest = manifest.blobs[0]["digest"]
    data = registry.blob(reference, digest)
    if data is None:
        raise Broken(reference, "config", digest)
    try:
        return parse_config(data)
    except ValueError:
        raise Refusal(f"{reference} is not a container image", "check the reference") from None
