"""The cases that a generated history does not have."""

import itertools
from dataclasses import replace

import pytest
from unit.pruning.model import US, Shelves, digest, repository

from pinbot.core.oci.reference import Reference
from pinbot.features.prune import rules as why
from pinbot.features.prune.bundles import StoredBuild, StoredManifest, fits_any
from pinbot.features.prune.decide import decide
from pinbot.features.prune.engine import LocalImage, why_kept
from pinbot.features.prune.rules import BaseTip, Hold, Rules
from support.histories import cache_tag, sha, stamp

OLD, NOW = 1_700_000_000, 1_800_000_000
RULES = Rules(NOW, "", ["app", "parent", "child"], ["{stamp}"], promoter=US)
STAGING, PRODUCTION = repository("staging", "app"), repository("production", "app")


def judge(shelves, listings=None, **rules):
    prunable = [each.repository for each in shelves.manifests]
    return decide(listings or shelves.listings(), replace(RULES, **rules), prunable)


def reasons(shelves, **rules):
    """By store, name and seconds after OLD."""
    spared = judge(shelves, **rules).spared
    return {(*each.repository.name.split("/")[1:], each.time - OLD): hold.reason for each, hold in spared.items()}


def pins(*references):
    return dict.fromkeys(references, Hold(why.PINNED))


@pytest.mark.parametrize(
    "tag",
    [
        "latest",
        f"{stamp(OLD)}-validated",
        f"fp-{'0' * 64}-linux-amd64",  # on an image that only inherits the labels
        f"cache-{'0' * 12}-linux-s390x",
        "cache-mine",
        f"sha256-{digest('app', OLD)[7:]}",
        f"sha256-{digest('app', OLD, 'linux/amd64')[7:]}",
        f"summary-{'0' * 64}",
        f"prune-{'0' * 64}",
        f"joined-{'0' * 64}",
    ],
)
@pytest.mark.parametrize("part", [0, 1], ids=["index", "platform"])
def test_a_tag_that_pinbot_did_not_make_keeps_the_whole_image(tag, part):
    shelves = Shelves()
    shelves.tag(STAGING, shelves.add("staging", "app", OLD)[part], tag)
    assert reasons(shelves) == {("staging", "app", 0): why.FOREIGN}


def test_a_stamped_image_that_inherits_the_labels_is_not_pinbots():
    shelves = Shelves()
    build = StoredBuild("app", "linux/amd64", sha(1), OLD, "", {})
    shelves.put(
        STAGING,
        StoredManifest(digest(1), (stamp(OLD + 1),), (shelves.put(STAGING, StoredManifest(digest(2), build=build)),)),
    )
    assert reasons(shelves) == {("staging", "app", 1): why.FOREIGN}


def test_an_image_built_elsewhere_goes_only_if_pinbot_promoted_it_for_this_project():
    shelves = Shelves()
    for number in range(3):
        shelves.put(PRODUCTION, StoredManifest(digest(number), (stamp(OLD + number),)))
        if number:
            tags = (f"summary-{digest(number)[7:]}",)
            shelves.put(PRODUCTION, StoredManifest(digest("summary", number), tags, promoter=US))
    assert [time for _, _, time in reasons(shelves, once_pinned={stamp(OLD), stamp(OLD + 1)})] == [0, 2]


def test_other_images_and_projects_in_the_same_repository_stay():
    shelves = Shelves()
    shelves.add("staging", "app", OLD, source="https://github.com/other/project")
    shelves.add("staging", "docs", OLD + 1)
    assert list(reasons(shelves).values()) == ["built for another project", why.NOT_SELECTED]


@pytest.mark.parametrize(
    ("built_in", "promoters", "was_pinned", "reason"),
    [
        ("a fork", [US], False, None),
        ("", ["upstream"], True, "promoted by another project"),
        ("", [US, "a fork"], True, "promoted by another project"),
        ("", [""], False, "it is not known who promoted it"),
        ("", [""], True, "it is not known who promoted it"),
        ("a fork", [""], True, "built for another project"),
    ],
)
def test_an_image_belongs_to_those_who_promoted_it(built_in, promoters, was_pinned, reason):
    def lay_out():
        shelves = Shelves()
        index, *_ = shelves.add("production", "app", OLD, source=built_in, by=promoters[0])
        shelves.put(
            PRODUCTION, StoredManifest(digest("later"), (f"summary-{index[7:]}-{'0' * 40}",), promoter=promoters[-1])
        )
        return shelves

    rules = {"once_pinned": {stamp(OLD)} if was_pinned else ()}
    assert list(reasons(lay_out(), **rules).values()) == ([reason] if reason else [])
    for writes in range(0 if reason else 12):  # a rerun still knows the rest for its own
        shelves = lay_out()
        list(itertools.islice(shelves.steps(judge(shelves, **rules)), writes))
        list(shelves.steps(judge(shelves, **rules)))
        assert not shelves.held(), writes


