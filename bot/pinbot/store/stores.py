"""Where a run keeps its builds and their evidence. receipts.py has a bump's, and local.py that of `try`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.formats import Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image, digest_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.project.location import write_atomically
from pinbot.services.registry.documents import read_document, write_document
from pinbot.services.registry.images import find_image
from pinbot.util.parallel import once_property, parallel_map

if TYPE_CHECKING:
    from pinbot.services.docker.buildx import Build

D = TypeVar("D", bound=Document)


class Store:
    """All that differs between building into a registry and building into the engine.

    Unless a subclass says otherwise, it shares nothing with other machines, and its documents are files.
    """

    name: str  # in messages
    verb: str  # for a build that has arrived in it
    is_local = False  # then platforms are never joined, and what a run builds and pulls stays in the engine
    needs_receipts = False  # whether only the run's own work counts

    def __init__(self, clone: Clone, images: ImageReader, folder: str) -> None:
        self.clone = clone
        self.images = images
        self.files = DocumentFolder(clone, folder)

    def repository(self, name: str) -> Reference:
        """Return the repository that holds an image's builds."""
        raise NotImplementedError

    def find(self, tag: Reference) -> Image | None:
        raise NotImplementedError

    def resolve(self, tag: Reference) -> Reference | None:
        """Return what to read in place of a tag, or None if nothing under it counts."""
        return tag

    def lacks_receipt(self, tag: Reference) -> bool:
        """Return whether something is under a tag, and does not count."""
        return False

    def note_start(self, tag: Reference, stamp: str) -> None:
        """Record that a build is about to start."""

    def unfinished_stamp(self, tag: Reference) -> str:
        """Return the stamp of a build that was started and has no receipt, or ""."""
        return ""

    def note_push(self, tags: list[Reference], digest: str) -> None:
        """Record which digest a build has pushed."""

    def pinned(self, reference: Reference, digest: str) -> Reference:
        """Return what to tell the engine, so that it uses the very image that was found under a reference."""
        return reference if digest in self.images.engine_images else reference.at(digest)

    def configure(self, build: Build) -> Build:
        """Return the build, set up so that its image arrives in this store."""
        return build

    def cache_tags(self, name: str, platform: str) -> list[Reference]:
        """Return the tags of an image's latest builds, which serve as a layer cache: this branch's first."""
        return []

    def add_tags(self, build: Image, tags: list[Reference]) -> None:
        """Tag a build so that other runs and machines find it."""

    def mark_failed(self, tag: Reference, evidence: Document) -> None:
        """Record that a build failed validation, so that no later bump reuses it."""

    def is_marked(self, tag: Reference) -> bool:
        """Return whether `mark_failed` has been called for a tag."""
        return False

    def require_writable(self, reference: Reference) -> None:
        """Raise an error if this run may not write there."""

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        return self.files.read(reference.tag, kind)

    def write_document(self, reference: Reference, document: Document) -> None:
        self.files.write(reference.tag, document)

    @once_property
    def side_branch(self) -> str:
        """The branch, unless it is a base branch. It gets a layer cache of its own, and no candidate's tag."""
        return "" if self.clone.is_on_base else self.clone.branch or "HEAD"


class StagingStore(Store):
    """Takes staging's tags at their word.

    A followed image may have no staging. Its evidence then has a reference with no repository, and stays here.
    """

    name, verb = "staging", "pushed"

    def __init__(self, clone: Clone, images: ImageReader, config: Config) -> None:
        super().__init__(clone, images, "followed")
        self._registry = images.registry
        self._config = config

    def repository(self, name: str) -> Reference:
        return self._config.staging(name)

    def find(self, tag: Reference) -> Image | None:
        reference = self.resolve(tag)
        return find_image(self._registry, reference, ours=True) if reference else None

    def cache_tags(self, name: str, platform: str) -> list[Reference]:
        owners = [[name, self.side_branch], name] if self.side_branch else [name]
        tags = [formats.CACHE_TAG.format(name_hash=hash_of(owner), platform=slug(platform)) for owner in owners]
        return [self.repository(name).tagged(tag) for tag in tags]

    def add_tags(self, build: Image, tags: list[Reference]) -> None:
        # The engine would take a whole push for each tag.
        parallel_map(lambda tag: self._registry.put_manifest(tag, build.manifest), tags)

    def mark_failed(self, tag: Reference, evidence: Document) -> None:
        self.write_document(tag, evidence)

    def is_marked(self, tag: Reference) -> bool:
        return bool(self._registry.digest(tag, ours=True))

    def require_writable(self, reference: Reference) -> None:
        if reference.name:
            self._registry.require_push(reference)

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        if reference.name:
            return read_document(self._registry, reference, kind, ours=True)
        return super().read_document(reference, kind)

    def write_document(self, reference: Reference, document: Document) -> None:
        if reference.name:
            write_document(self._registry, reference, document)
        else:
            super().write_document(reference, document)


class DocumentFolder:
    """Documents that are kept as files in .git/pinbot/, where there is no registry to keep them."""

    def __init__(self, clone: Clone, name: str) -> None:
        self._clone = clone
        self._name = name

    @property
    def _path(self) -> Path:
        return self._clone.logs.with_name(self._name)

    def names(self) -> list[str]:
        return [file.name for file in self._path.glob("*")]

    def read(self, name: str, kind: type[D], digest: str = "") -> D | None:
        """Return a document, unless it lacks the `digest` that is asked for."""
        try:
            data = (self._path / name).read_bytes()
        except FileNotFoundError:
            return None
        return kind.decode(data) if digest in ("", digest_of(data)) else None

    def write(self, name: str, document: Document) -> None:
        write_atomically(str(self._path / name), document.encode())
