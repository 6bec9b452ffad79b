"""Propose: put the promoted images, and those still waiting, in one pull request."""

from __future__ import annotations

from functools import partial

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, Item
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Summary, summary_tag
from pinbot.errors import ServiceError
from pinbot.pipeline.carry_over import reasons_to_drop
from pinbot.pipeline.promote import promoted_as, require_promoted
from pinbot.pipeline.propose.publish import Published, Publisher, Text
from pinbot.pipeline.run import Run
from pinbot.project.bot_branch import read_proposal, require_current
from pinbot.report import pull_request
from pinbot.report.pull_request import Proposed
from pinbot.services.registry.documents import read_document
from pinbot.util.parallel import each


def propose(run: Run) -> Published:
    project = run.project
    run.attempt(run.unfailed(), run.candidates.image)
    run.attempt(run.standing(), partial(require_promoted, run))
    items = run.standing()
    # After hours of building, the branch may not be as the plan found it.
    proposal = read_proposal(project) if run.plan.changed else run.proposal
    require_current(proposal)
    dropped = reasons_to_drop(run, proposal, items)
    moves = [move for move in proposal.moves if move.name not in dropped]
    moves += [_move(run, item, proposal.moves) for item in items]
    moves.sort(key=lambda move: list(run.config.recipes).index(move.name))

    publisher = Publisher(project, proposal)
    if not items and any(isinstance(error, ServiceError) for error in run.failures.values()):
        return publisher.leave()  # what is unknown is no reason to change it
    if not moves:
        return publisher.withdraw([f"{name}: {reason}" for name, reason in dropped.items()])
    return publisher.publish(moves, lambda: _text(run, moves))


def _move(run: Run, item: Item, waiting: list[Move]) -> Move:
    new = promoted_as(run, item)
    if item.action == Action.BUILD:
        key = run.candidates.fingerprint(item)
    elif item.action == Action.TAKE:
        key = new.digest
    else:  # it keeps what it was proposed for, if anything
        key = next((move.key for move in waiting if move.name == item.name and move.new.digest == new.digest), "")
    return Move(item.name, item.pin, new, key)


def _text(run: Run, moves: list[Move]) -> Text:
    registry = run.project.registry

    def entry(move: Move) -> Proposed:
        if not move.key:
            return Proposed(move, None)
        if not (summary := read_document(registry, move.new.tagged(summary_tag(move.new.digest)), Summary)):
            raise ServiceError(
                f"{move.name}: the summary of {move.new} is gone",
                "rebuild it with --force, and keep the registry's clean-up away from summary-* tags",
            )
        pinned = registry.digest(Reference.parse(move.old)) if move.old else None
        return Proposed(move, summary, is_outdated=summary.pinned_digest != (pinned or ""))

    entries = each(entry, moves)
    return Text(pull_request.title(moves), pull_request.commit_body(entries), partial(pull_request.body, entries))
