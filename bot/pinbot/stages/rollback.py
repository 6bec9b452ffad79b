"""Rollback: propose a pin's earlier value, once it is certain that the image is still whole."""

from __future__ import annotations

from pinbot.core.history import is_same, previous
from pinbot.core.parallel import each
from pinbot.core.proposal import ROLLBACK_TRAILER, Move
from pinbot.core.reference import Reference
from pinbot.errors import Refusal
from pinbot.report import pull_request
from pinbot.services.registry.images import require_whole
from pinbot.stages.project import Project
from pinbot.stages.proposal import read_proposal
from pinbot.stages.publish import Published, Publisher, Text


def rollback(project: Project, name: str, revision: str | None) -> tuple[list[Move], Published]:
    config, history = project.config, project.history
    project.require_committed_ini()
    pin = config.pin(name)
    if not revision:
        changes = history.of(name)
        if not (earlier := previous([change.pin for change in changes])):
            raise Refusal(f"{name} has no earlier pin", f"see 'pinbot history {name}'")
        revision = next(change.commit.id for change in reversed(changes) if change.pin == earlier)
    if is_same(target := history.pin_at(name, revision), pin):
        raise Refusal(f"{name} was already {pin.label} at {revision}", f"choose from 'pinbot history {name}'")

    def move(member: str) -> Move:
        old = target
        if member != name:  # the variable moves, whatever this member was then
            shared = config.shared_tags
            tag = shared[member].tag(shared[name].value(target.tag))
            old = Reference(config.pin(member).name, tag)
        if not (image := project.image(old)):
            raise Refusal(f"{old} no longer exists", f"choose another from 'pinbot history {name}', with --to")
        require_whole(project.registry, old, image.manifest)
        # Without a digest in the pin, the tag alone has to lead to the old image.
        if old.tag and old.digest and project.registry.digest(old.tagged(old.tag)) != old.digest:
            raise Refusal(f"{old.tagged(old.tag)} is no longer {old.digest}", f"pin it with 'pinbot set {member}'")
        return Move(member, str(config.pin(member)), old._replace(digest=image.digest), "")

    moves = each(move, config.group(name))
    text = Text(
        pull_request.title(moves, "Roll back"),
        "",
        lambda _: pull_request.rollback_body(moves),
        f"{ROLLBACK_TRAILER}: {name}",
    )
    proposal = read_proposal(project, f"pinbot/rollback-{name}")
    return moves, Publisher(project, proposal).publish(moves, lambda: text)
