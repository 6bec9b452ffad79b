"""Finds the bot's branch and pull request for a run's base and INI."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pinbot.core import formats
from pinbot.core.bases import Scope, first_name
from pinbot.core.trailers import Move
from pinbot.errors import UsageError
from pinbot.project.project import Project
from pinbot.proposal.branch_contents import Contents, read_contents
from pinbot.util.parallel import run_both

if TYPE_CHECKING:
    from pinbot.services.github.replies import Pull


@dataclass(frozen=True)
class Proposal:
    branch: str
    tip: str = ""
    base: str = ""
    base_tip: str = ""  # none without a GitHub remote
    pull: Pull | None = None  # the open one
    contents: Contents = field(default_factory=Contents)
    pulls: dict[str, list[Pull]] = field(default_factory=dict)  # the latest of each branch that was looked at

    @property
    def moves(self) -> list[Move]:
        """Those that are waiting."""
        return self.contents.moves

    @property
    def has_manual_commits(self) -> bool:
        return self.contents.has_manual_commits

    @property
    def is_open(self) -> bool:
        return bool(self.pull or self.contents.stated)


def read_proposal(project: Project, stem: str = "") -> Proposal:
    """The bump of the run's base and INI, or with a `stem` another kind of proposal.

    It only reads, whatever is checked out. Before changing what it found, call `require_current`.

    The branch is the stem itself, or a longer name that is for this base and INI alone. A proposal
    that is open stays on whichever it has.
    """
    stem = stem or project.settings.branch
    # If both fail, the first one's error is shown, and the API explains a bad token better than git does.
    pulls, tips = run_both(lambda: _read_pulls(project, stem), lambda: _read_tips(project, stem))
    looked_at = {stem: pulls}

    is_elsewhere = any(pull.is_open and pull.base != project.base for pull in pulls)
    is_here = any(pull.is_open and pull.base == project.base for pull in pulls)
    plain = None if is_elsewhere and not is_here else _read_branch(project, stem, tips, looked_at)
    holder = _holder(project, plain) if plain else None
    if plain and holder == project.scope:
        return plain

    name = project.scope.branch(stem)
    if plain and not holder and _has_first_claim(project, stem):
        if name not in tips:
            return plain
        scoped = _read_branch(project, name, tips, looked_at | {name: _read_pulls(project, name)})
        return scoped if scoped.is_open else replace(plain, pulls=scoped.pulls)
    return _read_branch(project, name, tips, looked_at | {name: _read_pulls(project, name)})


def require_current(proposal: Proposal) -> None:
    """Refuse a checkout from which the proposal cannot be brought up to date."""
    if proposal.contents.is_in_checkout:
        raise UsageError(f"this checkout already holds {proposal.branch}", f"run pinbot from {proposal.base}")
    if proposal.contents.is_ahead:
        raise UsageError(
            f"{proposal.branch} is based on a newer {proposal.base} than this checkout",
            f"pull {proposal.base} first, so that newer pins are not undone; "
            "for another branch's own images, add --changed or --here; for another base, --base",
        )


def _has_first_claim(project: Project, stem: str) -> bool:
    """Whether a new proposal gets the stem itself. One that the INI chose is for the INI's first base."""
    default = project.bases.default
    if stem == project.settings.branch and stem != formats.BUMP_BRANCH:
        return project.base == (first_name(project.settings.bases) or default)
    return project.scope == Scope(default, ini="")


def _holder(project: Project, proposal: Proposal) -> Scope | None:
    """The base and INI whose proposal is open on a branch."""
    scope = proposal.contents.scope
    if proposal.pull:
        if scope:
            return scope._replace(base=proposal.pull.base)
        return project.scope if _has_first_claim(project, proposal.branch) else None
    if scope and not project.address:
        local_base = project.git.find(f"refs/heads/{scope.base}")
        if scope != project.scope and local_base and project.git.is_ancestor(proposal.tip, local_base):
            return None  # it has been merged there
    return scope


def _read_branch(project: Project, branch: str, tips: dict[str, str], pulls: dict[str, list[Pull]]) -> Proposal:
    tip = tips.get(branch, "")
    base_tip = tips[project.base] if project.address else ""
    pull = next((pull for pull in pulls[branch] if pull.is_open and pull.base == project.base), None)
    closed = None if pull else next((pull for pull in pulls[branch] if not pull.is_open), None)
    contents = read_contents(project, tip, base_tip, closed)
    return Proposal(branch, tip, project.base, base_tip, pull, contents, pulls)


def _read_pulls(project: Project, branch: str) -> list[Pull]:
    return project.github.pulls(branch) if project.github else []


def _read_tips(project: Project, stem: str) -> dict[str, str]:
    """Of the base, and of each branch that the stem may have led to."""
    if not project.address:
        found = {name: project.git.find(f"refs/heads/{name}") for name in (stem, project.scope.branch(stem))}
        return {name: tip for name, tip in found.items() if tip}

    # With no base listed, the same answer tells which it is.
    default, tips = project.remote.branches(f"{stem}*", "" if project.bases.is_of_remote else project.base)
    project.bases.note_default(default)
    if project.base not in tips:
        raise UsageError(
            f"the remote has no branch '{project.base or 'HEAD'}' to propose against",
            "push it, or name another as 'base' under [pinbot]",
        )
    if default in (stem, project.settings.staging_branch):
        raise UsageError(f"'{default}' is the default branch", "pinbot rewrites its branches; give each its own")
    return tips
