"""Joins the inline caches of several images into one.

An image's cache lists the steps of its builder stages without their layers. Given that and the stage's own cache,
BuildKit 0.25 keeps whichever answers first, and so runs the stage again. Within one cache, it joins the two entries.
"""

import base64
import json
from collections.abc import Mapping, Sequence

from pinbot.core.formats import CREATED_LABEL
from pinbot.core.oci.manifest import OCI_MANIFEST, Json, Manifest, PlatformImage, describe

CACHE_FIELD = "moby.buildkit.cache.v0"
_CONFIG_TYPE = "application/vnd.oci.image.config.v1+json"
_OCI_TYPES = {"application/vnd.docker.image.rootfs.diff.tar.gzip": "application/vnd.oci.image.layer.v1.tar+gzip"}


def join_caches(images: Sequence[PlatformImage], labels: Mapping[str, str]) -> tuple[Manifest, bytes]:
    """Return the manifest and config of an image with all their layers, which is never run.

    Raises ValueError for a cache in another form than the one known here.
    """
    layers: list[Json] = []
    records: list[Json] = []
    diff_ids, history = [], []
    try:
        for image in images:
            own = json.loads(base64.b64decode(image.config[CACHE_FIELD])) if CACHE_FIELD in image.config else []
            records += [_renumbered(record, len(records), len(layers)) for record in own or []]
            layers += image.manifest.layers
            diff_ids += image.config["rootfs"]["diff_ids"]
            history += [entry for entry in image.config["history"] if not entry.get("empty_layer")]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a cache has an unknown form: {error!r}") from None
    if not len(layers) == len(diff_ids) == len(history):
        raise ValueError("an image's history does not match its layers")

    config = {name: images[0].config.get(name) for name in ("os", "architecture")} | {
        "created": labels.get(CREATED_LABEL),
        "config": {"Labels": dict(labels)},
        "rootfs": {"type": "layers", "diff_ids": diff_ids},
        "history": history,
        CACHE_FIELD: base64.b64encode(json.dumps(records).encode()).decode(),
    }
    data = json.dumps(config, sort_keys=True).encode()
    layers = [layer | {"mediaType": _OCI_TYPES.get(layer["mediaType"], layer["mediaType"])} for layer in layers]
    return Manifest.of(OCI_MANIFEST, config=describe(data, _CONFIG_TYPE), layers=layers), data


def _renumbered(record: Json, first_record: int, first_layer: int) -> Json:
    """Return a cache record with its inputs and layers, which it names by position, counted from new starts."""
    if not first_record and not first_layer:
        return record
    chains = list(record.get("chains") or [])
    chains += [{**result, "layers": range(result["layer"] + 1)} for result in record.get("layers") or []]
    inputs = record.get("inputs") or []
    return {
        "digest": record["digest"],
        "inputs": [[link | {"link": link["link"] + first_record} for link in links] for links in inputs],
        "chains": [
            {"layers": [first_layer + index for index in chain["layers"]], "createdAt": chain.get("createdAt")}
            for chain in chains
        ],
    }
