"""Where candidates and their evidence are kept: in staging for a bump, and on this machine for `try`."""

from __future__ import annotations

import json
from typing import Protocol

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence
from pinbot.project.location import write_atomically
from pinbot.project.project import Project
from pinbot.services.docker import local
from pinbot.services.registry.documents import read_document, write_document
from pinbot.services.registry.images import find_image


class Store(Protocol):
    is_local: bool

    def repository(self, name: str) -> Reference:
        """The one that holds an image's builds."""

    def find(self, tag: Reference) -> Image | None: ...

    def pinned(self, reference: Reference, digest: str) -> Reference:
        """What to tell the engine, so that it uses the very image that was found under a reference."""

    def require_writable(self, reference: Reference) -> None: ...

    def read_evidence(self, reference: Reference) -> Evidence | None: ...

    def write_evidence(self, reference: Reference, evidence: Evidence) -> None: ...


class StagingStore:
    is_local = False

    def __init__(self, project: Project, config: Config) -> None:
        self._registry = project.registry
        self._config = config

    def repository(self, name: str) -> Reference:
        return self._config.staging(name)

    def find(self, tag: Reference) -> Image | None:
        return find_image(self._registry, tag, ours=True)

    def pinned(self, reference: Reference, digest: str) -> Reference:
        return reference.at(digest)

    def require_writable(self, reference: Reference) -> None:
        self._registry.require_push(reference)

    def read_evidence(self, reference: Reference) -> Evidence | None:
        return read_document(self._registry, reference, Evidence)

    def write_evidence(self, reference: Reference, evidence: Evidence) -> None:
        write_document(self._registry, reference, evidence)


class LocalStore:
    """Images are in the engine, under names of this checkout's own. Evidence is in files, beside the logs."""

    is_local = True

    def __init__(self, project: Project) -> None:
        self._checkout = hash_of(str(project.root))
        self._evidence = project.logs.with_name("evidence")
        self._found: set[str] = set()

    def repository(self, name: str) -> Reference:
        readable = "-".join(filter(None, name.replace(".", "_").replace("-", "_").split("_")))
        unique = hash_of([self._checkout, name])
        return Reference(formats.LOCAL_REPOSITORY.format(name=readable or "image", hash=unique))

    def find(self, tag: Reference) -> Image | None:
        image = local.find_image(tag)
        if image:
            self._found |= {image.digest}
        return image

    def pinned(self, reference: Reference, digest: str) -> Reference:
        """No registry knows the digest of an image that only the engine has, so that keeps its tag."""
        return reference if digest in self._found else reference.at(digest)

    def require_writable(self, reference: Reference) -> None:
        """There is no login to lack."""

    def read_evidence(self, reference: Reference) -> Evidence | None:
        try:
            return Evidence.from_json(json.loads((self._evidence / reference.tag).read_bytes()))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def write_evidence(self, reference: Reference, evidence: Evidence) -> None:
        write_atomically(str(self._evidence / reference.tag), json.dumps(evidence.to_json()).encode())
