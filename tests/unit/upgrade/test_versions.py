import pytest

from pinbot.core.upgrade.upgrade import Upgrade, marker_keys, parse_id, trailers_in
from pinbot.core.upgrade.versions import Version, covers, offers

CUDA = ["12.4.0", "12.4.1", "12.4.10", "12.6.0", "12.6.3", "13.0.1"]
CUDA_TAGS = [f"{each}-{variant}" for each in CUDA for variant in ("devel-ubuntu22.04", "runtime-ubuntu22.04")]


def offered(tag, tags, level, repository=""):
    return [version.tag for version in offers(Version.of(tag), tags, level, repository)]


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
    ],
)
def test_keeps_the_variant(tag, tags, level, expected):
    assert offered(tag, tags.split(), level) == expected.split()


def test_a_long_term_release_of_ubuntu_moves_only_to_another():
    tags = ["22.10", "23.04", "24.04", "25.04", "25.10"]
    assert offered("22.04", tags, "major", "mirror.example/library/ubuntu") == ["24.04"]
    assert offered("24.10", tags, "major", "ubuntu") == ["25.10", "25.04"]


@pytest.mark.parametrize("tag", ["latest", "bookworm-slim", "", "20230318-060139-2ff41c615", "2ff41c615"])
def test_some_tags_hold_no_version(tag):
    assert Version.of(tag) is None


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
