"""Decides what becomes of each image. Every function here is pure: it is handed facts, and returns a new item.

The planner gathers a step's facts only once the steps before it have left the question open.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from pinbot.core import cuda, formats
from pinbot.core.config.config import Config
from pinbot.core.config.conventions import repository_for, usual_repository
from pinbot.core.config.recipes import Recipe
from pinbot.core.inputs.fingerprint import expected_fingerprint, is_built_from, stored_digests
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import has_order
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.core.validation.gates.image import lacking_platforms
from pinbot.errors import Refusal
from pinbot.util.text import duration

FORCED = "a rebuild was forced"
NO_PIN = "it has no pin yet"
RULES_CHANGED = "it is validated again, as its checks or gates have changed"
PARENT_STAYS = "its parent's refresh gave the same content"
GROUP_MOVES = "it shares its tag with an image that moves"
GROUP_WAITS = "it follows its group's tag, which is waiting to be merged"

_UNCHANGED = (Action.CURRENT, Action.MANUAL)
_STOPS = (Action.UNKNOWN, Action.REFUSED, Action.HELD, Action.DECLINED)  # the weightiest first


class PinFacts(NamedTuple):
    """The images that a pin has before the run."""

    pinned: Image | None = None
    waiting: Move | None = None  # the open proposal's move, if its image still exists
    waiting_image: Image | None = None  # read only for the decisions that need its labels
    is_same: bool = False  # a build of today's inputs has given the pinned image's content


class StagingFacts(NamedTuple):
    """What staging holds for an image that is to be built."""

    builds: list[Image]  # those with its fingerprint, one for each platform at most
    failed: list[Image]  # of those, and of the sources of its layer cache, the ones that failed validation
    is_doubted: bool = False  # a mark of failure needs no receipt to cost a build its cache, which is always safe


def build(
    item: ImagePlan,
    facts: PinFacts,
    built_on: Mapping[str, str],
    now: int,
    changes: Callable[[str], list[str]],
    max_age: float = 0,
    force: bool = False,
) -> ImagePlan:
    """Return the item as current, proposed or to be built, with the reasons.

    The item has the tree's inputs, and `built_on` today's digests of its base images and parents.
    `changes` says how those differ from an image's stored inputs.
    """
    pinned, waiting, waiting_image, is_same = facts
    item = replace(item, not_before=int(now - max_age) if max_age else 0)
    is_pinned = is_same or is_built_from(pinned, item.settings, item.files_hash, built_on)
    is_proposed = bool(waiting and waiting.key == item.fingerprint)
    pin_is_old = bool(pinned and max(pinned.refreshed, item.refreshed) < item.not_before)
    proposal_is_old = bool(is_proposed and waiting_image and waiting_image.refreshed < item.not_before)

    if waiting and is_proposed and not proposal_is_old and not force:
        return as_proposed(item, waiting)
    if is_pinned and not pin_is_old and not force:
        # An image that a person took by its tag stays proposed: it never had these inputs.
        taken = waiting if waiting and waiting.key == waiting.new.digest else None
        return unless_waiting(item.decided(Action.CURRENT), taken)

    reasons = []
    if not pinned and not is_pinned:
        reasons.append("its pinned image is gone" if item.pin else NO_PIN)
    elif pinned and not is_pinned:
        stored = pinned.label(formats.INPUTS_LABEL)
        reasons += changes(stored) if stored else ["its pinned image has no stored inputs"]
    if pin_is_old or (proposal_is_old and not force):
        reasons.append(f"it is older than max_age, {duration(max_age)}")
        item = replace(item, no_cache=True)
    if force:
        reasons.append(FORCED)
        item = replace(item, no_cache=True, forced=True, not_before=now)
    return replace(item, refresh=item.is_refresh_of(pinned) and not force).decided(Action.BUILD, *reasons)


def as_proposed(item: ImagePlan, waiting: Move) -> ImagePlan:
    """Return the item as one whose new image is in the open proposal already."""
    return item.decided(Action.PROPOSED, f"{waiting.labels[1]} is waiting to be merged")


def unless_waiting(item: ImagePlan, waiting: Move | None) -> ImagePlan:
    """Return the item as proposed if the open proposal has a move `waiting` for its pin, and else unchanged."""
    return as_proposed(item, waiting) if waiting else item


def ignoring_moved_bases(item: ImagePlan, facts: PinFacts, built_parents: Mapping[str, str]) -> ImagePlan:
    """Return a build as proposed or current if that image differs only in its base images or age, for --changed."""
    item = replace(item, not_before=0, no_cache=False)
    if facts.waiting and (same := on_bases_of(facts.waiting_image, item, built_parents)):
        return as_proposed(same, facts.waiting)
    if same := on_bases_of(facts.pinned, item, built_parents):
        return same.decided(Action.CURRENT)
    return item


def on_bases_of(image: Image | None, item: ImagePlan, built_parents: Mapping[str, str]) -> ImagePlan | None:
    """Return the item on the base images and parents that an image was built on. None if the two differ in more."""
    if not image or not item.fingerprint or not item.is_refresh_of(image):
        return None
    stored = stored_digests(image) or {}
    bases = {name: stored.get(formats.BASE_KEY.format(image=name), "") for name in item.bases}
    parents = {name: stored.get(formats.PARENT_KEY.format(name=name), "") for name in item.parents}
    if not all([*bases.values(), *parents.values()]) or not built_parents.items() <= parents.items():
        return None

    settings = item.settings | {formats.BASE_KEY.format(image=name): digest for name, digest in bases.items()}
    settled = {name: str(Reference.parse(now).at(parents[name])) for name, now in item.settled_parents.items()}
    return replace(item, bases=bases, settings=settings, settled_parents=settled, fingerprint=image.fingerprint)


def is_refresh(item: ImagePlan, facts: PinFacts) -> bool:
    """Return whether a build has the same own inputs as the pinned or the proposed image."""
    return item.is_refresh_of(facts.pinned) or item.is_refresh_of(facts.waiting_image)


def has_parents_of(item: ImagePlan, image: Image) -> bool:
    """Return whether a build stands on the same parents as an image."""
    stored = stored_digests(image) or {}
    return not item.moving_parents and replace(item, bases={}).built_on({}).items() <= stored.items()


def on_staying_parents(item: ImagePlan, parents: Mapping[str, str]) -> ImagePlan:
    """Return a child's build on these images of parents that were planned to move."""
    moving = [name for name in item.moving_parents if name not in parents]
    item = replace(item, moving_parents=moving, settled_parents={**item.settled_parents, **parents})
    fingerprint = "" if moving else expected_fingerprint(item.settings, item.files_hash, item.built_on({}))
    return replace(item, fingerprint=fingerprint, to_build=item.platforms)