def test_a_name_does_not_give_up_the_last_tag():
    shelves = Shelves()
    shelves.add("production", "app", OLD + 1)
    build = StoredBuild("child", "linux/amd64", sha(1), OLD, "", {})
    shelves.put(PRODUCTION, StoredManifest(digest(1), (f"fp-{sha(1)}-linux-amd64",), build=build))
    shelves.put(PRODUCTION, StoredManifest(digest("summary", 1), (f"summary-{digest(1)[7:]}",), promoter=US))
    listings = [replace(each, must_keep_a_tag=True) for each in shelves.listings()]
    assert [each.names for each in judge(shelves, listings, once_pinned={digest(1)}).doomed] == [["child"]]
    assert not judge(shelves, listings, once_pinned={digest(1)}, unselected=["child"]).doomed


@pytest.mark.parametrize("template", ["{stamp}", "gpu-{stamp}", "{stamp}-cuda12", "{stamp}cuda"])
def test_a_tag_is_known_by_its_template(template):
    tag = template.format(stamp=stamp(OLD))
    assert fits_any(tag, {template})
    assert not fits_any(f"{tag}-validated", {template})


def test_evidence_or_a_summary_whose_image_is_elsewhere_stays():
    shelves = Shelves()
    shelves.put(STAGING, StoredManifest(digest(1), (f"evidence-{'1' * 40}-{'2' * 40}",)))
    shelves.put(PRODUCTION, StoredManifest(digest(2), (f"summary-{'1' * 64}",)))
    assert not judge(shelves).doomed


@pytest.mark.parametrize("pin", [PRODUCTION.tagged(stamp(OLD)), PRODUCTION.at(digest("app", OLD))])
@pytest.mark.parametrize("lost", [0, 1], ids=["index", "platform"])
def test_staging_keeps_a_pinned_image_that_production_has_lost(pin, lost):
    shelves = Shelves()
    shelves.add("staging", "app", OLD)
    digests = shelves.add("production", "app", OLD)
    assert ("staging", "app", 0) not in reasons(shelves, pins=pins(pin))
    del shelves.manifests[PRODUCTION][digests[lost]]
    assert reasons(shelves, pins=pins(pin))["staging", "app", 0] == why.PINNED


@pytest.mark.parametrize(
    "rules",
    [
        {"pins": pins(Reference("mirror.test/app", stamp(OLD)))},
        {"pins": pins(Reference("mirror.test/app", digest=digest("app", OLD)))},
        {"mentions": {stamp(OLD): Hold("mentioned in an INI")}},
        {"mentions": {digest("app", OLD): Hold("mentioned in an INI")}},
    ],
)
def test_a_pin_through_a_mirror_or_in_a_broken_file_counts(rules):
    shelves = Shelves()
    shelves.add("production", "app", OLD)
    shelves.add("production", "app", OLD + 1)
    assert list(reasons(shelves, **rules)) == [("production", "app", 0)]


def test_after_a_revert_the_old_builds_that_a_bump_would_take_stay_in_both_stores():
    shelves = Shelves()
    for store in ("staging", "production"):
        for time in range(OLD, OLD + 3):
            shelves.add(store, "parent", time)
            shelves.add(store, "child", time, parent=digest("parent", time))
    # The tip has the parent's first two builds' files again, and all three children have its files.
    builds = [("parent", OLD), ("parent", OLD + 1), *(("child", OLD + each) for each in range(3))]
    pinned = [repository("production", name).tagged(stamp(OLD + 2)) for name in ("parent", "child")]
    tip = BaseTip(pinned, {digest(*build, "linux/amd64") for build in builds})
    assert reasons(shelves, pins=pins(*pinned), base_tips=[tip]) == {
        **{("production", name, 2): why.PINNED for name in ("parent", "child")},
        **{
            (store, name, 1): "a bump would reuse it"
            for store in ("staging", "production")
            for name in ("parent", "child")
        },
    }


def test_a_builder_stage_stays_while_it_is_the_layer_cache_of_a_branch():
    shelves = Shelves()
    for time, branch in enumerate(["", "", "topic", "gone"], OLD):
        tags = f"fp-{sha(time)}-linux-arm64", cache_tag("app", branch, "linux/arm64")
        stage = StoredBuild("app", "linux/amd64", "", time, "", {})
        shelves.put(STAGING, StoredManifest(digest(time), tuple(f"{tag}-stage-0123abcd" for tag in tags), build=stage))
    assert reasons(shelves, branches=["topic"]) == {("staging", "app", 1): why.CACHE, ("staging", "app", 2): why.CACHE}


