"""Plans builds of the work tree into the local engine. No pin moves, so holds, declines and groups do not matter."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import replace

from pinbot.core.oci.tags import make_stamp
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.plan.changed import Changes
from pinbot.pipeline.plan.present import Present
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.pipeline.plan.take import Taker, platforms_to_check
from pinbot.pipeline.run import Destination
from pinbot.project.project import Project
from pinbot.store.candidates import Candidates
from pinbot.tree.source import Source
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


class LocalPlanner:
    def __init__(
        self, project: Project, source: Source, destination: Destination, platforms: Collection[str] | None
    ) -> None:
        """Of each image's platforms, only those among `platforms` are built. None stands for all."""
        self._project = project
        self._source = source
        self._snapshot = snapshot = source.snapshot
        self._config = snapshot.config
        self._platforms = platforms
        self._now = int(time.time())
        self._present = Present(project, self._config)
        self._staleness = Staleness(self._present, snapshot, self._now)
        self._taker = Taker(self._present)
        self._items: dict[str, ImagePlan] = {}
        self._changed: dict[str, list[str]] = {}
        self.candidates = Candidates(project, self._config, self._items, destination.store(self._config))
        self.left_out: dict[str, list[str]] = {}  # the other platforms of each image

    def plan(self, patterns: list[str]) -> Plan:
        """For the images that are named, or with no names for those that changed."""
        names = self._select(patterns)
        for wave in self._config.graph.waves(names):
            self._items |= {item.name: item for item in parallel_map(self._decide, wave)}
        self._taker.warn_of_skipped_tags()
        stamp = make_stamp(self._now, self._source.head or self._snapshot.id)
        return self._source.plan(stamp, list(self._items.values()))

    def _select(self, patterns: list[str]) -> set[str]:
        config = self._config
        named = config.select(patterns)
        buildable = [name for name in named if self._has_source(name)]
        if not buildable:
            which = f"{first_few(named)} has no Dockerfile" if patterns else "no image has a Dockerfile"
            raise UsageError(f"{which} to build", "run 'pinbot init', or set 'dockerfile' under [image NAME]")
        self._changed = Changes(self._present, self._snapshot, self._project.history).among(buildable)

        chosen = {name for name in buildable if patterns or name in self._changed}
        for name in reversed(config.recipes):  # children first
            if name in chosen:
                chosen.update(filter(self._must_build, config.graph.parents(name)))
        return chosen

    def _must_build(self, parent: str) -> bool:
        """Else its children are built on its pin."""
        return self._has_source(parent) and (parent in self._changed or not self._present.pinned(parent))

    def _has_source(self, name: str) -> bool:
        recipe = self._config.recipes[name]
        return bool(recipe.dockerfile or recipe.follow)

    def _decide(self, name: str) -> ImagePlan:
        item = self._present.item(name)
        try:
            item = self._followed(item) if self._config.recipes[name].follow else self._built(item)
        except (Refusal, ServiceError) as error:
            return item.stopped_by(error)
        wanted = item.platforms if self._platforms is None else self._platforms
        platforms = [platform for platform in item.platforms if platform in wanted]
        self.left_out[name] = [platform for platform in item.platforms if platform not in platforms]
        return replace(item, platforms=platforms, to_build=platforms if item.action == Action.BUILD else [])

    def _built(self, item: ImagePlan) -> ImagePlan:
        item = self._with_parents(item)
        parents = {parent: self.candidates.digest_as_parent(parent) for parent in item.moving_parents}
        item = replace(self._staleness.assess(item, parents), no_cache=False, not_before=0)
        return item.decided(Action.BUILD, *self._changed.get(item.name, ["it was asked for"]))

    def _followed(self, item: ImagePlan) -> ImagePlan:
        """What a bump would take, or else the pinned image."""
        recipe = self._config.recipes[item.name]
        item = self._taker.take(item, recipe.follow)
        if item.moves:
            return item
        pinned = self._present.pinned(item.name)
        if not pinned:
            raise Refusal("; ".join(item.reasons), f"pin an image that exists, with 'pinbot set {item.name} REF'")
        pin = self._config.pinned[item.name]
        item = replace(item, source=str(pin.at(pinned.digest)), tag=item.tag or pin.tag)
        item = replace(item, platforms=platforms_to_check(recipe, pinned))
        return item.decided(Action.TAKE, "nothing is newer, so this is its pin")

    def _with_parents(self, item: ImagePlan) -> ImagePlan:
        moving, settled = [], {}
        for name in self._config.graph.parents(item.name):
            if name not in self._items:
                settled[name] = self._present.settled_image(name, or_proposed=False)
            elif self._items[name].moves and self._items[name].platforms:
                moving.append(name)
                self._staleness.expect_taken(self._items[name])
            else:
                raise Refusal(f"its parent {name} cannot be built here", f"see 'pinbot try {name}'")
        return replace(item, moving_parents=moving, settled_parents=settled)
