"""Reads a tar stream, plain or compressed, as strictly as engines do.

`tarfile` takes a damaged header for the archive's end, and holds a long name of any size in memory.
"""

import gzip
import hashlib
import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, cast

from pinbot.core.contents.table import DEVICES, FILE, FOLDER, HARD_LINK, KINDS, SYMLINK, Entry
from pinbot.util import limits
from pinbot.util.text import one_line, size

_EXTENSIONS = b"x", b"g", b"L", b"K"  # PAX's for a file and for all; GNU's long name and long target
_TYPE_OFFSET = 156
_BLOCK = 512
_HEADER = struct.Struct("100s8s8s8s12s12s8sc100s8s64x8s8s155s12x")
_XATTR = "SCHILY.xattr."
_PIECE_BYTES = 1 << 18


class Unreadable(ValueError):
    """A layer is damaged, or past a limit. Its text says which."""


class Stream:
    """Bytes that arrive in pieces, read as a file is."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._piece = io.BytesIO()

    def pieces(self, length: int) -> Iterator[bytes]:
        """Yield the next `length` bytes, or fewer at the end."""
        while length:
            if piece := self._piece.read(min(length, _PIECE_BYTES)):
                length -= len(piece)
                yield piece
            elif following := next(self._pieces, None):
                self._piece = io.BytesIO(following)
            else:
                return

    def read(self, length: int) -> bytes:
        return b"".join(self.pieces(length))


class Archive:
    """One pass over a tar stream of a known length. It raises Unreadable."""

    def __init__(self, pieces: Iterable[bytes], length: int) -> None:
        self._allowed = min(limits.LAYER_BYTES, limits.LAYER_SPARE_BYTES + limits.LAYER_RATIO * length)
        self._unpacked = 0
        self._hash = hashlib.sha256()
        self._pieces = self._counted(_decompressed(Stream(pieces), length))
        self._stream = Stream(self._pieces)

    @property
    def diff_id(self) -> str:
        """The digest of the uncompressed bytes, once all members are read."""
        return f"sha256:{self._hash.hexdigest()}"

    def __iter__(self) -> Iterator[tuple[str, Entry, Iterator[bytes]]]:
        """Yield each member's path, its header, and its content, which can be read until the next is asked for."""
        extended: dict[str, str] = {}
        headers = 0
        while (block := self._stream.read(_BLOCK)).strip(b"\0"):
            if (headers := headers + 1) > 3 * limits.IMAGE_FILES:  # a file may have a long name and a long target
                raise past_limit(f"{limits.IMAGE_FILES:,} files")
            is_extension = block[_TYPE_OFFSET : _TYPE_OFFSET + 1] in _EXTENSIONS
            path, entry = _parse_header(block, {} if is_extension else extended)
            self._require_allowed(entry.size)
            content = self._content(path, entry.size)
            if is_extension:
                extended = _extend(extended, entry, content)
            else:
                extended = {}
                yield path, entry, content
            for _ in content:
                pass
            self._stream.read(-entry.size % _BLOCK)
        if extended or self._stream.read(_BLOCK).strip(b"\0"):
            raise Unreadable("a tar header is damaged")
        for _ in self._pieces:
            pass

    def _content(self, path: str, left: int) -> Iterator[bytes]:
        for piece in self._stream.pieces(left):
            left -= len(piece)
            yield piece
        if left:
            raise Unreadable(f"it ends in the middle of {one_line(path)}")

    def _counted(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self._unpacked += len(piece)
            self._require_allowed(self._unpacked)
            self._hash.update(piece)
            yield piece

    def _require_allowed(self, unpacked: int) -> None:
        if unpacked > self._allowed:
            raise past_limit(f"{size(self._allowed)} when unpacked")


def past_limit(limit: str) -> Unreadable:
    return Unreadable(f"it holds more than {limit}, which is pinbot's limit")


def _decompressed(stream: Stream, length: int) -> Iterator[bytes]:
    """Yield the pieces of the tar. Its first bytes tell the compression, since media types are often wrong."""
    import zstandard

    magic = stream.read(4)
    pieces = chain([magic], stream.pieces(length + 1))  # past the end, where its source checks it
    file = cast(IO[bytes], Stream(pieces))
    if magic.startswith(b"\x1f\x8b\x08"):
        file = cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb"))
    elif magic == b"\x28\xb5\x2f\xfd" or magic[1:] == b"\x2a\x4d\x18":  # a frame, or one to skip
        file = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    try:
        while piece := file.read(_PIECE_BYTES):
            yield piece
    except (EOFError, gzip.BadGzipFile, zlib.error, zstandard.ZstdError) as error:
        raise Unreadable(f"its compressed data is damaged: {error}") from None


def _parse_header(block: bytes, extended: dict[str, str]) -> tuple[str, Entry]:
    """Return the path and the entry that a header describes, with the fields that the headers before it override."""
    try:
        name, mode, uid, gid, length, mtime, checksum, flag, link, magic, major, minor, prefix = _HEADER.unpack(block)
        if _number(checksum) != sum(block) - sum(checksum) + 8 * ord(" "):
            raise ValueError
        path = _text(name)
        if magic.startswith(b"ustar\0") and prefix[0]:
            path = f"{_text(prefix)}/{path}"
        path, kind = extended.get("path") or path, chr(flag[0])
        if kind == "\0":
            kind = FOLDER if path.endswith("/") else FILE
        target = (extended.get("linkpath") or _text(link)) if kind in (HARD_LINK, SYMLINK) else ""
        entry = Entry(
            "S" if any(key.startswith("GNU.sparse.") for key in extended) else kind,
            mode=0o777 if kind == SYMLINK else _number(mode) & 0o7777,
            uid=int(extended.get("uid") or _number(uid)),
            gid=int(extended.get("gid") or _number(gid)),
            size=0 if kind in KINDS and kind != FILE else int(extended.get("size") or _number(length)),
            target=f"{_number(major)}:{_number(minor)}" if kind in DEVICES else target,
            mtime=int(extended.get("mtime", "").partition(".")[0] or _number(mtime)),
            xattrs=tuple(sorted((key[len(_XATTR) :], extended[key]) for key in extended if key.startswith(_XATTR))),
        )
        if entry.size < 0:
            raise ValueError
    except (ValueError, struct.error):
        raise Unreadable("a tar header is damaged") from None
    return path, entry


def _extend(earlier: dict[str, str], header: Entry, content: Iterator[bytes]) -> dict[str, str]:
    """Return the fields that the next member has, after one more extended header."""
    if header.size > limits.TAR_HEADER_BYTES:
        raise past_limit(f"{size(limits.TAR_HEADER_BYTES)} in a tar header")
    data = b"".join(content)
    if header.kind in "LK":
        return earlier | {"path" if header.kind == "L" else "linkpath": _text(data)}
    fields, start = {}, 0
    while start < len(data):  # each is "LENGTH KEY=VALUE\n"
        digits = data[start : start + 20].partition(b" ")[0]
        end = start + (int(digits) if digits.isdigit() else 0)
        key, equals, value = data[start + len(digits) + 1 : end].decode(errors="surrogateescape").partition("=")
        if not equals or not value.endswith("\n") or end > len(data):
            raise Unreadable("a PAX header is damaged")
        fields[key], start = value[:-1], end
    names = {key: earlier[key] for key in ("path", "linkpath") if key in earlier}
    return fields | names if header.kind == "x" else {}


def _number(field: bytes) -> int:
    if field[0] & 0x80:  # GNU's base 256
        return int.from_bytes(field, signed=True) if field[0] == 0xFF else int.from_bytes(field[1:])
    return int(field.strip(b"\0 ") or b"0", 8)


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode(errors="surrogateescape")
