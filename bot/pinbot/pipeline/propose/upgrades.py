"""The pull request of upgrades. An upgrade's edits and all its pins go in together, or none does."""

from __future__ import annotations

from functools import partial

from pinbot.core import formats
from pinbot.core.plan import Action
from pinbot.core.trailers import Move
from pinbot.core.upgrade import Upgrade, in_effect, marker_keys
from pinbot.pipeline.propose.change import Change, Text, commit_body, with_summaries
from pinbot.pipeline.propose.stage import PullRequest
from pinbot.pipeline.run import Run
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import pull_request
from pinbot.services.git.remote import BranchMoved
from pinbot.tree.source import Source


class UpgradePullRequest(PullRequest):
    stem = formats.UPGRADE_BRANCH
    proposes_upgrades = True

    def _change(self, run: Run, proposal: Proposal, moves: list[Move]) -> Change | None:
        if run.plan.changed and proposal.has_manual_commits != run.source.is_merge:
            raise BranchMoved(proposal.branch)  # the images were built from other versions than it would have
        if proposal.has_manual_commits:  # its versions stay as they are
            kept, edited = proposal.upgrades, None
        else:
            kept, moves = _complete_upgrades(run, moves + _unreplaced_moves(run, proposal))
            edited = Source.with_edits(self.clone, kept)
        text = partial(self._describe, kept, moves)
        return Change(moves, text, edited, marker_keys(kept)) if moves else None

    def _describe(self, upgrades: list[Upgrade], moves: list[Move]) -> Text:
        entries = with_summaries(self.clone, self.images, moves)
        body = partial(pull_request.upgrade_body, upgrades, entries, footer=bool(self.clone.address))
        trailer = "\n".join(upgrade.trailer for upgrade in upgrades)
        return Text(pull_request.upgrade_title(upgrades), commit_body(entries), body, trailer)

    def _reasons_to_close(self, run: Run, dropped: dict[str, str]) -> list[str]:
        reasons = [f"{name}: {error.message.splitlines()[0]}" for name, error in run.failures.items()]
        return reasons or [f"none of its upgrades applies to {self.clone.base} any more"]


def _unreplaced_moves(run: Run, proposal: Proposal) -> list[Move]:
    """Return the moves of proposed variants that the plan's INI lacks: what was to replace them may have failed."""
    names = {name for upgrade in run.source.upgrades or [] if upgrade.is_proposed for name in upgrade.images}
    return [move for move in proposal.moves if move.name in names - run.config.recipes.keys()]


def _complete_upgrades(run: Run, moves: list[Move]) -> tuple[list[Upgrade], list[Move]]:
    """Return the upgrades that have all their pins, and the moves that belong to them."""
    planned = run.source.upgrades or []
    failed = {*run.failures, *run.stopped_by(run.failures)}
    # While a new upgrade is tried, an image that fails keeps what was proposed for it before.
    is_renewal = all(upgrade.is_proposed for upgrade in planned)
    passed = [
        upgrade for upgrade in planned if failed.isdisjoint(upgrade.images) or (upgrade.is_proposed and not is_renewal)
    ]
    pinned = {move.name for move in moves} | {item.name for item in run.items if item.action == Action.CURRENT}

    kept = in_effect(passed)
    lost = [upgrade for upgrade in planned if upgrade.is_proposed and upgrade not in passed]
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
