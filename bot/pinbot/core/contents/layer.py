"""The table of one layer, and the file table that a stack of them gives.

As with overlayfs, a layer is unpacked by itself, and then laid over those below. So a path follows only the
symlinks of its own layer, and a hard link reaches only its own layer's files.
"""

import hashlib
import posixpath
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from pinbot.core.contents.archive import Archive, Unreadable, past_limit
from pinbot.core.contents.elf import MAGIC, ElfReader
from pinbot.core.contents.table import (
    FILE,
    FOLDER,
    HARD_LINK,
    KINDS,
    MAX_SYMLINKS,
    SYMLINK,
    Entry,
    FileTable,
    is_record,
)
from pinbot.util import limits
from pinbot.util.text import one_line, size

WHITEOUT, OPAQUE = ".wh.", ".wh..wh..opq"  # as engines read a file's name
_IMPLIED = Entry(FOLDER, 0o755, mtime=-1)  # a folder that the layer has no header for
_HEAD_BYTES = 16

Folders = dict[str, dict[str, Entry]]  # entries by folder and name. The root is ""


@dataclass
class Layer:
    diff_id: str = ""
    folders: Folders = field(default_factory=lambda: {"": {}})
    whiteouts: list[tuple[str, str]] = field(default_factory=list)  # a folder, and a name in it or "" for all


def read_layer(pieces: Iterable[bytes], length: int) -> Layer:
    """Return the table of a layer's blob, or raise Unreadable."""
    tar, unpacker = Archive(pieces, length), _Unpacker()
    for path, entry, content in tar:
        unpacker.add(path, entry, content)
    unpacker.layer.diff_id = tar.diff_id
    return unpacker.layer


def merge(layers: Iterable[Layer]) -> FileTable:
    """Return the files of a stack of layers, which is given from the bottom."""
    folders: Folders = {"": {}}
    for layer in layers:
        for folder, gone in layer.whiteouts:
            for name in [gone] if gone else list(folders.get(folder, ())):
                _remove(folders, folder, name)
        for folder, entries in layer.folders.items():
            lower = folders.setdefault(folder, {})
            for name, entry in entries.items():
                was_folder = name in lower and lower[name].kind == FOLDER
                if was_folder and entry.kind != FOLDER:
                    _remove(folders, folder, name)
                if not was_folder or entry != _IMPLIED:
                    lower[name] = entry
        if sum(map(len, folders.values())) > limits.IMAGE_FILES:
            raise past_limit(f"{limits.IMAGE_FILES:,} files")
    paths = {f"{folder}/{name}": entry for folder, entries in folders.items() for name, entry in entries.items()}
    paths["/"] = _IMPLIED
    return FileTable(paths)


def _remove(folders: Folders, folder: str, name: str) -> None:
    """Remove an entry, with all that is below it."""
    folders.get(folder, {}).pop(name, None)
    pending = [f"{folder}/{name}"]
    while pending:
        path = pending.pop()
        pending += [f"{path}/{below}" for below in folders.pop(path, ())]


