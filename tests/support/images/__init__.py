"""Make, inspect and break images through the registry API, with no engine."""

import json
from datetime import datetime

from support import oci
from support.images import layers as layer
from support.images.client import Repository, locate

# The media types of a manifest, its config and its layers.
OCI_TYPES = (
    oci.OCI_MANIFEST,
    "application/vnd.oci.image.config.v1+json",
    "application/vnd.oci.image.layer.v1.tar+gzip",
)
DOCKER_TYPES = (
    oci.DOCKER_MANIFEST,
    "application/vnd.docker.container.image.v1+json",
    "application/vnd.docker.image.rootfs.diff.tar.gzip",
)
CREATED = "2026-01-01T00:00:00Z"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def push_image(
    host,
    repository,
    tag=None,
    *,
    platform="linux/amd64",
    files=None,
    layers=None,
    labels=None,
    env=None,
    created=None,
    busybox=False,
    oci=False,
):
    """Pushes one platform's image and returns its descriptor. The same arguments give the same digest.

    `busybox=True` makes it runnable on its platform; the name of an architecture picks that binary instead.
    `env` is a dict or a list of NAME=VALUE, and `created` a datetime or a string.
    """
    platform = _platform(platform)
    blobs = [layer.busybox(platform["architecture"] if busybox is True else busybox)] if busybox else []
    if layers is not None:
        blobs += layers
    elif files or not blobs:
        blobs.append(layer.pack(files or {}))
    if not isinstance(env, dict):
        env = dict(entry.split("=", 1) for entry in env or [])
    created = created.isoformat() if isinstance(created, datetime) else created or CREATED
    config = platform | {
        "created": created,
        "config": {
            "Env": [f"{name}={value}" for name, value in ({"PATH": PATH} | env).items()],
            "Cmd": ["sh"] if busybox else None,
            "Labels": labels,
        },
        "rootfs": {"type": "layers", "diff_ids": [layer.diff_id(blob) for blob in blobs]},
        "history": [{"created": created} for _ in blobs],
    }
    target = Repository(host, repository)
    manifest = _manifest(target, OCI_TYPES if oci else DOCKER_TYPES, config, blobs)
    return target.put_manifest(manifest, tag)[0] | {"platform": platform}


def push_index(host, repository, tag, descriptors, attestations=False):
    """With `attestations`, each image gets an `unknown/unknown` companion, as BuildKit gives it.

    Where that is "artifacts", the companion names the image as its subject, as from BuildKit 0.32 on.
    """
    target, entries = Repository(host, repository), list(descriptors)
    if attestations:
        entries += [_push_attestation(target, entry, attestations == "artifacts") for entry in entries]
    all_docker = all(entry["mediaType"] == oci.DOCKER_MANIFEST for entry in entries)
    return target.put_manifest(oci.index(entries, oci.DOCKER_INDEX if all_docker else oci.OCI_INDEX), tag)[0]


def push_referrer(host, repository, subject_descriptor, artifact_type):
    """Attaches an artifact, and lists it under the fallback tag unless the registry has the referrers API."""
    target = Repository(host, repository)
    subject = {key: subject_descriptor[key] for key in ("mediaType", "digest", "size")}
    types = oci.OCI_MANIFEST, "application/vnd.oci.empty.v1+json", "application/octet-stream"
    manifest = _manifest(target, types, {}, [f"{artifact_type} of {subject['digest']}".encode()])
    descriptor, headers = target.put_manifest(manifest | {"artifactType": artifact_type, "subject": subject})
    descriptor["artifactType"] = artifact_type
    if "OCI-Subject" not in headers:
        fallback = subject["digest"].replace(":", "-")
        listed = target.get_manifest(fallback, missing_ok=True)
        others = [entry for entry in listed.json()["manifests"] if entry != descriptor] if listed else []
        target.put_manifest(oci.index([*others, descriptor]), fallback)
    return descriptor


def digest_of(reference):
    repository, name = locate(reference)
    response = repository.get_manifest(name, missing_ok=True)
    return oci.digest(response.content) if response else None


def manifest_of(reference):
    repository, name = locate(reference)
    return repository.get_manifest(name).json()


def config_of(reference, platform=None):
    """Within an index, the config of `platform`, or else of the first image."""
    repository, _ = locate(reference)
    manifest = manifest_of(reference)
    if "manifests" in manifest:
        wanted = _platform(platform).items() if platform else {}.items()
        found = [entry for entry in manifest["manifests"] if wanted <= entry.get("platform", {}).items()]
        if not found:
            raise LookupError(f"{reference} has no image for {platform}")
        manifest = repository.get_manifest(found[0]["digest"]).json()
    return json.loads(repository.get_blob(manifest["config"]["digest"]))


def parts_of(reference):
    """The digests of a manifest and of all below it. Each part is fetched, and must match its digest."""
    repository, _ = locate(reference)
    manifest, parts = manifest_of(reference), {digest_of(reference)}
    for entry in manifest.get("manifests", []):
        parts |= parts_of(f"{reference.partition('@')[0]}@{entry['digest']}")
    for blob in [manifest["config"], *manifest["layers"]] if "config" in manifest else []:
        assert oci.digest(repository.get_blob(blob["digest"])) == blob["digest"]
        parts.add(blob["digest"])
    return parts


def document_of(reference):
    """The JSON in an artifact's only layer."""
    (only,) = manifest_of(reference)["layers"]
    return json.loads(locate(reference)[0].get_blob(only["digest"]))


def tags_of(host, repository):
    """Sorted, and empty for a repository that does not exist."""
    return Repository(host, repository).tags()


def retag(reference, tag):
    repository, name = locate(reference)
    response = repository.get_manifest(name)
    return repository.put_raw_manifest(response.headers["Content-Type"], response.content, tag)[0]


def delete(reference):
    """Deletes the manifest, and with it every tag that names it."""
    repository, name = locate(reference)
    repository.delete("manifests", oci.digest(repository.get_manifest(name).content))


def delete_blob(host, repository, digest):
    Repository(host, repository).delete("blobs", digest)


def _platform(text):
    return dict(zip(("os", "architecture", "variant"), text.split("/"), strict=False))


def _manifest(target, media_types, config, blobs):
    """Uploads the config and the blobs, and returns a manifest of them."""
    manifest_type, config_type, layer_type = media_types
    return {
        "schemaVersion": 2,
        "mediaType": manifest_type,
        "config": target.put_blob(config_type, json.dumps(config).encode()),
        "layers": [target.put_blob(layer_type, blob) for blob in blobs],
    }


def _push_attestation(target, image, is_artifact):
    image_digest = image["digest"]
    statement = json.dumps({"subject": [{"digest": {"sha256": image_digest.partition(":")[2]}}]}).encode()
    unknown = _platform("unknown/unknown")
    config = unknown | {"rootfs": {"type": "layers", "diff_ids": [oci.digest(statement)]}}
    manifest = _manifest(target, (*OCI_TYPES[:2], "application/vnd.in-toto+json"), config, [statement])
    if is_artifact:
        manifest["artifactType"] = "application/vnd.docker.attestation.manifest.v1+json"
        manifest["subject"] = {key: image[key] for key in ("mediaType", "digest", "size")}
    annotations = {
        "vnd.docker.reference.type": "attestation-manifest",
        "vnd.docker.reference.digest": image_digest,
    }
    return target.put_manifest(manifest)[0] | {"platform": unknown, "annotations": annotations}
