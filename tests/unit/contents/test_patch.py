"""The layer that turns one file table into another."""

import io
import os
import py_compile
import subprocess
import sys

import pytest

from pinbot.core.contents.differences import changed_paths
from pinbot.core.contents.layer import merge, read_layer
from pinbot.core.contents.patch import patch
from pinbot.errors import Refusal
from pinbot.store.file_tables import Scratch
from support.images.members import file, folder, hard_link, symlink, tar
from support.images.trees import tree


def table(*blobs):
    return merge(read_layer([blob], len(blob)) for blob in blobs)


def added_layer(old, new, scratch_folder):
    entries = patch(table(*old).entries, table(new).entries)
    scratch, output = Scratch(scratch_folder, entries.values()), io.BytesIO()
    scratch.take_from([new], len(new))
    scratch.write_layer(entries, output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([file("a/b", b"1")], [file("a/b", b"1", mtime=9)], ""),
        ([file("a/b"), file("a/c")], [file("a/b", mode=0o600), file("a/c")], "/a /a/b"),
        ([file("a/b/c"), file("a/d"), file("e")], [file("a/d")], "/.wh.e /a /a/.wh.b"),
        ([file("a/b")], [symlink("a", "c")], "/a"),
        ([file("a")], [file("a/b")], "/a /a/b"),
        ([file("a"), file("b")], [file("a"), hard_link("b", "a")], "/a /b"),
        ([file("a"), hard_link("b", "a")], [file("a"), file("b")], "/a /b"),
        ([file("a"), hard_link("b", "a")], [file("b"), hard_link("a", "b")], ""),
    ],
)
def test_the_layer_holds_only_what_changed(old, new, expected):
    assert " ".join(patch(table(tar(*old)).entries, table(tar(*new)).entries)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_each_added_layer_gives_the_next_tree(seed, tmp_path):
    layers = [tar(*tree(seed, "top", 100))]
    for time in (200, 300, 400):
        new = tar(*tree(seed, "top", time))
        layers.append(added := added_layer(layers, new, tmp_path))

        assert added == added_layer(layers[:-1], new, tmp_path)
        assert changed_paths(table(*layers), table(new)) == []
        assert patch(table(*layers).entries, table(new).entries) == {}


@pytest.mark.parametrize(
    ("old", "source", "compiled_from", "is_used"),
    [
        (("x=1#a", "x=1#a"), "x=1#b", "x=1#b", True),  # only the source changes
        (("x=1#a", "x=2#a"), "x=1#a", "x=1#a", True),  # only the .pyc changes
        (("x=1#a", "x=1#a"), "x=1#a", "x=1#a", True),
        (("x=1#a", "x=1#a"), "x=2#a", "x=1#a", False),
    ],
)
def test_python_uses_a_pyc_exactly_if_it_would_in_the_wanted_image(old, source, compiled_from, is_used, tmp_path):
    def layer(source, compiled_from, time):
        (tmp_path / "m.py").write_text(compiled_from)
        os.utime(tmp_path / "m.py", (time, time))
        compiled = py_compile.compile(tmp_path / "m.py", invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
        with open(compiled, "rb") as data:
            pyc = file(os.path.relpath(compiled, tmp_path), data.read())
        return tar(file("m.py", source.encode(), mtime=time + (source != compiled_from)), folder("__pycache__"), pyc)

    first, root = layer(*old, 1000), tmp_path / "root"
    root.mkdir()
    for blob in first, added_layer([first], layer(source, compiled_from, 2000), tmp_path):
        subprocess.run(["tar", "xC", root], input=blob, check=True)
    ran = subprocess.run([sys.executable, "-vBS", "-c", "import m"], cwd=root, capture_output=True)

    assert (b"matches " + bytes(root / "m.py") in ran.stderr) == is_used


def test_a_file_that_was_never_collected_is_refused(tmp_path):
    entries = table(tar(file("a", b"1"))).entries
    with pytest.raises(Refusal, match="no layer holds the content of /a"):
        Scratch(tmp_path, entries.values()).write_layer(patch({}, entries), io.BytesIO())
