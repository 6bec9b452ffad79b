"""Over generated histories, exactly what is spared stays, however a prune is interrupted."""

import itertools
import random

import pytest
from unit.pruning.model import US, Shelves, digest, repository

from pinbot.core.formats import PRUNING_TAG
from pinbot.features.prune.decide import decide
from pinbot.features.prune.rules import PINNED, BaseTip, Hold, Rules
from support.histories import KEEP, NAMES, History, cache_tag, stamp

NOW = 1_800_000_000


def lay_out(history):
    """The repositories, and the manifests of each copy of each image."""
    shelves, parts = Shelves(), {}
    for image, store in itertools.product(history.images, ("staging", "production")):
        if (store, image) not in history.copies():
            continue
        where = repository(store, image.name)
        parent = digest("parent", image.parent.time) if image.parent else ""
        caches = [cache_tag(image.name, branch, each) for branch in image.caches for each in image.platforms]
        options = {"platforms": image.platforms, "parent": parent, "signed": image.signed, "caches": caches}
        digests = shelves.add(store, image.name, image.time, **options)
        if store in image.marks:
            shelves.tag(where, digests[0], image.marks[store])
        if store == "production" and image.retagged:
            shelves.tag(where, digests[0], stamp(image.retagged))
        parts[store, image] = {(where, each) for each in digests}
    return shelves, parts


def pin_of(image):
    pin = repository("production", image.name)._replace(tag=image.tag, digest=digest(image.name, image.time))
    return {
        "both": pin,
        "tag": pin.tagged(pin.tag),
        "digest": pin.at(pin.digest),
        "platform": pin.at(digest(image.name, image.time, image.platforms[-1])),
    }[image.form]


def base_tip(commit):
    builds = {digest(image.name, image.time, each) for image in commit.wants.values() for each in image.platforms}
    return BaseTip([pin_of(image) for image in commit.pins.values()], builds)


def require_nothing_broken(shelves):
    """What still has a name of its own is whole, and has its parent."""
    everywhere = {each for _, each in shelves.held()}
    for held in shelves.manifests.values():
        for stored in held.values():
            if any(not PRUNING_TAG.parse(tag) for tag in stored.tags):
                assert set(stored.children) <= held.keys()
            if stored.build:
                assert stored.build.parents <= everywhere


@pytest.mark.parametrize("batch", range(4))
def test_what_is_spared_stays_and_a_rerun_after_a_kill_deletes_the_rest(batch):
    deleted = 0
    for seed in range(batch * 12, batch * 12 + 12):
        history, production = History(seed, NOW, steps=14), seed % 4 > 0
        shelves, parts = lay_out(history)
        pins = {pin_of(image): Hold(PINNED) for image in history.at_tips() | history.in_the_past()}
        tips = [base_tip(commit) for commit in history.to_build]
        rules = Rules(NOW - KEEP, "", NAMES, ["{stamp}"], pins, branches=history.branches, base_tips=tips, promoter=US)
        prunable = [each.repository for each in shelves.manifests if production or "staging" in each.name]
        expected = {part for copy in history.must_stay(production=production) for part in parts[copy]}
        unneeded = len(shelves.held() - expected)

        steps = shelves.steps(decide(shelves.listings(), rules, prunable))
        list(itertools.islice(steps, random.Random(seed).randint(0, 2 * unneeded)))
        assert shelves.held() >= expected, seed
        require_nothing_broken(shelves)

        list(shelves.steps(decide(shelves.listings(), rules, prunable)))
        assert shelves.held() == expected, seed
        deleted += unneeded
    assert deleted > 500
