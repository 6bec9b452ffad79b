"""Where a run keeps its builds and their evidence. receipts.py has a bump's store, and local.py that of `try`."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TypeVar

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
from pinbot.services.docker.buildx import Build
from pinbot.services.registry.documents import read_document, write_document
from pinbot.services.registry.images import find_image
from pinbot.util.parallel import once_property, parallel_map

D = TypeVar("D", bound=Document)


class Store:
    """Staging, whose tags it takes at their word.

    A followed image may have no staging. Its evidence then has a reference with no repository, and is a file.
    """

    name = "staging"  # in messages
    verb = "pushed"  # for a build that has arrived in it
    folder = "followed"  # of the documents that are files
    is_local = False  # then platforms are never joined, and what a run builds and pulls stays in the engine
    needs_receipts = False  # whether only the run's own work counts

    def __init__(self, clone: Clone, images: ImageReader, config: Config) -> None:
        self.clone = clone
        self.images = images
        self._registry = images.registry
        self._config = config
        self.files = DocumentFolder(clone, self.folder)

    @once_property
    def side_branch(self) -> str:
        """The branch, unless it is a base branch. It gets a layer cache of its own, and no candidate's tag."""
        return "" if self.clone.is_on_base else self.clone.branch or "HEAD"

    def repository(self, name: str) -> Reference:
        """Return the repository that holds an image's builds."""
        return self._config.staging(name)

    def find(self, tag: Reference) -> Image | None:
        reference = self.resolve(tag)
        return find_image(self._registry, reference, ours=True) if reference else None

    def resolve(self, tag: Reference) -> Reference | None:
        """Return what to read in place of a tag, or None if nothing under it counts."""
        return tag

    def lacks_receipt(self, tag: Reference) -> bool:
        """Return whether something is under a tag, and does not count."""
        return False

    def receiving(self, build: Build) -> AbstractContextManager[Build]:
        """Return a context in which to run a build, which it sets up so that the image arrives in this store."""
        return nullcontext(build)

    def finish_push(self, tag: Reference, not_before: int) -> None:
        """Push a build that a killed run left in the engine, unless its layers are older than `not_before`."""

    def pinned(self, reference: Reference, digest: str) -> Reference:
        """Return what to tell the engine, so that it uses the very image that was found under a reference."""
        return reference if digest in self.images.engine_images else reference.at(digest)

    def cache_tags(self, name: str, platform: str) -> list[Reference]:
        """Return the tags of an image's latest builds, which serve as a layer cache: this branch's first."""
        owners = [[name, self.side_branch], name] if self.side_branch else [name]
        tags = [formats.CACHE_TAG.format(name_hash=hash_of(owner), platform=slug(platform)) for owner in owners]
        return [self.repository(name).tagged(tag) for tag in tags]

    def add_tags(self, build: Image, tags: list[Reference]) -> None:
        """Tag a build so that other runs and machines find it. The engine would take a whole push for each tag."""
        parallel_map(lambda tag: self._registry.put_manifest(tag, build.manifest), tags)

    def require_writable(self, reference: Reference) -> None:
        """Raise an error if this run may not write there."""
        if self._is_in_registry(reference):
            self._registry.require_push(reference)

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        if self._is_in_registry(reference):
            return read_document(self._registry, reference, kind, ours=True)
        return self.files.read(reference.tag, kind)

    def write_document(self, reference: Reference, document: Document) -> None:
        if self._is_in_registry(reference):
            write_document(self._registry, reference, document)
        else:
            self.files.write(reference.tag, document)

    def _is_in_registry(self, reference: Reference) -> bool:
        return bool(reference.name) and not self.is_local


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
