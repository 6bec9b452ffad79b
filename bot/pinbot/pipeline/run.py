"""One run of the stages: where its results go, its plan, and how each image has fared so far."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from pinbot.core.config.config import Config
from pinbot.core.graph import Tie
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.core.trailers import Move
from pinbot.errors import PinbotError, Refusal, ServiceError, UsageError
from pinbot.pipeline.propose.change import Published
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.report import progress
from pinbot.report.folding import MANY
from pinbot.store.candidates import Candidates
from pinbot.store.evidence_store import EvidenceStore
from pinbot.store.receipts import OwnStore
from pinbot.store.refreshes import Refresh, Refreshes
from pinbot.store.signatures import Signatures
from pinbot.store.stores import Store
from pinbot.store.summaries import Summaries
from pinbot.tree.source import Source
from pinbot.util.grouping import grouped
from pinbot.util.parallel import LOOKUPS, Once, once_property, parallel_map
from pinbot.util.text import first_few

if TYPE_CHECKING:
    from pinbot.store.file_tables import FileTables

R = TypeVar("R")


class Destination:
    """Where images and the commit of pins go. This one is nowhere: it reads staging and the proposal, for a query.

    The others are `PullRequest`, `CheckedOutBranch` and `ThisMachine`.
    """

    stem = ""  # of the bot's branch, if that is not the bump's
    commits_here = False  # on the checked-out branch
    proposes_upgrades = False
    may_promote = False
    command = "bump"  # that sends an image here

    def __init__(self, clone: Clone, images: ImageReader) -> None:
        self.clone = clone
        self.images = images

    def store(self, config: Config) -> Store:
        """Return the store for candidates and their evidence. The checkout's INI decides, never the bot's branch's."""
        needs_receipts = self.may_promote and self.clone.settings.trust == "own"
        return (OwnStore if needs_receipts else Store)(self.clone, self.images, config)

    @once_property
    def proposal(self) -> Proposal:
        """The bot's branch and pull request, as this run first found them."""
        return read_proposal(self.clone, self.stem)

    @property
    def waiting(self) -> list[Move]:
        """The moves that earlier runs have put here, and that are not merged yet."""
        return self.proposal.moves

    @property
    def awaits_receipts(self) -> bool:
        """Whether auto-merge is to be turned on, once this run has validated the followed images that wait."""
        return False

    def recorded_in(self, plan: Plan) -> Plan:
        """Return the plan with the fields by which a later job finds this destination again."""
        return replace(plan, base=self.proposal.base)

    def disarm(self, run: Run) -> None:
        """Turn auto-merge off where it has become unsafe. This comes first in a bump, which may be long, or stop."""

    def require_access(self, run: Run) -> None:
        """Raise now whatever would stop `propose`."""

    def propose(self, run: Run) -> Published:
        """Commit the pins of the run's promoted images."""
        return Published("none", branch="")


