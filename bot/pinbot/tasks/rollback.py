"""Rollback: propose a pin's earlier value, once it is certain that the image is still whole."""

from __future__ import annotations

from functools import partial

from pinbot.core import formats
from pinbot.core.formats import ROLLBACK_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, previous
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.pipeline.propose.pin_edits import pin_edits
from pinbot.pipeline.propose.publish import publish
from pinbot.project.base_tip import require_newest_pins
from pinbot.project.bot_branch import read_proposal, require_current
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.report import pull_request
from pinbot.services.registry.images import require_whole
from pinbot.util.parallel import each


def _joined_since(history: History, name: str, old: Reference) -> bool:
    return not any(change.pin and change.pin.tag == old.tag for change in history.of(name))


def _revision_before(project: Project, name: str, pin: Reference) -> str:
    """The last commit before a pin first took this value."""
    first = next(change for change in project.history.of(name) if change.pin and is_same(change.pin, pin))
    return first.commit.parents[0]


def rollback(project: Project, name: str, revision: str | None) -> tuple[list[Move], Published]:
    config, history = project.config, project.history
    project.require_committed_ini()
    pin = config.pin(name)
    target = history.pin_at(name, revision) if revision else previous([change.pin for change in history.of(name)])
    if not target:
        raise Refusal(f"{name} has no earlier pin", f"see 'pinbot history {name}'")
    if is_same(target, pin):
        raise Refusal(f"{name} was already {pin.label} at {revision}", f"choose from 'pinbot history {name}'")
    shared = config.shared_tags
    if name in shared and shared[name].tag(shared[name].value(target.tag)) != (target.tag or None):
        raise Refusal(
            f"{name} was {target}, which {shared[name].variable} cannot express",
            f"write it out in full with 'pinbot set {name} {target}'",
        )

    def move(member: str) -> Move:
        now, old = config.pin(member), target
        is_moving = bool(config.recipes[member].moving_tag)
        if member != name and is_moving:  # the tag that they share says nothing
            old = history.pin_at(member, revision or _revision_before(project, name, pin))
        elif member != name:  # the variable moves, whatever this member was then
            old = now.tagged(shared[member].tag(shared[name].value(target.tag)))
        config.require_no_alias(old)
        if is_moving and not old.digest and old.tag == config.recipes[member].moving_tag:
            raise Refusal(f"{member} was {old}, with no digest to go back to", "choose another revision, with --to")
        image = project.image(old)
        if not image and member != name and _joined_since(history, member, old):
            raise Refusal(
                f"{member} did not yet share {shared[name].variable} when that was {target.tag}",
                f"take it out of the group with 'pinbot set {member} {now}', and commit that first",
            )
        if not image:
            raise Refusal(f"{old} no longer exists", f"choose another from 'pinbot history {name}', with --to")
        require_whole(project.registry, old, image.manifest)
        old = old._replace(digest=image.digest)
        # A tag that goes into the pin has to lead to the old image still.
        if old.in_form_of(now).tag and not is_moving and project.registry.digest(old.tagged(old.tag)) != old.digest:
            help = f"pin it by its digest: 'pinbot set {member} {old.at(old.digest)}'"
            raise Refusal(f"{old.tagged(old.tag)} is no longer {old.digest}", help)
        return Move(member, str(now), old, "")

    members = [member for member in config.graph.group(name) if member in config.pinned]
    moves = [found for found in each(move, members) if found.pin != config.pin(found.name)]
    text = Text(
        pull_request.title(moves, "Roll back"),
        "",
        lambda _: pull_request.rollback_body(moves),
        f"{ROLLBACK_TRAILER}: {name}",
    )
    proposal = read_proposal(project, formats.ROLLBACK_BRANCH.format(name=name))
    require_current(proposal)
    require_newest_pins(project, proposal, [move.name for move in moves])
    change = Change(moves, partial(pin_edits, project, proposal, moves), lambda: text)
    return moves, publish(project, proposal, change)
