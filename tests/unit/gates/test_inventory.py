"""Reading the probe's output, and comparing two inventories."""

import pytest
from unit.gates.samples import probe

from pinbot.core.validation.inventory import compare, lacks_builds


def changes(old, new):
    return [(change.name, change.old, change.new, change.is_notable) for change in compare(old, new)]


def test_toolchain_and_major_versions_come_first():
    old = {"zlib": "1.3", "young": "0.9.1", "epoch": "2.1", "tzdata": "2025b", "gone": "1", "same": "1"}
    new = {"zlib": "2.0", "young": "0.10.0", "epoch": "1:2.2", "tzdata": "2026a", "added": "1", "same": "1"}

    assert changes({"apk": old, "toolchain": {"gcc": "12.2.0"}}, {"apk": new, "toolchain": {"gcc": "12.3.0"}}) == [
        ("gcc", "12.2.0", "12.3.0", True),
        ("young", "0.9.1", "0.10.0", True),
        ("zlib", "1.3", "2.0", True),
        ("added", "", "1", False),
        ("epoch", "2.1", "1:2.2", False),
        ("gone", "1", "", False),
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
    assert changes(probe(old).inventory, probe(new).inventory) == shown


def test_an_inventory_from_before_builds_were_kept_compares_by_version():
    released = {"conda": {"pytorch": "2.4.0", "numpy": "2.0.0"}}
    today = probe("pytorch 2.4.0 cpu_0", "numpy 2.1.0 h1_0").inventory

    assert changes(released, today) == [("numpy", "2.0.0", "2.1.0", False)]
    assert changes(today, released) == [("numpy", "2.1.0", "2.0.0", False)]
    assert lacks_builds(released) and not lacks_builds(today) and not lacks_builds({"apk": {"musl": "1"}})


def test_of_two_wheels_the_one_that_python_imports_counts():
    assert probe("Typing_Extensions 4.12", "typing-extensions 3.0").inventory == {"pip": {"typing-extensions": "4.12"}}
