"""Chooses the images, and decides on each, parents first."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import replace

from pinbot.core import cuda
from pinbot.core.config.conventions import repository_for, usual_repository
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.tags import make_stamp, stamp_time
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan import groups
from pinbot.pipeline.plan.changed import Changes
from pinbot.pipeline.plan.earlier_bases import as_in_staging, on_earlier_bases
from pinbot.pipeline.plan.present import Present
from pinbot.pipeline.plan.request import Request, read_ahead
from pinbot.pipeline.plan.reuse import without_unfit_builds
from pinbot.pipeline.plan.revisions import with_revisions
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.pipeline.plan.take import Taker
from pinbot.pipeline.plan.waiting import revalidations
from pinbot.pipeline.run import Destination
from pinbot.project.project import Project
from pinbot.project.retired import retired_pins
from pinbot.proposal.declines import Declines
from pinbot.report import progress
from pinbot.report.repeats import warn_each
from pinbot.store.candidates import Candidates
from pinbot.tree.source import Source
from pinbot.util.parallel import once_property, parallel_map


class Planner:
    def __init__(self, project: Project, request: Request, source: Source, destination: Destination) -> None:
        self._project = project
        self._request = request
        self._source = source
        self._destination = destination
        self._config = source.snapshot.config
        self._now = int(time.time())
        self._present = Present(project, self._config, destination.waiting)
        self._staleness = Staleness(self._present, source.snapshot, self._now)
        self._taker = Taker(self._present)
        self._declines = Declines(project, destination.proposal)
        self._items: dict[str, ImagePlan] = {}
        self.changed: dict[str, list[str]] = {}  # under --changed, why each image that has is selected
        self.candidates = Candidates(project, self._config, self._items, destination.store(self._config))

    @classmethod
    def of_head(cls, project: Project, request: Request, uncommitted: Collection[str] = ()) -> Planner:
        """Return a planner for a query about HEAD. The proposal is only read, so any checkout will do."""
        nowhere = Destination(project)
        read_ahead(project, request, nowhere)
        return cls(project, request, Source.of_head(project, uncommitted), nowhere)

    def plan(self) -> Plan:
        names = self._select()
        stopped: dict[str, ImagePlan] = {}
        while True:
            self._decide_all(names, stopped)
            newly_stopped = self._settle_groups()
            if not newly_stopped:
                break
            # A group that stops takes a parent out from under its children, so they are planned again.
            stopped |= newly_stopped
        self._taker.warn_of_skipped_tags()

        if self._project.is_on_base or not self._request.changed:  # a pull request's CI leaves the proposal alone
            self._items |= revalidations(self._present, self._items)
        items = [self._items[name] for name in self._config.recipes if name in self._items]
        items = with_revisions(self._source, items)
        plan = self._destination.recorded_in(self._source.plan(make_stamp(self._now, self._source.head), items))
        if plan.changed:
            self._warn_of_missing_copies()
            self._warn_of_unknown_cuda(items)
        return plan

    def _select(self) -> list[str]:
        """The named images and their groups, with the parents and children that cannot stay behind."""
        config = self._config
        names = self._request.names if self._request.exact else config.select(self._request.names)
        if self._request.tag:
            return config.graph.reach(names)
        needed = config.recipes.keys() - config.pinned.keys()
        if self._request.changed:
            changes = Changes(self._present, self._source.snapshot, self._project.history)
            self.changed = changes.among(names)
            needed |= self.changed.keys()
            # A change that was taken back must leave the proposal too.
            proposed = self._present.moves if self._project.is_on_base else ()
            outdated = [name for name in names if name in proposed and changes.outdates_proposal(name)]
            names = [name for name in names if name in self.changed or name in outdated or self._request.exact]
        return config.graph.reach(names, parents=needed, children=self._present.moves)

    def _decide_all(self, names: list[str], stopped: dict[str, ImagePlan]) -> None:
        self._items.clear()
        self._items |= stopped
        for wave in self._config.graph.waves(set(names) - stopped.keys()):
            self._items |= {item.name: item for item in parallel_map(self._decide, wave)}

    def _settle_groups(self) -> dict[str, ImagePlan]:
        """Returns the members of the groups that were to move and now do not."""
        stopped: dict[str, ImagePlan] = {}
        for group in self._config.graph.groups:
            if group[0] not in self._items:
                continue
            settled = groups.settle(self._present, [self._items[name] for name in group])
            members = {member.name: member for member in settled.members}
            self._items |= members
            if settled.is_stopped:
                stopped |= members
        return stopped

    def _decide(self, name: str) -> ImagePlan:
        """One image's trouble is its own; only a wrong INI stops the plan."""
        item = self._present.item(name)
        try:
            item = self._assess(item)
            return self._clear(item) if item.moves else item
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)

    def _assess(self, item: ImagePlan) -> ImagePlan:
        recipe = self._config.recipes[item.name]
        if recipe.hold:
            return item.decided(Action.HELD, recipe.hold)
        if self._request.tag or recipe.follow:
            return self._taker.take(item, self._request.tag or recipe.follow, again=self._request.force)
        if not recipe.dockerfile and item.name in self._retired:
            return self._present.leave(item, Action.MANUAL, "its recipe is gone; delete its pin, if that is meant")
        if not recipe.dockerfile:
            return self._present.leave(item, Action.MANUAL, "no Dockerfile is set, so it moves only with --tag")

        item = self._with_parents(item)
        built = [name for name in item.moving_parents if not self._items[name].to_build]
        digests = {name: self.candidates.digest_as_parent(name) for name in built}
        item = self._staleness.assess(item, digests, force=self._request.force)
        if self._request.changed and item.action == Action.BUILD and not self._request.force:
            item = self._for_change(item, digests)
        if self._request.force and self._request.after_build:
            pinned = self._present.pinned(item.name)
            latest = max(pinned.created if pinned else 0, stamp_time(item.proposed))
            item = replace(item, not_before=int(latest) + 1)
        return item

    @once_property
    def _retired(self) -> set[str]:
        return retired_pins(self._project.git, self._project.config, self._project.local_history)

    def _for_change(self, item: ImagePlan, built_parents: dict[str, str]) -> ImagePlan:
        item = item.decided(Action.BUILD, *self.changed.get(item.name, item.reasons))
        item = on_earlier_bases(self._present, item, built_parents)
        if self._request.any_base:
            item = as_in_staging(self.candidates, item, built_parents)
        if item.moves and item.name not in self.changed and not item.moving_parents:
            # Its group brought it along, and its pin stores no inputs.
            return self._present.leave(item, Action.CURRENT, "no change reaches it")
        return item

    def _with_parents(self, item: ImagePlan) -> ImagePlan:
        moving, settled = [], {}
        for name in self._config.graph.parents(item.name):
            parent = self._items.get(name)
            if parent and parent.is_new:
                moving.append(name)
                self._staleness.expect_taken(parent)
            else:
                stays_proposed = not parent or parent.action not in (Action.CURRENT, Action.HELD)
                settled[name] = self._present.settled_image(name, or_proposed=stays_proposed)
        return replace(item, moving_parents=moving, settled_parents=settled)

    def _clear(self, item: ImagePlan) -> ImagePlan:
        """For an image that should move: see that nothing forbids it, and what is left to build."""
        if not self._request.retry:
            item = self._unless_declined(item)
        if not item.moves:
            return item
        self._source.require_no_conflict()
        self._require_repositories(item)
        if item.action != Action.BUILD:
            return item
        if not self._request.after_build:
            item = without_unfit_builds(self.candidates, item, self._now)
        item = replace(item, to_build=self.candidates.unbuilt(item) if item.fingerprint else item.platforms)
        self._staleness.bases.require_platforms(item)
        return item

    def _unless_declined(self, item: ImagePlan) -> ImagePlan:
        """Decline what was new: a change for good, and a refresh until the next is due or is forced."""
        is_built = item.action == Action.BUILD
        accepted = [self._present.pinned(item.name), self._present.waiting_image(item.name)] if is_built else []
        is_refresh = any(map(item.is_refresh_of, accepted))
        decline = self._declines.latest(item, is_change=is_built and not is_refresh)
        if not decline:
            return item
        if is_refresh and (self._request.force or decline.time < item.not_before):
            return replace(item, not_before=max(item.not_before, min(decline.time + 1, self._now)))
        return item.decided(Action.DECLINED, decline.reason, help="--retry proposes it again")

    def _require_repositories(self, item: ImagePlan) -> None:
        config, recipe = self._config, self._config.recipes[item.name]
        if recipe.follow:  # it has been found in its repository, and needs no other
            return
        if meant := config.pin_meant_by(item.name, self._retired):
            progress.warn(f"{item.name} would be a new pin; did you mean '{meant}', which has no recipe?", recipe.place)
        config.staging(item.name)  # each raises if it is not set
        production = config.production(item.name)
        if recipe.production or item.pinned_digest:
            return
        # Production is then taken from the pin, and a typing mistake in that would make a new repository.
        usual = usual_repository(config.pinned)
        own = repository_for(usual, item.name) if usual else production
        if own.repository != production.repository:
            raise Refusal(
                f"its pin does not resolve, and points at {production}; the other pins suggest {own}",
                f"correct the pin or, if that is meant, set 'production' under [image {item.name}]",
            )

    def _warn_of_unknown_cuda(self, items: list[ImagePlan]) -> None:
        recipes = [self._config.recipes[item.name] for item in items if item.moves]
        warn_each(
            (recipe.name, f"pinbot has no facts on CUDA {recipe.cuda}; nvcc will judge", recipe.at("cuda"))
            for recipe in recipes
            if recipe.cuda and not cuda.is_known(recipe.cuda)
        )

    def _warn_of_missing_copies(self) -> None:
        settings = self._config.settings
        for path in settings.copies:
            if not is_glob(path) and not self._source.snapshot.tree.matching(path):
                progress.warn(f"copies: {path} does not exist, so it will not be updated", settings.copies_place)