def test_an_images_stored_results_stay_while_it_is_pinned():
    shelves = Shelves()
    tags = [f"baseline-{shelves.add('production', 'app', time)[1][7:47]}-{'0' * 40}" for time in (OLD, OLD + 1)]
    for tag in tags:
        shelves.put(STAGING, StoredManifest(digest(tag), (tag,)))
    decision = decide(
        shelves.listings(), replace(RULES, pins=pins(PRODUCTION.tagged(stamp(OLD)))), [STAGING.repository]
    )
    assert [bundle.tags for bundle in (*decision.spared, *decision.doomed)] == [tags[:1], tags[1:]]
    assert len(decision.doomed) == 1


def test_the_reason_for_an_alert_stays():
    shelves = Shelves()
    shelves.put(STAGING, StoredManifest(digest(1), (f"failure-{'0' * 12}-linux-amd64",)))
    assert list(reasons(shelves).values()) == ["the latest reason for an alert"]


def test_a_registry_that_keeps_its_last_tag_keeps_the_newest_image():
    shelves = Shelves()
    for time in (OLD + 1, OLD):
        shelves.add("production", "app", time)
    decision = judge(shelves, [replace(each, must_keep_a_tag=True) for each in shelves.listings()])
    assert [(bundle.time, hold.reason) for bundle, hold in decision.spared.items()] == [
        (OLD + 1, "the registry keeps the last tag")
    ]


def test_a_layer_is_freed_once_and_only_if_nothing_on_its_host_keeps_it():
    shelves = Shelves()
    for time in (OLD, OLD + 1):
        shelves.add("staging", "app", time)
    assert list(judge(shelves).doomed.values()) == [11, 1011]
    shelves.add("production", "app", OLD + 1)
    assert list(judge(shelves, pins=pins(PRODUCTION.tagged(stamp(OLD + 1)))).doomed.values()) == [11, 0]


BUILD = StoredBuild("app", "linux/amd64", sha(1), OLD, "", {})
PINNED_BUILD = replace(BUILD, time=OLD + 1)
BUILT = STAGING.tagged(f"fp-{sha(1)}-linux-amd64")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, None),
        ({"references": (STAGING.at(digest(1)), PRODUCTION.tagged(stamp(OLD)))}, None),
        ({"references": (BUILT, STAGING.tagged(cache_tag("app", "gone", "linux/amd64")))}, None),
        ({"references": (BUILT, STAGING.tagged(cache_tag("app", "", "linux/amd64")))}, why.CACHE),
        ({"references": ()}, why.FOREIGN),
        ({"references": (BUILT, Reference("mine", "latest"))}, why.FOREIGN),
        ({"references": (STAGING.tagged("debug"),)}, why.FOREIGN),
        ({"references": (PRODUCTION.tagged(stamp(OLD + 1)),)}, why.PINNED),
        ({"references": (STAGING.at(digest("pinned")),)}, why.PINNED),
        ({"build": PINNED_BUILD}, why.PINNED),
        ({"is_in_use": True}, "used by a container"),
        ({"build": replace(BUILD, time=NOW)}, why.YOUNG),
        ({"build": replace(BUILD, name="docs")}, why.NOT_SELECTED),
    ],
)
def test_the_engine_loses_only_what_is_pinbots_and_unused(changes, reason):
    image = replace(LocalImage(digest("id"), (BUILT,), BUILD, 1, is_in_use=False), **changes)
    rules = replace(RULES, pins=pins(PRODUCTION.tagged(stamp(OLD + 1)), PRODUCTION.at(digest("pinned"))))
    hold = why_kept(
        image, rules, [STAGING.repository, PRODUCTION.repository], {PINNED_BUILD.identity: Hold(why.PINNED)}
    )
    assert (hold and hold.reason) == reason


def test_the_engine_keeps_the_images_that_were_not_named():
    image = LocalImage(digest("id"), (BUILT,), BUILD, 1, is_in_use=False)
    assert why_kept(image, replace(RULES, unselected=["parent"]), [STAGING.repository], {}) is None
    assert why_kept(image, replace(RULES, unselected=["app"]), [STAGING.repository], {}) == Hold(why.NOT_SELECTED)


def test_a_childs_last_pin_on_a_spared_parent_stays_for_the_parents_rollback():
    shelves = Shelves()
    for time in (OLD, OLD + 10):
        shelves.add("production", "parent", time)
    for time, parent in {1: 0, 2: 0, 3: 0, 11: 10, 12: 10, 13: 10}.items():
        shelves.add("production", "child", OLD + time, parent=digest("parent", OLD + parent))
    held = [("parent", 0), ("parent", 10), ("child", 12), ("child", 13)]
    pinned = pins(*(repository("production", name).tagged(stamp(OLD + time)) for name, time in held))
    once_pinned = {stamp(OLD + time) for time in (0, 1, 2, 10, 11, 12, 13)}  # 3 was declined

    assert reasons(shelves, pins=pinned, once_pinned=once_pinned) == {
        **{("production", *each): why.PINNED for each in held},
        ("production", "child", 2): "its parent's rollback would take it",
    }
