"""Propose: put the promoted images, and those still waiting, in one pull request."""

from __future__ import annotations

from functools import cache, partial

from pinbot.core import formats
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.errors import ServiceError
from pinbot.pipeline.carry_over import reasons_to_drop
from pinbot.pipeline.promote import pinned_as, promoted_as, require_promoted
from pinbot.pipeline.propose import here
from pinbot.pipeline.propose.automerge import disarm_if_taken_over
from pinbot.pipeline.propose.change import Change, Published
from pinbot.pipeline.propose.followed import summarize_followed
from pinbot.pipeline.propose.objections import objections_to
from pinbot.pipeline.propose.pin_edits import pin_edits
from pinbot.pipeline.propose.publish import leave, publish, withdraw
from pinbot.pipeline.propose.text import text_for
from pinbot.pipeline.propose.upgrades import upgrade_change
from pinbot.pipeline.run import Destination, Run
from pinbot.proposal.base_tip import require_newest_pins, require_proposable
from pinbot.proposal.bot_branch import Proposal, read_proposal, require_current


class PullRequest(Destination):
    """The bot's branch and its pull request."""


class UpgradePullRequest(PullRequest):
    stem = formats.UPGRADE_BRANCH


def propose(run: Run, *, push: bool = False) -> Published:
    """With a plan for --here, the pins go on the checked-out branch instead, and `push` pushes that."""
    if run.plan.here:
        return _propose_here(run, push=push)

    project = run.project
    items = _promoted(run, push=True)
    # After hours of building, the branch may not be as the plan found it.
    proposal = read_proposal(project, run.destination.stem) if run.plan.changed else run.proposal
    disarm_if_taken_over(project, proposal)
    require_fresh_checkout(run, proposal)

    if not items and any(isinstance(error, ServiceError) for error in run.failures.values()):
        return leave(proposal)  # what is unknown is no reason to change it
    dropped = reasons_to_drop(run, proposal, items)
    moves = [move for move in proposal.moves if move.name not in dropped]
    moves += [_move(run, item, proposal.moves) for item in items]
    moves = _in_order(run, moves)

    if run.plan.upgrades is not None:
        return _propose_upgrades(run, proposal, moves)
    if not moves:
        return withdraw(project, proposal, [f"{name}: {reason}" for name, reason in dropped.items()])
    change = Change(moves, partial(pin_edits, project, proposal, moves), partial(text_for, project, moves))
    objections = cache(partial(objections_to, run, moves))
    return publish(project, proposal, change._replace(objections=objections, has_new_evidence=_revalidates(run)))


def require_fresh_checkout(run: Run, proposal: Proposal) -> None:
    require_current(proposal)
    require_proposable(run.project, proposal)
    names = {name for item in run.remaining_images() for name in (item.name, *item.parents)}
    require_newest_pins(run.project, proposal, names)


def _propose_upgrades(run: Run, proposal: Proposal, moves: list[Move]) -> Published:
    change = upgrade_change(run, proposal, moves)
    if change:
        return publish(run.project, proposal, change._replace(has_new_evidence=_revalidates(run)))
    reasons = [f"{name}: {error.message.splitlines()[0]}" for name, error in run.failures.items()]
    return withdraw(run.project, proposal, reasons or [f"none of its upgrades applies to {proposal.base} any more"])


def _revalidates(run: Run) -> bool:
    return any(item.action == Action.VALIDATE for item in run.remaining_images())


def _propose_here(run: Run, *, push: bool) -> Published:
    moves = [] if here.is_committed(run) else [_move(run, item, []) for item in _promoted(run, push=push)]
    return here.commit_here(run, _in_order(run, moves), push=push)


def _promoted(run: Run, *, push: bool) -> list[ImagePlan]:
    run.attempt(run.unfailed(), run.candidates.image)
    run.attempt(run.remaining_images(), partial(require_promoted, run))
    summarize_followed(run, push=push)
    return run.remaining_images()


def _move(run: Run, item: ImagePlan, waiting: list[Move]) -> Move:
    new = pinned_as(run, item)
    if item.action == Action.BUILD:
        pinned = run.project.image(item.baseline) if item.baseline else None
        change = "" if item.is_refresh_of(pinned) else item.own_hash
        return Move(item.name, item.pin, new, run.candidates.fingerprint(item), change)
    if item.action == Action.TAKE:  # the key is the whole image's digest, even if the pin holds one platform
        return Move(item.name, item.pin, new, promoted_as(run, item).digest)
    # It keeps what it was proposed for, if anything.
    same = [move for move in waiting if move.name == item.name and move.new.digest == new.digest]
    return same[0]._replace(old=item.pin, new=new) if same else Move(item.name, item.pin, new, "")


def _in_order(run: Run, moves: list[Move]) -> list[Move]:
    """That of the INI."""
    names = list(run.config.recipes)
    return sorted(moves, key=lambda move: names.index(move.name))
