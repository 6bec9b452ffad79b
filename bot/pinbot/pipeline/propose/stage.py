"""Propose: put the promoted images, and those still waiting, in the bot's pull request."""

from functools import partial

from pinbot.core import formats
from pinbot.core.marker import Marker
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.core.upgrade import Upgrade, in_effect, marker_keys
from pinbot.errors import ServiceError
from pinbot.pipeline import access
from pinbot.pipeline.carry_over import reasons_to_drop
from pinbot.pipeline.constraints import complete_constraints, require_held_back
from pinbot.pipeline.promote import add_staging_passes, pinned_as, promoted_as, require_promoted, summary_for
from pinbot.pipeline.propose.automerge import disarm_if_taken_over, is_due, objections_to_moves
from pinbot.pipeline.propose.change import Change, Published, Text, commit_body, describe, with_summaries
from pinbot.pipeline.propose.publish import publish, unchanged, withdraw
from pinbot.pipeline.run import Destination, Run
from pinbot.proposal.base_tip import require_proposable
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.report import pull_request
from pinbot.services.git.remote import BranchMoved
from pinbot.services.github import auto_merge
from pinbot.tree.source import Source
from pinbot.util.parallel import once_property, parallel_map
from pinbot.util.text import first_few


class PullRequest(Destination):
    """The bot's branch and its pull request."""

    may_promote = True

    @once_property
    def awaits_receipts(self) -> bool:
        return self.clone.settings.trust == "own" and not self.stem and is_due(self.clone, self.images, self.proposal)

    def disarm(self, run: Run) -> None:
        """Turn auto-merge off if a person has pushed, or a waiting image has not passed today's checks and gates."""
        github, pull = self.clone.github, self.proposal.pull
        disarm_if_taken_over(github, self.proposal)
        is_armed = pull and pull.is_armed and Marker.of(pull.body).armed
        if github and pull and is_armed and any(parallel_map(run.summaries.is_unproven, self.waiting)):
            auto_merge.disarm(github, pull)

    def require_access(self, run: Run) -> None:
        clone, proposal = self.clone, self.proposal
        require_proposable(clone, proposal, _pins_at_stake(run))
        access.require_token(clone)
        access.require_branch(clone, proposal)
        if clone.github and not proposal.pull:
            clone.github.require_pull_access(proposal.base)
        access.require_pushes(run, proposal.branch)

    def propose(self, run: Run) -> Published:
        items = promoted_images(run, push=True)
        # After hours of building, the branch may not be as the plan found it.
        proposal = read_proposal(self.clone, self.stem) if run.plan.changed else self.proposal
        disarm_if_taken_over(self.clone.github, proposal)
        require_proposable(self.clone, proposal, _pins_at_stake(run))
        if not items and any(isinstance(error, ServiceError) for error in run.failures.values()):
            return unchanged(proposal)  # what is unknown is no reason to change it

        dropped = reasons_to_drop(run, proposal, items)
        moves = [move for move in proposal.moves if move.name not in dropped]
        moves += [move_for(run, item, proposal.moves) for item in items]
        followed = {move.name for move in moves if move.key and run.config.recipes[move.name].follow}
        kept, moves = self._complete(run, proposal, in_ini_order(run, moves))
        if not moves:
            return withdraw(self.clone, proposal, self._reasons_to_close(run, dropped))
        validated = {item.name for item in items if item.is_new}
        change = Change(
            moves,
            partial(self._describe, kept, moves),
            Source.with_edits(self.clone, kept) if kept and not proposal.has_manual_commits else None,
            marker_keys(kept),
            None if self.proposes_upgrades else partial(self._objections, run, kept, moves),
            has_new_evidence=any(item.action == Action.VALIDATE for item in items),
            unvouched=sorted(followed - validated) if run.candidates.store.needs_receipts else [],
        )
        return publish(self.clone, proposal, change)

    def _complete(self, run: Run, proposal: Proposal, moves: list[Move]) -> tuple[list[Upgrade], list[Move]]:
        """Return the edits to propose, and those of the moves that can go with them."""
        if not proposal.has_manual_commits:
            return complete_constraints(run, proposal, moves)
        if run.source.upgrades:
            raise BranchMoved(proposal.branch)  # the images were built without those commits
        return proposal.upgrades, moves  # its files stay as they are

    def _objections(self, run: Run, constraints: list[Upgrade], moves: list[Move]) -> list[str]:
        """Return the reasons not to auto-merge."""
        added = [f"it adds {constraint.line}" for constraint in constraints]
        failed = [f"{first_few(sorted(run.failures))} failed in the same run"] if run.failures else []
        return added + failed + objections_to_moves(self.clone, self.images, moves)

    def _describe(self, upgrades: list[Upgrade], moves: list[Move]) -> Text:
        text = describe(self.clone, self.images, moves)
        trailer = "\n".join(f"{formats.CONSTRAINT_TRAILER}: {constraint.word}" for constraint in upgrades)
        body = partial(pull_request.constraints_body, upgrades, text.body)
        return text._replace(body=body, trailer=trailer) if upgrades else text

    def _reasons_to_close(self, run: Run, dropped: dict[str, str]) -> list[str]:
        return [f"{name}: {reason}" for name, reason in dropped.items()]


