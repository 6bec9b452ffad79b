"""Reads a tar stream, plain or compressed, as strictly as engines do.

`tarfile` takes a damaged header for the archive's end, and holds a long name of any size in memory.
"""

import hashlib
import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from pinbot.util import limits
from pinbot.util.text import one_line, size

FILE, HARD_LINK, SYMLINK, CHARACTER_DEVICE, BLOCK_DEVICE, FOLDER, FIFO = "0123456"  # tar's types
_EXTENSIONS = b"x", b"g", b"L", b"K"  # PAX's for a file and for all; GNU's long name and long target
_TYPE_OFFSET = 156
_BLOCK = 512
_HEADER = struct.Struct("100s8s8s8s12s12s8sc100s8s64x8s8s155s12x")
_XATTR = "SCHILY.xattr."
_PIECE_BYTES = 1 << 18


class Unreadable(ValueError):
    """A layer is damaged, or past a limit. Its text says which."""


class Member(NamedTuple):
    path: str
    type: str
    mode: int
    uid: int
    gid: int
    size: int
    mtime: int
    target: str  # of a link; for a device, "MAJOR:MINOR"
    xattrs: tuple[tuple[str, str], ...]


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

    def __iter__(self) -> Iterator[tuple[Member, Iterator[bytes]]]:
        """Yield each member with the pieces of its content, which can be read until the next is asked for."""
        extended: dict[str, str] = {}
        headers = 0
        while (block := self._stream.read(_BLOCK)).strip(b"\0"):
            if (headers := headers + 1) > 3 * limits.IMAGE_FILES:  # a file may have a long name and a long target
                raise past_limit(f"{limits.IMAGE_FILES:,} files")
            is_extension = block[_TYPE_OFFSET : _TYPE_OFFSET + 1] in _EXTENSIONS
            member = _parse_header(block, {} if is_extension else extended)
            self._require_allowed(member.size)
            content = self._content(member)
            if is_extension:
                extended = _extend(extended, member, content)
            else:
                extended = {}
                yield member, content
            for _ in content:
                pass
            self._stream.read(-member.size % _BLOCK)
        if extended or self._stream.read(_BLOCK).strip(b"\0"):
            raise Unreadable("a tar header is damaged")
        for _ in self._pieces:
            pass

    def _content(self, member: Member) -> Iterator[bytes]:
        left = member.size
        for piece in self._stream.pieces(left):
            left -= len(piece)
            yield piece
        if left:
            raise Unreadable(f"it ends in the middle of {one_line(member.path)}")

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
    """Return the pieces of the tar. Its first bytes tell the compression, since media types are often wrong."""
    magic = stream.read(4)
    pieces = chain([magic], stream.pieces(length + 1))  # past the end, where its source checks it
    if magic.startswith(b"\x1f\x8b\x08"):
        return _from_gzip(pieces)
    if magic == b"\x28\xb5\x2f\xfd" or magic[1:] == b"\x2a\x4d\x18":  # a frame, or one to skip
        return _from_zstd(pieces)
    return pieces


def _from_gzip(pieces: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(31)
    try:
        for piece in pieces:
            while piece:
                if inflater.eof:  # eStargz, for one, has many gzip members
                    inflater = zlib.decompressobj(31)
                yield inflater.decompress(piece, 4 * _PIECE_BYTES)
                piece = inflater.unused_data or inflater.unconsumed_tail
    except zlib.error:
        raise Unreadable("its gzip data is damaged") from None
    if not inflater.eof:
        raise Unreadable("its gzip data is cut short")


def _from_zstd(pieces: Iterable[bytes]) -> Iterator[bytes]:
    import zstandard

    try:
        reader = zstandard.ZstdDecompressor().stream_reader(Stream(pieces), read_across_frames=True)  # type: ignore[arg-type]
        while piece := reader.read(_PIECE_BYTES):
            yield piece
    except zstandard.ZstdError as error:
        raise Unreadable(f"its zstd data cannot be read: {error}") from None


def _parse_header(block: bytes, extended: dict[str, str]) -> Member:
    """Return the member that a header describes, with the fields that the headers before it override."""
    try:
        name, mode, uid, gid, length, mtime, checksum, flag, target, magic, major, minor, prefix = _HEADER.unpack(block)
        # Adler's first half is one more than the sum of the bytes, for up to 256 of them.
        total = (zlib.adler32(block[:256]) & 0xFFFF) + (zlib.adler32(block[256:]) & 0xFFFF) - 2
        if _number(checksum) != total - sum(checksum) + 8 * ord(" "):
            raise ValueError
        path = _text(name)
        if magic.startswith(b"ustar\0") and prefix[0]:
            path = f"{_text(prefix)}/{path}"
        path, type = extended.get("path") or path, chr(flag[0])
        if type == "\0":
            type = FOLDER if path.endswith("/") else FILE
        is_device = type in (CHARACTER_DEVICE, BLOCK_DEVICE)
        member = Member(
            path,
            "S" if any(key.startswith("GNU.sparse.") for key in extended) else type,
            _number(mode) & 0o7777,
            int(extended.get("uid") or _number(uid)),
            int(extended.get("gid") or _number(gid)),
            0 if HARD_LINK <= type <= FIFO else int(extended.get("size") or _number(length)),
            int(extended.get("mtime", "").partition(".")[0] or _number(mtime)),
            f"{_number(major)}:{_number(minor)}" if is_device else extended.get("linkpath") or _text(target),
            tuple(sorted((key[len(_XATTR) :], value) for key, value in extended.items() if key.startswith(_XATTR))),
        )
        if member.size < 0:
            raise ValueError
    except (ValueError, struct.error):
        raise Unreadable("a tar header is damaged") from None
    return member


def _extend(earlier: dict[str, str], member: Member, content: Iterator[bytes]) -> dict[str, str]:
    """Return the fields that the next member has, after one more extended header."""
    if member.size > limits.TAR_HEADER_BYTES:
        raise past_limit(f"{size(limits.TAR_HEADER_BYTES)} in a tar header")
    data = b"".join(content)
    if member.type in "LK":
        return earlier | {"path" if member.type == "L" else "linkpath": _text(data)}
    fields, start = {}, 0
    while start < len(data):  # each is "LENGTH KEY=VALUE\n"
        digits = data[start : start + 20].partition(b" ")[0]
        end = start + (int(digits) if digits.isdigit() else 0)
        key, equals, value = data[start + len(digits) + 1 : end].decode(errors="surrogateescape").partition("=")
        if not equals or not value.endswith("\n") or end > len(data):
            raise Unreadable("a PAX header is damaged")
        fields[key], start = value[:-1], end
    names = {key: earlier[key] for key in ("path", "linkpath") if key in earlier}
    return fields | names if member.type == "x" else {}


def _number(field: bytes) -> int:
    if field[0] & 0x80:  # GNU's base 256
        return int.from_bytes(field, signed=True) if field[0] == 0xFF else int.from_bytes(field[1:])
    return int(field.strip(b"\0 ") or b"0", 8)


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode(errors="surrogateescape")
