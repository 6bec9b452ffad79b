"""The planner's decisions, as tables of facts and what follows from them."""

from dataclasses import replace

import pytest

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import fingerprint, inputs_label, is_built_from
from pinbot.core.oci.manifest import OCI_MANIFEST, Image, Manifest, PlatformImage, describe
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import make_stamp
from pinbot.core.pins.ini import Ini
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.pipeline.plan import decide
from pinbot.pipeline.plan.decide import PinFacts, StagingFacts

NOW, DAY = 1_800_000_000, 86400
HEAD = "a" * 40
AMD, ARM = "linux/amd64", "linux/arm64"
OLD, NEW = "sha256:" + "1" * 64, "sha256:" + "2" * 64
OWN = {"platforms": AMD, "argument PYTHON": "3.12"}
BASE, PARENT = "base image localhost/base:1", "parent os"
TODAY = {BASE: NEW}
PIN = "localhost/ci:1"


def image(labels=None, platforms=(AMD,)):
    manifest = Manifest.of(OCI_MANIFEST, config=describe(repr((labels, platforms)).encode(), "config"), layers=[])
    return Image(manifest, {name: PlatformImage(manifest, {"config": {"Labels": labels}}) for name in platforms})


def built(files="same", on=TODAY, own=OWN, days=1, layer_days=None, commit=HEAD):
    """An image with the labels that a build gives it. By default, it is the tree's."""
    labels = {
        formats.FINGERPRINT_LABEL: fingerprint(own | on, files),
        formats.INPUTS_LABEL: inputs_label(own | on, {"Dockerfile": files}),
        formats.STAMP_LABEL: make_stamp(NOW - days * DAY, commit),
        formats.REFRESHED_LABEL: str(NOW - (layer_days or days) * DAY),
        formats.REVISION_LABEL: commit,
    }
    return image(labels)


def move(to, name="ci"):
    return Move(name, PIN, Reference("localhost/ci", "2", to.digest), to.fingerprint or to.digest)


def facts(pinned=None, waiting=None):
    return PinFacts(pinned, waiting and move(waiting), waiting)


def config(text="", pin=PIN):
    ini = f"[pins]\nci: {pin}\n[pinbot]\nstaging: localhost/staging/{{name}}\n[image ci]\n{text}\n"
    return Config(Ini(ini.encode(), "images.ini"), {})


ITEM = ImagePlan(
    "ci",
    Action.BUILD,
    pin=PIN,
    platforms=[AMD],
    bases={"localhost/base:1": NEW},
    settings=OWN | TODAY,
    files_hash="same",
    fingerprint=fingerprint(OWN | TODAY, "same"),
)
SAME, EDITED, ON_OLD_BASE, BY_HAND = built(), built("edited"), built(on={BASE: OLD}), image()
AGED = built(days=40)
WAITS, CHANGED, TOO_OLD = "2 is waiting to be merged", "Dockerfile changed", "it is older than max_age, 30d"
MONTH = {"max_age": 30 * DAY}


@pytest.mark.parametrize(
    ("found", "on_todays_bases", "on_its_own"),
    [
        (SAME, True, True),
        (AGED, True, True),
        (ON_OLD_BASE, False, True),
        (built(on=TODAY | {PARENT: OLD}), False, True),
        (EDITED, False, False),
        (built(own=OWN | {"argument PYTHON": "3.13"}), False, False),
        (built(own=OWN | {"target": "test"}), False, False),
        (BY_HAND, False, False),
        (image({formats.INPUTS_LABEL: SAME.label(formats.INPUTS_LABEL)}), False, False),
        (None, False, False),
    ],
)
def test_whether_an_image_is_that_of_a_tree(found, on_todays_bases, on_its_own):
    assert is_built_from(found, OWN | TODAY, "same", TODAY) is on_todays_bases
    assert is_built_from(found, OWN | TODAY, "same") is on_its_own


