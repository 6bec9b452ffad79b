"""The moves that take a pin and its group back, once it is certain that the images are still whole."""

from __future__ import annotations

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.services.registry.images import require_whole
from pinbot.util.parallel import parallel_map


def moves_to(project: Project, name: str, target: Reference, revision: str | None = None) -> list[Move]:
    """`revision` is the one that the target was taken from, if a person chose it."""
    config = project.config
    shared = config.shared_tags
    if name in shared and shared[name].tag(shared[name].value(target.tag)) != (target.tag or None):
        raise Refusal(
            f"{name} was {target}, which {shared[name].variable} cannot express",
            f"write it out in full with 'pinbot set {name} {target}'",
        )

    def move(member: str) -> Move:
        old = target if member == name else _of_member(project, member, name, target, revision)
        return Move(member, str(config.pin(member)), _require_intact(project, member, old), "")

    members = [member for member in config.graph.group(name) if member in config.pinned]
    return [found for found in parallel_map(move, members) if found.pin != config.pin(found.name)]


def _of_member(project: Project, member: str, name: str, target: Reference, revision: str | None) -> Reference:
    """Where a pin goes when another of its group goes to `target`."""
    config = project.config
    if config.recipes[member].moving_tag:  # the tag that they share says nothing
        return project.history.pin_at(member, revision or _revision_before(project, name))
    # The variable moves, whatever this member was then.
    now, shared = config.pin(member), config.shared_tags
    old = now.tagged(shared[member].tag(shared[name].value(target.tag)))
    had_it = any(change.pin and change.pin.tag == old.tag for change in project.history.of(member))
    if not had_it and not project.image(old):
        raise Refusal(
            f"{member} did not yet share {shared[name].variable} when that was {target.tag}",
            f"take it out of the group with 'pinbot set {member} {now}', and commit that first",
        )
    return old


def _revision_before(project: Project, name: str) -> str:
    """The last commit before a pin first took its present value."""
    pin = project.config.pin(name)
    first = next(change for change in project.history.of(name) if change.pin and is_same(change.pin, pin))
    return first.commit.parents[0]


def _require_intact(project: Project, name: str, old: Reference) -> Reference:
    """Returns it with its digest."""
    config = project.config
    moving_tag = config.recipes[name].moving_tag
    config.require_no_alias(old)
    if moving_tag and not old.digest and old.tag == moving_tag:
        raise Refusal(f"{name} was {old}, with no digest to go back to", "choose another revision, with --to")
    image = project.image(old)
    if not image:
        raise Refusal(f"{old} no longer exists", f"choose another from 'pinbot history {name}', with --to")
    require_whole(project.registry, old, image.manifest)
    old = old._replace(digest=image.digest)

    # A tag that goes into the pin has to lead to the old image still.
    needs_tag = old.in_form_of(config.pin(name)).tag and not moving_tag
    if needs_tag and project.registry.digest(old.tagged(old.tag)) != old.digest:
        help = f"pin it by its digest: 'pinbot set {name} {old.at(old.digest)}'"
        raise Refusal(f"{old.tagged(old.tag)} is no longer {old.digest}", help)
    return old
