"""Has GitHub's auto-merge on for a quiet bump, and off before any update that is not quiet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.marker import Marker
from pinbot.pipeline.propose.change import Change
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.services.git.repository import Commit
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import parallel_map
from pinbot.util.text import count

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub
    from pinbot.services.github.replies import Pull

_LISTED_OBJECTIONS = 10


def disarm_if_taken_over(project: Project, proposal: Proposal) -> None:
    """GitHub leaves it on when a maintainer pushes. This comes first in a run, which may be long, or stop."""
    pull = proposal.pull
    if project.github and pull and proposal.has_manual_commits and Marker.of(pull.body).armed:
        from pinbot.services.github import auto_merge

        auto_merge.disarm(project.github, pull)


def disarm_if_unproven(run: Run) -> None:
    """Turn it off while an image that has not passed today's checks and gates waits in the pull request."""
    project, pull = run.project, run.proposal.pull
    if not (project.github and pull and pull.is_armed and Marker.of(pull.body).armed):
        return
    if any(parallel_map(Summaries(project, run.config).is_unproven, run.proposal.moves)):
        from pinbot.services.github import auto_merge

        auto_merge.disarm(project.github, pull)


class AutoMerge:
    """For one change. Until that changes, pinbot leaves alone what a person has turned on or off."""

    def __init__(self, project: Project, github: GitHub, change: Change, others: list[Commit]) -> None:
        """`others` are the commits that merging would bring, besides the bot's."""
        self._github = github
        self._method = project.settings.automerge if change.objections else ""
        self._objections: list[str] = []
        self._refusal = ""
        self._has_new_evidence = change.has_new_evidence
        self.is_armed = False
        self.key = ""  # of all that the decision rests on
        if not self._method or not change.objections:
            return
        if others:
            self._objections.append(f"it has {count(len(others), 'commit')} that pinbot did not make")
        self._objections += change.objections()
        moves = [(move.name, move.old, str(move.new)) for move in change.moves]
        self.key = hash_of([self._method, moves, [commit.id for commit in others], self._objections])[:16]

    @property
    def _is_quiet(self) -> bool:
        return bool(self._method) and not self._objections

    @property
    def notice(self) -> str:
        """For the top of the pull request."""
        if not self._method:
            return ""
        if self._objections:
            listed = md.bullets([md.text(each, 300) for each in self._objections], _LISTED_OBJECTIONS)
            return f"**This needs a person, so pinbot does not turn on auto-merge:**\n\n{listed}"
        if self._refusal:
            return f"**This bump is quiet, but GitHub refused auto-merge:** {md.text(self._refusal)}."
        return (
            f"**This bump is quiet, so pinbot turns on auto-merge** ({self._method}). "
            "Turn it off before you push to this branch: GitHub would merge your commits too."
        )

    def before_update(self, pull: Pull, *, will_push: bool) -> None:
        """If it cannot be turned off, this raises, and nothing is pushed."""
        from pinbot.services.github import auto_merge

        found = Marker.of(pull.body)
        is_update = bool(self._method) and (will_push or found.automerge != self.key)
        if not self._is_quiet and (is_update or found.armed):
            auto_merge.disarm(self._github, pull)

    def after_push(self, pull: Pull, tip: str) -> None:
        """`pull` is as it was before the push."""
        from pinbot.services.github import auto_merge

        if not self._is_quiet:
            return
        found = Marker.of(pull.body)
        went_off = found.armed and found.automerge == self.key and not pull.is_armed
        is_overruled = (
            went_off and not self._has_new_evidence and not auto_merge.was_dropped_by_queue(self._github, pull)
        )
        is_settled = is_overruled or (pull.is_armed and pull.head == tip)
        if not is_settled:
            self._refusal = auto_merge.arm(self._github, pull, self._method, tip)
        self.is_armed = not self._refusal
        if self._refusal:
            progress.warn(f"auto-merge is not on for {pull.url}: {self._refusal}")
