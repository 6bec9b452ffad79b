"""Deletes manifests, in the way that their registry wants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from pinbot.core.oci.reference import DOCKER_HUB, Reference
from pinbot.services.registry.client import Registry
from pinbot.services.registry.deleting.distribution import Distribution
from pinbot.services.registry.deleting.docker_hub import DockerHub
from pinbot.services.registry.deleting.ghcr import GHCR, Packages


class Deleter(Protocol):
    """For one repository."""

    def require_access(self) -> None:
        """Raise now what is known to stop every deletion. It changes nothing."""

    def delete(self, digest: str, tags: Sequence[str]) -> None:
        """One that is gone already is no error. A Refusal is about this manifest alone."""


def deleter_for(registry: Registry, repository: Reference) -> Deleter:
    host = repository.repository.host
    if host == GHCR:
        return Packages(registry, repository)
    if host == DOCKER_HUB:
        return DockerHub(registry, repository)
    return Distribution(registry, repository)


def must_keep_a_tag(repository: Reference) -> bool:
    """GHCR lets its last tagged version go only with the package, which would lose its settings."""
    return repository.repository.host == GHCR
