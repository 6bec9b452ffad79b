"""Images as bumps leave them in a registry, pushed without a build."""

import json
import re
from dataclasses import dataclass

from support import images, oci
from support.histories import sha, stamp
from support.images import layers
from support.images.client import Repository

_CONFIG, _LAYER = images.OCI_TYPES[1:]
_SHARED = layers.pack({"shared": b"by all"})
_ROOT = {"type": "layers", "diff_ids": [layers.diff_id(_SHARED)]}


@dataclass
class Pushed:
    host: str
    path: str
    tag: str
    digest: str
    platforms: list  # their digests
    manifests: set  # the digests of all that belongs to it

    def present(self):
        repository = Repository(self.host, self.path)
        return {digest for digest in self.manifests if repository.get_manifest(digest, missing_ok=True)}

    @property
    def is_whole(self):
        return self.present() == self.manifests and self.tag in images.tags_of(self.host, self.path)

    @property
    def is_gone(self):
        return not self.present()


def promoted_by(url):
    """As docs/formats.md has it, for an address with a scheme or a path."""
    return {"promoter": sha(re.sub(r"^\w+://|:\d+|\.git$", "", str(url).lower()))}


def push(
    host,
    path,
    name,
    time,
    *,
    platforms=("linux/amd64",),
    inputs=({}, ""),
    source="",
    signed="",
    caches=(),
    by=None,
    prefix="",
):
    """A path with "staging" in it gets the builds' tags and evidence, and any other a summary.

    `inputs` are the settings and the hash of the files, from which docs/formats.md makes the fingerprint. `by` has the
    summary's fields that tell who promoted it; by default that is `source`.
    """
    repository, is_staging = Repository(host, path), "staging" in path
    fingerprint = sha([1, *inputs] if inputs[1] else [name, time])
    labels = {
        "dev.pinbot.fingerprint": fingerprint,
        "dev.pinbot.stamp": stamp(time),
        "dev.pinbot.inputs": json.dumps({"settings": inputs[0], "files": {}, "depth": 0}),
        "org.opencontainers.image.title": name,
        **({"org.opencontainers.image.source": source} if source else {}),
    }
    layer = repository.put_blob(_LAYER, _SHARED)
    manifest = {"schemaVersion": 2, "mediaType": oci.OCI_MANIFEST, "layers": [layer]}

    def attach(tag, **fields):
        document = manifest | {"config": layer | {"mediaType": "application/x.test"}, "annotations": {"tag": tag}}
        return repository.put_manifest(document | fields, tag)[0]["digest"]

    entries, others = [], []
    for platform in platforms:
        fields, slug = dict(zip(("os", "architecture"), platform.split("/"), strict=True)), platform.replace("/", "-")
        config = repository.put_blob(
            _CONFIG, json.dumps(fields | {"config": {"Labels": labels}, "rootfs": _ROOT}).encode()
        )
        entries.append(repository.put_manifest(manifest | {"config": config})[0] | {"platform": fields})
        if is_staging:
            for tag in (f"fp-{fingerprint}-{slug}", *(cache for cache in caches if cache.endswith(slug))):
                others.append(repository.put_manifest(oci.index(entries[-1:]), tag)[0]["digest"])
            others.append(attach(f"evidence-{entries[-1]['digest'][7:47]}-{'0' * 40}"))
    joined = json.dumps(oci.index(entries), sort_keys=True, separators=(",", ":")).encode()
    index, _ = repository.put_raw_manifest(oci.OCI_INDEX, joined, prefix + stamp(time))

    fallback = index["digest"].replace(":", "-")
    if not is_staging:
        summary = {"version": 1, "name": name, "digest": index["digest"], "commit": "", "reasons": [], "checks": []}
        summary |= {"pinned_digest": "", **(promoted_by(source) if by is None else by)}
        blobs = [repository.put_blob(_LAYER, json.dumps(summary).encode())]
        others.append(attach(f"summary-{index['digest'][7:]}", layers=blobs))
    if signed == "cosign":
        others.append(attach(f"{fallback}.sig"))
    if signed == "referrer":
        others.append(images.push_referrer(host, path, index, "application/vnd.dev.sigstore.bundle")["digest"])
        others += filter(None, [images.digest_of(f"{host}/{path}:{fallback}")])
    parts = [entry["digest"] for entry in entries]
    return Pushed(host, path, prefix + stamp(time), index["digest"], parts, {index["digest"], *parts, *others})