BUILDS = {
    "current": (facts(SAME), {}, "current", [], False),
    "an edit": (facts(EDITED), {}, "build", [CHANGED], False),
    "a base image moved": (facts(ON_OLD_BASE), {}, "build", [CHANGED], False),
    "the pinned image is gone": (facts(), {}, "build", ["its pinned image is gone"], False),
    "a pin from before pinbot": (facts(BY_HAND), {}, "build", ["its pinned image has no stored inputs"], False),
    "proposed": (facts(EDITED, SAME), {}, "proposed", [WAITS], False),
    "proposed, then edited again": (facts(EDITED, built("other")), {}, "build", [CHANGED], False),
    "proposed, then taken back": (facts(SAME, EDITED), {}, "current", [], False),
    "a person's tag stays proposed": (facts(SAME, BY_HAND), {}, "proposed", [WAITS], False),
    "a person's tag yields to an edit": (facts(EDITED, BY_HAND), {}, "build", [CHANGED], False),
    "old, with no max_age": (facts(AGED), {}, "current", [], False),
    "young enough": (facts(SAME), MONTH, "current", [], False),
    "too old": (facts(AGED), MONTH, "build", [TOO_OLD], True),
    "new, on old layers": (facts(built(layer_days=40)), MONTH, "build", [TOO_OLD], True),
    "too old and edited": (facts(built("edited", days=40)), MONTH, "build", [CHANGED, TOO_OLD], True),
    "its refresh waits": (facts(AGED, SAME), MONTH, "proposed", [WAITS], False),
    "it aged while waiting": (facts(EDITED, AGED), MONTH, "build", [CHANGED, TOO_OLD], True),
    "an outdated proposal's age": (facts(SAME, built("edited", days=40)), MONTH, "current", [], False),
    "forced": (facts(SAME), {"force": True}, "build", [decide.FORCED], True),
    "forced while waiting": (facts(EDITED, AGED), MONTH | {"force": True}, "build", [CHANGED, decide.FORCED], True),
}


@pytest.mark.parametrize(("known", "options", "action", "reasons", "no_cache"), BUILDS.values(), ids=BUILDS)
def test_whether_to_build_and_why(known, options, action, reasons, no_cache):
    item = decide.build(ITEM, known, TODAY, NOW, lambda _: [CHANGED], **options)

    assert (item.action, item.no_cache) == (action, no_cache)
    assert item.reasons == reasons


def test_an_image_with_no_pin_is_built():
    item = decide.build(replace(ITEM, pin=""), facts(), TODAY, NOW, list)
    assert item.reasons == ["it has no pin yet"]


@pytest.mark.parametrize(("options", "since"), [({}, 0), (MONTH, NOW - 30 * DAY), (MONTH | {"force": True}, NOW)])
def test_how_old_a_build_in_staging_may_be(options, since):
    assert decide.build(ITEM, facts(EDITED), TODAY, NOW, list, **options).not_before == since


@pytest.mark.parametrize(
    ("known", "action", "base"),
    [
        (facts(ON_OLD_BASE), "current", OLD),
        (facts(AGED), "current", NEW),
        (facts(EDITED, ON_OLD_BASE), "proposed", OLD),
        (facts(ON_OLD_BASE, EDITED), "current", OLD),
        (facts(built("edited", on={BASE: OLD})), "build", NEW),
        (facts(built(on={})), "build", NEW),  # an optional base image has appeared since
        (facts(BY_HAND), "build", NEW),
    ],
)
def test_under_changed_neither_a_base_image_nor_age_calls_for_a_build(known, action, base):
    item = decide.ignoring_moved_bases(replace(ITEM, no_cache=True, not_before=NOW), known, {})

    assert (item.action, item.bases, item.no_cache, item.not_before) == (action, {"localhost/base:1": base}, False, 0)
    assert item.fingerprint == fingerprint(OWN | {BASE: base}, "same")


def test_under_changed_a_child_follows_a_parent_that_moves_and_not_one_that_stays():
    pinned = facts(built(on=TODAY | {PARENT: OLD}))
    moving = replace(ITEM, moving_parents=["os"])
    assert decide.ignoring_moved_bases(moving, pinned, {"os": NEW}).action == "build"
    assert decide.ignoring_moved_bases(moving, pinned, {"os": OLD}).action == "current"
    assert decide.ignoring_moved_bases(replace(moving, fingerprint=""), pinned, {}).action == "build"

    settled = decide.ignoring_moved_bases(replace(ITEM, settled_parents={"os": f"localhost/os@{NEW}"}), pinned, {})
    assert (settled.action, settled.settled_parents) == ("current", {"os": f"localhost/os@{OLD}"})


