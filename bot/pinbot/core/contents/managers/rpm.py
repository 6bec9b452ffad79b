"""The packages of rpm, from any of its three databases: SQLite, Berkeley DB, and SUSE's ndb."""

import contextlib
import sqlite3
import struct
from collections.abc import Iterator

from pinbot.core.contents.managers.reading import content_of, installed
from pinbot.core.contents.table import RPM, FileTable, Package

_NAME, _VERSION, _RELEASE, _DIGESTS, _REQUIRES = 1000, 1001, 1002, 1035, 1049
_FOLDER_INDEXES, _BASE_NAMES, _FOLDERS = 1116, 1117, 1118
_HASH_PAGES, _OFF_PAGE, _PAGE_HEADER = (2, 13), 3, 26  # Berkeley DB's


def find(table: FileTable) -> list[str]:
    homes = "/usr/lib/sysimage/rpm", "/var/lib/rpm"
    return list(filter(table.get, (f"{home}/{name}" for name in _DATABASES for home in homes)))[:1]


def read(table: FileTable, path: str) -> Iterator[Package]:
    for header in _DATABASES[path.rpartition("/")[2]](content_of(table, path)):
        package = _package(table, header)
        if package.name != "gpg-pubkey":  # rpm keeps its keys among the packages
            yield package
    if (log := table.get(f"{path}-wal")) and log.size:
        raise ValueError("its last changes are still in its write-ahead log")


def _package(table: FileTable, header: bytes) -> Package:
    """Parse a header: a count, a size, an index of tags, and their data."""
    start = 8 + 16 * int.from_bytes(header[:4])
    index = {tag: (start + offset, count) for tag, _, offset, count in struct.iter_unpack(">4I", header[8:start])}

    def strings(tag: int) -> list[str]:
        offset, count = index.get(tag, (len(header), 0))
        return [text.decode(errors="surrogateescape") for text in header[offset:].split(b"\0", count)[:count]]

    offset, count = index.get(_FOLDER_INDEXES, (0, 0))
    folders, numbers = strings(_FOLDERS), struct.unpack_from(f">{count}I", header, offset)
    paths = [folders[number] + name for number, name in zip(numbers, strings(_BASE_NAMES), strict=True)]
    hashes = [digest and f"{'md5' if len(digest) == 32 else 'sha256'}:{digest}" for digest in strings(_DIGESTS)]
    (name,), (version,), (release,) = map(strings, (_NAME, _VERSION, _RELEASE))
    files = installed(table, zip(paths, hashes, strict=True))
    return Package(RPM, name, f"{version}-{release}", files=files, requires=tuple(strings(_REQUIRES)))


def _sqlite_headers(data: bytes) -> Iterator[bytes]:
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data[:18] + b"\1\1" + data[20:])  # in memory it can have no write-ahead log
        if database.execute("SELECT type FROM sqlite_master WHERE name = 'Packages'").fetchall() != [("table",)]:
            raise ValueError("it has no table of packages")  # a view might never end
        yield from (header for (header,) in database.execute("SELECT blob FROM Packages"))


def _berkeley_headers(data: bytes) -> Iterator[bytes]:
    """Yield the values of a hash database that are stored in chains of pages, as every header is."""
    order = "<" if data[12:16] == b"\x61\x15\x06\0" else ">"
    magic, size = struct.unpack_from(f"{order}I4xI", data, 12)
    if magic != 0x061561 or size < 512:
        raise ValueError("it is no Berkeley DB")
    pages = {start // size: memoryview(data)[start : start + size] for start in range(0, len(data), size)}
    for page in [page for page in pages.values() if page[25] in _HASH_PAGES]:
        (count,) = struct.unpack_from(f"{order}H", page, 20)
        for offset in struct.unpack_from(f"{order}{count}H", page, _PAGE_HEADER)[1::2]:
            if page[offset] == _OFF_PAGE:
                number, length = struct.unpack_from(f"{order}II", page, offset + 4)
                header = bytearray()
                while number:
                    part = pages.pop(number)  # so a chain that loops is an error
                    header += part[_PAGE_HEADER:]
                    (number,) = struct.unpack_from(f"{order}I", part, 16)
                yield bytes(header[:length])


def _ndb_headers(data: bytes) -> Iterator[bytes]:
    """Yield the headers that the slots in the first pages point to."""
    if data[:4] != b"RpmP":
        raise ValueError("it is no ndb database")
    slots = data[32 : 4096 * int.from_bytes(data[12:16], "little")]
    for block in sorted({block for _, _, block, _ in struct.iter_unpack("<4I", slots) if block}):
        (length,) = struct.unpack_from("<I", data, 16 * block + 12)
        yield data[16 * block + 16 : 16 * block + 16 + length]


_DATABASES = {"rpmdb.sqlite": _sqlite_headers, "Packages.db": _ndb_headers, "Packages": _berkeley_headers}
