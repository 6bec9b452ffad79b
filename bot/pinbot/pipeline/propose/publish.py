"""Brings a branch and its pull request in line with a set of moves, writing only what differs."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Marker, Move, short_key
from pinbot.errors import Refusal
from pinbot.project import commits
from pinbot.project.bot_branch import Proposal
from pinbot.project.project import Project
from pinbot.project.snapshot import Snapshot
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.util.text import some

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub, Pull


class Text(NamedTuple):
    title: str
    commit_body: str
    body: Callable[[int], str]  # given how many characters to leave free
    trailer: str = ""


class Published(NamedTuple):
    outcome: str  # "opened", "updated", "unchanged", "closed" or "none"
    branch: str
    url: str = ""  # none without a GitHub remote
    title: str = ""
    body: str = ""

    @property
    def changed(self) -> bool:
        return self.outcome in ("opened", "updated", "closed")


class Publisher:
    def __init__(self, project: Project, proposal: Proposal) -> None:
        self._project = project
        self._proposal = proposal
        self._git = project.git
        self._head = project.git.head

    def leave(self) -> Published:
        proposal = self._proposal
        if pull := proposal.pull:
            return Published("unchanged", proposal.branch, pull.url, pull.title, pull.body)
        return Published("unchanged" if proposal.moves else "none", proposal.branch)

    def publish(self, moves: list[Move], make_text: Callable[[], Text]) -> Published:
        """The text is made only if something is to be written, since it takes look-ups."""
        proposal, text = self._proposal, functools.cache(make_text)
        tip = self._on_top(moves, text) if proposal.has_manual_commits else self._anew(moves, text)
        if tip != proposal.tip:
            if proposal.has_leftovers:
                commits.set_aside(self._project, proposal.branch, proposal.tip)
            commits.push(self._project, proposal.branch, tip, proposal.tip)
        if github := self._project.github:
            return self._describe(github, moves, text, pushed=tip != proposal.tip)
        if tip == proposal.tip:
            return self.leave()
        return Published("updated" if proposal.moves else "opened", proposal.branch, "", text().title, text().body(0))

    def withdraw(self, reasons: list[str]) -> Published:
        """Close what is no longer needed. A person's commits keep the branch."""
        proposal, github = self._proposal, self._project.github
        if proposal.has_manual_commits:
            self._merged()  # in a conflict, the plan could not see their changes
        if not proposal.moves or (proposal.has_manual_commits and not proposal.pull):
            return self.leave()
        if github and (pull := proposal.pull):
            listed = "\n".join(f"- {md.text(reason)}" for reason in reasons[:100])
            github.comment_once(
                pull, f"This is no longer needed.\n\n{listed}", formats.CLOSED_MARKER.format(commit=proposal.tip)
            )
            # The marker goes in the same request, or the next run would read the closing as a decline.
            github.edit(pull, state="closed", body=Marker.without(pull.body))
        if not proposal.has_manual_commits:
            commits.push(self._project, proposal.branch, "", proposal.tip)
        return Published("closed", proposal.branch, proposal.pull.url if proposal.pull else "", body="\n".join(reasons))

    def _anew(self, moves: list[Move], text: Callable[[], Text]) -> str:
        """One commit on top of HEAD, unless the branch would already merge to the same tree."""
        proposal, head = self._proposal, self._head.id
        tree = Snapshot(self._project, self._head.tree).pinning({move.name: move.new for move in moves})
        is_same = moves == proposal.moves and self._git.merge(head, proposal.tip) == (tree, [])
        # Companion commits, which are on neither the base nor the branch, belong in the pull request.
        if is_same and any(self._git.is_ancestor(head, of) for of in (proposal.base_tip or head, proposal.tip)):
            return proposal.tip
        return self._commit(tree, head, moves, text())

    def _on_top(self, moves: list[Move], text: Callable[[], Text]) -> str:
        proposal, pinned = self._proposal, self._project.config.pinned
        source = Snapshot(self._project, self._merged())
        if moves == proposal.moves:
            return proposal.tip
        before, after = ({move.name: move for move in each} for each in (proposal.moves, moves))
        changes: dict[str, Reference | None] = {name: pinned.get(name) for name in before if name not in after}
        changes |= {name: move.new for name, move in after.items() if move != before.get(name)}
        for name in changes:
            expected = pinned.get(name), before[name].pin if name in before else pinned.get(name)
            if source.pins.reference(source.pins.find(name) or name) not in expected:
                self._stop(f"a commit on it changes the pin of {name}", "take that change out")
        parent = proposal.tip
        if not self._git.is_ancestor(self._head.id, parent):
            merging = f"Merge {proposal.base or self._head.id[:9]} into {proposal.branch}"
            parent = commits.commit(self._project, source.id, [parent, self._head.id], merging)
        return self._commit(source.pinning(changes), parent, moves, text())

    def _merged(self) -> str:
        tree, conflicts = self._git.merge(self._head.id, self._proposal.tip)
        if conflicts:
            self._stop(f"it conflicts with its base in {some(conflicts)}", "resolve the conflict")
        return tree

    def _stop(self, problem: str, remedy: str) -> NoReturn:
        proposal, github = self._proposal, self._project.github
        if github and proposal.pull:
            comment = (
                f"This branch holds a person's commits, and pinbot cannot put newer pins on top of them: "
                f"{md.text(problem)}. It leaves the branch alone until you {remedy}, or close this."
            )
            github.comment_once(proposal.pull, comment, formats.STOPPED_MARKER.format(commit=proposal.tip))
        raise Refusal(
            f"{proposal.branch} holds a person's commits, and {problem}",
            f"{remedy} on that branch, or {'close its pull request' if proposal.pull else 'delete the branch'}",
        )

    def _commit(self, tree: str, parent: str, moves: list[Move], text: Text) -> str:
        return commits.commit(self._project, tree, [parent], f"{text.title}\n\n{text.commit_body}", moves, text.trailer)

    def _describe(self, github: GitHub, moves: list[Move], text: Callable[[], Text], *, pushed: bool) -> Published:
        proposal, settings = self._proposal, self._project.settings
        pull, outcome = proposal.pull, "updated" if pushed else "unchanged"
        keys = {move.name: short_key(move.key) for move in moves if move.key}
        marker = Marker(keys, hash_of([(move.name, move.old, str(move.new)) for move in moves])[:16])

        def body(*, unfinished: bool) -> str:
            hidden = str(marker._replace(unfinished=unfinished))
            return f"{text().body(len(hidden) + 10)}\n\n{hidden}"

        if not pull:
            # Until its labels and reviewers are on, the marker says so, and a rerun adds them.
            unfinished = bool(settings.labels or settings.reviewers)
            pull, outcome = (
                github.open_pull(proposal.branch, proposal.base, text().title, body(unfinished=unfinished)),
                "opened",
            )
        if Marker.of(pull.body).unfinished:
            self._dress(github, pull)
        if Marker.of(pull.body) != marker:
            pull = replace(pull, title=text().title, body=body(unfinished=False))
            github.edit(pull, title=pull.title, body=pull.body)
            outcome = "opened" if outcome == "opened" else "updated"
        return Published(outcome, proposal.branch, pull.url, pull.title, pull.body)

    def _dress(self, github: GitHub, pull: Pull) -> None:
        settings = self._project.settings
        if settings.labels:
            github.add_labels(pull, settings.labels)
        for reviewer in settings.reviewers:  # one at a time: GitHub refuses them all for one that cannot review
            if refusal := github.request_review(pull, reviewer):
                progress.warn(refusal)
