"""The store of `try`: images are in the engine, evidence is in files, and no registry has to answer."""

import re
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from pinbot.core import formats
from pinbot.core.config.build_flags import local_flags
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.docker import local
from pinbot.services.docker.buildx import Build
from pinbot.services.registry.client import Registry
from pinbot.store.stores import Store


def local_project(file: str | None) -> Project:
    """Open a project that fetches no history, and goes on where a registry does not answer."""
    project = Project(file)
    project.history = project.clone.history = project.local_history
    project.images = _TolerantReader(project.registry, project.config.pinned.values())
    return project


def local_repository(root: Path, name: str) -> Reference:
    """Return the engine's repository for an image's builds. Each checkout has its own."""
    readable = "-".join(re.findall(r"[a-z0-9]+", name)) or "image"
    return Reference(formats.LOCAL_REPOSITORY.format(name=readable, hash=hash_of([str(root), name])))


class LocalStore(Store):
    """The engine, whose builder has its own layer cache."""

    name, verb, folder = "the engine", "built", "evidence"
    is_local = True

    def repository(self, name: str) -> Reference:
        return local_repository(self.clone.git.root, name)

    def find(self, tag: Reference) -> Image | None:
        return _find_in_engine(self.images, tag)

    def receiving(self, build: Build) -> AbstractContextManager[Build]:
        return nullcontext(replace(build, is_local=True, flags=local_flags(build.flags)))

    def cache_tags(self, name: str, platform: str) -> list[Reference]:
        return []

    def add_tags(self, build: Image, tags: list[Reference]) -> None:
        """Add none: no other run looks for it."""


class _TolerantReader(ImageReader):
    """Does without a pin that it cannot read, and takes a base image from the engine if its registry has none."""

    def __init__(self, registry: Registry, pins: Collection[Reference]) -> None:
        super().__init__(registry)
        self._pins = pins

    def get(self, reference: Reference) -> Image | None:
        if reference not in self._pins or reference.digest in self.engine_images:
            return self.base_image(reference, None)
        try:
            return super().get(reference)
        except ServiceError as error:
            self.unread_pins[str(reference)] = error
            return None

    def base_image(self, reference: Reference, only: frozenset[str] | None) -> Image | None:
        found = self.engine_images.get(reference.digest)
        found = found or self._images.get(("anywhere", reference), lambda: self._find_anywhere(reference))
        if not found or found.digest in self.engine_images:
            return found
        return super().base_image(reference.at(found.digest), only)

    def digest(self, reference: Reference) -> str | None:
        image = self.get(reference) if reference in self._pins else self.base_image(reference, frozenset())
        return image.digest if image else None

    def _find_anywhere(self, reference: Reference) -> Image | None:
        """Return the registry's image, which a bump would build on, or else the engine's."""
        failure = None
        try:
            if image := super().base_image(reference, frozenset()):
                return image
        except ServiceError as error:
            failure = error
        if image := _find_in_engine(self, reference):
            progress.warn(f"using the engine's {reference}, which a bump would need from its registry")
        elif failure:
            raise failure
        return image


def _find_in_engine(images: ImageReader, reference: Reference) -> Image | None:
    if image := local.find_image(reference):
        images.engine_images[image.digest] = image
    return image
