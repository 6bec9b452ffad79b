"""Finds the bot's branch and pull request for a run's base branch and INI, and reads what is waiting there."""

import contextlib
import os
from dataclasses import dataclass, field, replace

from pinbot.core import formats
from pinbot.core.bases import Scope, first_name
from pinbot.core.config.fields import Fields
from pinbot.core.config.settings import SETTING_KEYS
from pinbot.core.pins.history import is_same
from pinbot.core.trailers import Move, is_made_here, is_untouched, moves_in, origin_in
from pinbot.core.upgrade import Upgrade, trailers_in
from pinbot.errors import UsageError
from pinbot.project.clone import Clone
from pinbot.project.history import History
from pinbot.project.location import USUAL_PATHS
from pinbot.services.git.checkout import changed_paths
from pinbot.services.git.repository import Commit
from pinbot.services.github.replies import Pull
from pinbot.util.parallel import run_both


@dataclass(frozen=True)
class Proposal:
    branch: str
    tip: str = ""
    base: str = ""
    base_tip: str = ""  # none without a remote
    pull: Pull | None = None  # the open one

    # From the commits on the branch:
    scope: Scope | None = None  # what its latest pins were proposed for
    stated: list[Move] = field(default_factory=list)  # as the trailers have them
    moves: list[Move] = field(default_factory=list)  # those of them that its tree still makes, which are waiting
    upgrades: list[Upgrade] = field(default_factory=list)  # as the trailers have them, without edits
    has_manual_commits: bool = False  # a person's commits are waiting with them
    has_leftovers: bool = False  # a person's commits are there from a pull request that was closed
    lost_base: str = ""  # the commit that it was made on, if that has since been forced off the base branch
    is_in_checkout: bool = False  # HEAD holds its latest pins
    is_ahead: bool = False  # it is made on commits of the base branch that HEAD lacks
    is_caught_up: bool = False  # the same, but a run on this very HEAD had to make it there

    @property
    def where(self) -> str:
        """Its pull request's address, or else its branch."""
        return self.pull.url if self.pull else self.branch

    @property
    def way_out(self) -> str:
        """How a person gives up what is on the branch."""
        return "close its pull request" if self.pull else "delete the branch"


def read_proposal(clone: Clone, stem: str = "") -> Proposal:
    """Return the bump for the run's base branch and INI, or with a `stem` another kind of proposal.

    It only reads, whatever is checked out. Before changing what it found, call `require_current`.

    The branch is the stem itself, or a longer name that is for this base and INI alone. A proposal
    that is open stays on whichever it has.
    """
    stem = stem or clone.settings.branch
    # If both fail, the first one's error is shown, and the API explains a bad token better than git does.
    pulls, tips = run_both(lambda: _read_pulls(clone, stem), lambda: _read_tips(clone, stem))

    is_elsewhere = any(pull.is_open and pull.base != clone.base for pull in pulls)
    is_here = any(pull.is_open and pull.base == clone.base for pull in pulls)
    plain = None if is_elsewhere and not is_here else _proposal_on_branch(clone, stem, tips, pulls)
    holder = _scope_holding(clone, plain) if plain else None
    if plain and holder == clone.scope:
        return plain

    name = clone.scope.branch(stem)
    vacant = plain if not holder and _gets_bare_stem(clone, stem) else None
    if vacant and name not in tips:
        return vacant
    scoped = _proposal_on_branch(clone, name, tips, _read_pulls(clone, name))
    return vacant if vacant and not (scoped.pull or scoped.stated) else scoped


def require_current(proposal: Proposal) -> None:
    """Refuse a checkout from which the proposal cannot be brought up to date."""
    if proposal.is_in_checkout:
        help = f"if you merged it into {proposal.base}, run 'git push' first; else, run pinbot from {proposal.base}"
        raise UsageError(f"this checkout already holds {proposal.branch}", help)
    if proposal.is_ahead:
        raise UsageError(
            f"{proposal.branch} is based on a newer {proposal.base} than this checkout",
            f"pull {proposal.base} first, so that newer pins are not undone; "
            "for another branch's own images, add --changed or --here; for another base branch, --base",
        )


def moves_still_made(history: History, moves: list[Move], tip: str) -> list[Move]:
    """Return the moves whose new pins `tip` has; a person may have changed some. Empty if its INI is malformed."""
    try:
        pins = history.pins_at(tip)
    except UsageError:
        return []
    found = [(move, history.lookup(pins, move.name)) for move in moves]
    return [move for move, pin in found if pin and is_same(pin, move.pin)]


def _gets_bare_stem(clone: Clone, stem: str) -> bool:
    """Return whether a new proposal's branch is named `stem` alone. An INI's own stem goes to its first base."""
    default = clone.bases.default
    if stem == clone.settings.branch and stem != formats.BUMP_BRANCH:
        return clone.base == (first_name(clone.settings.bases) or default)
    return clone.scope == Scope(default, ini="")


def _scope_holding(clone: Clone, proposal: Proposal) -> Scope | None:
    """Return the base branch and INI whose proposal is open on a branch."""
    scope = proposal.scope
    if proposal.pull:
        if scope:
            return scope._replace(base=proposal.pull.base)
        return clone.scope if _gets_bare_stem(clone, proposal.branch) else None
    if scope and not clone.remote.name:
        local_base = clone.git.find(f"refs/heads/{scope.base}")
        if scope != clone.scope and local_base and clone.git.is_ancestor(proposal.tip, local_base):
            return None  # it has been merged there
    return scope