def unless_built(item: ImagePlan, facts: PinFacts) -> ImagePlan:
    """Return a child whose parents all stay as proposed or current, if that image will do."""
    pinned, _, waiting, is_same = facts
    if waiting and waiting.fingerprint == item.fingerprint and waiting.refreshed >= item.not_before:
        return item.decided(Action.PROPOSED, PARENT_STAYS)
    is_fresh = pinned and max(pinned.refreshed, item.refreshed) >= item.not_before
    if pinned and is_fresh and (is_same or pinned.fingerprint == item.fingerprint):
        return item.decided(Action.CURRENT, PARENT_STAYS)
    return item


def after_decline(item: ImagePlan, time: int, reason: str, now: int, *, refresh: bool, force: bool) -> ImagePlan:
    """Return the item as declined at `time`. A `refresh` (same own inputs) is built anew if due again or forced."""
    if refresh and (force or time < item.not_before):
        return replace(item, not_before=max(item.not_before, min(time + 1, now)))
    return item.decided(Action.DECLINED, reason, help="--retry proposes it again")


def without_unfit_builds(item: ImagePlan, staging: StagingFacts, now: int) -> ImagePlan:
    """Return the item so that it reuses no build that failed validation or has too old layers, nor those layers.

    The engine may hold the layers too, so it is not enough to leave a build out of the cache's sources.
    """
    if staging.failed or staging.is_doubted:
        item = replace(item, no_cache=True, reasons=[*item.reasons, "an earlier build failed validation"])
    if unfit := [build for build in staging.builds if build in staging.failed or build.refreshed < item.not_before]:
        latest = int(max(build.created for build in unfit))
        item = replace(item, no_cache=True, not_before=min(latest + 1, now))
    return item


