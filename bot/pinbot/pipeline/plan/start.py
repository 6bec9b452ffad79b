"""What a plan starts from: what was asked, the tree to build, and the base's open proposal."""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from dataclasses import dataclass, field

from pinbot.core.oci.reference import Reference
from pinbot.core.upgrade import Upgrade
from pinbot.errors import PinbotError
from pinbot.project.merges import merge
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, read_proposal, require_current
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map, run_both


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    tag: str = ""
    force: bool = False
    retry: bool = False
    after_build: bool = False  # then failed builds count, and `force` means the forced builds that staging has
    any_base: bool = False  # with `changed`, for CI alone: a build on earlier base images will do
    changed: bool = False  # only the images that changes to the repository reach
    here: bool = False  # the pins are to be committed on the checked-out branch


@dataclass(frozen=True)
class Start:
    commit: str
    snapshot: Snapshot
    proposal: Proposal
    branch_commit: str = ""  # the proposal's tip, if a person's commits on it are merged into the snapshot
    conflicts: list[str] = field(default_factory=list)  # the paths that kept them from being merged
    upgrades: list[Upgrade] | None = None  # for `upgrade`, those whose edits the snapshot has


def start_from_head(project: Project, request: Request, uncommitted: Collection[str] = ()) -> Start:
    """HEAD's tree, merged with the bot's branch if that holds a person's commits."""
    proposal = _read_proposal(project, request)
    require_current(proposal)
    return start_on(project, proposal, uncommitted)


def start_on(project: Project, proposal: Proposal, uncommitted: Collection[str] = ()) -> Start:
    head = project.git.head
    plain = Snapshot(project, head.tree, uncommitted)
    if not proposal.has_manual_commits:
        return Start(head.id, plain, proposal)
    merged, conflicts = merge(project, head.id, proposal.tip)
    if conflicts:
        return Start(head.id, plain, proposal, conflicts=conflicts)
    return Start(head.id, Snapshot(project, merged, uncommitted), proposal, branch_commit=proposal.tip)


def start_from_own_tree(project: Project, request: Request, uncommitted: Collection[str] = ()) -> Start:
    """HEAD's tree alone. The proposal is only read, so any checkout will do."""
    head = project.git.head
    return Start(head.id, Snapshot(project, head.tree, uncommitted), _read_proposal(project, request))


def _read_proposal(project: Project, request: Request) -> Proposal:
    """The pinned images are read meanwhile, since most nights that is all the waiting there is."""
    proposal, _ = run_both(lambda: read_proposal(project), lambda: _prefetch(project, request))
    return proposal


def _prefetch(project: Project, request: Request) -> None:
    def read(pin: Reference) -> None:
        with contextlib.suppress(PinbotError):  # it is raised again for the image that it belongs to
            project.image(pin)

    config = project.config
    with contextlib.suppress(PinbotError):
        recipes = [config.recipes[name] for name in config.select(request.names) if name in config.pinned]
        movable = [
            recipe for recipe in recipes if not recipe.hold and (recipe.dockerfile or recipe.follow or request.tag)
        ]
        parallel_map(read, [config.pinned[recipe.name] for recipe in movable])
