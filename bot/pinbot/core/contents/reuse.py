"""An image made of the pinned image's layers and one more, and when the plain build is better."""

import json
from collections.abc import Collection

from pinbot.core import formats
from pinbot.core.contents.patch import Entries, patch
from pinbot.core.contents.table import Contents
from pinbot.core.inputs.fingerprint import own_settings, stored_settings
from pinbot.core.oci.inline_cache import CACHE_FIELD
from pinbot.core.oci.manifest import Json, Manifest, PlatformImage, describe

_MOST_ADDED = 8
_WORTH_SAYING = 1_000_000  # bytes
TOO_LARGE = "the added layers would pass a quarter of the image"


def obstacle(pinned: PlatformImage, plain: PlatformImage, reused_parents: Collection[str] = ()) -> str:
    """Return why the pinned image's layers are not to be reused, or "". Parents that reuse theirs may have moved."""
    before, now = (stored_settings(image.labels.get(formats.INPUTS_LABEL, "")) for image in (pinned, plain))
    if not before:
        return "the pinned image does not say what it was built on"
    exempt = {*own_settings(now), *(formats.PARENT_KEY.format(name=name) for name in reused_parents)}
    if moved := [key for key in now if key not in exempt and before.get(key) != now[key]]:
        return f"its {moved[0]} has moved"
    if len(pinned.added_layers) >= _MOST_ADDED:
        return f"the pinned image has {_MOST_ADDED} added layers already"
    return ""


def is_too_large(pinned: PlatformImage, plain: PlatformImage, layer_bytes: float) -> bool:
    return sum(int(layer["size"]) for layer in pinned.added_layers) + layer_bytes > plain.size / 4


def estimated_bytes(layer: Entries, plain: Contents) -> int:
    """Return a layer's size if it compresses as well as the whole image does."""
    part, whole = (sum(entry.size for entry in set(entries.values())) for entries in (layer, plain.files.entries))
    return plain.image.size * part // max(whole, 1)


def estimate_worth_saying(pinned: Contents, plain: Contents) -> dict[str, int]:
    """Return, for a verdict's sizes, what runners would pull under `layers: reuse`, if that saves over half."""
    to_pull = plain.image.size_beyond(pinned.image)
    if to_pull < _WORTH_SAYING or obstacle(pinned.image, plain.image):
        return {}
    estimate = estimated_bytes(patch(pinned.files.entries, plain.files.entries), plain)
    is_saving = estimate < to_pull / 2 and not is_too_large(pinned.image, plain.image, estimate)
    return {formats.REUSE_ESTIMATE: estimate} if is_saving else {}


def stacked(pinned: PlatformImage, plain: PlatformImage, added: dict[str, Json]) -> tuple[PlatformImage, bytes]:
    """Return the pinned layers and the `added` blobs (by diff id) under the plain build's config, with its bytes."""
    is_oci = "oci" in pinned.manifest.media_type
    layer_type = "application/vnd." + ("oci.image.layer.v1.tar+gzip" if is_oci else "docker.image.rootfs.diff.tar.gzip")
    layers = [*pinned.manifest.layers, *(blob | {"mediaType": layer_type} for blob in added.values())]

    history = [step for step in pinned.config.get("history") or [] if not step.get("empty_layer")]
    history += [step | {"empty_layer": True} for step in plain.config.get("history") or []]
    history += [{"created": plain.config.get("created"), "created_by": "pinbot: what changed"} for _ in added]
    config = {name: value for name, value in plain.config.items() if name != CACHE_FIELD} | {
        "rootfs": {"type": "layers", "diff_ids": [*pinned.config["rootfs"]["diff_ids"], *added]},
        "history": history,
        formats.REUSE_FIELD: {"version": 1, "plain": plain.digest, "added": len(pinned.added_layers) + len(added)},
    }
    data = json.dumps(config, sort_keys=True).encode()
    descriptor = describe(data, pinned.manifest.body["config"]["mediaType"])
    return PlatformImage(Manifest.of(pinned.manifest.media_type, config=descriptor, layers=layers), config), data
