"""Decides which of the open proposal's moves stay in it."""

from __future__ import annotations

from collections.abc import Iterable

from pinbot.core.plan import Action, Item
from pinbot.core.proposal import Move
from pinbot.stages.proposal import Proposal
from pinbot.stages.run import Run


def still_waiting(run: Run, proposal: Proposal, moving: Iterable[Item]) -> list[Move]:
    dropped = reasons_to_drop(run, proposal, moving)
    return [move for move in proposal.moves if move.name not in dropped]


def reasons_to_drop(run: Run, proposal: Proposal, moving: Iterable[Item]) -> dict[str, str]:
    """A move stays unless something is known against it: not when its image failed, or was not named."""
    config, planned = run.config, {item.name: item for item in run.items}
    replaced = {item.name: item for item in moving}
    reasons = {}
    for move in proposal.moves:
        item = planned.get(move.name)
        if move.name not in config.recipes:
            reasons[move.name] = "the INI no longer has it"
        elif move.old != str(config.pinned.get(move.name) or ""):
            reasons[move.name] = "its pin has moved on the base branch"
        elif config.recipes[move.name].hold:
            reasons[move.name] = f"it is on hold: {config.recipes[move.name].hold}"
        elif move.name in replaced:
            reasons[move.name] = "a newer image replaces it"
        elif item and item.proposed == str(move.new) and item.action in (Action.CURRENT, Action.MANUAL):
            reasons[move.name] = "its pin is up to date" if item.action == Action.CURRENT else "its new image is gone"

    # What was built on, or shares its tag with, an image that goes must go too.
    changed = {name for name in (*reasons, *replaced) if name not in replaced or replaced[name].is_new}
    while stranded := {
        move.name: f"it depends on {tie}"
        for move in proposal.moves
        if move.name not in reasons
        for tie in (*config.recipes[move.name].parents, *config.group(move.name))
        if tie in changed and not _has_landed(run, proposal, tie)
    }:
        reasons |= stranded
        changed |= stranded.keys()
    return reasons


def _has_landed(run: Run, proposal: Proposal, name: str) -> bool:
    return any(move.name == name and move.pin == run.config.pinned.get(name) for move in proposal.moves)
