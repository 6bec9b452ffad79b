"""Reads whole images: an index, its platforms' manifests and their configs."""

from pinbot.core.oci.manifest import Image, Json, Manifest, PlatformImage, parse_config, platform_of
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import TooLarge
from pinbot.util.limits import INDEX_DEPTH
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

    entries = top.children
    if only is not None and only <= set(map(_listed_platform, entries)):
        entries = [entry for entry in entries if _listed_platform(entry) in only]
    leaves = _leaves(registry, reference, entries, attestations=False) if top.is_index else [({}, top)]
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

    def require(digest: str) -> None:
        if not registry.has_blob(reference, digest):
            raise Broken(reference, "layer", digest)

    manifests = [top, *(leaf for _, leaf in _leaves(registry, reference, top.children, attestations=True))]
    parallel_map(require, dict.fromkeys(blob["digest"] for manifest in manifests for blob in manifest.blobs))


def child_of(registry: Registry, reference: Reference, digest: str, depth: int, most: int = INDEX_DEPTH) -> Manifest:
    """Return a manifest that an index names. Raise if it is gone, or nested `most` deep."""
    if depth >= most:
        raise TooLarge(f"{reference.name} nests manifests more than {most} deep")
    child = registry.manifest(reference.at(digest))
    if not child:
        raise Broken(reference, "manifest", digest)
    return child


def _leaves(
    registry: Registry, reference: Reference, entries: list[Json], *, attestations: bool, depth: int = 0
) -> list[Listed]:
    """Return each non-index manifest at and below some index entries once, with or without `attestations`."""
    wanted = {
        (entry["digest"], str(entry.get("platform"))): entry
        for entry in entries
        if attestations or not (entry.get("platform") and _listed_platform(entry) == "unknown/unknown")
    }
    level = parallel_map(lambda entry: (entry, child_of(registry, reference, entry["digest"], depth)), wanted.values())
    leaves = [(entry, manifest) for entry, manifest in level if not manifest.is_index]
    if below := [entry for _, manifest in level for entry in manifest.children]:
        leaves += _leaves(registry, reference, below, attestations=attestations, depth=depth + 1)
    return leaves


def _listed_platform(entry: Json) -> str:
    return platform_of(entry.get("platform") or {})


def _config(registry: Registry, reference: Reference, manifest: Manifest) -> Json:
    digest = manifest.blobs[0]["digest"]
    data = registry.blob(reference, digest)
    if data is None:
        raise Broken(reference, "config", digest)
    try:
        return parse_config(data)
    except ValueError:
        raise Refusal(f"{reference} is not a container image", "check the reference") from None