class PullRequestCi(PullRequest):
    """For the stages before promotion, in the CI of someone's pull request. They reuse staging, and get no receipts."""

    may_promote = False


class UpgradePullRequest(PullRequest):
    """The pull request of upgrades. An upgrade's edits and all its pins go in together, or none does."""

    stem = formats.UPGRADE_BRANCH
    proposes_upgrades = True
    command = "upgrade"

    def _complete(self, run: Run, proposal: Proposal, moves: list[Move]) -> tuple[list[Upgrade], list[Move]]:
        if run.plan.changed and proposal.has_manual_commits != run.source.is_merge:
            raise BranchMoved(proposal.branch)  # the images were built from other versions than it would have
        if proposal.has_manual_commits:  # its versions stay as they are
            return proposal.upgrades, moves
        return _complete_upgrades(run, moves + _unreplaced_moves(run, proposal))

    def _describe(self, upgrades: list[Upgrade], moves: list[Move]) -> Text:
        entries = with_summaries(self.clone, self.images, moves)
        body = partial(pull_request.upgrade_body, upgrades, entries, footer=bool(self.clone.address))
        trailer = "\n".join(upgrade.trailer for upgrade in upgrades)
        return Text(pull_request.upgrade_title(upgrades), commit_body(entries), body, trailer)

    def _reasons_to_close(self, run: Run, dropped: dict[str, str]) -> list[str]:
        reasons = [f"{name}: {error.message.splitlines()[0]}" for name, error in run.failures.items()]
        return reasons or [f"none of its upgrades applies to {self.clone.base} any more"]


def promoted_images(run: Run, *, push: bool) -> list[ImagePlan]:
    """Return the images that are ready to be pinned, and fail the others.

    A followed image is never promoted, so its summary is stored now: with `push`, on the remote.
    """
    run.attempt(run.unfailed(), run.candidates.image)
    run.attempt(run.remaining_images(), partial(require_promoted, run))
    run.attempt(run.items, partial(require_held_back, run))

    def followed() -> list[ImagePlan]:
        return [item for item in run.remaining_images() if item.is_new and run.config.recipes[item.name].follow]

    def store_summary(item: ImagePlan) -> None:
        summary = summary_for(run, item, pinned_as(run, item).digest, evidence[item.name])
        run.summaries.write_followed(summary, push=push)

    evidence = run.attempt(followed(), run.evidence.require)
    add_staging_passes(run, evidence)
    run.attempt(followed(), store_summary, jobs=4)
    return run.remaining_images()


def move_for(run: Run, item: ImagePlan, waiting: list[Move]) -> Move:
    """Return the move of an image's pin to its promoted image."""
    new = pinned_as(run, item)
    if item.action == Action.BUILD:
        change = "" if item.is_refresh_of(run.pinned(item)) else item.own_hash
        return Move(item.name, item.pin, new, run.candidates.fingerprint(item), change)
    if item.action == Action.TAKE:  # the key is the whole image's digest, even if the pin holds one platform
        return Move(item.name, item.pin, new, promoted_as(run, item).digest)
    # It keeps what it was proposed for, if anything.
    same = [move for move in waiting if move.name == item.name and move.new.digest == new.digest]
    return same[0]._replace(old=item.pin, new=new) if same else Move(item.name, item.pin, new, "")


def in_ini_order(run: Run, moves: list[Move]) -> list[Move]:
    names = list(run.config.recipes)
    return sorted(moves, key=lambda move: names.index(move.name))


def _pins_at_stake(run: Run) -> set[str]:
    """Return the names of the images that still move, and of those that they are built on."""
    return {name for item in run.remaining_images() for name in (item.name, *item.parents)}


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