@pytest.mark.parametrize(
    ("known", "not_before", "force", "action", "then"),
    [
        (facts(EDITED), 0, False, "declined", 0),
        (facts(EDITED), NOW, True, "declined", NOW),  # a change stays declined, whatever else asks for a build
        (facts(ON_OLD_BASE), 0, False, "declined", 0),
        (facts(AGED), NOW - 9, False, "declined", NOW - 9),
        (facts(AGED), NOW - 3, False, "build", NOW - 3),  # the next refresh is due
        (facts(EDITED, AGED), NOW - 3, False, "build", NOW - 3),
        (facts(SAME), 0, True, "build", NOW - 4),  # and never from the build that was declined
    ],
)
def test_a_decline_lasts_for_good_unless_it_is_of_a_refresh(known, not_before, force, action, then):
    item = replace(ITEM, not_before=not_before)

    item = decide.after_decline(item, NOW - 5, "closed", NOW, refresh=decide.is_refresh(item, known), force=force)

    assert (item.action, item.not_before) == (action, then)
    assert (item.reasons, item.help) == (
        (["closed"], "--retry proposes it again") if action == "declined" else ([], "")
    )


@pytest.mark.parametrize(
    ("staging", "no_cache", "not_before", "reasons"),
    [
        (StagingFacts([], []), False, NOW - 30 * DAY, []),
        (StagingFacts([SAME], []), False, NOW - 30 * DAY, []),
        (StagingFacts([SAME], [SAME]), True, NOW - DAY + 1, ["an earlier build failed validation"]),
        (StagingFacts([], [EDITED]), True, NOW - 30 * DAY, ["an earlier build failed validation"]),
        (StagingFacts([built(layer_days=40)], []), True, NOW - DAY + 1, []),
        (StagingFacts([built(days=0, layer_days=40)], []), True, NOW, []),  # this run's own build must count
    ],
)
def test_which_builds_and_layers_are_reused(staging, no_cache, not_before, reasons):
    item = decide.without_unfit_builds(replace(ITEM, not_before=NOW - 30 * DAY), staging, NOW)
    assert (item.no_cache, item.not_before, item.reasons) == (no_cache, not_before, reasons)


BOTH = image(platforms=(AMD, ARM))
TAKEN, FOLLOWED = "taken from localhost/staging/ci:2", "taken from localhost/ci:2"
ELSEWHERE = "it was built from another commit than this one, bbbbbbbbb"
TAKES = {
    "new": (config(), BY_HAND, facts(SAME), "take", [TAKEN]),
    "another tag on the pinned digest": (config(), SAME, facts(SAME), "current", ["2 is the pinned image"]),
    "the pin is in staging": (config(pin="localhost/staging/ci:2"), SAME, facts(SAME), "take", [TAKEN]),
    "it waits already": (config(), BY_HAND, facts(SAME, BY_HAND), "proposed", [WAITS]),
    "another waits": (config(), BY_HAND, facts(SAME, EDITED), "take", [TAKEN]),
    "the recipe dropped a platform": (config(f"platforms: {AMD}"), BY_HAND, facts(BOTH), "take", [TAKEN]),
    "a lost platform is waived": (config("waive: platforms"), BY_HAND, facts(BOTH), "take", [TAKEN]),
    "of another commit": (config(), built(commit="b" * 40), facts(EDITED), "take", [TAKEN, ELSEWHERE]),
    "of a publisher's commit": (config("follow: newest"), built(commit="b" * 40), facts(EDITED), "take", [FOLLOWED]),
    "the pin's tag may move": (config("follow: newest", "localhost/ci:main"), SAME, facts(SAME), "take", [FOLLOWED]),
}


def take(recipes, found, known):
    item = ImagePlan("ci", tag="2", pinned_digest=known.pinned.digest)
    return decide.take(recipes, item, found, found.digest, known, HEAD)


@pytest.mark.parametrize(("recipes", "found", "known", "action", "reasons"), TAKES.values(), ids=TAKES)
def test_whether_to_take_a_tag(recipes, found, known, action, reasons):
    item = take(recipes, found, known)

    assert (item.action, item.reasons) == (action, reasons)
    assert item.source.endswith(f"@{found.digest}") is (action == "take")


@pytest.mark.parametrize(("text", "pinned"), [("", BOTH), (f"platforms: {AMD}, {ARM}", SAME)])
def test_a_tag_that_lacks_a_platform_is_refused(text, pinned):
    with pytest.raises(Refusal, match="localhost/staging/ci:2 lacks linux/arm64"):
        take(config(text), BY_HAND, facts(pinned))


