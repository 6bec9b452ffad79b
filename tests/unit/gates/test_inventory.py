"""Listing an image's versions, and comparing two inventories."""

import itertools
import subprocess

import pytest
from unit.gates.samples import installed, probe

from pinbot.core.validation.inventory import PackageChange, by_source, compare, inventory_of


def inventory(*packages):
    return inventory_of(installed(*packages), {})


def changes(old, new):
    return [(change.name, change.old, change.new, change.is_notable) for change in compare(old, new)]


def test_toolchain_and_major_versions_come_first():
    old = {"zlib": "1.3", "young": "0.9.1", "epoch": "2.1", "tzdata": "2025b", "gone": "1", "same": "1"}
    new = {"zlib": "2.0", "young": "0.10.0", "epoch": "1:2.2", "tzdata": "2026a", "added": "1", "same": "1"}

    assert changes({"apk": old, "toolchain": {"gcc": "12.2.0"}}, {"apk": new, "toolchain": {"gcc": "12.3.0"}}) == [
        ("gcc", "12.2.0", "12.3.0", True),
        ("gone", "1", "", True),
        ("young", "0.9.1", "0.10.0", True),
        ("zlib", "1.3", "2.0", True),
        ("added", "", "1", False),
        ("epoch", "2.1", "1:2.2", False),
        ("tzdata", "2025b", "2026a", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("x 2.4 cuda120_0", "x 2.4 cuda120_0", []),
        ("x 2.4 cuda120_0", "x 2.4 cpu_0", [("x", "2.4 cuda120_0", "2.4 cpu_0", True)]),
        ("x 2.4 cuda120_0", "x 2.5 cpu_0", [("x", "2.4 cuda120_0", "2.5 cpu_0", True)]),
        ("x 2.4 h1_0", "x 2.4 h1_1", [("x", "2.4 h1_0", "2.4 h1_1", False)]),
        ("x 2.4 h1_0", "x 2.5 h2_0", [("x", "2.4", "2.5", False)]),
        ("x 2.8.0+cu128", "x 2.8.0+cpu", [("x", "2.8.0+cu128", "2.8.0+cpu", True)]),
    ],
)
def test_a_build_is_shown_where_it_tells_more_than_the_version(old, new, shown):
    assert changes(inventory(old), inventory(new)) == shown


ASCENDING = {
    "dpkg": """1.1.1-1 1.1.1n-0+deb11u3 1.1.1w-0+deb11u1 1.2~rc1-1 1.2-1~bpo12+1 1.2-1 1.2-1+b1 1.2-1+deb12u1
        1.2-1.1 1.2-10 1.2+dfsg-1 1.2.1-1 1.10-1 2025b-0 2026a-0 1:0.9-1""",
    "pip": "1.9 2.0.dev1 2.0a1 2.0.0b2 2.0rc1 2.0.0 2.0.post1 2.0.1+cu118 2.0.1+cu124 2.0.10 1!0.1",
    "apk": "1.2_alpha1-r0 1.2_rc1-r0 1.2-r0 1.2-r2 1.2-r10 1.2_p1-r0 1.2.1-r0",
    "rpm": "1.2~rc1-1.el9 1.2-1.el9 1.2-1.el9_4 1.2-1.el9_4.1 1.2-10.el9 1.2.1-1.el9",
    "conda": "1.1.1s 1.1.1w 3.0.0rc1 3.0.0 3.0.14 3.0.15",
}


@pytest.mark.parametrize("source", ASCENDING)
def test_a_lower_version_is_told_from_a_higher_one(source):
    for low, high in itertools.combinations(ASCENDING[source].split(), 2):
        assert PackageChange(source, "x", high, low).is_lower, (high, low)
        assert not PackageChange(source, "x", low, high).is_lower, (low, high)


def test_dpkg_agrees_with_that_order():
    for low, high in itertools.pairwise(ASCENDING["dpkg"].split()):
        subprocess.run(["dpkg", "--compare-versions", low, "lt", high], check=True)


def test_an_inventory_from_before_builds_were_kept_compares_by_version():
    released = {"conda": {"pytorch": "2.4.0", "numpy": "2.0.0"}}
    today = inventory("pytorch 2.4.0 cpu_0", "numpy 2.1.0 h1_0")

    assert changes(released, today) == [("numpy", "2.0.0", "2.1.0", False)]
    assert changes(today, released) == [("numpy", "2.1.0", "2.0.0", True)]


def test_environments_are_compared_one_by_one_and_may_move():
    old = inventory(
        "six 1.0 in /a", "six 1.0 in /b", "idna 1.0 in /b", "pip 1.0 in /py-3.11.1", "ruff 1.0 in /py-3.11.1"
    )
    new = inventory(
        "six 1.0 in /a", "six 1.1 in /b", "idna 1.0 in /a", "pip 1.1 in /py-3.11.2", "ruff 1.0 in /py-3.11.2"
    )

    assert [(change.label, change.origin, change.old, change.new) for change in compare(old, new)] == [
        ("idna in /b", "pip /b", "1.0", ""),
        ("idna in /a", "pip /a", "", "1.0"),
        ("pip", "pip /py-3.11.2", "1.0", "1.1"),
        ("six in /b", "pip /b", "1.0", "1.1"),
    ]


def test_every_version_of_a_name_is_listed():
    found = inventory("Typing_Extensions 4.12", "typing-extensions 4.9", "six 1 in /venv", "zlib 1.3 h1_0")

    assert found["pip /usr/local"] == {"typing-extensions": "4.12, 4.9"}
    assert by_source(found) == {"pip": {"typing-extensions": "4.12, 4.9", "six": "1"}, "conda": {"zlib": "1.3"}}


def test_cuda_and_cudnn_are_told_from_files_unless_nvcc_says():
    header = {"/usr/include/x86_64-linux-gnu/cudnn_version_v9.h": "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 1\n"}
    libraries = {"/opt/conda/lib/libcudart.so.12.4.127": "", "/usr/lib64/libcudnn.so.8.9.7": ""}

    runtime = inventory_of(installed("zlib 1 0", files=libraries), {})
    full = inventory_of(installed("zlib 1 0", files=libraries | header), probe(nvcc="12.6.85").tools)

    assert runtime["toolchain"] == {"CUDA": "12.4", "cuDNN": "8.9.7"}
    assert full["toolchain"] == {"CUDA": "12.6", "cuDNN": "9.1.0", "nvcc": "12.6.85"}
