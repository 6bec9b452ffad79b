"""The inventory beside syft's, on records that real installers wrote and on rpm's three databases."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name

from support import rpmdb, tables, tools

_SOURCES = {"deb": "dpkg", "python": "pip"}
_CATALOGERS = "dpkg-db", "apk-db", "rpm-db", "python-installed-package", "conda-meta"


def by_syft(root):
    catalogers = ",".join(f"{name}-cataloger" for name in _CATALOGERS)
    command = [
        "syft",
        f"dir:{root}",
        "--override-default-catalogers",
        catalogers,
        "--select-catalogers=-file",
        "-ojson",
    ]
    env = {"PATH": tools.path("syft"), "SYFT_CHECK_FOR_APP_UPDATE": "false", "HTTPS_PROXY": "http://127.0.0.1:9"}
    found = json.loads(subprocess.run(command, env=env | {"HOME": root}, capture_output=True, check=True).stdout)
    return {
        (_SOURCES.get(each["type"], each["type"]), canonicalize_name(each["name"]), each["version"])
        for each in found["artifacts"]
        if "/_vendor/" not in each["locations"][0]["path"]
    }


def by_pinbot(root):
    packages = tables.of_folder(root).packages
    return {(each.source, canonicalize_name(each.name.partition(":")[0]), each.version) for each in packages}


def write(root, path, content):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(content)


def test_the_inventory_agrees_with_syft(tmp_path):
    write(tmp_path, "var/lib/dpkg/status", Path("/var/lib/dpkg/status").read_bytes())
    write(tmp_path, "lib/apk/db/installed", b"C:Q1ab\nP:musl\nV:1.2.5-r0\nA:x86_64\n\n")
    shutil.copytree(tools.folder("syft").parent / "conda-meta", tmp_path / "opt/conda/conda-meta")
    for record in Path(sys.prefix).glob("lib/*/site-packages/**/*.dist-info"):
        shutil.copytree(record, tmp_path / "opt/venv" / record.relative_to(sys.prefix))

    found = by_pinbot(tmp_path)

    assert found == by_syft(tmp_path)
    assert {source for source, _, _ in found} == {"dpkg", "apk", "conda", "pip"}


@pytest.mark.parametrize("name", rpmdb.FORMATS)
def test_syft_reads_the_same_from_each_of_rpms_databases(tmp_path, name):
    packages = ("bash", "5.1", "9.el9", {f"/usr/{'x' * 900}": ""}), ("zlib", "1.2", "1", {"/lib/libz.so": "z"})
    write(tmp_path, f"var/lib/rpm/{name}", rpmdb.FORMATS[name](*packages))

    assert by_pinbot(tmp_path) == by_syft(tmp_path) == {("rpm", "bash", "5.1-9.el9"), ("rpm", "zlib", "1.2-1")}
