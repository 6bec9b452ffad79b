"""One template writes and parses each kind of tag, and still parses what the releases wrote."""

import pytest
from released import recordings

from pinbot.core import formats
from pinbot.core.oci.tags import stamp_time

A, B = "0123456789abcdef" * 4, "fedcba9876543210" * 4
ARM = "linux-arm-v7"
WRITTEN = [
    (formats.BUILD_TAG, {"fingerprint": A, "platform": ARM}, f"fp-{A}-{ARM}"),
    (formats.INPUTS_TAG, {"hash": A, "platform": ARM}, f"inputs-{A}-{ARM}"),
    (formats.CACHE_TAG, {"name_hash": A[:12], "platform": ARM}, f"cache-{A[:12]}-{ARM}"),
    (formats.JOINED_TAG, {"digest": A}, f"joined-{A}"),
    (formats.STAGE_TAG, {"tag": f"fp-{A}-{ARM}", "stage_hash": B[:8]}, f"fp-{A}-{ARM}-stage-{B[:8]}"),
    (formats.EVIDENCE_TAG, {"digest": A[:40], "key": B[:40]}, f"evidence-{A[:40]}-{B[:40]}"),
    (formats.BASELINE_TAG, {"digest": A[:40], "key": B[:40]}, f"baseline-{A[:40]}-{B[:40]}"),
    (formats.FAILURE_TAG, {"hash": A[:12], "platform": "all"}, f"failure-{A[:12]}-all"),
    (formats.SUMMARY_TAG, {"digest": A}, f"summary-{A}"),
    (formats.LATER_SUMMARY_TAG, {"digest": A, "pinned": B[:40]}, f"summary-{A}-{B[:40]}"),
    (formats.LATER_SUMMARY_TAG, {"digest": A, "pinned": "none"}, f"summary-{A}-none"),
    (formats.REFRESH_TAG, {"digest": A, "key": B[:32]}, f"summary-{A}-refresh-{B[:32]}"),
    (formats.PRUNING_TAG, {"digest": A}, f"prune-{A}"),
    (formats.REFERRERS_TAG, {"digest": A}, f"sha256-{A}"),
    (formats.COSIGN_TAG, {"digest": A, "kind": "att"}, f"sha256-{A}.att"),
]


def shapes_of(tag):
    return [shape for shape in formats.TAG_SHAPES if shape.parse(tag)]


def test_every_shape_parses_what_it_writes():
    assert {shape for shape, _, _ in WRITTEN} == set(formats.TAG_SHAPES)
    for shape, fields, tag in WRITTEN:
        assert shape.format(**fields) == tag
        assert shape.parse(tag) == fields


def test_a_hash_is_cut_to_its_length():
    assert formats.EVIDENCE_TAG.format(digest=A, key=B) == f"evidence-{A[:40]}-{B[:40]}"


@pytest.mark.parametrize(
    "tag",
    [
        "cache-mine",
        f"cache-{A[:13]}-{ARM}",
        f"fp-{A}-",
        f"fp-{A.upper()}-{ARM}",
        f"summary-{A[:63]}",
        f"summary-{A}-mine",
        f"my-summary-{A}",
        f"sha256-{A}-sig",
        f"sha256-{A}.keep",
        f"prune-{A}\n",
    ],
)
def test_a_persons_tag_that_looks_alike_has_no_shape(tag):
    assert not shapes_of(tag)


@pytest.mark.parametrize(
    ("name", "release"), [("holdings", "29c9a11"), ("holdings", "cb36e8c"), ("unattended", "cb36e8c")]
)
def test_each_tag_that_a_release_wrote_has_one_shape(name, release):
    repositories = recordings.load(name, release)["registry"]["tags"].values()
    # The rest are stamped, or are the versions of images that others publish.
    written = [tag for tags in repositories for tag in tags if "-" in tag and not stamp_time(tag)]
    assert written
    for tag in written:
        (shape,) = shapes_of(tag)
        assert shape.format(**shape.parse(tag)) == tag
