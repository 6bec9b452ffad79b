"""The summaries that say why an image was pinned, and whether it has passed today's checks and gates.

Promotion writes one beside the image in production. An image can be promoted again, as a child is once its parent
has been rolled back. The first summary stays, and a later one is kept under the digest of the pin that it replaces.
Tags may be immutable, so one that is later still is kept under the hash of the tag before it.

A summary beside a followed image is of its publisher's checks. So the project's own is kept in this clone and, under
a ref that is no branch, on GitHub, where a later run on another machine finds it.
"""

import contextlib
from operator import attrgetter

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import Summary, summary_tag
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.services.registry.client import TagHeld
from pinbot.services.registry.documents import read_document, write_document
from pinbot.store.stores import DocumentFolder
from pinbot.util.parallel import run_both

NOT_PASSED = "has not passed today's checks and gates"


class Summaries:
    """Images are given with their digests."""

    def __init__(self, clone: Clone, images: ImageReader, config: Config | None = None) -> None:
        """`config` is that of the tree in question, if that is not the work tree."""
        self._clone = clone
        self._images = images
        self._config = config or clone.ini.config
        self._folder = DocumentFolder(clone, "summaries")

    def first(self, name: str, image: Reference) -> Summary | None:
        """Return the summary of an image's first promotion."""
        if not self._is_followed(name):
            return self._read(first_tag(image))
        key = self._key(name, image.digest)
        # The remote's comes first, since another machine may have validated the image again.
        return Summary.decode(self._fetch_from_remote(key)) or self._folder.read(key, Summary)

    def latest(self, name: str, image: Reference, pinned_digest: str) -> Summary | None:
        """Return the summary of an image's last promotion over this pin, or else of its first."""
        return self.first(name, image) if self._is_followed(name) else self._latest_and_next(image, pinned_digest)[0]

    def of_move(self, move: Move) -> Summary | None:
        """Return the latest summary of a move's new image."""
        pinned_digest = "" if self._is_followed(move.name) else self.pinned_digest(move)
        return self.latest(move.name, move.new, pinned_digest)

    def pinned_digest(self, move: Move) -> str:
        """Return the digest of the image that a move replaces, or "" if there is none, or it is gone or broken."""
        pinned = self._images.find(Reference.parse(move.old)) if move.old else None
        return pinned.digest if pinned else ""

    def has_passes(self, move: Move) -> bool:
        """Return whether a move's new image has passed today's checks and gates."""
        summary = self.of_move(move)
        if not summary or not summary.rules:
            return False
        return set(keys.of_rules(self._config, move.name, summary.gates)) <= set(summary.rules)

    def is_unproven(self, move: Move) -> bool:
        """Return whether a move that waits in the proposal lacks passes. One to a new tag alone needs none."""
        return bool(move.key) and move.name in self._config.recipes and not self.has_passes(move)

    def write(self, image: Reference, summary: Summary, *, is_first: bool) -> None:
        """Store a summary beside a promoted image, unless the same is there. `is_first` is for its first promotion."""
        known, tag = (None, first_tag(image)) if is_first else self._latest_and_next(image, summary.pinned_digest)
        substance = attrgetter("pinned_digest", "checks", "rules")
        if known and known.promoter in ("", summary.promoter) and substance(known) == substance(summary):
            return
        with contextlib.suppress(TagHeld):  # another run has just written its own
            write_document(self._images.registry, tag, summary)

    def write_followed(self, summary: Summary, *, push: bool) -> None:
        """Store a followed image's summary in this clone and, with `push`, on the remote if that lacks it."""
        clone, key, data = self._clone, self._key(summary.name, summary.digest), summary.encode()
        self._folder.write(key, summary)
        if not push or not clone.remote.name or self._fetch_from_remote(key) == data:
            return
        blob = clone.git.text("hash-object", "-w", "--stdin", stdin=data)
        tree = clone.git.text("mktree", stdin=f"100644 blob {blob}\t{formats.SUMMARY_FILE}\n".encode())
        commit = clone.git.commit(tree, [], f"Summary of {summary.name} at {summary.digest}\n", clone.author)
        clone.remote.put_ref(formats.SUMMARY_REF.format(key=key), commit)

    def _is_followed(self, name: str) -> bool:
        return name in self._config.recipes and bool(self._config.recipes[name].follow)

    def _read(self, tag: Reference) -> Summary | None:
        return read_document(self._images.registry, tag, Summary)

    def _latest_and_next(self, image: Reference, pinned_digest: str) -> tuple[Summary | None, Reference]:
        """Return the latest summary over this pin, and the tag for one more."""
        tag = _later_tag(image, pinned_digest)
        known, later = run_both(lambda: self._read(first_tag(image)), lambda: self._read(tag))
        while later:
            known, tag = later, _later_tag(image, f"sha256:{hash_of([tag.tag])}")
            later = self._read(tag)
        return known, tag

    def _key(self, name: str, digest: str) -> str:
        """Return the name of a followed image's summary. Each base branch and INI has checks of its own."""
        return formats.SUMMARY_KEY.format(digest=hex_of(digest), hash=hash_of([*self._clone.scope, name]))

    def _fetch_from_remote(self, key: str) -> bytes:
        clone = self._clone
        commit = clone.remote.fetch_ref(formats.SUMMARY_REF.format(key=key)) if clone.remote.name else ""
        return (clone.git.read(commit, formats.SUMMARY_FILE) if commit else None) or b""


def first_tag(image: Reference) -> Reference:
    """Return where the summary of an image's first promotion stands."""
    return image.tagged(summary_tag(image.digest))


def _later_tag(image: Reference, pinned_digest: str) -> Reference:
    tag = formats.LATER_SUMMARY_TAG.format(digest=hex_of(image.digest), pinned=hex_of(pinned_digest) or "none")
    return image.tagged(tag)
