"""A layer's bytes give its table or a clear refusal. tests/validation/test_file_table.py compares with the engine."""

import gzip
import hashlib
import os
import py_compile
import shutil
import tarfile
from pathlib import Path

import pytest
import zstandard

from pinbot.core import contents
from pinbot.core.contents.archive import Unreadable
from pinbot.core.contents.layer import merge, read_layer
from pinbot.store.file_tables import TableCache
from pinbot.util import limits
from support.images.members import file, folder, hard_link, symlink, tar

STATUS = "var/lib/dpkg/status"
PLAIN = tar(
    file(STATUS, b"Package: a\n" * 500, pax_headers={"SCHILY.xattr.user.a": "\udcff\n="}),
    file("bin/python", Path("/bin/sh").read_bytes()[:20_000], mode=0o4755, uid=2**31, mtime=-5),
    file("caf\udce9/" + "long/" * 60 + "name", b"x"),
    hard_link("bin/python3", "bin/python"),
    file("opt/.wh.gone"),
)
GZIP = gzip.compress(PLAIN, mtime=0)


def read(blob, step=1 << 20):
    return read_layer((blob[start : start + step] for start in range(0, len(blob), step)), len(blob))


def paths(*layers):
    table = merge(read(tar(*members)) for members in layers)
    return " ".join(sorted(path for path in table.entries if path != "/"))


def changed(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


def header(path, size, type=tarfile.REGTYPE):
    member, _ = file(path, type=type)
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize("step", [1, 511, 1 << 20])
@pytest.mark.parametrize(
    "blob",
    [
        pytest.param(PLAIN, id="plain"),
        pytest.param(GZIP, id="gzip"),
        pytest.param(gzip.compress(PLAIN[:700]) + gzip.compress(PLAIN[700:]), id="gzip in members"),
        pytest.param(zstandard.compress(PLAIN), id="zstd"),
        pytest.param(
            b"\x50\x2a\x4d\x18\1\0\0\0x" + zstandard.compress(PLAIN[:700]) + zstandard.compress(PLAIN[700:]),
            id="zstd in frames",
        ),
    ],
)
def test_the_table_depends_on_neither_compression_nor_how_the_bytes_arrive(blob, step):
    layer = read(blob, step)
    table = merge([layer])

    assert layer == read(PLAIN)
    assert layer.diff_id == f"sha256:{hashlib.sha256(PLAIN).hexdigest()}"
    assert table.read(f"/{STATUS}") == b"Package: a\n" * 500
    assert table.entries[f"/{STATUS}"].xattrs == (("user.a", "\udcff\n="),)
    program = table.entries["/bin/python3"]
    assert (program.mode, program.uid, program.mtime, program.size) == (0o4755, 2**31, -5, 20_000)
    assert program.elf.damage and not program.record


@pytest.mark.parametrize("format", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_each_format_spells_a_long_name(format):
    path = f"{'a' * 90}/{'b' * 90}"
    assert f"/{path}" in merge([read(tar(file(path), format=format))]).entries


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([[]], ""),
        ([[file("./a//b"), file("/c"), file("d/../e"), folder(".")]], "/a /a/b /c /e"),
        ([[file("a/b/c"), file("ab")], [file(".wh.a")]], "/ab"),
        ([[file("a/b")], [file(".wh.a")], [folder("a")]], "/a"),
        ([[file("a/old")], [file("a/new"), file("a/.wh..wh..opq")]], "/a /a/new"),
        ([[file("a/b")], [file("a")], [file("a/c")]], "/a /a/c"),
        ([[file("a/b"), file("a"), folder("a")]], "/a"),
        ([[symlink("up", "../../usr"), file("up/a")]], "/up /usr /usr/a"),
        ([[folder("usr"), symlink("lib", "usr")], [file("lib/a")]], "/lib /lib/a /usr"),
        ([[symlink("a", "b"), symlink("b", "a")]], "/a /b"),
    ],
)
def test_layers_are_laid_over_each_other(layers, expected):
    assert paths(*layers) == expected


