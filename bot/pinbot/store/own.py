"""The store under `trust: own`: staging holds the bytes, and only a receipt says which of them count."""

from pinbot.core.config.build_flags import values_of
from pinbot.core.config.config import Config
from pinbot.core.formats import FAILED, Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.project.location import write_atomically
from pinbot.store.receipts import Receipts
from pinbot.store.stores import D, StagingStore


def trusted_store(clone: Clone, images: ImageReader, config: Config) -> StagingStore:
    """Return the store of a run that may promote. The checkout's INI decides, and never that of the bot's branch."""
    return (OwnStore if clone.settings.trust == "own" else StagingStore)(clone, images, config)


class OwnStore(StagingStore):
    """Writes staging's tags for others to read, and itself reads only by the digests of its receipts."""

    needs_receipts = True

    def __init__(self, clone: Clone, images: ImageReader, config: Config) -> None:
        super().__init__(clone, images, config)
        flags = {
            name: values_of(recipe.build_flags, "--builder", "--cache-from") for name, recipe in config.recipes.items()
        }
        self._receipts = Receipts(clone, hash_of(flags) if any(flags.values()) else "")

    def resolve(self, tag: Reference) -> Reference | None:
        if tag.digest:
            return tag
        receipt = self._receipts.latest(tag)
        return tag.at(receipt.digest) if receipt else None

    def is_marked(self, tag: Reference) -> bool:
        return bool(self._receipts.latest(tag))

    def lacks_receipt(self, tag: Reference) -> bool:
        is_there = self._registry.digest(tag, ours=True) if tag.name else tag.tag in self.files.names()
        return bool(is_there) and not self._receipts.latest(tag)

    def note_start(self, tag: Reference, stamp: str) -> None:
        write_atomically(str(self._receipts.start_mark(tag)), stamp.encode())

    def unfinished_stamp(self, tag: Reference) -> str:
        mark = self._receipts.start_mark(tag)
        return mark.read_text(errors="replace") if mark.exists() else ""

    def note_push(self, tags: list[Reference], digest: str) -> None:
        for tag in tags:
            self._receipts.add(tag, digest)
            self._receipts.start_mark(tag).unlink(missing_ok=True)

    def add_tags(self, build: Image, tags: list[Reference]) -> None:
        for tag in tags:
            self._receipts.add(tag, build.digest)
        super().add_tags(build, tags)

    def read_document(self, reference: Reference, kind: type[D]) -> D | None:
        receipt = self._receipts.latest(reference)
        if not receipt:
            return None
        if reference.name:
            found = kind.decode(self._registry.blob(reference, receipt.digest) or b"")
        else:
            found = self.files.read(reference.tag, kind, receipt.digest)
        return found or (kind.from_json(receipt.failure) if receipt.failure else None)

    def write_document(self, reference: Reference, document: Document) -> None:
        digest = digest_of(document.encode())
        if isinstance(document, Evidence) and document.result == FAILED:  # it counts even if staging never gets it
            self._receipts.add(reference, digest, document.to_brief_json())
        super().write_document(reference, document)
        self._receipts.add(reference, digest)
