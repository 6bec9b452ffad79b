"""When the plain build is used under `layers: reuse`."""

import pytest

from pinbot.core.contents.reuse import is_too_large, obstacle, stacked
from pinbot.core.inputs.fingerprint import inputs_label
from pinbot.core.oci.manifest import OCI_MANIFEST, Manifest, PlatformImage, describe

BUILT_ON = {"base image debian:12": "sha256:1", "parent core": "sha256:2", "argument A": "1"}


def image(settings=BUILT_ON, added=0):
    """Its first layer has 1,000 bytes, and each added one 100."""
    manifest = Manifest.of(OCI_MANIFEST, config=describe(b"", "config"), layers=[describe(bytes(1000), "layer")])
    labels = {"dev.pinbot.inputs": inputs_label(settings, {})} if settings else {}
    made = plain = PlatformImage(manifest, {"config": {"Labels": labels}, "rootfs": {"diff_ids": ["first"]}})
    for _ in range(added):
        made, _ = stacked(made, plain, {"added": describe(bytes(100), "")})
    return made


@pytest.mark.parametrize(
    ("pinned", "changes", "reused_parents", "expected"),
    [
        (image(added=7), {"argument A": "2"}, [], ""),
        (image(added=8), {}, [], "the pinned image has 8 added layers already"),
        (image({}), {}, [], "the pinned image does not say what it was built on"),
        (image(), {"base image debian:12": "sha256:3"}, ["core"], "its base image debian:12 has moved"),
        (image(), {"parent core": "sha256:3"}, [], "its parent core has moved"),
        (image(), {"parent core": "sha256:3"}, ["core"], ""),
    ],
)
def test_obstacles(pinned, changes, reused_parents, expected):
    assert obstacle(pinned, image(BUILT_ON | changes), reused_parents) == expected


def test_earlier_added_layers_count_towards_the_quarter():
    assert [is_too_large(image(added=2), image(), length) for length in (50, 51)] == [False, True]
