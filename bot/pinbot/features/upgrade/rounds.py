"""Takes upgrades through the stages of a bump, a round at a time.

A round is one plan. It has the upgrades that are proposed already, and new ones that have no image in
common. So a failure has one cause, and the next round goes on without that.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

from pinbot.core.plan import Action, Plan
from pinbot.core.upgrade import Record, Upgrade, in_effect
from pinbot.errors import ServiceError, UsageError
from pinbot.features.upgrade import survey
from pinbot.features.upgrade.survey import Survey, UpgradeFinding, Veto
from pinbot.pipeline.bump import bump
from pinbot.pipeline.constraints import source_for
from pinbot.pipeline.outcome import PROPOSED, Outcome, outcomes
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.propose.stage import UpgradePullRequest
from pinbot.pipeline.run import Run
from pinbot.pipeline.start import plan_run
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import require_current
from pinbot.proposal.declines import declined_upgrades
from pinbot.tree.source import Source
from pinbot.util.text import first_few

_RESULTS = {
    Action.HELD: survey.BLOCKED,
    Action.REFUSED: survey.BLOCKED,
    Action.DECLINED: survey.DECLINED,
    Action.UNKNOWN: survey.UNKNOWN,
}


class Round(NamedTuple):
    run: Run
    findings: list[UpgradeFinding]
    tried: list[Upgrade]  # none in the last round


class Rounds:
    def __init__(
        self, project: Project, patterns: list[str], level: str, skip: Iterable[Record], *, retry: bool
    ) -> None:
        project.require_committed_ini()
        self._project = project
        self._names = set(project.config.select(patterns))
        self._level = level
        self._retry = retry
        self._survey = Survey(project)
        self._uncommitted = project.git.uncommitted()
        self._read_proposal()
        self._tried = dict.fromkeys(skip, Veto(survey.SKIPPED, "--skip leaves it out"))
        reasons = {} if retry else declined_upgrades(project.clone)
        help = "--retry proposes it again"
        self._declined = {record: Veto(survey.DECLINED, f"{why}; {help}") for record, why in reasons.items()}

    def run_all(self, first: Round, jobs: int) -> tuple[list[UpgradeFinding], list[Outcome], Published]:
        """Bump round after round until none is left. Return the findings, the images and the pull request."""
        current = first
        images: dict[str, Outcome] = {}
        published: list[Published] = []
        while True:
            published.append(bump(current.run, jobs))
            current.run.spread_failures()
            for outcome in outcomes(current.run, PROPOSED):
                # That an image could not follow its group in a later round does not undo what was proposed for it.
                is_news = outcome.came_through or (outcome.error and outcome.item.name not in images)
                if outcome.item.is_new or is_news:
                    images[outcome.item.name] = outcome
            if not current.tried:
                return current.findings, list(images.values()), _final_state(published)
            for upgrade in current.tried:
                self._tried |= dict.fromkeys(upgrade.records, _why_not_proposed(current.run, upgrade))
            self._read_proposal()
            current = self.plan()

    def plan(self) -> Round:
        """Return the next round: the proposed upgrades if they are out of date, else new ones that are ready."""
        stated = self._proposal.upgrades
        proposed = self._survey.renewed(stated)
        if self._proposal.has_manual_commits:
            return self._round_with_manual_commits(stated, proposed)

        # What is proposed is brought up to date by itself, or its failure would be laid to a new upgrade.
        source = self._edited_source(proposed)
        renewal = plan_run(self._project, self._request(source), source, self._destination)
        renewed = tried_in(renewal.plan, self._tried)
        if renewed:
            return Round(renewal, self._findings(proposed), renewed)
        while True:
            findings = self._findings(proposed)
            new = self._independent([found.upgrade for found in findings if found.result == survey.READY], proposed)
            if not new:
                return Round(renewal, findings, [])
            source = self._edited_source([*proposed, *new])
            planner = Planner(self._project, self._request(source), source, self._destination)
            plan = planner.plan()
            stopped = {record: veto for each in new if (veto := _planner_veto(each, plan)) for record in each.records}
            if not stopped:
                run = Run(self._project, source, self._destination, plan, planner.candidates)
                return Round(run, findings, new)
            self._tried |= stopped

    def _round_with_manual_commits(self, stated: list[Upgrade], proposed: list[Upgrade]) -> Round:
        """Return the round for a branch with a person's commits: its versions stay, and only its pins are updated."""
        source = source_for(self._project, self._proposal, self._uncommitted).with_upgrades(stated)
        names = [name for upgrade in proposed for name in upgrade.images] + [move.name for move in self._proposal.moves]
        run = plan_run(self._project, self._request(source, names), source, self._destination)
        why = f"{self._proposal.branch} holds a person's commits, so it comes once that is merged or closed"
        found = self._findings(proposed)
        found = [new._replace(result=survey.WAITING, why=why) if new.result == survey.READY else new for new in found]
        return Round(run, found, [])

    def _findings(self, proposed: list[Upgrade]) -> list[UpgradeFinding]:
        found = self._survey.findings(self._names, self._level, proposed, self._tried | self._declined)
        waiting = [UpgradeFinding(upgrade, survey.PROPOSED, "it is waiting to be merged") for upgrade in proposed]
        return sorted([*waiting, *found], key=lambda finding: (finding.upgrade.subject, finding.upgrade.users))

    def _independent(self, ready: list[Upgrade], proposed: list[Upgrade]) -> list[Upgrade]:
        """Return as many of the ready upgrades as have no image in common."""
        if self._project.settings.staging_branch:  # its one verdict is about all of a round
            return ready[:1]
        chosen: list[Upgrade] = []
        taken: set[str] = set()
        for upgrade in ready:
            reach = self._survey.reach(upgrade, proposed)
            if taken.isdisjoint(reach):
                chosen.append(upgrade)
                taken |= reach
        return chosen

    def _edited_source(self, chosen: list[Upgrade]) -> Source:
        """Return HEAD with these upgrades' edits. Refuse to edit a file that has uncommitted changes."""
        edited = {edit.path for upgrade in chosen for edit in upgrade.edits}
        dirty = sorted(edited.intersection(self._uncommitted))
        if dirty:
            help = "commit or stash first: upgrades edit HEAD's files"
            raise UsageError(f"not committed: {first_few(dirty, 5)}", help)
        return Source.with_edits(self._project.clone, chosen)

    def _request(self, source: Source, names: Iterable[str] = ()) -> Request:
        """Return the request for a source's upgrades. As with --changed, a base image that moved is left to `bump`."""
        names = [*names, *(name for upgrade in in_effect(source.upgrades or []) for name in upgrade.images)]
        known = [name for name in names if name in source.snapshot.config.recipes]
        return Request(known, retry=self._retry, changed=True, exact=True)

    def _read_proposal(self) -> None:
        self._destination = UpgradePullRequest(self._project.clone, self._project.images)
        self._proposal = self._destination.proposal
        require_current(self._proposal)


