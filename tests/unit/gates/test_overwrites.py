"""The overwrites gate: two packages with different files at one path."""

import pytest
from unit.gates.samples import judged, problems

from pinbot.core.contents.table import Elf
from support.tables import conda, contents, debs, wheel

VENV = "/opt/venv/lib/python3.11/site-packages"
PKGUTIL = "# Licence\r\n__path__ = __import__('pkgutil').extend_path(__path__, __name__)  # type: ignore\r\n"
EITHER = """'''A namespace.

Others share it.'''
try:
    import pkg_resources
    pkg_resources.declare_namespace(__name__)
except ImportError:
    from pkgutil import extend_path
    __path__ = extend_path(__path__, __name__)
"""


def both(path, one="one", other="other", version="1", **options):
    return wheel("a", version, {path: one}, **options) | wheel("b", version, {path: other}, **options)


def said(files, pinned=None):
    return problems(judged(contents=contents(files), pinned_contents=contents(pinned or {})))


def test_it_names_both_packages_and_their_largest_file():
    gpu = wheel("onnxruntime-gpu", "1.22", {"ort/a.py": "gpu", "ort/state.so": "for CUDA", "ort/same.py": ""})
    cpu = wheel("onnxruntime", "1.23", {"ort/a.py": "cpu", "ort/state.so": "for the CPU", "ort/same.py": ""})

    assert said(gpu | cpu, gpu) == (
        "packages overwrite each other: onnxruntime 1.23 and onnxruntime-gpu 1.22 both install "
        "/usr/local/lib/python3.11/site-packages/ort/state.so and 1 more file"
    )


@pytest.mark.parametrize(
    "files",
    [
        both("module.py"),
        both("magic/__init__.py", "a" * 3000, "b" * 3000),
        both("slug/__init__.py", "def slug(): ...", "from .core import slug"),
        both("slug/__init__.py", "def slug(): ...", ""),
        both("slug/__init__.py", "", "def slug(): ..."),
        both("slug/__init__.py", "", "x = 1\n" * 400),
        both("slug/__init__.py", PKGUTIL, PKGUTIL + "VERSION = 2"),
        both("pkg/tests/data.bin"),
        both("../../../bin/ninja", Elf("amd64"), Elf("amd64", soname="other")),
        conda("a", "1", files={"lib/libjpeg.so": "a"}) | conda("b", "1", files={"lib/libjpeg.so": "b"}),
        debs(("a", "1", {"/usr/bin/x": "a"}), ("b", "1", {"/usr/bin/x": "b"})),
    ],
)
def test_different_content_at_one_path_fails(files):
    assert "a 1 and b 1 both install" in said(files)


@pytest.mark.parametrize(
    "files",
    [
        both("module.py", "same", "same"),
        both("backports/__init__.py", EITHER, PKGUTIL),
        both("backports/__init__.py", PKGUTIL, EITHER),
        both("backports/__init__.py", "\n", ""),
        both("backports/__init__.py", "", "# Licence\n"),
        both("tests/test_main.py"),
        both("tests/conftest.py", site="/wheels"),
        both("README"),
        both("../../../LICENSE.txt"),
        both("requirements.txt"),
        both("__pycache__/six.cpython-311.pyc"),
        both("../../../bin/fastapi"),
        wheel("a", "1", {"a.py": "old"}) | wheel("a", "2", {"a.py": "new"}),
        wheel("a", "1", {"x.py": "a"}) | wheel("b", "1", {"x.py": "b"}, site=VENV),
        wheel("torch", "1", {"t.so": "built"}, site=VENV)
        | conda("pytorch", "1", files={"lib/python3.11/site-packages/t.so": "relocated"}, prefix="/opt/venv"),
        conda("a", "1", files={"share/info/dir": "a"}) | conda("b", "1", files={"share/info/dir": "b"}),
        # After a Replaces, dpkg takes the path from the other's list, and leaves it in its sums.
        debs(("a", "1", {"/x": "a"}), ("b", "1", {"/x": "b"})) | {"/var/lib/dpkg/info/a.list": "/.\n"},
        debs(("a", "1", {"/x": "a"}), ("b", "1", {"/x": "b"})) | {"/var/lib/dpkg/diversions": "/x\n/y\nb\n", "y": "a"},
    ],
)
def test_what_does_no_harm_passes(files):
    assert said(files) == ""


def test_only_a_new_conflict_blocks():
    pinned = both("libs/x-1a2b.so")

    assert said(both("libs/x-3c4d.so", version="2"), pinned) == ""
    assert said(both("libs/x-1a2b.so", site=VENV), pinned) == ""
    assert VENV in said(pinned | both("libs/x-1a2b.so", site=VENV), pinned | wheel("c", "1", site=VENV))


def test_with_no_pin_a_conflict_is_a_warning():
    found = judged(contents=contents(both("module.py")), pinned_contents=None)

    assert problems(found) == "" and "a 1 and b 1 both install" in found.warnings[0]
