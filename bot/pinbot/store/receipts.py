"""Receipts: a run's own record of what it put under each tag of staging, and the store that reads by them alone."""

import hashlib
import os
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pinbot.core import formats
from pinbot.core.config.build_flags import values_of
from pinbot.core.config.config import Config
from pinbot.core.formats import FAILED, Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image, digest_of
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import Place, UsageError
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.project.location import write_atomically
from pinbot.services.docker import local
from pinbot.services.docker.buildx import Build
from pinbot.store.stores import D, Store
from pinbot.util.parallel import once_property

NO_RECEIPT_HELP = (
    "copy the earlier stages' receipts into $PINBOT_RECEIPTS (unset, that is .git/pinbot/receipts), or share it; "
    "or, if only the bot can push to staging, set 'trust: staging' under [pinbot]"
)


@dataclass(frozen=True)
class Receipt(Document):
    """Says that a stage stored a digest under a tag: an image's manifest, or a document's JSON."""

    FORMAT = formats.RECEIPT

    tag: str  # with its repository's path
    digest: str
    time: float
    replaces: list[str] = field(default_factory=list)  # the files of the receipts for this tag that the stage had seen
    failure: dict[str, Any] = field(default_factory=dict)  # a failed verdict itself, which staging could lose
    flags: str = ""  # off the base branch, a hash of the INI's --builder and --cache-from

    def __post_init__(self) -> None:
        if not re.fullmatch(DIGEST, self.digest):
            raise ValueError("this is no digest")


class Receipts:
    """A folder of them. A file is named by its content and never changed, so folders merge by copying."""

    def __init__(self, clone: Clone, flags: str) -> None:
        """`flags` is a hash of the INI's --builder and --cache-from, if any: they make images, and are no inputs."""
        self._clone = clone
        self._flags = flags

    @once_property
    def folder(self) -> Path:
        """Where they are. A runner's checkout may outlive its job, and be shared with pull requests."""
        if named := os.environ.get("PINBOT_RECEIPTS"):
            return Path(named).absolute()
        if os.environ.get("GITHUB_ACTIONS") and (temporary := os.environ.get("RUNNER_TEMP")):
            return Path(temporary, "pinbot-receipts")
        return self._clone.logs.with_name("receipts")

    def latest(self, tag: Reference) -> Receipt | None:
        """Return the receipt that counts for a tag. Of those whose stages did not see each other's, a failure wins."""
        standing = self._standing(tag).values()
        return max(standing, key=lambda receipt: (bool(receipt.failure), receipt.time, receipt.digest), default=None)

    def add(self, tag: Reference, digest: str, failure: dict[str, Any] | None = None) -> None:
        """Write a receipt that replaces the tag's earlier ones, unless it would say the same."""
        standing = self._standing(tag)
        if [receipt.digest for receipt in standing.values()] == [digest]:
            return
        flags = self._flags if self._flags and not self._clone.is_on_base else ""
        data = Receipt(_subject(tag), digest, time.time(), sorted(standing), failure or {}, flags).encode()
        name = formats.RECEIPT_FILE.format(tag_hash=_key(tag), hash=hashlib.sha256(data).hexdigest())
        write_atomically(str(self.folder / name), data)
        self._files.setdefault(_key(tag), set()).add(name)

    def start_mark(self, tag: Reference) -> Path:
        """Return the file that holds a build's stamp, from its start to its receipt."""
        return self.folder / formats.STARTED_FILE.format(hash=hash_of([_subject(tag), self._flags]))

    def _standing(self, tag: Reference) -> dict[str, Receipt]:
        """Return, by file, a tag's receipts that no other replaces, less those of a branch with other `flags`."""
        found = {name: self._read(name) for name in list(self._files.get(_key(tag), ()))}
        found = {name: receipt for name, receipt in found.items() if receipt.flags in ("", self._flags)}
        replaced = {name for receipt in found.values() for name in receipt.replaces}
        return {name: receipt for name, receipt in found.items() if name not in replaced}

    @once_property
    def _files(self) -> dict[str, set[str]]:
        """The folder's files, by their tag's key."""
        files = defaultdict(set)
        for path in self.folder.glob("*.json"):
            if fields := formats.RECEIPT_FILE.parse(path.name):
                files[fields["tag_hash"]].add(path.name)
        return files

    def _read(self, name: str) -> Receipt:
        path = self.folder / name
        receipt = Receipt.decode(path.read_bytes())
        if not receipt:  # it may be of a failure
            help = "use one release of pinbot for all stages; or delete the folder, and start again"
            raise UsageError("this is not a receipt that this release can read", help, Place(str(path)))
        return receipt


def _subject(tag: Reference) -> str:
    """Return a tag without its registry's host, which jobs may spell differently."""
    return f"{tag.repository.path if tag.name else ''}:{tag.tag}"


def _key(tag: Reference) -> str:
    return hash_of(_subject(tag))[:32]


class OwnStore(Store):
    """Under `trust: own`, it writes staging's tags for others, and itself reads only by its receipts' digests."""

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

    def lacks_receipt(self, tag: Reference) -> bool:
        is_there = self._registry.digest(tag, ours=True) if tag.name else tag.tag in self.files.names()
        return bool(is_there) and not self._receipts.latest(tag)

    @contextmanager
    def receiving(self, build: Build) -> Iterator[Build]:
        write_atomically(str(self._receipts.start_mark(build.tags[0])), build.labels[formats.STAMP_LABEL].encode())
        with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
            metadata = Path(folder, "metadata.json")
            yield replace(build, metadata_file=metadata)
            self._note_push(build.tags, local.pushed_digest(metadata, build.tags[0]))

    def finish_push(self, tag: Reference, not_before: int) -> None:
        mark = self._receipts.start_mark(tag)
        labels = local.labels(tag) if mark.exists() else {}
        is_ours = labels and labels.get(formats.STAMP_LABEL) == mark.read_text(errors="replace")
        if is_ours and int(labels[formats.REFRESHED_LABEL]) >= not_before:
            self._note_push([tag], local.push(tag))

    def _note_push(self, tags: list[Reference], digest: str) -> None:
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
