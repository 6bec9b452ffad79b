"""Under --changed, a base that has moved is no reason to build: an image with the same own inputs will do.

It must be pinned or proposed already, since what is promoted is built on today's bases. Only CI may use staging's.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import stored_digests
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.store.candidates import Candidates


def on_earlier_bases(present: Present, item: ImagePlan, built_parents: Mapping[str, str]) -> ImagePlan:
    """Takes an item that is to be built on today's bases. `built_parents` are the digests of its moving parents."""
    item = replace(item, not_before=0, no_cache=False)  # nor does max_age count
    if not item.fingerprint:  # a parent has yet to be built
        return item

    waiting = present.waiting(item.name)
    if waiting and (same := _as_built(item, present.waiting_image(item.name), built_parents)):
        return as_proposed(same, waiting)
    if same := _as_built(item, present.pinned(item.name), built_parents):
        return same.decided(Action.CURRENT)
    return item


def as_in_staging(candidates: Candidates, item: ImagePlan, built_parents: Mapping[str, str]) -> ImagePlan:
    """Return the item on the bases of staging's latest build of its own inputs, if today's have no build."""
    if not item.moves or not item.fingerprint or not candidates.unbuilt(item):
        return item
    latest = candidates.store.find(candidates.inputs_tag(item, item.platforms[0]))
    same = _as_built(item, latest, built_parents)
    return same if same and not candidates.unbuilt(same) else item


def _as_built(item: ImagePlan, image: Image | None, built_parents: Mapping[str, str]) -> ImagePlan | None:
    """The item on the bases that an image was built on, if that is all that the two differ in."""
    if not image or not item.is_refresh_of(image):
        return None
    stored = stored_digests(image) or {}
    bases = {name: stored.get(formats.BASE_KEY.format(image=name), "") for name in item.bases}
    parents = {name: stored.get(formats.PARENT_KEY.format(name=name), "") for name in item.parents}
    if not all([*bases.values(), *parents.values()]):
        return None
    if any(parents[name] != digest for name, digest in built_parents.items()):
        return None

    settings = item.settings | {formats.BASE_KEY.format(image=name): digest for name, digest in bases.items()}
    settled = {name: str(Reference.parse(now).at(parents[name])) for name, now in item.settled_parents.items()}
    return replace(item, bases=bases, settings=settings, settled_parents=settled, fingerprint=image.fingerprint)
