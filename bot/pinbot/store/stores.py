"""Where candidates and their evidence are kept: in staging for a bump. project/local.py has the other store."""

from __future__ import annotations

from typing import Protocol, TypeVar

from pinbot.core.config.config import Config
from pinbot.core.formats import Document
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.project.project import Project
from pinbot.services.registry.documents import read_document, write_document
from pinbot.services.registry.images import find_image
from pinbot.store.document_folder import DocumentFolder
from pinbot.util.parallel import once_property

D = TypeVar("D", bound=Document)


class Store(Protocol):
    is_local: bool

    def repository(self, name: str) -> Reference:
        """The one that holds an image's builds."""

    def find(self, tag: Reference) -> Image | None: ...

    def pinned(self, reference: Reference, digest: str) -> Reference:
        """What to tell the engine, so that it uses the very image that was found under a reference."""

    def require_writable(self, reference: Reference) -> None: ...

    def read_document(self, reference: Reference, kind: type[D]) -> D | None: ...

    def write_document(self, reference: Reference, document: Document) -> None: ...


class StagingStore:
    """A followed image may have no staging. Its evidence then has a reference with no repository, and stays here."""

    is_local = False

    def __init__(self, project: Project, config: Config) -> None:
        self._project = project
        self._registry = project.registry
        self._config = config

    def repository(self, name: str) -> Reference:
        return self._config.staging(name)

    def find(self, tag: Reference) -> Image | None:
        return find_image(self._registry, tag, ours=True)

    def pinned(self, reference: Reference, digest: str) -> Reference:
        return reference.at(digest)

    def require_writable(self, reference: Reference) -> None:
        if reference.name:
            self._registry.require_push(reference)

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        if not reference.name:
            return self.shelf.read(reference.tag, kind)
        return read_document(self._registry, reference, kind, ours=True)

    def write_document(self, reference: Reference, document: Document) -> None:
        if reference.name:
            write_document(self._registry, reference, document)
        else:
            self.shelf.write(reference.tag, document)

    @once_property
    def shelf(self) -> DocumentFolder:
        return DocumentFolder(self._project.logs.with_name("followed"))
