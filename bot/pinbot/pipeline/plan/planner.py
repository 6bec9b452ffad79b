"""Makes a plan: chooses the images and, parents first, gathers each one's facts and has them decided on."""

import time
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Self

from pinbot.core import cuda
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import NEWEST, make_stamp, stamp_time
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.core.validation.evidence import project_id
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan import decide
from pinbot.pipeline.plan.changed import Changes, has_inputs_of
from pinbot.pipeline.plan.gather import Gatherer, staging_facts
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.request import Request, read_ahead
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.pipeline.run import Destination
from pinbot.project.project import Project
from pinbot.proposal.declines import Declines
from pinbot.report import progress
from pinbot.store.candidates import Candidates
from pinbot.store.summaries import Summaries
from pinbot.tree.source import Source
from pinbot.util.parallel import parallel_map

_SKIPS_SHOWN = 3  # of the tags that `newest` passed over, among a plan's reasons; each gets a warning


class Planner:
    def __init__(self, project: Project, request: Request, source: Source, destination: Destination) -> None:
        self._project = project
        self._request = request
        self._source = source
        self._destination = destination
        self._config = source.snapshot.config
        self._now = int(time.time())
        store, waiting = destination.store(self._config), destination.waiting
        if store.needs_receipts:  # whoever can push the bot's branch could name an image of staging there
            waiting = [move for move in waiting if self._config.is_in_production(move.name, move.new)]
        self._gatherer = Gatherer(project.clone, project.images, self._config, waiting)
        self._staleness = Staleness(self._gatherer, source.snapshot, self._now)
        self._declines = Declines(project.clone, project.images)
        self._items: dict[str, ImagePlan] = {}
        self._skipped_tags: dict[str, list[str]] = {}
        self.changed: dict[str, list[str]] = {}  # under --changed and in a trial, why each image has changed
        self.left_out: dict[str, list[str]] = {}  # in a trial, each image's platforms that the request does not name
        self.candidates = Candidates(self._config, self._items, store)
        self._newest = Newest(self._gatherer, store)

    @classmethod
    def of_head(cls, project: Project, request: Request, uncommitted: Collection[str] = ()) -> Self:
        """Return a planner for a query about HEAD. The proposal is only read, so any checkout will do."""
        nowhere = Destination(project.clone, project.images)
        read_ahead(request, nowhere)
        return cls(project, request, Source.of_head(project.clone, uncommitted), nowhere)

    def plan(self) -> Plan:
        """Return what is to become of each requested image, and of those that it brings along."""
        names, stopped = self._select(), dict[str, ImagePlan]()
        while True:
            self._items.clear()
            self._items |= stopped
            for wave in self._config.graph.waves(set(names) - stopped.keys()):
                self._items |= {item.name: item for item in parallel_map(self._plan_image, wave)}
            if self._request.trial or not (newly_stopped := self._settle_groups()):
                break
            # A group that stops takes a parent out from under its children, so they are planned again.
            stopped |= newly_stopped
        progress.warn_each((name, why, None) for name, reasons in sorted(self._skipped_tags.items()) for why in reasons)

        if not self._request.trial:
            staying = (Action.CURRENT, Action.MANUAL, Action.DECLINED)
            strays = [item for item in self._items.values() if item.action in staying and self._is_stray(item.name)]
            self._items |= {item.name: item for item in parallel_map(self._unless_left_behind, strays)}
        # A pull request's CI leaves the proposal alone.
        if self._gatherer.moves and (not self._request.changed or self._project.clone.is_on_base):
            self._add_revalidations()
        items = [self._with_revision(self._items[name]) for name in self._config.recipes if name in self._items]
        stamp = make_stamp(self._now, self._source.head or self._source.snapshot.id)
        plan = self._destination.recorded_in(self._source.plan(stamp, items))
        if plan.changed and not self._request.trial:
            self._warn_before_moving(items)
        return plan

    def _select(self) -> list[str]:
        """Return the named images and their groups, with the parents and children that cannot stay behind."""
        config, request, moves = self._config, self._request, self._gatherer.moves
        names = request.names if request.exact else config.select(request.names)
        if request.tag:
            return config.graph.reach(names)
        changes = Changes(self._gatherer, self._source.snapshot, self._project.history)
        if request.changed or request.trial:
            self.changed = changes.among(names)
        if request.trial:
            return self._with_stale_parents([name for name in names if name in self.changed or not request.changed])
        if request.changed and not request.exact:
            # A change that was taken back must leave the proposal too.
            proposed = moves if self._project.clone.is_on_base else ()
            outdated = [name for name in names if name in proposed and changes.outdates_proposal(name)]
            names = [name for name in names if name in self.changed or name in outdated]
        needed = (config.recipes.keys() - config.pinned.keys()) | self.changed.keys()
        return config.graph.reach(names, parents=needed, children=moves)

    def _with_stale_parents(self, names: list[str]) -> list[str]:
        """Return a trial's images, with those of their ancestors whose pin has changed inputs or is gone."""
        chosen = set(names)
        for name, recipe in reversed(self._config.recipes.items()):  # children first
            if chosen.isdisjoint(self._config.graph.children(name)) or not (recipe.dockerfile or recipe.follow):
                continue
            if name in self.changed or not self._gatherer.pinned(name):
                chosen.add(name)
        return list(chosen)

    def _plan_image(self, name: str) -> ImagePlan:
        """Return what is to become of an image. A refusal or outage is recorded in the item; a wrong INI raises."""
        item = self._gatherer.undecided(name)
        try:
            item = self._assess(item)
            if self._request.trial:
                return self._for_trial(item)
            if self._request.query and (hold := self._config.recipes[name].hold):
                return item.decided(Action.HELD, hold, *item.reasons if item.moves else ())
            if item.action == Action.BUILD and self._is_copied_first(name):
                return self._gatherer.undecided(name)
            if item.moves and not self._request.retry:
                item = self._unless_declined(item)
            if self._request.query:
                return replace(item, to_build=item.platforms) if item.action == Action.BUILD else item
            if item.moves:
                self._require_movable(item)
            return self._with_platforms_to_build(item) if item.action == Action.BUILD else item
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)

    def _assess(self, item: ImagePlan) -> ImagePlan:
        """Return the item as held, manual, current, proposed, to be taken or to be built."""
        recipe, request = self._config.recipes[item.name], self._request
        if recipe.hold and not request.trial and not request.query:
            return item.decided(Action.HELD, recipe.hold)
        if tag := request.tag or recipe.follow:
            item = self._gatherer.with_baseline(item)
            decide.require_digest(self._config, item.name, item.pinned_digest)
            return self._take_newest(item) if tag == NEWEST else self._take(item, tag)
        if not recipe.dockerfile:
            reason = "no Dockerfile is set, so it moves only with --tag"
            return self._unless_waiting(item.decided(Action.MANUAL, reason))

        item = self._with_parents(item)
        built = [name for name in item.moving_parents if request.trial or not self._items[name].to_build]
        digests = {name: self.candidates.digest_as_parent(name) for name in built}
        item = self._staleness.assess(item, digests, force=request.force)
        if request.changed and item.action == Action.BUILD and not request.force and not request.trial:
            item = self._for_change(item, digests)
        if request.force and request.after_build:
            pinned = self._gatherer.pinned(item.name)
            latest = max(pinned.created if pinned else 0, stamp_time(item.proposed))
            item = replace(item, not_before=int(latest) + 1)
        return item

    def _unless_waiting(self, item: ImagePlan) -> ImagePlan:
        """Return the item as proposed if the open proposal has a new image for its pin, and else unchanged."""
        return decide.unless_waiting(item, self._gatherer.waiting(item.name))

    def _take_newest(self, item: ImagePlan) -> ImagePlan:
        """Plan to take the newest sound tag, if there is one after the pin's."""
        tag, skipped = self._newest.choose(item.name)
        self._skipped_tags[item.name] = skipped
        item = self._take(item, tag) if tag else self._unless_waiting(decide.without_newer_tag(self._config, item))
        return replace(item, reasons=[*item.reasons, *skipped[:_SKIPS_SHOWN]])

    def _take(self, item: ImagePlan, tag: str) -> ImagePlan:
        """Plan to take the image that something else pushed under a tag. --force takes one that waits anew."""
        config, gatherer, name = self._config, self._gatherer, item.name
        shared = config.shared_tags.get(name)
        item = replace(item, tag=shared.tag(shared.value(tag)) if shared else tag)
        image = gatherer.tagged_image(name, item.tag, is_followed=tag == config.recipes[name].follow)
        digest = self._project.images.digest_to_pin(config.pinned.get(name), image)
        waiting = gatherer.waiting(name) if item.proposed.endswith(digest) and not self._request.force else None
        facts = decide.PinFacts(gatherer.pinned(name), waiting)
        return decide.take(config, item, image, digest, facts, self._source.head)

    def _with_parents(self, item: ImagePlan) -> ImagePlan:
        """Return the item with the parents that move in this plan, and the images of those that do not."""
        moving, settled = [], {}
        for name in self._config.graph.parents(item.name):
            parent = self._items.get(name)
            if parent and self._request.trial and not (parent.moves and parent.platforms):
                raise Refusal(f"its parent {name} cannot be built here", f"see 'pinbot try {name}'")
            if parent and parent.is_new:
                moving.append(name)
                self._staleness.note_taken(parent)
            else:
                stays_proposed = not parent or parent.action not in (Action.CURRENT, Action.HELD)
                settled[name] = self._gatherer.parent_image(name, or_proposed=stays_proposed)
        return replace(item, moving_parents=moving, settled_parents=settled)

    def _for_change(self, item: ImagePlan, built_parents: dict[str, str]) -> ImagePlan:
        """Return a build as --changed sees it: a base image that has moved is no reason for one."""
        candidates = self.candidates
        item = replace(item, reasons=self.changed.get(item.name, item.reasons))
        facts = self._gatherer.pin_facts(item.name, with_waiting_image=bool(item.fingerprint))
        item = decide.ignoring_moved_bases(item, facts, built_parents)
        # What is promoted is built on today's base images. Only CI may use staging's build on earlier ones.
        if self._request.any_base and item.moves and item.fingerprint and candidates.unbuilt(item):
            latest = candidates.store.find(candidates.inputs_tag(item, item.platforms[0]))
            same = decide.on_bases_of(latest, item, built_parents)
            item = same if same and not candidates.unbuilt(same) else item
        if item.moves and item.name not in self.changed and not item.moving_parents:
            # Its group brought it along, and its pin stores no inputs.
            return self._unless_waiting(item.decided(Action.CURRENT, "no change reaches it"))
        return item

    def _for_trial(self, item: ImagePlan) -> ImagePlan:
        """Return the item as one to try even if it is current, on the requested platforms."""
        name, wanted = item.name, self._request.platforms
        item = decide.trial(self._config, item, self._gatherer.pinned(name), self.changed.get(name, []))
        platforms = [platform for platform in item.platforms if wanted is None or platform in wanted]
        self.left_out[name] = [platform for platform in item.platforms if platform not in platforms]
        return replace(item, platforms=platforms, to_build=platforms if item.action == Action.BUILD else [])

    def _unless_declined(self, item: ImagePlan) -> ImagePlan:
        """Return a moving item as declined if a person closed or reverted the same change."""
        is_built = item.action == Action.BUILD
        refresh = is_built and decide.is_refresh(item, self._gatherer.pin_facts(item.name))
        decline = self._declines.latest(item, is_change=is_built and not refresh)
        if not decline:
            return item
        force = self._request.force
        return decide.after_decline(item, decline.time, decline.reason, self._now, refresh=refresh, force=force)

    def _require_movable(self, item: ImagePlan) -> None:
        """Refuse an image if the source has a conflict, or if there is no repository to move it to."""
        self._source.require_no_conflict()
        if not self._config.recipes[item.name].follow:  # else it has been found in its repository, and needs no other
            decide.require_repositories(self._config, item)

    def _with_platforms_to_build(self, item: ImagePlan) -> ImagePlan:
        """Return the item with the platforms of which staging has no build to reuse."""
        may_be_built = bool(item.fingerprint)
        if not self._request.after_build:
            staging = staging_facts(self.candidates, item)
            item, may_be_built = decide.without_unfit_builds(item, staging, self._now), bool(staging.builds)
        item = replace(item, to_build=self.candidates.unbuilt(item) if may_be_built else item.platforms)
        self._staleness.require_platforms(item)
        return item

    def _settle_groups(self) -> dict[str, ImagePlan]:
        """Make each group move as one. Return the members of those that were to move and now do not."""
        stopped: dict[str, ImagePlan] = {}
        for names in (group for group in self._config.graph.groups if group[0] in self._items):
            members = [self._items[name] for name in names]
            declined = [member for member in members if member.action == Action.DECLINED]
            refreshes = [each.name for each in declined if each.is_refresh_of(self._gatherer.pinned(each.name))]
            to_retag = decide.members_to_retag(members, self._gatherer.moves, refreshes)
            members = [self._retagged(member) if member.name in to_retag else member for member in members]
            settled = dict(zip(names, decide.group(members), strict=True))
            self._items |= settled
            if any(member.moves and not settled[member.name].moves for member in members):
                stopped |= settled
        return stopped

    def _retagged(self, item: ImagePlan) -> ImagePlan:
        """Return an unchanged member as one that takes its group's new tag."""
        gatherer, is_waiting = self._gatherer, item.action == Action.PROPOSED
        try:
            if not gatherer.pinned(item.name) and not is_waiting:
                raise Refusal("its pinned image is gone, so it cannot take its group's new tag", "give it a Dockerfile")
            item = replace(gatherer.with_baseline(item), source=gatherer.whole_image(item.name, or_proposed=is_waiting))
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)
        return item.decided(Action.RETAG, decide.GROUP_MOVES)

    def _is_stray(self, name: str) -> bool:
        """Return whether a pin is in neither the production nor the staging repository that its recipe names."""
        config, pin = self._config, self._config.pinned.get(name)
        if not pin or not config.recipes[name].production:
            return False
        return not config.is_in_production(name, pin) and not config.pins_staging(name)

    def _is_copied_first(self, name: str) -> bool:
        """Return whether a build waits until its pin has moved to a new production, which a failure would hold up."""
        if not self._is_stray(name) or self._request.is_selective or self._request.force:
            return False
        return self._unless_left_behind(self._gatherer.undecided(name)).action in (Action.RETAG, Action.PROPOSED)

    def _unless_left_behind(self, item: ImagePlan) -> ImagePlan:
        """Return a stray image as one to copy to production, if its pin is where production used to be."""
        gatherer, request, name = self._gatherer, self._request, item.name
        pin, move = self._config.pinned[name], gatherer.moves.get(name)
        try:
            copy = replace(gatherer.with_baseline(item), tag=pin.tag)
            is_same = move and move.new.digest == copy.pinned_digest and pin.tag in ("", move.new.tag)
            if move and is_same and self._config.is_in_production(name, move.new) and gatherer.digest(move.new):
                return decide.as_proposed(item, move)
            if not copy.baseline or request.is_selective:
                return item
            # The summary tells even where a variable gives `production`, which no commit then shows.
            summary = Summaries(self._project.clone, self._project.images, self._config).first(name, copy.baseline)
            is_ours = summary and summary.promoter == project_id(self._project.clone.remote.url)
            if not is_ours and not self._project.history.was_production(name, pin):
                return item
            copy = replace(copy, source=gatherer.whole_image(name, or_proposed=False))
            copy = copy.decided(Action.RETAG, f"its production repository is now {self._config.production(name)}")
            return copy if request.retry else self._unless_declined(copy)
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)

    def _add_revalidations(self) -> None:
        """Plan to validate again the waiting images that lack today's passes. Named or not, they are pushed."""
        found = {item.name: item for item in parallel_map(self._revalidation, self._gatherer.moves) if item}
        for name in self._config.graph.reach(found):
            self._items.setdefault(name, self._gatherer.undecided(name).decided(Action.PROPOSED, "it shares its tag"))
        self._items |= found

    def _revalidation(self, name: str) -> ImagePlan | None:
        """Return the item that validates a waiting image again, or None if it needs none."""
        gatherer, summaries = self._gatherer, Summaries(self._project.clone, self._project.images, self._config)
        move, recipe = gatherer.moves[name], self._config.recipes.get(name)
        item = self._items.get(name) or decide.as_proposed(gatherer.undecided(name), move)
        if item.action not in (Action.PROPOSED, Action.RETAG) or not recipe or recipe.hold:
            return None
        try:
            if not gatherer.waiting(name):
                return None
            is_unproven = summaries.is_unproven(move)
            if not is_unproven and not (recipe.follow and self._destination.awaits_receipts):
                return None
            source = gatherer.whole_image(name, or_proposed=True)
            image = self._project.images.get(Reference.parse(source))
            if not image or item.source not in ("", source):  # its group's new tag goes on the pinned image
                return None
            summary = summaries.of_move(move)
            item = replace(gatherer.with_baseline(item), platforms=decide.platforms_to_check(recipe, image))
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)
        why = decide.RULES_CHANGED if is_unproven else "it is validated again, before auto-merge is turned on"
        return decide.revalidation(replace(item, source=source), move, summary.reasons if summary else [], why)

    def _with_revision(self, item: ImagePlan) -> ImagePlan:
        """Return a build with the commit for its tag and `revision` label, if HEAD does not hold its inputs."""
        if item.action != Action.BUILD:
            return item
        return replace(item, commit=self._source.revision(partial(has_inputs_of, item)))

    def _warn_before_moving(self, items: list[ImagePlan]) -> None:
        """Warn of copies that do not exist, and of CUDA versions that pinbot does not know."""
        settings = self._config.settings
        for path in settings.copies:
            if not is_glob(path) and not self._source.snapshot.tree.matching(path):
                progress.warn(f"copies: {path} does not exist, so it will not be updated", settings.copies_place)
        recipes = [self._config.recipes[item.name] for item in items if item.moves]
        progress.warn_each(
            (recipe.name, f"pinbot has no facts on CUDA {recipe.cuda}; nvcc will judge", recipe.at("cuda"))
            for recipe in recipes
            if recipe.cuda and not cuda.is_known(recipe.cuda)
        )
