"""The change that proposes upgrades. An upgrade's edits and all its pins go in together, or none does."""

from __future__ import annotations

from functools import partial

from pinbot.core.plan import Action
from pinbot.core.trailers import Move
from pinbot.core.upgrade import Upgrade, in_effect, marker_keys
from pinbot.pipeline.propose.change import Change, Text
from pinbot.pipeline.propose.pin_edits import pin_edits
from pinbot.pipeline.propose.text import commit_body, entries_for
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.proposal import upgrades as stored
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import upgrades as report
from pinbot.services.git.remote import BranchMoved
from pinbot.tree.source import Source, edited_files


def upgrade_change(run: Run, proposal: Proposal, moves: list[Move]) -> Change | None:
    """`moves` are those that a bump would propose. None if no upgrade is left."""
    project, planned = run.project, run.plan.upgrades or []
    if run.plan.changed and proposal.has_manual_commits != bool(run.plan.branch_commit):
        raise BranchMoved(proposal.branch)  # the images were built from other versions than it would have
    if proposal.has_manual_commits:  # its versions stay as they are
        kept = stored.proposed(project, proposal)
        edits = partial(pin_edits, project, proposal, moves)
        return Change(moves, edits, partial(_text, project, kept, moves), keys=marker_keys(kept)) if moves else None

    kept, moves = _whole(run, planned, _with_unreplaced(run, proposal, moves))
    if not moves:
        return None
    edited = Source.with_edits(project, kept)
    pin_files = project.pin_files(edited.snapshot.id, config=edited.snapshot.config)
    contents = edited_files(project.git, kept) | pin_files.edits({move.name: move.new for move in moves})
    return Change(moves, lambda _: contents, partial(_text, project, kept, moves), edited.published, marker_keys(kept))


def _with_unreplaced(run: Run, proposal: Proposal, moves: list[Move]) -> list[Move]:
    """A proposed variant is not in the plan's INI if a newer one was to take its place. But that may have failed."""
    names = {name for upgrade in run.plan.upgrades or [] if upgrade.is_proposed for name in upgrade.images}
    return moves + [move for move in proposal.moves if move.name in names - run.config.recipes.keys()]


def _whole(run: Run, planned: list[Upgrade], moves: list[Move]) -> tuple[list[Upgrade], list[Move]]:
    """The upgrades that have all their pins, and the moves that belong to them."""
    failed = {*run.failures, *run.stopped_by(run.failures)}
    # While a new upgrade is tried, an image that fails keeps what was proposed for it before.
    is_renewal = all(upgrade.is_proposed for upgrade in planned)
    passed = [each for each in planned if failed.isdisjoint(each.images) or (each.is_proposed and not is_renewal)]
    pinned = {move.name for move in moves} | {item.name for item in run.items if item.action == Action.CURRENT}

    kept = in_effect(passed)
    lost = [each for each in planned if each.is_proposed and each not in passed]
    while True:
        gone = {name for upgrade in lost for name in upgrade.images}
        gone |= run.config.graph.stopped_by(gone, among=pinned & run.config.recipes.keys()).keys()
        broken = [upgrade for upgrade in kept if not set(upgrade.images) <= pinned - gone]
        if not broken:
            break
        kept, lost = [upgrade for upgrade in kept if upgrade not in broken], lost + broken

    own = {name for upgrade in kept for name in upgrade.images}
    wanted = own.union(run.config.graph.reach(own & run.config.recipes.keys(), parents=pinned))
    return kept, [move for move in moves if move.name in wanted]


def _text(project: Project, upgrades: list[Upgrade], moves: list[Move]) -> Text:
    entries = entries_for(project, moves)
    trailers = "\n".join(upgrade.trailer for upgrade in upgrades)
    body = partial(report.body, upgrades, entries, footer=bool(project.address))
    return Text(report.title(upgrades), commit_body(entries), body, trailers)
