"""Decides which of the open proposal's moves stay in it."""

from __future__ import annotations

from collections.abc import Iterable

from pinbot.core.plan import Action, Item
from pinbot.core.trailers import Move
from pinbot.pipeline.run import Run
from pinbot.project.bot_branch import Proposal


def still_waiting(run: Run, proposal: Proposal, moving: Iterable[Item]) -> list[Move]:
    if run.plan.here:  # its pins go on a branch of their own
        return []
    dropped = reasons_to_drop(run, proposal, moving)
    return [move for move in proposal.moves if move.name not in dropped]


def reasons_to_drop(run: Run, proposal: Proposal, moving: Iterable[Item]) -> dict[str, str]:
    """A move stays unless something is known against it: not when its image failed, or was not named."""
    replacements = {item.name: item for item in moving}
    undone = [move for move in proposal.contents.stated if move not in proposal.moves]
    reasons = {move.name: "a commit on this branch has changed its pin" for move in undone}
    for move in proposal.moves:
        reason = _reason_to_drop(run, move, is_replaced=move.name in replacements)
        if reason:
            reasons[move.name] = reason

    # What was built on, or shares its tag with, an image that goes must go too. An image has not gone
    # if it only takes a new tag, or if its pin has reached the base already.
    retagged = {name for name, item in replacements.items() if not item.is_new}
    landed = {move.name for move in proposal.moves if _has_landed(run, move)}
    gone = (reasons.keys() | replacements.keys()) - retagged - landed
    kept = [move.name for move in proposal.moves if move.name not in reasons]
    for name, tie in run.config.graph.stopped_by(gone, among=kept).items():
        reasons[name] = f"it depends on {tie.other}"
    return reasons


def _has_landed(run: Run, move: Move) -> bool:
    pin = run.config.pinned.get(move.name)
    if pin and not move.old:  # a first pin may have taken the form of its siblings
        return move.new.in_form_of(pin) == pin
    return move.pin == pin


def _reason_to_drop(run: Run, move: Move, *, is_replaced: bool) -> str | None:
    recipe = run.config.recipes.get(move.name)
    if not recipe:
        return "the INI no longer has it"
    if move.old != str(run.config.pinned.get(move.name) or ""):
        return "its pin has moved on the base branch"
    if recipe.hold:
        return f"it is on hold: {recipe.hold}"
    if is_replaced:
        return "a newer image replaces it"
    actions = [item.action for item in run.items if item.name == move.name and item.proposed == str(move.new)]
    if Action.CURRENT in actions:
        return "its pin is up to date"
    if Action.MANUAL in actions:
        return "its new image is gone"
    return None