def tried_in(plan: Plan, earlier: Container[Record]) -> list[Upgrade]:
    """Return a plan's new upgrades, or else the proposed ones that it renews, less those tried `earlier`."""
    is_renewal = any(item.moves or item.action == Action.REFUSED for item in plan.images)
    renewed = [upgrade for upgrade in plan.upgrades or [] if is_renewal and upgrade.records[0] not in earlier]
    return plan.new_upgrades or renewed


def _planner_veto(upgrade: Upgrade, plan: Plan) -> Veto | None:
    """Return a veto if the planner holds, refuses or cannot tell of one of an upgrade's images."""
    for item in plan.images:
        if item.name in upgrade.images and item.action in _RESULTS:
            why = f"{item.name}: {'; '.join(item.reasons)}"
            error = ServiceError(why, item.help) if item.action == Action.UNKNOWN else None
            return Veto(_RESULTS[item.action], f"{upgrade.new} exists; {why}", error)
    return None


def _why_not_proposed(run: Run, upgrade: Upgrade) -> Veto:
    """Return what to say of a tried upgrade if the next round finds it missing from the proposal."""
    for name, error in run.failures.items():  # a cause comes before what follows from it
        if name in upgrade.images:
            return Veto(survey.FAILED, f"{name}: {error.message.splitlines()[0]}", error)
    return Veto(survey.SKIPPED, "it moved no pin that could be proposed")


def _final_state(published: list[Published]) -> Published:
    """Return the pull request as the last change left it, and as "opened" if any round opened it."""
    changes = [state for state in published if state.changed]
    if not changes:
        return published[-1]
    is_new = changes[0].outcome == "opened" and changes[-1].outcome == "updated"
    return changes[-1]._replace(outcome="opened") if is_new else changes[-1]