@pytest.mark.parametrize(
    ("blob", "expected"),
    [
        (tar(file("a/../../etc/passwd")), "the path a/../../etc/passwd leads out of the image"),
        (tar(hard_link("a", "../b")), "leads out of the image"),
        (tar(file("a/.wh..")), "names no file"),
        (tar(file("a/.wh.")), "names no file"),
        (tar(symlink("a", "b"), symlink("b", "a"), file("a/c")), "into /a, which is a loop of symlinks"),
        (tar(file("a"), file("a/b")), "into /a, which is no folder"),
        (tar(hard_link("a", "a")), "/a is a hard link to a, which is no file"),
        (tar(file("a", pax_headers={"GNU.sparse.major": "1"})), "tar type 'S'"),
        (tar(file("a" * 5000)), "more than 4,096 characters in a path"),
        (tar(symlink("a", "b" * 5000)), "more than 4,096 characters in a path"),
        (tar(file("a", pax_headers={"size": "-1"})), "a tar header is damaged"),
        (changed(tar(file("a"), file("b")), 512), "a tar header is damaged"),
        (tar(file("a"))[:512] + bytes(512) + tar(file("b")), "a tar header is damaged"),
        (tar(file("a"), file("b"))[:600], "a tar header is damaged"),
        (PLAIN[:1024], "a tar header is damaged"),
        (changed(PLAIN, 512), "a PAX header is damaged"),
        (PLAIN[:3000], f"it ends in the middle of {STATUS}"),
        (GZIP[:-4], "its compressed data is damaged"),
        (changed(GZIP, len(GZIP) - 6), "its compressed data is damaged"),
        (zstandard.compress(PLAIN) + b"junk", "its compressed data is damaged"),
        (b"BZh91AY&SY" * 100, "a tar header is damaged"),
        (header("name", 2_000_000, tarfile.GNUTYPE_LONGNAME), "more than 1.0 MB in a tar header"),
        (gzip.compress(header("bomb", 5 * 10**9)), "more than 4.0 GB when unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_layer_is_refused(blob, expected):
    with pytest.raises(Unreadable, match=expected):
        read(blob)


@pytest.mark.parametrize(
    ("limit", "value", "blobs", "expected"),
    [
        ("LAYER_SPARE_BYTES", 0, [zstandard.compress(PLAIN + bytes(50_000_000))], "when unpacked"),
        ("LAYER_BYTES", 20_000, [tar(file("a", bytes(15_000)), file("b", bytes(15_000)))], "20.0 kB when unpacked"),
        ("IMAGE_FILES", 3, [tar(file("a/b/c/d"))], "3 files"),
        ("IMAGE_FILES", 3, [tar(file("a/b")), tar(file("c/d"))], "3 files"),
        ("IMAGE_FILES", 3, [header("name", 0, tarfile.XGLTYPE) * 10], "3 files"),
        ("LAYER_TABLE_BYTES", 1000, [tar(file("a/" * 50 + "b"))], "of names and package records"),
        ("LAYER_TABLE_BYTES", 1000, [tar(file(STATUS, os.urandom(2000)))], "of names and package records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_layers_past_a_limit_are_refused(monkeypatch, limit, value, blobs, expected):
    merge(map(read, blobs))
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Unreadable, match=f"{expected}, which is pinbot's limit"):
        merge(map(read, blobs))


@pytest.mark.parametrize("blob", [PLAIN, GZIP, zstandard.compress(PLAIN)], ids=["plain", "gzip", "zstd"])
def test_a_download_that_breaks_off_is_not_taken_for_damage(blob):
    def pieces():
        yield blob[:-1]
        raise ConnectionError

    with pytest.raises(ConnectionError):
        read_layer(pieces(), len(blob))


def test_the_hash_of_a_pyc_leaves_out_only_its_time(tmp_path):
    def hashed(text, mtime, mode=py_compile.PycInvalidationMode.TIMESTAMP, name="a.pyc"):
        (source := tmp_path / "a.py").write_text(text)
        os.utime(source, (mtime, mtime))
        compiled = Path(py_compile.compile(source, invalidation_mode=mode)).read_bytes()
        return read(tar(file(name, compiled)), 5).folders[""][name].hash

    checked = py_compile.PycInvalidationMode.CHECKED_HASH
    assert hashed("a = 1", 1) == hashed("a = 1", 2) != hashed("a = 2", 1)
    assert hashed("a = 1", 1, name="a.bin") != hashed("a = 1", 2, name="a.bin")
    assert hashed("a = 1", 1, checked) == hashed("a = 1", 1, checked, name="a.bin")


class TestCache:
    @pytest.fixture
    def stored(self, tmp_path, monkeypatch):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        return tmp_path / "pinbot/tables"

    def test_a_table_comes_back_whole_unless_its_file_is_damaged(self, stored):
        layer = read(PLAIN)
        other = read(tar(file("sh", Path("/bin/sh").read_bytes())))
        TableCache().write(other)
        (others,) = stored.iterdir()
        TableCache().write(layer)
        (path,) = set(stored.iterdir()) - {others}

        assert other.folders[""]["sh"].elf.needed_versions
        assert [TableCache().read(each.diff_id) for each in (layer, other)] == [layer, other]
        whole = path.read_bytes()
        for damaged in (b"", whole[:-1], changed(whole, 200), gzip.compress(b"[1]"), others.read_bytes()):
            path.write_bytes(damaged)
            assert TableCache().read(layer.diff_id) is None

    def test_a_change_of_the_readers_voids_it(self, stored, monkeypatch, tmp_path):
        copy = shutil.copytree(contents.__path__[0], tmp_path / "code")
        TableCache().write(layer := read(PLAIN))
        monkeypatch.setattr(contents, "__path__", [copy])
        assert TableCache().read(layer.diff_id) == layer
        (copy / "table.py").write_text("")
        assert TableCache().read(layer.diff_id) is None

    def test_the_tables_that_were_used_last_are_kept(self, stored, monkeypatch):
        layers, cache = [read(tar(file(name))) for name in "abc"], TableCache()
        for layer in layers:
            cache.write(layer)
        for path in stored.iterdir():
            os.utime(path, (1, 1))
        cache.read(layers[0].diff_id)
        cache.read(layers[2].diff_id)
        monkeypatch.setattr(limits, "TABLE_CACHE_FILES", 2)
        cache.trim()
        assert [cache.read(layer.diff_id) for layer in layers] == [layers[0], None, layers[2]]

    def test_a_folder_that_cannot_be_written_keeps_nothing(self, stored):
        stored.parent.write_text("a file")
        cache = TableCache()
        cache.trim()
        cache.write(layer := read(PLAIN))
        assert cache.read(layer.diff_id) is None
