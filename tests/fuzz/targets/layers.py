"""A layer is read or refused, and every path of its table is absolute, normal and in a folder."""

import contextlib
import gzip
import posixpath
import tarfile

import zstandard

from pinbot.core.contents.archive import Unreadable
from pinbot.core.contents.layer import merge, read_layer
from pinbot.core.contents.table import FOLDER
from pinbot.errors import Refusal
from support.images.members import file, folder, hard_link, symlink, tar

MEMBERS = [
    folder("usr/lib"),
    symlink("lib", "/usr/../usr/lib"),
    file("lib/dpkg/status", b"Package: a\n", pax_headers={"SCHILY.xattr.user.a": "b", "mtime": "1.5"}),
    hard_link("usr/" + "n" * 120, "lib/dpkg/status", uid=2**30),
    file("opt/.wh..wh..opq"),
    file("usr/.wh.share"),
]
LOWER = tar(file("opt/a/b"), file("usr/share/c"), file("lib/d"))
SEEDS = [tar(*MEMBERS, format=format)[:6144] for format in (tarfile.PAX_FORMAT, tarfile.GNU_FORMAT)]
SEEDS += [gzip.compress(SEEDS[0], mtime=0), zstandard.compress(SEEDS[1])]
# A line for each member. Mutations of a tar seldom keep its blocks in step, and so would not get past the headers.
SEEDS += [b"5 a/b\n2 l a/b\n0 l/c\n1 h a/b/c\n2 a/up ../..\n0 a/up/opt/.wh.a\n0 usr\n6 usr\n0 a/.wh..wh..opq\n"]
WORDS = [b"/", b"..", b"./", b".wh.", b"\n2 ", b"\n1 ", b"\n5 ", b" ", b"\0", b"\xff", b"7777777", b"path=", b"size="]


def run(data):
    with contextlib.suppress(Refusal):
        _read(data)
    _read(_with_checksums(data) if b"ustar" in data else _from_lines(data))


def _read(blob):
    try:
        table = merge(read_layer([each[:700], each[700:]], len(each)) for each in (LOWER, blob))
    except Unreadable as error:
        raise Refusal(str(error)) from None
    for path in table.entries:
        assert path == posixpath.normpath(path) and path.startswith("/") and not path.startswith("//")
        assert table.entries[posixpath.dirname(path)].kind == FOLDER
        table.resolve(path)


def _with_checksums(data):
    mended = bytearray(data)
    for start in range(0, len(data) - 511, 512):
        if data[start + 257 : start + 262] == b"ustar":
            mended[start + 148 : start + 156] = b" " * 8
            mended[start + 148 : start + 156] = b"%06o\0 " % sum(mended[start : start + 512])
    return bytes(mended)


def _from_lines(data):
    lines = [[*line.split(" "), "", ""] for line in data.decode("latin-1").split("\n")[:200]]
    return tar(*(file(path, type=kind.encode(), linkname=to) for kind, path, to, *_ in lines if kind in list("012356")))