def _proposal_on_branch(clone: Clone, branch: str, tips: dict[str, str], pulls: list[Pull]) -> Proposal:
    tip = tips.get(branch, "")
    base_tip = tips[clone.base] if clone.remote.name else ""
    pull = next((pull for pull in pulls if pull.is_open and pull.base == clone.base), None)
    closed = None if pull else next((pull for pull in pulls if not pull.is_open), None)
    proposal = Proposal(branch, tip, clone.base, base_tip, pull)
    is_merged = closed and closed.is_merged and closed.head == tip
    return _read_commits(clone, proposal, closed) if tip and not is_merged else proposal


def _read_commits(clone: Clone, proposal: Proposal, closed: Pull | None) -> Proposal:
    """Return the proposal with what its commits say. `closed` is the branch's latest pull request, if none is open."""
    tip, base_tip = proposal.tip, proposal.base_tip
    git, head = clone.git, clone.git.head.id
    clone.remote.fetch(tip, base_tip)
    if git.log("-1", tip)[0].parents != [head]:
        clone.remote.unshallow()
    # A local branch counts as merged once the base branch has it, or HEAD.
    base = base_tip or git.find(f"refs/heads/{clone.base}") or head
    on_branch = git.log("--topo-order", tip, "--not", base, base_tip or head)
    latest = next(filter(_is_proposal_of_pins, on_branch), None)
    lost = _lost_bases(on_branch)
    own = git.log(tip, "--not", head, base, *lost)
    has_manual_commits = not all(is_untouched(commit.message, commit.tree) for commit in own)

    # Pins that were in a pull request when it closed are not waiting, whatever was pushed since.
    if closed and git.find(closed.head) and git.is_ancestor(latest.id if latest else tip, closed.head):
        return replace(proposal, has_leftovers=has_manual_commits)

    stated = moves_in(latest.message) if latest else []
    fork = git.merge_base(tip, base) if on_branch else ""
    is_caught_up = bool(latest and f"{formats.CHECKOUT_TRAILER}: {head}" in latest.message.splitlines())
    return replace(
        proposal,
        scope=_scope_of(clone, latest) if latest else None,
        stated=stated,
        moves=moves_still_made(clone.history, stated, tip) if has_manual_commits else stated,
        upgrades=trailers_in(latest.message) if latest else [],
        has_manual_commits=has_manual_commits,
        lost_base=lost[0] if lost else "",
        is_in_checkout=bool(latest and latest not in own),
        is_ahead=bool(fork) and not is_caught_up and not git.is_ancestor(fork, head),
        is_caught_up=is_caught_up,
    )


def _read_pulls(clone: Clone, branch: str) -> list[Pull]:
    return clone.github.pulls(branch) if clone.github else []


def _read_tips(clone: Clone, stem: str) -> dict[str, str]:
    """Return the tips of the base branch, and of each branch that the stem may have led to."""
    if not clone.remote.name:
        found = {name: clone.git.find(f"refs/heads/{name}") for name in (stem, clone.scope.branch(stem))}
        return {name: tip for name, tip in found.items() if tip}

    # With no base listed, the same answer tells which it is.
    default, tips = clone.remote.branches(f"{stem}*", "" if clone.bases.uses_remote_default else clone.base)
    clone.bases.note_default(default)
    if clone.base not in tips:
        branch = f"branch '{clone.base}'" if clone.base else "default branch"
        help = "push it, or name another as 'base' under [pinbot]"
        raise UsageError(f"the remote has no {branch} to propose against", help)
    if default in (stem, clone.settings.staging_branch):
        raise UsageError(f"'{default}' is the default branch", "pinbot rewrites its branches; give each its own")
    return tips


def _is_proposal_of_pins(commit: Commit) -> bool:
    return bool(moves_in(commit.message)) and not is_made_here(commit.message)


def _lost_bases(on_branch: list[Commit]) -> list[str]:
    """Return the commits that pins were made on, and that the base branch has since lost, latest first."""
    origins = [origin_in(commit.message) for commit in on_branch if _is_proposal_of_pins(commit)]
    forks = {origin.fork for origin in origins if origin}
    return [commit.id for commit in on_branch if commit.id in forks]


def _scope_of(clone: Clone, commit: Commit) -> Scope:
    """Return the base branch and INI that a commit of pins was made for."""
    origin = origin_in(commit.message)
    if origin:
        return origin.scope
    # In version 1, the Base trailer may be absent. The INI is then a file that the commit changes, and names the base.
    changed = changed_paths(clone.git, commit.id)
    own_paths = [clone.ini.location.in_repository]
    if not clone.scope.ini:  # it may have moved since, from one usual place to another
        own_paths += [path for path in USUAL_PATHS if not (clone.git.root / path).exists()]
    if set(changed).isdisjoint(own_paths):
        return Scope.of(clone.base, min(changed, default=commit.id), is_usual=False)
    return clone.scope._replace(base=_base_setting_at(clone, commit.id) or clone.bases.default)


def _base_setting_at(clone: Clone, revision: str) -> str:
    with contextlib.suppress(UsageError):
        for section in clone.history.pins_at(revision).ini.of_kind("pinbot"):
            return Fields(section, SETTING_KEYS, os.environ).text("base")
    return ""
