"""One run of the stages: its plan, and how each image has fared so far."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from pinbot.core.parallel import LOOKUPS, each
from pinbot.core.plan import Action, Item, Plan
from pinbot.core.text import some
from pinbot.errors import PinbotError, Place, Refusal, ServiceError, UsageError
from pinbot.report import progress
from pinbot.stages.ledger import Ledger
from pinbot.stages.plan import Planner, Request
from pinbot.stages.project import Project
from pinbot.stages.proposal import Proposal, read_proposal
from pinbot.stages.source import Source
from pinbot.stages.staging import Staging


class Run:
    def __init__(
        self,
        project: Project,
        plan: Plan,
        items: list[Item],
        source: Source,
        staging: Staging,
        proposal: Proposal | None,
    ) -> None:
        self.project = project
        self.plan = plan
        self.items = items  # those of the plan that this run is about
        self.source = source
        self.config = source.config
        self.staging = staging
        self.ledger = Ledger(project, source, staging)
        self.failures: dict[str, PinbotError] = {}
        self._proposal = proposal
        for item in items:
            if kind := {Action.REFUSED: Refusal, Action.UNKNOWN: ServiceError}.get(item.action):
                self.fail(item, kind("; ".join(item.reasons), item.help))

    @classmethod
    def planning(cls, project: Project, request: Request) -> Run:
        planner = Planner(project, request)
        plan = planner.plan()
        return cls(project, plan, plan.images, planner.source, planner.staging, planner.proposal)

    @classmethod
    def following(cls, project: Project, file: str, names: list[str], *, exactly: bool) -> Run:
        """With `exactly`, a name does not bring its group and parents along: other jobs have those."""
        try:
            plan = Plan.parse(Path(file).read_bytes(), file)
        except OSError as error:
            raise UsageError(str(error.strerror).lower(), "make it with 'pinbot plan --json'", Place(file)) from None
        git = project.git
        if git.head.id != plan.commit:
            raise UsageError(
                f"the plan is for commit {plan.commit[:9]}, and this is {git.head.id[:9]}",
                "check that commit out, or plan again",
                Place(file),
            )
        if plan.branch_commit:
            project.remote.fetch(plan.branch_commit)
            project.remote.unshallow()
            git.merge(plan.commit, plan.branch_commit)  # which makes the plan's tree here too
        source, planned = Source(project, plan.tree), {item.name: item for item in plan.images}
        chosen = source.config.select(names) if names else list(planned)
        if unknown := [name for name in planned if name not in source.config.recipes]:
            raise UsageError(
                f"the INI has no {some(unknown)} here", "set the same variables as for the plan", Place(file)
            )
        if names and not (chosen := [name for name in chosen if name in planned]):
            raise UsageError(f"the plan does not cover {some(names)}", "plan again, with these names", Place(file))
        for name in () if exactly else chosen:
            chosen += [n for n in (*source.config.group(name), *planned[name].moving_parents) if n not in chosen]
        items = [item for item in plan.images if item.name in chosen]
        return cls(project, plan, items, source, Staging(project, source.config, planned), None)

    @property
    def proposal(self) -> Proposal:
        self._proposal = self._proposal or read_proposal(self.project, self.project.settings.branch)
        return self._proposal

    @property
    def exit_code(self) -> int:
        return max((error.exit_code for error in self.failures.values()), default=0)

    def require_committed(self) -> None:
        self.project.require_committed_ini()
        if dirty := {path for item in self.items for path in item.uncommitted}:
            raise UsageError(
                f"not committed: {some(sorted(dirty), 5)}",
                "commit or stash first, so that the image's tag names the commit that it was built from",
            )

    def attempt(self, items: Iterable[Item], work: Callable[[Item], object], jobs: int = LOOKUPS) -> None:
        """Do something for each image. One that fails keeps its pin, and the others go on."""

        def guarded(item: Item) -> None:
            try:
                work(item)
            except (Refusal, ServiceError) as error:
                self.fail(item, error)

        each(guarded, items, jobs)

    def fail(self, item: Item, error: PinbotError) -> None:
        known = self.failures.get(item.name)
        if known and known.message == error.message:  # its other platform met the same
            return
        if not known or error.exit_code > known.exit_code:
            self.failures[item.name] = error
        place = error.place or self.config.place(item.name)
        progress.show_error(PinbotError(f"{item.name}: {error.message}", error.help, place))

    def unfailed(self) -> list[Item]:
        return [item for item in self.items if item.moves and item.name not in self.failures]

    def standing(self) -> list[Item]:
        """The images that still move, once each failure has stopped its group and its children."""
        for item, why in self.held_back_by(self.failures):
            self.fail(item, Refusal(f"{why}, which failed", "the two move together or not at all"))
        return self.unfailed()

    def held_back_by(self, names: Collection[str]) -> list[tuple[Item, str]]:
        """The other images that cannot move without these, and why."""
        out, found = set(names), []
        while True:
            before = len(out)
            for item in (item for item in self.items if item.moves and item.name not in out):
                ties = [f"it is built on {name}" for name in item.moving_parents if name in out]
                ties += [f"it shares its tag with {name}" for name in self.config.group(item.name) if name in out]
                if ties:
                    out.add(item.name)
                    found.append((item, ties[0]))
            if len(out) == before:
                return found
