"""Makes the pins that share a tag move as one, or not at all."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.present import Present

_IDLE = (Action.CURRENT, Action.MANUAL, Action.PROPOSED)
_STOPS = (Action.UNKNOWN, Action.REFUSED, Action.HELD, Action.DECLINED)  # the weightiest first


class Settled(NamedTuple):
    members: list[ImagePlan]
    is_stopped: bool = False  # some were to move, and now do not


def settle(present: Present, members: list[ImagePlan]) -> Settled:
    """Takes each member as it was planned alone."""
    if not _needs_new_tag(present, members):
        return Settled(_following_proposal(members))

    members = [_retagged(present, member) if _must_follow(present, member) else member for member in members]
    stoppers = [member for action in _STOPS for member in members if member.action == action]
    if not stoppers or not any(member.moves for member in members):
        return Settled(members)

    stopper = stoppers[0]
    reason = f"it shares its tag with {stopper.name} ({stopper.reasons[0]})"
    members = [each.decided(stopper.action, reason, help=stopper.help) if each.moves else each for each in members]
    return Settled(members, is_stopped=True)


def _must_follow(present: Present, member: ImagePlan) -> bool:
    """Where the group follows a moving tag, an unchanged member has that tag already."""
    if member.action == Action.DECLINED:  # without its refresh, it is unchanged
        return member.is_refresh_of(present.pinned(member.name))
    has_tag = bool(member.tag and member.pin) and Reference.parse(member.pin).tag == member.tag
    return member.action in _IDLE and (bool(member.proposed) or not has_tag)


def _needs_new_tag(present: Present, members: list[ImagePlan]) -> bool:
    """It does if a member has a new image, or if the proposed tag stands for one that is no longer wanted."""

    def is_withdrawn(member: ImagePlan) -> bool:
        move = present.moves.get(member.name)
        return member.action in (Action.CURRENT, Action.MANUAL) and bool(move and move.key)

    if any(member.is_new for member in members):
        return True
    return any(member.action == Action.PROPOSED for member in members) and any(map(is_withdrawn, members))


def _following_proposal(members: list[ImagePlan]) -> list[ImagePlan]:
    """While one member is proposed, so are the unchanged ones that took its tag."""
    if not any(member.action == Action.PROPOSED for member in members):
        return members
    reason = "it follows its group's tag, which is waiting to be merged"
    followers = {each.name for each in members if each.proposed and each.action in (Action.CURRENT, Action.MANUAL)}
    return [each.decided(Action.PROPOSED, reason) if each.name in followers else each for each in members]


def _retagged(present: Present, item: ImagePlan) -> ImagePlan:
    is_waiting = item.action == Action.PROPOSED
    try:
        if not present.pinned(item.name) and not is_waiting:
            raise Refusal("its pinned image is gone, so it cannot take its group's new tag", "give it a Dockerfile")
        item = replace(present.with_baseline(item), source=whole_image(present, item.name, or_proposed=is_waiting))
    except (Refusal, ServiceError) as error:
        return item.stopped_by(error)
    return item.decided(Action.RETAG, "it shares its tag with an image that moves")


def whole_image(present: Present, name: str, *, or_proposed: bool) -> str:
    """A pin may hold one platform's digest. The new tag goes on the index all the same, as the old one did."""
    pin = present.settled_pin(name, or_proposed=or_proposed)
    index = present.project.images.index_of(pin) if pin.tag else None
    return str(pin.at(index.digest if index else pin.digest))
