"""Plan: decide, for each image, what a bump would do. It writes nothing."""

from __future__ import annotations

import contextlib
import time
from dataclasses import dataclass, field, replace
from functools import partial

from pinbot.core import cuda
from pinbot.core.conventions import repository_for, usual_repository
from pinbot.core.globs import is_glob
from pinbot.core.parallel import each, together
from pinbot.core.plan import Action, Item, Plan
from pinbot.core.reference import Reference
from pinbot.core.tags import make_stamp, stamp_time
from pinbot.core.text import some
from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.report import progress
from pinbot.stages.assess import Assessor
from pinbot.stages.declines import Declines
from pinbot.stages.project import Project
from pinbot.stages.proposal import Proposal, read_proposal
from pinbot.stages.source import Source
from pinbot.stages.staging import Staging

_STOPS = (Action.UNKNOWN, Action.REFUSED, Action.HELD, Action.DECLINED)  # the weightiest first


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    tag: str = ""
    force: bool = False
    retry: bool = False
    after_build: bool = False  # then `force` means the forced builds that staging already has


class Planner:
    def __init__(self, project: Project, request: Request, *, committed_only: bool = False) -> None:
        self._committed_only = committed_only
        self._project = project
        self._request = request
        self._now = int(time.time())
        self._items: dict[str, Item] = {}
        self._conflicts: list[str] = []
        self._branch_commit = ""
        # The pinned images are read meanwhile, since most nights that is all the waiting there is.
        together(self._read_branch, self._prefetch)
        self._config = self.source.config
        self._assessor = Assessor(project, self._config, self.source, self.proposal.moves, self._now)
        self._declines = Declines(project, self.proposal)
        self.staging = Staging(project, self._config, self._items)

    def plan(self) -> Plan:
        names = self._select()
        stopped: dict[str, Item] = {}
        while True:
            self._items.clear()
            self._items |= stopped
            while ready := [name for name in names if self._is_ready(name, names)]:
                self._items |= zip(ready, each(self._item, ready), strict=True)
            # A group that stops takes a parent out from under its children, so they are planned again.
            if not (newly_stopped := self._settle_groups(names)):
                break
            stopped |= newly_stopped
        head = self._project.git.head.id
        items = [self._items[name] for name in names]
        if any(item.moves for item in items):
            settings = self._project.settings
            for path in (path for path in settings.copies if not is_glob(path) and not self.source.tree.matching(path)):
                progress.warn(f"copies: {path} does not exist, so it will not be updated", settings.copies_place)
        return Plan(head, self._branch_commit, self.source.id, make_stamp(self._now, head), items)

    def _read_branch(self) -> None:
        git = self._project.git
        tree = git.head.tree
        self.proposal: Proposal = read_proposal(self._project, self._project.settings.branch)
        if self.proposal.has_people:
            merged, self._conflicts = git.merge(git.head.id, self.proposal.tip)
            if not self._conflicts:
                tree, self._branch_commit = merged, self.proposal.tip
        self.source: Source = Source(self._project, tree, () if self._committed_only else git.uncommitted())

    def _prefetch(self) -> None:
        def read(pin: Reference) -> None:
            with contextlib.suppress(PinbotError):  # it is raised again for the image that it belongs to
                self._project.image(pin)

        with contextlib.suppress(PinbotError):
            config = self._project.config
            recipes = [config.recipes[name] for name in config.select(self._request.names) if name in config.pinned]
            each(read, [config.pinned[r.name] for r in recipes if not r.hold and (r.dockerfile or self._request.tag)])

    def _select(self) -> list[str]:
        """The named images and their groups, with the parents and children that cannot stay behind."""
        config = self._config
        chosen = set(queue := config.select(self._request.names))
        for name in queue:
            related = list(config.group(name))
            if not self._request.tag:
                related += [p for p in config.recipes[name].parents if p not in config.pinned]
                related += [
                    c for c in self._assessor.moves if c in config.recipes and name in config.recipes[c].parents
                ]
            queue += [other for other in related if other not in chosen]
            chosen.update(related)
        return [name for name in config.recipes if name in chosen]

    def _is_ready(self, name: str, names: list[str]) -> bool:
        parents = self._config.recipes[name].parents
        return name not in self._items and all(parent in self._items or parent not in names for parent in parents)

    def _item(self, name: str) -> Item:
        move = self._assessor.moves.get(name)
        item = Item(name, pin=str(self._config.pinned.get(name) or ""), proposed=str(move.new) if move else "")
        return _guarded(item, partial(self._decide, item))

    def _decide(self, item: Item) -> Item:
        recipe, request = self._config.recipes[item.name], self._request
        if recipe.hold:
            return item.decide(Action.HELD, recipe.hold)
        if request.tag:
            self._assessor.take(item, request.tag)
        elif recipe.dockerfile:
            self._assess_build(item)
        else:
            return self._assessor.leave(item, Action.MANUAL, "no Dockerfile is set, so it moves only with --tag")
        if not item.moves:
            return item

        key = Reference.parse(item.source).digest if item.source else item.fingerprint
        if key and not request.retry and (reason := self._declines.reason(item.name, key)):
            return item.decide(Action.DECLINED, reason, help="--retry proposes it again")
        if self._conflicts:
            raise Refusal(
                f"a person's commits on {self.proposal.branch} conflict with this branch in {some(self._conflicts)}",
                "resolve the conflict on that branch, or close its pull request",
            )
        self._require_repositories(item)
        if recipe.cuda and not cuda.is_known(recipe.cuda):
            progress.warn(f"{item.name}: pinbot has no facts on CUDA {recipe.cuda}; nvcc will judge", recipe.at("cuda"))
        if item.action == Action.BUILD:
            builds = each(lambda p: item.fingerprint and self.staging.find_build(item, p), item.platforms)
            item.to_build = [platform for platform, build in zip(item.platforms, builds, strict=True) if not build]
        return item

    def _require_repositories(self, item: Item) -> None:
        config, recipe = self._config, self._config.recipes[item.name]
        if meant := config.pin_meant_by(item.name):
            progress.warn(f"{item.name} would be a new pin; did you mean '{meant}', which has no recipe?", recipe.place)
        config.staging(item.name)  # each raises if it is not set
        production = config.production(item.name)
        # Production is then taken from the pin, and a typing mistake in that would make a new repository.
        if not recipe.production and not item.pinned_digest and (usual := usual_repository(config.pinned)):
            own = repository_for(usual, item.name)
            if own.repository != production.repository:
                raise Refusal(
                    f"its pin does not resolve, and points at {production}; the other pins suggest {own}",
                    f"correct the pin or, if that is meant, set 'production' under [image {item.name}]",
                )

    def _assess_build(self, item: Item) -> None:
        moving = {}
        for name in self._config.recipes[item.name].parents:
            parent = self._items.get(name)
            if parent and parent.is_new:
                item.parents[name], moving[name] = ("", "" if parent.to_build else self.staging.image(parent).digest)
            else:
                stays_proposed = not parent or parent.action not in (Action.CURRENT, Action.HELD)
                item.parents[name] = self._assessor.settled_image(name, or_proposed=stays_proposed)
        self._assessor.build(item, moving, force=self._request.force)
        if self._request.force and self._request.after_build:
            pinned = self._assessor.pinned(item.name)
            item.not_before = int(max(pinned.created if pinned else 0, stamp_time(item.proposed))) + 1

    def _settle_groups(self, names: list[str]) -> dict[str, Item]:
        """Make each group move as one. Returns the members that were to move and now do not."""
        stopped = {}
        for group in {tuple(self._config.group(name)) for name in names if name in self._config.shared_tags}:
            members = [self._items[name] for name in group]
            idle = [member for member in members if member.action in (Action.CURRENT, Action.MANUAL, Action.PROPOSED)]
            kept = [member for member in idle if member.action == Action.PROPOSED]
            withdrawn = [m for m in idle if m not in kept and (move := self._assessor.moves.get(m.name)) and move.key]
            if any(member.is_new for member in members) or (kept and withdrawn):
                members = [_guarded(replace(m), partial(self._retag, m)) if m in idle else m for m in members]
                if stopper := next((m for action in _STOPS for m in members if m.action == action), None):
                    reason = f"it shares its tag with {stopper.name} ({stopper.reasons[0]})"
                    for member in (member for member in members if member.moves):
                        stopped[member.name] = member.decide(stopper.action, reason, help=stopper.help)
                    stopped |= {member.name: member for member in members if stopped.keys() & group}
                self._items |= {member.name: member for member in members}
            elif kept:
                for member in (member for member in idle if member.proposed and member not in kept):
                    member.decide(Action.PROPOSED, "it follows its group's tag, which is waiting to be merged")
        return stopped

    def _retag(self, item: Item) -> Item:
        pinned = self._assessor.pinned(item.name)
        is_waiting = item.action == Action.PROPOSED
        if not pinned and not is_waiting:
            raise Refusal("its pinned image is gone, so it cannot take its group's new tag", "give it a Dockerfile")
        source = self._assessor.settled_image(item.name, or_proposed=is_waiting)
        item = replace(item, source=source, pinned_digest=pinned.digest if pinned else "")
        return item.decide(Action.RETAG, "it shares its tag with an image that moves")


def _guarded(item: Item, decide: partial[Item]) -> Item:
    """One image's trouble is its own; only a wrong INI stops the plan."""
    try:
        return decide()
    except Refusal as error:
        return item.decide(Action.REFUSED, str(error), help=error.help)
    except ServiceError as error:
        return item.decide(Action.UNKNOWN, str(error), help=error.help)
