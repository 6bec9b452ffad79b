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
        if member != name:  # the variable moves, whatever this member was then
            old = now.tagged(shared[member].tag(shared[name].value(target.tag)))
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
        if old.in_form_of(now).tag and project.registry.digest(old.tagged(old.tag)) != old.digest:
            help = f"pin it by its digest: 'pinbot set {member} {old.at(old.digest)}'"
            raise Refusal(f"{old.tagged(old.tag)} is no longer {old.digest}", help)
        return Move(member, str(now), old, "")

    moves = each(move, [member for member in config.graph.group(name) if member in config.pinned])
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
