import pytest

from pinbot.core.upgrade import Upgrade, marker_keys, parse_id, trailers_in
from pinbot.features.upgrade.versions import Version, covers, offers, possible_successor

CUDA = ["12.4.0", "12.4.1", "12.4.10", "12.6.0", "12.6.3", "13.0.1"]
CUDA_TAGS = [f"{each}-{variant}" for each in CUDA for variant in ("devel-ubuntu22.04", "runtime-ubuntu22.04")]


def offered(tag, tags, level, repository=""):
    return [version.tag_among(tags) for version in offers(Version.of(tag), tags, level, repository)]


@pytest.mark.parametrize(
    ("level", "expected"),
    [("patch", ["12.4.10"]), ("minor", ["12.6.3", "12.4.10"]), ("major", ["13.0.1", "12.6.3", "12.4.10"])],
)
def test_offers_the_last_patch_of_each_release(level, expected):
    tags = [*CUDA_TAGS, "13.1.0-devel-ubuntu24.04", "13.1.0-cudnn-devel-ubuntu22.04", "latest"]
    assert offered("12.4.0-devel-ubuntu22.04", tags, level) == [f"{each}-devel-ubuntu22.04" for each in expected]


@pytest.mark.parametrize(
    ("tag", "tags", "level", "expected"),
    [
        ("3.12-slim", "3.13-slim 3.13.1-slim 3.14-rc-slim 3.13 3.9-slim", "minor", "3.13-slim"),
        ("3.12-slim", "3.13-slim", "patch", ""),
        ("3.12.4", "3.13.0rc1 3.12.5 3.13.0b1", "major", "3.12.5"),
        ("3.12.4-alpine3.19", "3.12.5-alpine3.20 3.12.5-alpine3.19", "patch", "3.12.5-alpine3.19"),
        ("12", "13 20240329 11", "major", "13"),
        ("12", "13", "minor", ""),
        ("jammy-20240111", "jammy-20250101 noble-20250201", "patch", "jammy-20250101"),
        ("9.4-1194", "9.4-1214 9.5-100", "patch", "9.4-1214"),
        ("v1.9.0", "v1.10.0 1.11.0", "minor", "v1.10.0"),
        ("24.09-py3", "24.12-py3 25.01-py3", "minor", "24.12-py3"),
        ("2.13.4", "2.14.0 2021.12.16", "major", "2.14.0"),
        ("12.2.2-cudnn8-a", "12.3.2-cudnn9-a 12.4.1-cudnn-a 12.5.0-a", "minor", "12.4.1-cudnn-a 12.3.2-cudnn9-a"),
        ("12.2.2-cudnn8-a", "12.3.2-cudnn9-a 12.3.2-cudnn8-a 12.4.0-cudnn7-a", "minor", "12.3.2-cudnn8-a"),
        ("12.2.2-cudnn8-a", "12.2.3-cudnn9-a", "patch", ""),
        ("17.0.8_7-jdk", "17.0.8.1_1-jdk 17.0.7_9-jdk", "patch", "17.0.8.1_1-jdk"),
        ("17.0.8.1_1-jdk", "17.0.8_7-jdk 17.0.9_9-jdk", "patch", "17.0.9_9-jdk"),
        ("1.2.3.9", "1.2.3.10 1.2.3", "patch", "1.2.3.10"),
        ("bionic-20190912.1", "bionic-20190912 bionic-20200219", "patch", "bionic-20200219"),
        ("2021-02-06-3d322a5", "2020-12-31-fffffff 2022-01-09-1234567", "patch", "2022-01-09-1234567"),
        ("20240101-3d322a5", "20240101-fffffff 20240202-0a1b2c3 latest", "patch", "20240202-0a1b2c3"),
        ("v1.2-14-g3d322a5", "v1.2-9-gfffffff v1.2-20-g0a1b2c3 v1.3-1-gaaaaaaa", "patch", "v1.2-20-g0a1b2c3"),
        ("20230318-060139-2ff41c615", "20240101-000000-0a1b2c3d4", "patch", "20240101-000000-0a1b2c3d4"),
    ],
)
def test_keeps_the_variant(tag, tags, level, expected):
    assert offered(tag, tags.split(), level) == expected.split()


def test_a_long_term_release_of_ubuntu_moves_only_to_another():
    tags = ["22.10", "23.04", "24.04", "25.04", "25.10"]
    assert offered("22.04", tags, "major", "mirror.example/library/ubuntu") == ["24.04"]
    assert offered("24.10", tags, "major", "ubuntu") == ["25.10", "25.04"]


@pytest.mark.parametrize("tag", ["latest", "bookworm-slim", "", "2ff41c615", "main-2ff41c615"])
def test_some_tags_hold_no_version(tag):
    assert Version.of(tag) is None


ROCM = "rocm{}_ubuntu22.04_py3.10_pytorch_release_{}".format


@pytest.mark.parametrize(
    ("tag", "tags", "expected"),
    [
        (ROCM("6.2", "2.3.0"), [ROCM("6.1", "2.1.2"), ROCM("6.3", "2.4.0")], ROCM("6.3", "2.4.0")),
        (ROCM("6.2", "2.3.0"), [ROCM("6.2.1", "2.3.0")], ROCM("6.2.1", "2.3.0")),
        (ROCM("6.2", "2.3.0"), [ROCM("6.1", "2.3.0"), "latest"], None),
        ("3.12.4-alpine3.19", ["3.12.9-alpine3.21", "3.13.0-slim"], "3.12.9-alpine3.21"),
        ("3.12.4-alpine3.19", ["3.12.9-alpine3.21", "3.13.0-alpine3.19"], None),
        ("3.12-alpine3.19", ["3.12.9-alpine3.21", "3.12-alpine3.21"], None),
        ("2.13.4", ["2021.12.16", "2.14"], None),
    ],
)
def test_a_variant_that_has_ended_is_not_called_current(tag, tags, expected):
    assert possible_successor(Version.of(tag), tags) == expected


def test_of_very_many_releases_the_patch_is_still_offered():
    found = offered("1.0.0", [f"1.{minor}.1" for minor in range(100)], "minor")
    assert (len(found), found[0], found[-1]) == (20, "1.99.1", "1.0.1")


@pytest.mark.parametrize(("offer", "is_covered"), [("12.6.1", 1), ("12.5.0", 1), ("12.6.2", 0), ("12.4.2", 0)])
def test_a_no_covers_the_earlier_versions_of_its_level(offer, is_covered):
    assert covers(Version.of("12.4.1"), Version.of("12.6.1"), Version.of(offer)) == bool(is_covered)


def test_the_stored_names_are_read_back():
    upgrade = Upgrade("127.0.0.1:5000/library/python", "3.12", "3.13", ["docs", "lint"], is_proposed=True)
    assert upgrade.trailer == "Pinbot-Upgrade: 127.0.0.1:5000/library/python 3.12 3.13 docs,lint"
    assert upgrade.id == "docs:127.0.0.1:5000/library/python=3.13"
    assert trailers_in(f"Upgrade\n\n{upgrade.trailer}\r\n") == [upgrade]
    assert list(map(parse_id, marker_keys([upgrade]))) == upgrade.records
    assert parse_id("lint") is None