def take(config: Config, item: ImagePlan, image: Image, digest: str, facts: PinFacts, commit: str) -> ImagePlan:
    """Return the item as current, proposed or to be taken, given the image under its `tag` and the digest to pin."""
    recipe, source = config.recipes[item.name], config.source(item.name)
    if digest == item.pinned_digest and _pin_will_stay(config, item):
        return item.decided(Action.CURRENT, f"{item.tag} is the pinned image")
    if facts.waiting and facts.waiting.new.digest == digest:
        return as_proposed(item, facts.waiting)

    absent = lacking_platforms(recipe, image.platforms, facts.pinned.platforms if facts.pinned else ())
    if absent and "platforms" not in recipe.waive:
        help = "build it for every platform; to drop one, list the others as the recipe's 'platforms'"
        raise Refusal(f"{source}:{item.tag} lacks {', '.join(absent)}", help)
    require_cuda_archs(recipe)
    item = replace(item, platforms=platforms_to_check(recipe, image), source=str(source.at(image.digest)))
    reasons, revision = [f"taken from {source}:{item.tag}"], image.label(formats.REVISION_LABEL)
    if image.fingerprint and revision != commit and not recipe.follow:  # staging also keeps abandoned changes' builds
        reasons.append("it was built from another commit than this one" + (f", {revision[:9]}" if revision else ""))
    return item.decided(Action.TAKE, *reasons)


def _pin_will_stay(config: Config, item: ImagePlan) -> bool:
    """Return whether a pin can be trusted to keep its image. One in staging cannot, nor one such as `main` alone."""
    pin = config.pinned[item.name]
    if config.recipes[item.name].follow:
        return bool(pin.digest) or has_order(pin.tag) or pin.tag == item.tag
    return not config.pins_staging(item.name)


def without_newer_tag(config: Config, item: ImagePlan) -> ImagePlan:
    """Return the item for which `newest` found no tag. Refuses a followed pin that no tag could ever come after."""
    recipe, source, pin = config.recipes[item.name], config.source(item.name), config.pinned.get(item.name)
    if not pin:
        return item.decided(Action.MANUAL, f"{source} has no tag like {recipe.tag}; name one with --tag")
    if recipe.follow and not has_order(pin.tag) and not item.proposed:
        help = "pin a tag with a version or a stamp in it, or follow a moving tag, as in 'follow: main'"
        raise Refusal(f"no tag of {source} can be told to be newer than {pin.label}", help)
    return item.decided(Action.CURRENT, f"{source} has no newer tag like {pin.label}")


def platforms_to_check(recipe: Recipe, image: Image) -> list[str]:
    """Return the platforms of a taken image to validate. Others may publish more than this project uses."""
    listed = [platform for platform in image.platforms if recipe.follow and platform in recipe.platforms]
    return sorted(listed or image.platforms)


def revalidation(item: ImagePlan, waiting: Move, reasons: list[str], why: str = RULES_CHANGED) -> ImagePlan:
    """Return a proposed or retagged item as one to validate again. `reasons` are those of its first promotion."""
    item = replace(item, tag=item.tag if item.action == Action.RETAG else waiting.new.tag)
    return item.decided(Action.VALIDATE, *dict.fromkeys([*reasons, why]))


def trial(config: Config, item: ImagePlan, pinned: Image | None, changes: list[str]) -> ImagePlan:
    """Return the item as `try` wants it: built even if it is current. A followed image with no news is its pin."""
    recipe = config.recipes[item.name]
    if not recipe.follow:
        item = replace(item, no_cache=False, not_before=0, refresh=False)
        return item.decided(Action.BUILD, *changes or ["it was asked for"])
    if item.moves:
        return item
    if not pinned:
        raise Refusal("; ".join(item.reasons), f"pin an image that exists, with 'pinbot set {item.name} REF'")
    pin, platforms = config.pinned[item.name], platforms_to_check(recipe, pinned)
    item = replace(item, source=str(pin.at(pinned.digest)), tag=item.tag or pin.tag, platforms=platforms)
    return item.decided(Action.TAKE, "nothing is newer, so this is its pin")


