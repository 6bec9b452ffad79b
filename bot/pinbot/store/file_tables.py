"""Reads what is inside images, from a registry or from the engine. A layer that was read before is not read again."""

import base64
import contextlib
import gzip
import hashlib
import json
import os
import re
import tarfile
import tempfile
import threading
import zlib
from collections.abc import Generator, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from pinbot import __version__
from pinbot.core import contents, formats
from pinbot.core.contents.archive import Archive, Stream, Unreadable, past_limit
from pinbot.core.contents.layer import Layer, merge, read_layer, split_time
from pinbot.core.contents.managers import packages_in
from pinbot.core.contents.patch import Entries, headers
from pinbot.core.contents.table import Contents, Elf, Entry
from pinbot.core.oci.manifest import Json, PlatformImage, hex_of
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.errors import Refusal
from pinbot.services.docker import local
from pinbot.services.registry.client import Registry
from pinbot.services.registry.errors import retrying
from pinbot.util import limits
from pinbot.util.parallel import Once, once_property, parallel_map
from pinbot.util.text import one_line

_READERS = 4  # layers at a time, for all images together


class TableCache:
    """Keeps layers' tables on this machine. Whatever goes wrong with them, the layer is only read again."""

    def __init__(self) -> None:
        places = os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"), os.devnull
        self._folder = Path(next(filter(os.path.isabs, places)), formats.TABLES_FOLDER)
        # The readers' own code is in each name, so no change of what they keep can meet an older table.
        code = sorted(file.read_bytes() for file in Path(contents.__path__[0]).glob("*.py"))
        self._readers = hashlib.sha256(b"".join([__version__.encode(), *code])).hexdigest()

    def read(self, diff_id: str) -> Layer | None:
        path = self._path(diff_id)
        with contextlib.suppress(OSError, EOFError, zlib.error, ValueError, TypeError), gzip.open(path) as file:
            stored_id, whiteouts = _tuples(json.loads(file.readline()))
            layer = Layer(stored_id, whiteouts=list(whiteouts))
            for folder, entries in map(json.loads, file):
                layer.folders[folder] = {name: _decode(*fields) for name, fields in entries.items()}
            with contextlib.suppress(OSError):
                os.utime(path)  # those that were used last are kept longest
            return layer if layer.diff_id == diff_id else None
        return None

    def write(self, layer: Layer) -> None:
        """Store a table under the digest that was computed from its layer's bytes."""
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder) as draft:
                with gzip.open(draft.name, "wt", compresslevel=1) as file:
                    for line in [(layer.diff_id, layer.whiteouts), *layer.folders.items()]:
                        print(json.dumps(line, default=lambda record: base64.b64encode(record).decode()), file=file)
                os.replace(draft.name, self._path(layer.diff_id))  # closing the draft then finds nothing to delete

    def add_name(self, blob_digest: str, diff_id: str) -> None:
        """Remember which layer a compressed blob holds."""
        with contextlib.suppress(OSError):
            self._path(blob_digest).symlink_to(self._path(diff_id).name)

    def diff_id_of(self, blob_digest: str) -> str:
        """Return the layer that a blob is known to hold, or "" if it was never read."""
        path = self._path(blob_digest)
        return f"sha256:{os.path.realpath(path)[-64:]}" if os.path.exists(path) else ""

    def trim(self) -> None:
        """Delete the tables that were used longest ago, until the rest fit the limit."""
        with contextlib.suppress(OSError):
            files = [(file.lstat(), file) for file in self._folder.iterdir()]
            total = 0
            for about, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
                total += max(about.st_size, limits.TABLE_CACHE_BYTES // limits.TABLE_CACHE_FILES)
                if total > limits.TABLE_CACHE_BYTES:
                    file.unlink(missing_ok=True)

    def _path(self, digest: str) -> Path:
        return self._folder / formats.TABLE_FILE.format(readers=self._readers, digest=hex_of(digest))


class Scratch:
    """A folder with the bytes of some files, from which it writes layers. `FileTables.collect` fills it."""

    def __init__(self, folder: Path, entries: Iterable[Entry]) -> None:
        self._folder = folder
        self.missing = {_key(entry): entry.size for entry in entries if entry.size}

    def needs(self, layer: Layer) -> bool:
        return any(_key(entry) in self.missing for folder in layer.folders.values() for entry in folder.values())

    def take_from(self, pieces: Iterable[bytes], length: int) -> None:
        """Keep the missing files that a layer's blob holds. Each is known by its hash, whatever its path."""
        sizes, draft = set(self.missing.values()), self._folder / "draft"
        for path, header, content in Archive(pieces, length):
            if header.size not in sizes:
                continue
            stream = Stream(content)
            head = stream.read(min(header.size, 16))
            timeless, source_time = split_time(path, head)
            running = hashlib.sha256(timeless)
            with draft.open("wb") as file:
                file.write(head)
                for piece in stream.pieces(header.size):
                    running.update(piece)
                    file.write(piece)
            name = _key(Entry("", hash=running.hexdigest(), source_time=source_time))
            if name in self.missing:
                draft.rename(self._folder / name)
                del self.missing[name]
                if not self.missing:
                    return

    def write_layer(self, layer: Entries, output: IO[bytes]) -> None:
        """Write what `patch` returned as a plain tar. The same entries give the same bytes."""
        with tarfile.open(fileobj=output, mode="w|", format=tarfile.PAX_FORMAT, encoding="utf-8") as tar:
            for header, entry in headers(layer):
                if _key(entry) in self.missing:
                    raise Refusal(f"no layer holds the content of /{one_line(header.name)}", "try again")
                with (self._folder / _key(entry)).open("rb") if header.size else contextlib.nullcontext() as content:
                    tar.addfile(header, content)


class FileTables:
    """Layers are known by their uncompressed digests, as in an engine, so `try` and a bump share them.

    It holds no table in memory: an image's are freed with its `Contents`.
    """

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._turns: Once[threading.Lock] = Once()
        self._readers = threading.Semaphore(_READERS)

    def contents(self, reference: Reference, image: PlatformImage, is_local: bool = False) -> Contents:
        """Return what is in one platform of an image. Refuse one that is damaged, or past a limit."""
        try:
            diff_ids = _diff_ids(image)
            layers = self._from_engine(reference, diff_ids) if is_local else self._from_registry(reference, image)
            files = merge(layers[diff_id] for diff_id in diff_ids)
        except Unreadable as error:
            help = "build it again, with --force; docs/promises.md lists the limits"
            raise Refusal(f"the files of {reference} cannot be read: {error}", help) from None
        return Contents(image, files, packages_in(files))

    def collect(self, reference: Reference, image: PlatformImage, scratch: Scratch, is_local: bool = False) -> None:
        """Give a scratch folder what it lacks of an image's files. Only the layers that hold some are read."""
        diff_ids = _diff_ids(image)
        try:
            if is_local:
                return self._collect_saved(reference, self._from_engine(reference, diff_ids), scratch)
            layers = self._from_registry(reference, image)
            for diff_id, blob in zip(diff_ids[::-1], image.manifest.layers[::-1], strict=True):
                if scratch.needs(layers[diff_id]):
                    retrying(partial(self._collect_blob, reference, blob, scratch))
        except Unreadable as error:
            raise Refusal(f"the files of {reference} cannot be read: {error}", "build it again, with --force") from None

    def _collect_blob(self, reference: Reference, blob: Json, scratch: Scratch) -> None:
        scratch.take_from(self._registry.stream_blob(reference, blob["digest"], blob["size"]), blob["size"])

    def _collect_saved(self, reference: Reference, layers: dict[str, Layer], scratch: Scratch) -> None:
        with contextlib.closing(_saved_blobs(reference)) as blobs:
            for digest, content, length in blobs:
                layer = layers.get(self._cache.diff_id_of(digest))
                if not layer or scratch.needs(layer):
                    with contextlib.suppress(Unreadable):  # it is none of the image's layers
                        scratch.take_from(content, length)
                if not scratch.missing:
                    return

    @once_property
    def _cache(self) -> TableCache:
        cache = TableCache()
        cache.trim()
        return cache

    def _from_registry(self, reference: Reference, image: PlatformImage) -> dict[str, Layer]:
        diff_ids, blobs = _diff_ids(image), image.manifest.layers
        if len(diff_ids) != len(blobs):
            raise Unreadable("its config and its manifest list different numbers of layers")
        wanted = dict(zip(diff_ids, blobs, strict=True))

        def read(diff_id: str) -> Layer:
            with self._turns.get(diff_id, threading.Lock):
                return self._cache.read(diff_id) or self._download(reference, wanted[diff_id], diff_id)

        return dict(zip(wanted, parallel_map(read, wanted, _READERS), strict=True))

    def _download(self, reference: Reference, blob: Json, diff_id: str) -> Layer:
        digest, length = blob["digest"], blob["size"]
        try:
            with self._readers:
                layer = retrying(lambda: read_layer(self._registry.stream_blob(reference, digest, length), length))
            if layer.diff_id != diff_id:
                raise Unreadable("it is not the layer that the image's config names")
        except Unreadable as error:
            raise Unreadable(f"layer {digest[:19]}: {error}") from None
        self._cache.write(layer)
        return layer

    def _from_engine(self, reference: Reference, diff_ids: list[str]) -> dict[str, Layer]:
        """Return an image's layers. The engine can only send all of them, so those that are known are passed over."""
        with self._turns.get("engine", threading.Lock):
            layers = {diff_id: layer for diff_id in set(diff_ids) if (layer := self._cache.read(diff_id))}
            if layers.keys() >= set(diff_ids):
                return layers
            problem = "the engine did not send all its layers"
            with contextlib.closing(_saved_blobs(reference)) as blobs:
                for digest, content, length in blobs:
                    if self._cache.diff_id_of(digest) in layers:
                        continue
                    try:
                        layer = read_layer(content, length)
                    except Unreadable as error:
                        problem = f"layer {digest[:19]}: {error}"
                        continue
                    self._cache.write(layer)
                    if re.fullmatch(DIGEST, digest):  # before Docker 25, each is called layer.tar
                        self._cache.add_name(digest, layer.diff_id)
                    layers[layer.diff_id] = layer
                    if layers.keys() >= set(diff_ids):
                        return layers
        raise Unreadable(problem)


def _saved_blobs(reference: Reference) -> Generator[tuple[str, Iterable[bytes], int], None, None]:
    """Yield the digest, content and length of each file of `docker save`, less manifests and configs."""
    with contextlib.closing(local.save(reference)) as pieces:
        for path, header, content in Archive(pieces, limits.LAYER_BYTES):
            first = next(content, b"")
            if first and not first.startswith((b'{"', b'[{"', b"{\n")):
                yield f"sha256:{path.rpartition('/')[2]}", chain([first], content), header.size


def _diff_ids(image: PlatformImage) -> list[str]:
    """Return the digests of an image's uncompressed layers, from the bottom."""
    rootfs = image.config.get("rootfs")
    listed = (rootfs.get("diff_ids") or []) if isinstance(rootfs, dict) else None
    if not isinstance(listed, list) or not all(re.fullmatch("sha256:[0-9a-f]{64}", str(each)) for each in listed):
        raise Unreadable("its config does not list its layers")
    if len(listed) > limits.IMAGE_LAYERS:
        raise past_limit(f"{limits.IMAGE_LAYERS} layers")
    return listed


def _decode(*fields: Any) -> Entry:
    *plain, xattrs, elf, record = fields
    return Entry._make([*plain, _tuples(xattrs), elf and Elf(*_tuples(elf)), base64.b64decode(record)])


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _key(entry: Entry) -> str:
    return f"{entry.hash}-{entry.source_time}"
