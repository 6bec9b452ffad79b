"""One run of the stages: its plan, and how each image has fared so far."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from pinbot.core.config.config import Config
from pinbot.core.config.slips import require_checks_listed
from pinbot.core.graph import Tie
from pinbot.core.inputs.settings import with_values
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.core.trailers import is_made_here
from pinbot.errors import PinbotError, Place, Refusal, ServiceError, UsageError
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.start import Request, Start
from pinbot.project.merges import merge
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.proposal.upgrades import edited_tree
from pinbot.report import progress
from pinbot.report.folding import MANY
from pinbot.store.candidates import Candidates
from pinbot.store.evidence_store import EvidenceStore
from pinbot.store.signatures import Signatures
from pinbot.store.stores import StagingStore
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import LOOKUPS, parallel_map
from pinbot.util.text import first_few


class Run:
    def __init__(
        self,
        project: Project,
        plan: Plan,
        items: list[ImagePlan],
        snapshot: Snapshot,
        candidates: Candidates,
        proposal: Proposal | None,
    ) -> None:
        require_checks_listed(snapshot.config)
        self.project = project
        self.plan = plan
        self.items = items  # those of the plan that this run is about
        self.snapshot = snapshot
        self.config = snapshot.config
        self.graph = plan.graph(self.config.graph)
        self.candidates = candidates
        self.evidence = EvidenceStore(project, snapshot, candidates, plan.commit)
        self.signatures = Signatures(project)
        self.failures: dict[str, PinbotError] = {}
        self._proposal = proposal
        if plan.upgrades:
            project.note_production(self.config)
            candidates.side_branch = plan.stem
        self._fail_as_planned()

    @classmethod
    def planning(cls, project: Project, request: Request, start: Start) -> Run:
        planner = Planner(project, request, start)
        plan = planner.plan()
        return cls(project, plan, plan.images, start.snapshot, planner.candidates, start.proposal)

    @classmethod
    def following(cls, project: Project, file: str, names: list[str], *, exactly: bool) -> Run:
        """With `exactly`, a name does not bring its group and parents along: other jobs have those."""
        plan = read_plan(project, file)
        snapshot = Snapshot(project, plan.tree)
        planned = {item.name: with_values(item, snapshot.config.recipes.get(item.name)) for item in plan.images}
        chosen = _choose(snapshot.config, list(planned), names, file)
        if not exactly:
            chosen = plan.graph(snapshot.config.graph).reach(chosen, parents=planned)
        items = [planned[name] for name in chosen]
        candidates = Candidates(project, snapshot.config, planned, StagingStore(project, snapshot.config), plan)
        return cls(project, plan, items, snapshot, candidates, None)

    @property
    def proposal(self) -> Proposal:
        self._proposal = self._proposal or read_proposal(self.project, self.plan.stem)
        return self._proposal

    @property
    def exit_code(self) -> int:
        return max((error.exit_code for error in self.failures.values()), default=0)

    def unfailed(self) -> list[ImagePlan]:
        return [item for item in self.items if item.moves and item.name not in self.failures]

    def remaining_images(self) -> list[ImagePlan]:
        """The images that still move: they have not failed, nor has any that they move with."""
        stopped = self.stopped_by(self.failures)
        return [item for item in self.unfailed() if item.name not in stopped]

    def stopped_by(self, names: Iterable[str]) -> dict[str, Tie]:
        """The other images that cannot move without these, and why."""
        return self.graph.stopped_by(names, among=[item.name for item in self.items if item.moves])

    def require_committed(self) -> None:
        self.project.require_committed_ini()
        if dirty := {path for item in self.items for path in item.uncommitted}:
            raise UsageError(
                f"not committed: {first_few(sorted(dirty), 5)}",
                "commit or stash first, so that the image's tag names the commit that it was built from",
            )

    def attempt(self, items: Iterable[ImagePlan], work: Callable[[ImagePlan], object], jobs: int = LOOKUPS) -> None:
        """Do something for each image. One that fails keeps its pin, and the others go on."""

        def guarded(item: ImagePlan) -> None:
            try:
                work(item)
            except (Refusal, ServiceError) as error:
                self.fail(item, error)

        parallel_map(guarded, items, jobs)

    def fail(self, item: ImagePlan, error: PinbotError) -> None:
        known = self.failures.get(item.name)
        if known and known.message == error.message:  # its other platform met the same
            return
        if not known or error.exit_code > known.exit_code:
            self.failures[item.name] = error
        place = error.place or self.config.place(item.name)
        progress.show_error(PinbotError(f"{item.name}: {error.message}", error.help, place))

    def _fail_as_planned(self) -> None:
        """Of many images, those with the same trouble share one message."""
        kinds = {Action.REFUSED: Refusal, Action.UNKNOWN: ServiceError}
        alike: dict[object, list[str]] = defaultdict(list)
        for item in self.items:
            if item.action in kinds:
                error = self.failures[item.name] = kinds[item.action]("; ".join(item.reasons), item.help)
                alike[(error.message, error.help) if len(self.items) > MANY else item.name].append(item.name)
        for names in alike.values():
            error = self.failures[names[0]]
            progress.show_error(
                PinbotError(f"{first_few(names)}: {error.message}", error.help, self.config.place(names[0]))
            )

    def spread_failures(self) -> None:
        """Record a failure for each image that cannot move without one that has failed."""
        stopped = self.stopped_by(self.failures)
        for item in self.items:
            if item.name in stopped:
                self.fail(item, Refusal(f"{stopped[item.name]}, which failed", "the two move together or not at all"))


def read_plan(project: Project, file: str) -> Plan:
    """Also makes sure that this clone has the plan's tree."""
    try:
        plan = Plan.parse(Path(file).read_bytes(), file)
    except OSError as error:
        raise UsageError(str(error.strerror).lower(), "make it with 'pinbot plan --json'", Place(file)) from None
    head = project.git.head
    has_its_pins = plan.here and is_made_here(head.message) and head.parents == [plan.commit]
    if head.id != plan.commit and not has_its_pins:
        raise UsageError(
            f"the plan is for commit {plan.commit[:9]}, and this is {head.id[:9]}",
            "check that commit out, or plan again",
            Place(file),
        )
    project.bases.follow(plan.base, plan.branch)
    if plan.branch_commit:
        project.remote.fetch(plan.branch_commit)
        project.remote.unshallow()
        merge(project, plan.commit, plan.branch_commit)
    elif plan.upgrades:
        edited_tree(project, plan.upgrades)
    return plan


def _choose(config: Config, planned: list[str], names: list[str], file: str) -> list[str]:
    """Those of a plan's images that the command line names."""
    unknown = [name for name in planned if name not in config.recipes]
    if unknown:
        raise UsageError(
            f"the INI has no {first_few(unknown)} here", "set the same variables as for the plan", Place(file)
        )
    named = set(config.select(names))
    chosen = [name for name in planned if name in named]
    if names and not chosen:
        raise UsageError(f"the plan does not cover {first_few(names)}", "plan again, with these names", Place(file))
    return chosen