class Run:
    def __init__(
        self,
        project: Project,
        source: Source,
        destination: Destination,
        plan: Plan,
        candidates: Candidates,
        items: list[ImagePlan] | None = None,
    ) -> None:
        """`items` are those of the plan's images that this run is about, by default all."""
        source.snapshot.config.require_sound_checks()
        self.project = project
        self.clone = project.clone
        self.source = source
        self.destination = destination
        self.plan = plan
        self.items = list(plan.images if items is None else items)
        self.snapshot = source.snapshot
        self.config = source.snapshot.config
        self.graph = plan.graph(self.config.graph)
        self.candidates = candidates
        self.evidence = EvidenceStore(project.clone, self.snapshot, candidates, plan.commit)
        self.summaries = Summaries(project.clone, project.images, self.config)
        self.signatures = Signatures(project.root, project.settings, project.registry)
        self.refreshes = Refreshes(project.registry, self.config)
        self.failures: dict[str, PinbotError] = {}
        self.unchanged: dict[str, Refresh] = {}  # the refreshes that gave the pinned content
        self.staying: dict[str, Reference] = {}  # what those keep, and the children that need no build after them
        self.turns_to_compare: Once[threading.Lock] = Once()
        candidates.items |= {item.name: item for item in self.items}
        if destination.stem:
            candidates.store.side_branch = destination.stem
        self._fail_as_planned()

    @property
    def proposal(self) -> Proposal:
        return self.destination.proposal

    @once_property
    def file_tables(self) -> FileTables:
        from pinbot.store.file_tables import FileTables  # a plan, or an idle night, reads no layer

        return FileTables(self.project.registry)

    @property
    def exit_code(self) -> int:
        return max((error.exit_code for error in self.failures.values()), default=0)

    @property
    def has_committed_pins(self) -> bool:
        """Whether an earlier run of this plan has put its commit of pins on the checked-out branch."""
        return self.project.git.head.id != self.source.head

    def pinned(self, item: ImagePlan) -> Image | None:
        """Return the pinned image, which the candidate is compared with."""
        return self.project.images.get(item.baseline) if item.baseline else None

    def unfailed(self) -> list[ImagePlan]:
        """Return the images that are planned to move, and have not failed themselves."""
        return [item for item in self.items if item.moves and item.name not in self.failures]

    def remaining_images(self) -> list[ImagePlan]:
        """Return the images that still move: they have not failed, nor has any that they move with."""
        stopped = self.stopped_by(self.failures)
        return [item for item in self.unfailed() if item.name not in stopped]

    def stopped_by(self, names: Iterable[str]) -> dict[str, Tie]:
        """Return the other images that cannot move without these, and why."""
        return self.graph.stopped_by(names, among=[item.name for item in self.items if item.moves])

    def revise(self, item: ImagePlan) -> None:
        """Go on with this item in the place of the plan's."""
        self.candidates.items[item.name] = item
        for position, planned in enumerate(self.items):
            if planned.name == item.name:
                self.items[position] = item

    def leave_to(self, later: Run) -> None:
        """Forget the images that a later run has taken up again."""
        self.spread_failures()
        again = {item.name for item in later.items}
        self.items = [item for item in self.items if item.name not in again]
        self.failures = {name: error for name, error in self.failures.items() if name not in again}

    def require_committed(self) -> None:
        """Refuse uncommitted changes to the INI, or to an input of these images."""
        self.project.require_committed_ini()
        if dirty := {path for item in self.items for path in item.uncommitted}:
            help = "commit or stash first, so that the image's tag names the commit that it was built from"
            raise UsageError(f"not committed: {first_few(sorted(dirty), 5)}", help)

    def attempt(self, items: Iterable[ImagePlan], work: Callable[[ImagePlan], R], jobs: int = LOOKUPS) -> dict[str, R]:
        """Do something for each image, and return the results by name. One that fails has none, and keeps its pin."""
        results = {}

        def guarded(item: ImagePlan) -> None:
            try:
                results[item.name] = work(item)
            except (Refusal, ServiceError) as error:
                self.fail(item, error)

        parallel_map(guarded, items, jobs)
        return results

    def fail(self, item: ImagePlan, error: PinbotError) -> None:
        """Record and show an image's failure. Of several, the one with the highest exit code counts."""
        known = self.failures.get(item.name)
        if known and known.message == error.message:  # its other platform met the same
            return
        if not known or error.exit_code > known.exit_code:
            self.failures[item.name] = error
        self._show([item], error)

    def _show(self, items: list[ImagePlan], error: PinbotError) -> None:
        """Show an error of these images. Advice that names no command ends with the one that tries the first again."""
        item, help = items[0], error.help
        if not progress.COMMAND.search(help):
            again = f"pinbot {self.destination.command} {self.candidates.selection(item)}{' --force' * item.forced}"
            help = "; ".join(filter(None, (help, f"to try again: {again}")))
        names, place = first_few([each.name for each in items]), error.place or self.config.place(item.name)
        progress.show_error(PinbotError(f"{names}: {error.message}", help, place))

    def _fail_as_planned(self) -> None:
        """Record and show the plan's own failures. Of many images, those with the same trouble share one message."""
        kinds = {Action.REFUSED: Refusal, Action.UNKNOWN: ServiceError}
        failed = [item for item in self.items if item.action in kinds]
        self.failures |= {item.name: kinds[item.action]("; ".join(item.reasons), item.help) for item in failed}
        alike = grouped(((*item.reasons, item.help) if len(self.items) > MANY else item.name, item) for item in failed)
        for items in alike.values():
            self._show(items, self.failures[items[0].name])

    def spread_failures(self) -> None:
        """Record a failure for each image that cannot move without one that has failed."""
        stopped = self.stopped_by(self.failures)
        for item in self.items:
            if item.name in stopped:
                self.fail(item, Refusal(f"{stopped[item.name]}, which failed", "the two move together or not at all"))
