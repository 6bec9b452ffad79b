"""Decides which of the open proposal's moves stay in it."""

from collections.abc import Container, Iterable

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.proposal.bot_branch import Proposal
from pinbot.store.summaries import NOT_PASSED
from pinbot.util.parallel import parallel_map


def reasons_to_drop(run: Run, proposal: Proposal, moving: Iterable[ImagePlan]) -> dict[str, str]:
    """Return, by image, why its move leaves the proposal. A move stays if its image failed or was not requested."""
    replacements = {item.name: item for item in moving}
    undone = [move for move in proposal.stated if move not in proposal.moves]
    reasons = {move.name: "a commit on this branch has changed its pin" for move in undone}
    found = parallel_map(lambda move: _reason_to_drop(run, move, replacements), proposal.moves)
    reasons |= {move.name: reason for move, reason in zip(proposal.moves, found, strict=True) if reason}

    # What was built on, or shares its tag with, an image that goes must go too. An image has not gone
    # if it only takes a new tag or is validated again, or if its pin has reached the base branch already.
    retagged = {name for name, item in replacements.items() if item.action in (Action.RETAG, Action.VALIDATE)}
    landed = {move.name for move in proposal.moves if _has_landed(run, move)}
    gone = (reasons.keys() | replacements.keys()) - retagged - landed
    kept = [move.name for move in proposal.moves if move.name not in reasons]
    for name, tie in run.config.graph.stopped_by(gone, among=kept).items():
        reasons[name] = f"it depends on {tie.other}"
    return reasons


def _has_landed(run: Run, move: Move) -> bool:
    """Return whether the base branch has the move's pin already."""
    pin = run.config.pinned.get(move.name)
    if pin and not move.old:  # a first pin may have taken the form of its siblings
        return move.new.in_form_of(pin) == pin
    return move.pin == pin


def _reason_to_drop(run: Run, move: Move, replaced: Container[str]) -> str | None:
    recipe = run.config.recipes.get(move.name)
    if not recipe:
        return "the INI no longer has it"
    if move.old != str(run.config.pinned.get(move.name) or ""):
        return "its pin has moved on the base branch"
    if recipe.hold:
        return f"it is on hold: {recipe.hold}"
    if move.name in replaced:
        return "a newer image replaces it"
    if run.candidates.store.needs_receipts and not run.config.is_in_production(move.name, move.new):
        return "its new image is not in production"
    actions = [item.action for item in run.items if item.name == move.name and item.proposed == str(move.new)]
    if Action.CURRENT in actions:
        return "its pin is up to date"
    if Action.MANUAL in actions:
        return "its new image is gone"
    tried = [item.source for item in run.items if item.name == move.name and item.is_new and item.source]
    is_same = any(Reference.parse(source).digest == move.key for source in tried)  # as it can be under --force
    if is_same and isinstance(run.failures.get(move.name), Refusal):
        return "it failed when it was validated again"
    # A new upgrade's tree may have other gates. If that upgrade fails, the earlier one stays as it was.
    is_upgraded = any(move.name in upgrade.images for upgrade in run.plan.new_upgrades)
    if not is_upgraded and run.summaries.is_unproven(move):
        return f"it {NOT_PASSED}"
    return None
