"""Deletes through the distribution API: by digest, which takes the tags along."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core.oci.manifest import digest_of
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import RegistryError
from pinbot.services.registry.messages import Reply

_NO_MANIFEST = digest_of(b"pinbot: checking access")
_UNSUPPORTED = (405, 501)
_HELP = "turn deleting on in the registry, or give the list from 'pinbot prune --json' to the registry's own tool"


class Distribution:
    def __init__(self, registry: Registry, repository: Reference) -> None:
        self._registry = registry
        self._repository = repository

    def require_access(self) -> None:
        reply = self._registry.delete_manifest(self._repository.at(_NO_MANIFEST))
        if reply.status == 400 and "UNSUPPORTED" in reply.failure():
            raise self._unsupported(reply)
        if reply.status in _UNSUPPORTED:
            raise self._unsupported(reply)

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        manifest = self._repository.at(digest)
        reply = self._registry.delete_manifest(manifest)
        if reply.status == 400 and "GOOGLE_MANIFEST_DANGLING_TAG" in reply.failure():  # its tags must go first
            for tagged in map(self._repository.tagged, tags):
                if self._registry.digest(tagged) == digest:  # a build may have moved it since it was listed
                    self._registry.delete_manifest(tagged)
            reply = self._registry.delete_manifest(manifest)
        if reply.status in _UNSUPPORTED:
            raise self._unsupported(reply)
        if reply.status in (400, 409, 412):
            raise Refusal(reply.failure(), "see whether a rule of the registry, such as immutable tags, protects it")
        reply.expect(200, 202, 204, 404)
        if reply.status == 404 and self._registry.digest(manifest):  # it is the route that is missing
            raise self._unsupported(reply)

    def _unsupported(self, reply: Reply) -> RegistryError:
        problem = f"{self._repository.repository.host} does not delete through the distribution API"
        return RegistryError(f"{problem}: {reply.failure()}", _HELP, reply.status)
