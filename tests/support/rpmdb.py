"""rpm's three kinds of database, made from packages: each a name, a version, a release and files by path."""

import hashlib
import posixpath
import sqlite3
import struct

_PAGE = 512


def header(name, version, release, files):
    folders = sorted({posixpath.dirname(path) + "/" for path in files})
    indexes = [folders.index(posixpath.dirname(path) + "/") for path in files]
    digests = [hashlib.sha256(content.encode()).hexdigest() for content in files.values()]
    texts = {1000: [name], 1001: [version], 1002: [release], 1022: ["x86_64"], 1035: digests}
    texts |= {1117: [posixpath.basename(path) for path in files], 1118: folders}
    index, data = [(1116, 4, 0, len(indexes))], struct.pack(f">{len(indexes)}I", *indexes)
    for tag, values in texts.items():
        index.append((tag, 6 if tag < 1035 else 8, len(data), len(values)))
        data += "".join(f"{value}\0" for value in values).encode()
    rows = [struct.pack(">4I", *row) for row in index if row[3]]
    return struct.pack(">II", len(rows), len(data)) + b"".join(rows) + data


def sqlite(*packages):
    database = sqlite3.connect(":memory:")
    database.execute(f"PRAGMA page_size = {_PAGE}")
    database.execute("CREATE TABLE Packages (hnum INTEGER PRIMARY KEY, blob BLOB NOT NULL)")
    database.executemany("INSERT INTO Packages (blob) VALUES (?)", [(header(*each),) for each in packages])
    database.commit()
    data = database.serialize()
    database.close()
    return data[:18] + b"\2\2" + data[20:]  # rpm has a write-ahead log


def berkeley(*packages):
    def page(kind, number, following=0, entries=0, used=0):
        return struct.pack("<8xI4xIHHxB", number, following, entries, used, kind)

    chains, items, room = [], [], _PAGE - 26
    for key, data in enumerate((header(*each) for each in packages), 1):
        items += [struct.pack("<BI7x", 1, key), struct.pack("<B3xII", 3, len(chains) + 2, len(data))]
        for start in range(0, len(data), room):
            number, part = len(chains) + 2, data[start : start + room]
            chains.append(page(7, number, number + 1 if data[start + room :] else 0, 1, len(part)) + part)
    offsets = [_PAGE - 12 * (place + 1) for place in range(len(items))]
    start = page(13, 1, entries=len(items)) + struct.pack(f"<{len(items)}H", *offsets)
    meta = struct.pack("<12xIIIxB6xI", 0x061561, 9, _PAGE, 8, len(chains) + 1)
    pages = [meta, start.ljust(offsets[-1], b"\0") + b"".join(reversed(items)), *chains]
    return b"".join(each.ljust(_PAGE, b"\0") for each in pages)


def ndb(*packages):
    slots, blobs = b"", b""
    for key, data in enumerate((header(*each) for each in packages), 1):
        blob = struct.pack("<4sIII", b"BlbS", key, 0, len(data)) + data + bytes(16 + -len(data) % 16)
        slots += struct.pack("<4sIII", b"Slot", key, (4096 + len(blobs)) // 16, len(blob) // 16)
        blobs += blob
    free = struct.pack("<4s12x", b"Slot") * (254 - len(packages))
    return struct.pack("<4sIII16x", b"RpmP", 0, 0, 1) + slots + free + blobs


FORMATS = {"rpmdb.sqlite": sqlite, "Packages": berkeley, "Packages.db": ndb}
