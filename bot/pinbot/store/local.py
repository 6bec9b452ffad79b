"""A project as `try` sees it: images are in the engine, evidence is in files, and no registry has to answer."""

from __future__ import annotations

import re
from pathlib import Path

from pinbot.core import formats
from pinbot.core.formats import Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.errors import ServiceError
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.repeats import cause, warn_each
from pinbot.services.docker import local
from pinbot.store.document_folder import DocumentFolder
from pinbot.store.stores import D
from pinbot.util.parallel import Once


def local_repository(root: Path, name: str) -> Reference:
    """Each checkout has its own."""
    readable = "-".join(re.findall(r"[a-z0-9]+", name)) or "image"
    unique = hash_of([str(root), name])
    return Reference(formats.LOCAL_REPOSITORY.format(name=readable, hash=unique))


class LocalProject(Project):
    def __init__(self, file: str | None) -> None:
        super().__init__(file)
        self.history = History(self.location, self.git)  # which fetches nothing
        self.engine_images: dict[str, Image] = {}  # by a digest that no registry knows
        self._answers: Once[Image | None] = Once()

    def image(self, reference: Reference) -> Image | None:
        if reference in self.config.pinned.values() and reference.digest not in self.engine_images:
            return self._answers.get(("pin", reference), lambda: self._pin(reference))
        return self.base_image(reference, None)

    def base_image(self, reference: Reference, only: frozenset[str] | None) -> Image | None:
        found = self.engine_images.get(reference.digest) or self._answers.get(reference, lambda: self._base(reference))
        if not found or found.digest in self.engine_images:
            return found
        return super().base_image(reference.at(found.digest), only)

    def digest(self, reference: Reference) -> str | None:
        is_pin = reference in self.config.pinned.values()
        image = self.image(reference) if is_pin else self.base_image(reference, frozenset())
        return image.digest if image else None

    def in_engine(self, reference: Reference) -> Image | None:
        image = local.find_image(reference)
        if image:
            self.engine_images[image.digest] = image
        return image

    def warn_of_unread_pins(self) -> None:
        warn_each(
            (name, f"the pin cannot be read, so nothing is compared with it: {cause(error, pin)}", None)
            for name, pin in self.config.pinned.items()
            if (error := self.unread_pins.get(str(pin)))
        )

    def _pin(self, reference: Reference) -> Image | None:
        try:
            return super().image(reference)
        except ServiceError as error:
            self.unread_pins[str(reference)] = error
            return None

    def _base(self, reference: Reference) -> Image | None:
        """The registry's comes first, since that is the one that a bump would build on."""
        failure = None
        try:
            if image := super().base_image(reference, frozenset()):
                return image
        except ServiceError as error:
            failure = error
        image = self.in_engine(reference)
        if image:
            progress.warn(f"using the engine's {reference}, which a bump would need from its registry")
        elif failure:
            raise failure
        return image


class LocalStore:
    is_local = True

    def __init__(self, project: LocalProject) -> None:
        self._project = project
        self._evidence = DocumentFolder(project.logs.with_name("evidence"))

    def repository(self, name: str) -> Reference:
        return local_repository(self._project.root, name)

    def find(self, tag: Reference) -> Image | None:
        return self._project.in_engine(tag)

    def pinned(self, reference: Reference, digest: str) -> Reference:
        return reference if digest in self._project.engine_images else reference.at(digest)

    def require_writable(self, reference: Reference) -> None:
        """There is no login to lack."""

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        return self._evidence.read(reference.tag, kind)

    def write_document(self, reference: Reference, document: Document) -> None:
        self._evidence.write(reference.tag, document)
