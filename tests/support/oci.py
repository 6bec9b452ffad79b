"""Media types, digests and errors of the registry protocol."""

import hashlib

from support.messages import json_response

OCI_INDEX = "application/vnd.oci.image.index.v1+json"
OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
DOCKER_INDEX = "application/vnd.docker.distribution.manifest.list.v2+json"
DOCKER_MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"
ACCEPT = {"Accept": ", ".join([OCI_INDEX, OCI_MANIFEST, DOCKER_INDEX, DOCKER_MANIFEST])}


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def descriptor(media_type, data):
    return {"mediaType": media_type, "digest": digest(data), "size": len(data)}


def index(manifests, media_type=OCI_INDEX):
    return {"schemaVersion": 2, "mediaType": media_type, "manifests": manifests}


def error(status, code, message, headers=(), **more):
    return json_response(status, {"errors": [{"code": code, "message": message, **more}]}, headers)


def parse_scopes(values):
    """Repository name to actions, from `scope` parameters, each of which may hold several scopes."""
    wanted = {}
    for scope in " ".join(values).split():
        if scope.startswith("repository:"):
            name, _, actions = scope.removeprefix("repository:").rpartition(":")
            wanted.setdefault(name, set()).update(actions.split(","))
    return wanted
