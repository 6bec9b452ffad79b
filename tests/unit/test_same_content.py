"""What becomes of a group, and of a refresh's record, once the refresh has given the pinned content."""

from dataclasses import replace

import pytest

from pinbot.core import formats
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.features.prune.bundles import Listing, StoredManifest, bundles_in
from pinbot.pipeline.plan.decide import group_with_staying

PINNED, NEW = (f"sha256:{digit * 64}" for digit in "12")
SAME = ImagePlan("a", Action.CURRENT, pinned_digest=PINNED)
OTHER = ImagePlan("b", Action.RETAG, pinned_digest=PINNED, source=f"b@{PINNED}")
WAITING = replace(OTHER, proposed=f"b:2@{NEW}", source=f"b@{NEW}")


@pytest.mark.parametrize(
    ("same", "other", "actions"),
    [
        (SAME, OTHER, "current current"),
        (SAME, replace(OTHER, action=Action.BUILD, source=""), "retag build"),
        # The proposal stays as it is.
        (replace(SAME, proposed=f"a:2@{PINNED}"), WAITING, "proposed proposed"),
        # The proposed tag stands for an image that is no longer wanted.
        (replace(SAME, proposed=f"a:2@{NEW}"), WAITING, "retag retag"),
        (replace(SAME, proposed=f"a:2@{NEW}"), replace(OTHER, proposed=f"b:2@{PINNED}"), "current current"),
    ],
)
def test_a_group_takes_a_new_tag_only_if_it_still_needs_one(same, other, actions):
    settled = group_with_staying([same, other], {"a": f"a@{PINNED}"})

    assert " ".join(member.action for member in settled) == actions
    assert group_with_staying(settled, {"a": f"a@{PINNED}"}) == settled


def test_prune_keeps_or_deletes_a_record_with_its_image():
    tag = formats.REFRESH_TAG.format(digest="1" * 64, key="a" * 64)
    manifests = {PINNED: StoredManifest(PINNED, ("1",)), NEW: StoredManifest(NEW, (tag,))}

    (bundle,) = bundles_in(Listing(Reference("localhost/ci"), is_production=True, manifests=manifests))

    assert bundle.tags == ["1", tag]