def members_to_retag(members: list[ImagePlan], moves: Mapping[str, Move], refreshes: Collection[str]) -> set[str]:
    """Return the unchanged members of a group that must take its new tag, if it needs one.

    It does if a member has a new image, or if the proposed tag stands for one that is no longer wanted.
    `refreshes` are the members that were declined only a refresh of their pin, without which they are unchanged.
    """
    withdrawn = [each for each in members if each.action in _UNCHANGED and each.name in moves and moves[each.name].key]
    is_waiting = any(member.action == Action.PROPOSED for member in members)
    if not any(member.is_new for member in members) and not (is_waiting and withdrawn):
        return set()

    def must_follow(member: ImagePlan) -> bool:
        # Where the group follows a moving tag, an unchanged member has that tag already.
        has_tag = bool(member.tag and member.pin) and Reference.parse(member.pin).tag == member.tag
        return member.action in (*_UNCHANGED, Action.PROPOSED) and (bool(member.proposed) or not has_tag)

    return {member.name for member in members if member.name in refreshes or must_follow(member)}


def group(members: list[ImagePlan]) -> list[ImagePlan]:
    """Return the members of a group so that they wait together, and move together or not at all."""
    is_waiting = any(member.action == Action.PROPOSED for member in members)
    stopper = next((member for action in _STOPS for member in members if member.action == action), None)

    def in_step(member: ImagePlan) -> ImagePlan:
        if stopper and member.moves:
            reason = f"it shares its tag with {stopper.name} ({stopper.reasons[0]})"
            return member.decided(stopper.action, reason, help=stopper.help)
        if is_waiting and member.proposed and member.action in _UNCHANGED:
            return member.decided(Action.PROPOSED, GROUP_WAITS)
        return member

    return list(map(in_step, members))


def group_with_staying(members: list[ImagePlan], staying: Mapping[str, str]) -> list[ImagePlan]:
    """Return a group once some members that were to be built keep the images that `staying` names.

    It still takes a new tag if another member has a new image, or if only a part of what it proposed is left.
    """
    waiting = [
        each for each in members if each.proposed and Reference.parse(each.proposed).digest != each.pinned_digest
    ]
    kept = [each for each in waiting if staying.get(each.name, each.source).endswith(each.proposed.partition("@")[2])]
    needs_tag = any(member.is_new for member in members) or 0 < len(kept) < len(waiting)

    def in_step(member: ImagePlan) -> ImagePlan:
        if needs_tag and member.name in staying:
            return replace(member, source=staying[member.name]).decided(Action.RETAG, GROUP_MOVES)
        if not needs_tag and kept and member.proposed:
            return member.decided(Action.PROPOSED, GROUP_WAITS)
        return member.decided(Action.CURRENT) if member.action == Action.RETAG and not needs_tag else member

    return list(map(in_step, members))


def require_digest(config: Config, name: str, digest: str) -> None:
    """Refuse a pin that follows a moving tag and has no digest. `digest` is the one that it resolves to, if known."""
    pin, moving_tag = config.pinned.get(name), config.recipes[name].moving_tag
    if pin and moving_tag and not pin.digest:
        whole = f"{pin}@{digest or 'DIGEST'}"
        help = f"write {whole}" if name in config.shared_tags else f"run 'pinbot set {name} {whole}'"
        raise Refusal(f"it follows the moving tag {moving_tag}, so its pin needs a digest", help)


def require_cuda_archs(recipe: Recipe) -> None:
    """Refuse a recipe that lists a GPU architecture for which its CUDA version cannot compile."""
    if not recipe.cuda or "cuda_archs" in recipe.waive:
        return
    for arch in recipe.cuda_archs:
        if why := cuda.why_unsupported(recipe.cuda, arch):
            help = f"take it out of cuda_archs, at {recipe.at('cuda_archs')}, or choose another CUDA version"
            raise Refusal(f"CUDA {recipe.cuda} cannot compile for {arch}: {why}", help)


def require_repositories(config: Config, item: ImagePlan) -> None:
    """Refuse an image that has no staging or production repository, or whose pin seems to mistype the latter."""
    config.staging(item.name)  # each raises if it is not set
    production = config.production(item.name)
    if config.recipes[item.name].production or item.pinned_digest:
        return
    # Production is then taken from the pin, and a typing mistake in that would make a new repository.
    usual = usual_repository(config.pinned)
    own = repository_for(usual, item.name) if usual else production
    if own.repository != production.repository:
        help = f"correct the pin or, if that is meant, set 'production' under [image {item.name}]"
        raise Refusal(f"its pin does not resolve, and points at {production}; the other pins suggest {own}", help)