@pytest.mark.parametrize(("text", "platforms"), [("", [AMD, ARM]), ("follow: newest", [AMD])])
def test_of_a_followed_image_only_the_listed_platforms_are_checked(text, platforms):
    assert take(config(f"platforms: {AMD}\n{text}"), BOTH, facts(SAME)).platforms == platforms


def test_when_there_is_no_newer_tag():
    item = ImagePlan("ci")
    assert decide.without_newer_tag(config(), item).reasons == ["localhost/staging/ci has no newer tag like 1"]
    assert decide.without_newer_tag(config(pin=""), item).action == "manual"
    with pytest.raises(Refusal, match="can be told to be newer than main"):
        decide.without_newer_tag(config("follow: newest", "localhost/ci:main"), item)


# Each member's action. After "+", the proposal has a new image for it; after "~", only its group's new tag.
# "refresh" is a declined one, and "following" is current under a moving tag.
GROUPS = [
    ("current current", "current current"),
    ("build current", "build retag"),
    ("take manual", "take retag"),
    ("take following", "take current"),
    ("build proposed+", "build retag"),
    ("validate+ current~", "validate retag"),
    ("proposed+ current~", "proposed proposed"),
    ("proposed+ current", "proposed current"),
    ("proposed+ current+", "retag retag"),  # the proposed tag stands for a change that was taken back
    ("current+ current~", "current current"),
    ("build held", "held held"),
    ("current held", "current held"),
    ("build current declined", "declined declined declined"),
    ("build refresh", "build retag"),
    ("current refresh", "current declined"),
    ("build held refused", "refused held refused"),
    ("take refused unknown", "unknown refused unknown"),
]


def settle(words):
    members, moves, refreshes = [], {}, []
    for name, word in zip("abc", words.split(), strict=False):
        kind = word.rstrip("+~")
        action = Action({"refresh": "declined", "following": "current"}.get(kind, kind))
        if kind != word:
            moves[name] = move(SAME, name)._replace(key="f" if word.endswith("+") else "")
        refreshes += [name] if kind == "refresh" else []
        proposed, tag = str(moves[name].new) if name in moves else "", "1" if kind == "following" else ""
        members.append(ImagePlan(name, action, [f"why {name}"], f"help {name}", PIN, proposed=proposed, tag=tag))
    to_retag = decide.members_to_retag(members, moves, refreshes)
    return decide.group([each.decided(Action.RETAG) if each.name in to_retag else each for each in members])


@pytest.mark.parametrize(("alone", "together"), GROUPS)
def test_a_group_moves_as_one_or_not_at_all(alone, together):
    assert [member.action for member in settle(alone)] == together.split()


def test_a_stopped_member_gives_the_reason_of_the_one_that_stops_it():
    stopped, held = settle("build held")
    assert (stopped.reasons, stopped.help, held.reasons) == (["it shares its tag with b (why b)"], "help b", ["why b"])


@pytest.mark.parametrize(("action", "tag"), [(Action.PROPOSED, "2"), (Action.RETAG, "")])
def test_an_image_that_is_validated_again_keeps_its_reasons_and_unless_its_group_moves_its_tag(action, tag):
    item = decide.revalidation(ImagePlan("ci", action), move(SAME), [CHANGED, decide.RULES_CHANGED])
    assert (item.action, item.tag, item.reasons) == ("validate", tag, [CHANGED, decide.RULES_CHANGED])


def test_a_trial_builds_what_is_current_with_the_cache_and_takes_a_followed_pin():
    current = replace(ITEM, action=Action.CURRENT, no_cache=True, not_before=NOW)
    assert decide.trial(config(), current, SAME, []) == replace(ITEM, reasons=["it was asked for"])
    assert decide.trial(config(), current, SAME, [CHANGED]).reasons == [CHANGED]

    followed = decide.trial(config("follow: newest"), current, SAME, [])
    assert (followed.action, followed.source, followed.tag) == ("take", f"localhost/ci@{SAME.digest}", "1")
    with pytest.raises(Refusal, match="no newer tag"):
        decide.trial(config("follow: newest"), replace(current, reasons=["no newer tag"]), None, [])
