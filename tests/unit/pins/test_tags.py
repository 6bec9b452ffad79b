"""Which tags come after a pin's."""

import pytest

from pinbot.core.oci.tags import is_older, newer

JANUARY, FEBRUARY, MARCH = "20260101-000000-fffffffff", "20260201-000000-123456789", "20260301-000000-0a1b2c3d"
DECOYS = ["latest", f"{MARCH}-validated", f"sha256-{'a' * 64}.sig", "987654321", "fp-0123abcd-linux-amd64"]


@pytest.mark.parametrize(
    ("pinned", "taken", "left"),
    [
        (JANUARY, [MARCH, FEBRUARY], [JANUARY, f"gcc-{MARCH}"]),
        (f"{JANUARY}_patch", [FEBRUARY], []),
        ("", [FEBRUARY, JANUARY], ["1"]),
        (FEBRUARY, [], [JANUARY]),
        ("998", ["1007", "999"], ["997"]),
        ("1007", [], ["999"]),
        ("cuda12.8", ["cuda12.10", "cuda12.9"], ["rocm13.0"]),
        ("2.296.1-ubuntu-20.04", ["2.297.0-ubuntu-20.04"], ["2.297.0-ubuntu-22.04", "2.296.1-ubuntu-22.04"]),
        ("v3.12.1-alpine3.19", ["v3.13.0-alpine3.19"], ["v3.13.0-alpine3.20", "v3.13.0-slim"]),
        ("12.4.1-cudnn8-devel-ubuntu22.04", ["12.6.0-cudnn8-devel-ubuntu22.04"], ["12.6.0-cudnn9-devel-ubuntu22.04"]),
        ("cuda12.8-py3.11", ["cuda12.9-py3.11"], ["cuda12.9-py3.12"]),
        ("1.2-arm64", ["1.3-arm64"], ["1.3-amd64", "1.3-arm32"]),
        ("py3.11-7", ["py3.11-8"], ["py3.12-7"]),
        ("ubuntu-22.04-1.2", ["ubuntu-22.04-1.3"], ["ubuntu-24.04-1.2"]),
        ("app-1.2-3", ["app-1.3-1", "app-1.2-4"], []),
        ("7.2.4-debian-12-r9", ["7.2.5-debian-12-r0", "7.2.4-debian-12-r10"], ["7.2.5-debian-13-r0"]),
        ("1.0-rc1", ["1.0-rc2"], []),
        ("1.0-nightly-20260101", ["1.0-nightly-20260202"], []),
        ("1.0-g0a1b2c3", ["1.1-gffe4d3c"], ["1.0-gffe4d3c"]),
        ("0a1b2c3", [], ["1a1b2c3"]),
        ("2.13.4", ["2.14.0"], ["2021.12.16"]),
        ("2024.1.5", ["2025.1.0"], []),
        ("1999", ["2000"], []),
        ("bionic-20190912.1", ["bionic-20200219", "bionic-20190912.2"], ["bionic-20190912", "focal-20200219"]),
        ("17.0.8_7-jdk", ["17.0.9_9-jdk", "17.0.8.1_1-jdk"], ["17.0.7.1_9-jdk", "17.0.9_9-jre"]),
        ("3.12", ["3.13"], ["3.13.1"]),
    ],
)
def test_newer_tags_are_of_the_same_variant_and_come_newest_first(pinned, taken, left):
    assert newer([*reversed(taken), *left, *DECOYS], "{stamp}", pinned) == taken


def test_a_variant_takes_only_tags_of_its_own_template():
    assert newer([f"gcc-{FEBRUARY}", f"clang-{MARCH}"], "gcc-{stamp}", f"gcc-{JANUARY}") == [f"gcc-{FEBRUARY}"]


@pytest.mark.parametrize(("older", "later"), [(JANUARY, FEBRUARY), ("999", "1007"), ("cuda12.9", "cuda12.10")])
def test_tags_have_an_order(older, later):
    assert (is_older(older, later), is_older(later, older)) == (True, False)


@pytest.mark.parametrize("pair", [("old", "new"), ("latest", "1"), ("0a1b2c3", "1a1b2c3"), ("1.0", "1.0.1")])
def test_some_tags_have_none(pair):
    assert is_older(*pair) is None