class _Unpacker:
    """Adds a layer's members to its table, one after another."""

    def __init__(self) -> None:
        self.layer = Layer()
        self._folders = self.layer.folders
        self._files = self._bytes = 0

    def add(self, path: str, entry: Entry, content: Iterator[bytes]) -> None:
        if max(len(path), len(entry.target)) > limits.PATH_LENGTH:
            raise past_limit(f"{limits.PATH_LENGTH:,} characters in a path")
        folder, name = self._locate(path)
        self._count(len(name) + len(entry.target) + sum(len(key) + len(value) for key, value in entry.xattrs))
        if name.startswith(WHITEOUT):
            if name.removeprefix(WHITEOUT) in ("", ".", ".."):
                raise Unreadable(f"the whiteout {one_line(path)} names no file")
            self.layer.whiteouts.append((folder, "" if name == OPAQUE else name.removeprefix(WHITEOUT)))
        elif name:
            self._put(folder, name, self._complete(f"{folder}/{name}", entry, content))

    def _complete(self, path: str, entry: Entry, content: Iterator[bytes]) -> Entry:
        """Return the table's entry for a header: with a file's content read, or a hard link followed."""
        if entry.kind not in KINDS:
            raise Unreadable(f"{one_line(path)} has the tar type {entry.kind!a}, which pinbot does not read")
        if entry.kind != HARD_LINK:
            return self._with_content(entry, path, content) if entry.kind == FILE else entry
        folder, name = self._locate(entry.target)
        linked = self._folders[folder].get(name)
        if not linked or linked.kind == FOLDER:
            raise Unreadable(f"{one_line(path)} is a hard link to {one_line(entry.target)}, which is no file of it")
        self._folders[folder][name] = linked._replace(inode=linked.inode or f"{folder}/{name}")
        return self._folders[folder][name]

    def _with_content(self, entry: Entry, path: str, content: Iterator[bytes]) -> Entry:
        """Return a file's entry with its hash, and with what the gates need of its content."""
        head = b""
        while len(head) < _HEAD_BYTES and (piece := next(content, b"")):
            head += piece
        head, source_time = split_time(path, head)
        running, record = hashlib.sha256(), bytearray()
        elf = ElfReader(entry.size) if head.startswith(MAGIC) else None
        packer = zlib.compressobj(1) if is_record(path, entry.size) else None
        for piece in chain([head], content):
            running.update(piece)
            if elf:
                elf.feed(piece)
            if packer:
                record += packer.compress(piece)
        if packer:
            record += packer.flush()
            self._count(len(record), files=0)
        found = elf.finish() if elf else None
        return entry._replace(hash=running.hexdigest(), source_time=source_time, elf=found, record=bytes(record))

    def _put(self, folder: str, name: str, entry: Entry) -> None:
        path = f"{folder}/{name}"
        if entry.kind != FOLDER and path in self._folders:
            _remove(self._folders, folder, name)
        elif entry.kind == FOLDER:
            self._count(len(path), files=0)
            self._folders.setdefault(path, {})
        self._folders[folder][name] = entry

    def _locate(self, written: str) -> tuple[str, str]:
        """Return the real folder of a member's path, which is made if need be, and its name."""
        path = posixpath.normpath(written.lstrip("/"))
        if path == ".." or path.startswith("../") or "\0" in path:
            raise Unreadable(f"the path {one_line(written)} leads out of the image")
        folder, _, name = f"/{path}".rpartition("/")
        return folder if folder in self._folders else self._make_folder(folder), "" if name == "." else name

    def _make_folder(self, path: str) -> str:
        """Make the folders that a path lacks, and return the real one that it leads to."""
        real, rest, hops = "", path.split("/")[::-1], 0
        while rest:
            name = rest.pop()
            entry = self._folders[real].get(name)
            if name in ("", ".", ".."):
                real = real.rpartition("/")[0] if name == ".." else real
            elif not entry or entry.kind == FOLDER:
                if not entry:
                    self._count(len(name))
                    self._put(real, name, _IMPLIED)
                real = f"{real}/{name}"
            elif entry.kind == SYMLINK and (hops := hops + 1) <= MAX_SYMLINKS:
                self._count(len(entry.target), files=0)
                rest += entry.target.split("/")[::-1]
                real = "" if entry.target.startswith("/") else real
            else:
                why = "a loop of symlinks" if entry.kind == SYMLINK else "no folder"
                raise Unreadable(f"it writes into {one_line(path)}, which is {why}")
        return real

    def _count(self, octets: int, files: int = 1) -> None:
        self._files += files
        self._bytes += octets
        if self._files > limits.IMAGE_FILES:
            raise past_limit(f"{limits.IMAGE_FILES:,} files")
        if self._bytes > limits.LAYER_TABLE_BYTES:
            raise past_limit(f"{size(limits.LAYER_TABLE_BYTES)} of names and package records")


def split_time(path: str, head: bytes) -> tuple[bytes, int]:
    """Return the start of a .pyc with zeros for its source's time, and that time. Other files are left alone."""
    has_flags = 3392 <= int.from_bytes(head[:2], "little") < 20000  # from Python 3.7 on
    if not path.endswith(".pyc") or len(head) < _HEAD_BYTES or head[2:4] != b"\r\n" or (has_flags and head[4] & 1):
        return head, 0
    start = 8 if has_flags else 4
    return head[:start] + bytes(4) + head[start + 4 :], int.from_bytes(head[start : start + 4], "little")
