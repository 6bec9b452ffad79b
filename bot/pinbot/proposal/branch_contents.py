"""Reads the commits on one of the bot's branches: whose they are, and which pins they move."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pinbot.core.bases import Scope
from pinbot.core.config.fields import Fields
from pinbot.core.config.settings import SETTING_KEYS
from pinbot.core.formats import CHECKOUT_TRAILER
from pinbot.core.pins.history import is_same
from pinbot.core.trailers import Move, is_made_here, is_untouched, moves_in, origin_in
from pinbot.errors import UsageError
from pinbot.project.location import USUAL_PATHS
from pinbot.project.project import Project
from pinbot.services.git.checkout import changed_paths
from pinbot.services.git.repository import Commit

if TYPE_CHECKING:
    from pinbot.services.github.replies import Pull


@dataclass(frozen=True)
class Contents:
    scope: Scope | None = None  # what its latest pins were proposed for
    stated: list[Move] = field(default_factory=list)  # as the trailers have them
    moves: list[Move] = field(default_factory=list)  # those of them that its tree still makes
    has_manual_commits: bool = False  # a person's commits are waiting with them
    has_leftovers: bool = False  # a person's commits are there from a pull request that was closed
    lost_base: str = ""  # the commit that it was made on, if that has since been forced off the base
    is_in_checkout: bool = False  # HEAD holds its latest pins
    is_ahead: bool = False  # it is made on commits of the base that HEAD lacks
    is_caught_up: bool = False  # the same, but a run on this very HEAD had to make it there


def read_contents(project: Project, tip: str, base_tip: str, closed: Pull | None) -> Contents:
    """`closed` is the branch's latest pull request, unless one is open. A local branch has no `base_tip`."""
    if not tip or (closed and closed.is_merged and closed.head == tip):
        return Contents()

    git, head = project.git, project.git.head.id
    project.remote.fetch(tip, base_tip)
    if git.log("-1", tip)[0].parents != [head]:
        project.remote.unshallow()
    # A local branch counts as merged once the base has it, or HEAD.
    base = base_tip or git.find(f"refs/heads/{project.base}") or head
    on_branch = git.log("--topo-order", tip, "--not", base, base_tip or head)
    latest = next(filter(_proposes, on_branch), None)
    lost = _lost_bases(on_branch)
    own = git.log(tip, "--not", head, base, *lost)
    has_manual_commits = not all(is_untouched(commit.message, commit.tree) for commit in own)

    # Pins that were in a pull request when it closed are not waiting, whatever was pushed since.
    if closed and git.find(closed.head) and git.is_ancestor(latest.id if latest else tip, closed.head):
        return Contents(has_leftovers=has_manual_commits)

    stated = moves_in(latest.message) if latest else []
    fork = git.merge_base(tip, base) if on_branch else ""
    is_caught_up = bool(latest and f"{CHECKOUT_TRAILER}: {head}" in latest.message.splitlines())
    return Contents(
        scope=_scope_of(project, latest) if latest else None,
        stated=stated,
        moves=moves_still_made(project, stated, tip) if has_manual_commits else stated,
        has_manual_commits=has_manual_commits,
        lost_base=lost[0] if lost else "",
        is_in_checkout=bool(latest and latest not in own),
        is_ahead=bool(fork) and not is_caught_up and not git.is_ancestor(fork, head),
        is_caught_up=is_caught_up,
    )


def moves_still_made(project: Project, moves: list[Move], tip: str) -> list[Move]:
    """A person may have put a pin back, changed it or renamed it."""
    try:
        pins = project.history.pins_at(tip)
    except UsageError:
        return []
    found = [(move, project.history.lookup(pins, move.name)) for move in moves]
    return [move for move, pin in found if pin and is_same(pin, move.pin)]


def _proposes(commit: Commit) -> bool:
    return bool(moves_in(commit.message)) and not is_made_here(commit.message)


def _lost_bases(on_branch: list[Commit]) -> list[str]:
    """Commits that were the base's when pins were made on them, and are not now. The latest comes first."""
    origins = [origin_in(commit.message) for commit in on_branch if _proposes(commit)]
    forks = {origin.fork for origin in origins if origin}
    return [commit.id for commit in on_branch if commit.id in forks]


def _scope_of(project: Project, commit: Commit) -> Scope:
    origin = origin_in(commit.message)
    if origin:
        return origin.scope
    # The first release did not say. The INI is a file that the commit changes, and names the base itself.
    changed = changed_paths(project.git, commit.id)
    own_paths = [project.location.in_repository]
    if not project.scope.ini:  # it may have moved since, from one usual place to another
        own_paths += [path for path in USUAL_PATHS if not (project.root / path).exists()]
    if set(changed).isdisjoint(own_paths):
        return Scope.of(project.base, min(changed, default=commit.id), is_usual=False)
    return project.scope._replace(base=_base_named_at(project, commit.id) or project.bases.default)


def _base_named_at(project: Project, revision: str) -> str:
    with contextlib.suppress(UsageError):
        for section in project.history.pins_at(revision).ini.of_kind("pinbot"):
            return Fields(section, SETTING_KEYS, os.environ).text("base")
    return ""
