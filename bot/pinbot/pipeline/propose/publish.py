"""Brings the bot's branch and its pull request in line with a change. What people wrote in the pull request stays."""

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.marker import Marker, PersonsWords, hash_lines, persons_words, retitle, short_key
from pinbot.core.trailers import is_untouched
from pinbot.errors import Refusal
from pinbot.pipeline.propose.automerge import AutoMerge
from pinbot.pipeline.propose.branch import BranchBlocked, BranchUpdate, merged_tree
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.project.clone import Clone
from pinbot.proposal.base_tip import base_tip_now, fork_point, require_newest_pins
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.services.git.remote import WorkflowRefused
from pinbot.services.git.repository import Commit
from pinbot.services.github.client import GitHub
from pinbot.services.github.replies import Pull
from pinbot.util.text import count, one_line

_LISTED_REASONS = 100
_LISTED_COMMITS = 20
_LONGEST_BODY = 65_536
_LONGEST_OPTION = 15_000  # characters of up to 4 bytes, in a packet of git's 64 kB
_RESERVED = 53_000  # of GitHub's limit, so that the text leaves room for a preface within that
_REQUEST_URL = re.compile(r"https?://[!-~]+/merge_requests/\d+")
# Where GitLab would read a quick action, a line break, or a reference to a merge request.
_MEANINGFUL = re.compile(r"^(?=/)|(?<=\\)(?=n)|(?<=!)(?=\d)", re.MULTILINE)


def publish(clone: Clone, proposal: Proposal, change: Change) -> Published:
    """Put a change on the bot's branch, and open or update its pull request. Only what differs is written."""
    change = change._replace(text=functools.cache(change.text))
    try:
        return _push_and_describe(clone, proposal, change, catch_up=proposal.is_caught_up)
    except WorkflowRefused:
        # If the base branch has changed a workflow since HEAD, no branch holds HEAD's any more.
        proposal = replace(proposal, base_tip=base_tip_now(clone))
        if fork_point(clone, proposal) == proposal.base_tip:
            raise
        require_newest_pins(clone, proposal, [move.name for move in change.moves])
        progress.say(f"{proposal.base} has changed a workflow since this checkout, so the pins go on its tip")
        return _push_and_describe(clone, proposal, change, catch_up=True)


def unchanged(proposal: Proposal) -> Published:
    """Return the result of a run that leaves the proposal as it is."""
    if pull := proposal.pull:
        return Published("unchanged", proposal.branch, pull.url, pull.title, pull.body)
    return Published("unchanged" if proposal.moves else "none", proposal.branch)


def withdraw(clone: Clone, proposal: Proposal, reasons: list[str]) -> Published:
    """Close a pull request that is no longer needed, and delete its branch unless that has a person's commits."""
    github, pull = clone.github, proposal.pull
    if proposal.has_manual_commits:
        with _commenting_if_blocked(github, proposal):
            merged_tree(clone, proposal)  # if there is none, the plan could not see their changes
    if not proposal.stated or (proposal.has_manual_commits and not pull):
        return unchanged(proposal)

    if github and pull:
        listed = md.bullets([md.text(reason) for reason in reasons], _LISTED_REASONS)
        marker = formats.CLOSED_MARKER.format(commit=proposal.tip)
        github.keep_comment(pull, f"This is no longer needed.\n\n{listed}", marker)
        # The marker goes in the same request, or the next run would read the closing as a decline.
        github.edit(pull, state="closed", body=Marker.without(pull.body))
    is_protected = pull and any(rule.kind == "deletion" and rule.binds for rule in clone.rules(proposal.branch))
    if not proposal.has_manual_commits and not is_protected:
        clone.push(proposal.branch, "", proposal.tip)
    return Published("closed", proposal.branch, pull.url if pull else "", body="\n".join(reasons))


def _push_and_describe(clone: Clone, proposal: Proposal, change: Change, *, catch_up: bool) -> Published:
    """Push a change and write its pull request. `catch_up` merges in what the base branch gained since HEAD."""
    with _commenting_if_blocked(clone.github, proposal):
        tip = BranchUpdate(clone, proposal, change, catch_up=catch_up).next_tip()
    others = _other_commits(clone, proposal, tip)
    if not clone.github and tip == proposal.tip:
        return unchanged(proposal)
    if not clone.github:
        return _push_branch(clone, proposal, tip, change.text(), _describe_other_commits(others))

    editor = _PullEditor(clone, clone.github, change, others)
    if proposal.pull:
        editor.automerge.disarm_if_needed(proposal.pull, will_push=tip != proposal.tip)
    if tip != proposal.tip:
        if proposal.has_leftovers:
            clone.set_aside(proposal.branch, proposal.tip)
        clone.push(proposal.branch, tip, proposal.tip)
    return editor.open_or_update(proposal, tip)


class _PullEditor:
    def __init__(self, clone: Clone, github: GitHub, change: Change, others: list[Commit]) -> None:
        """`others` are the commits that merging would bring, besides the bot's."""
        self._settings = clone.settings
        self._ini = clone.scope.ini
        self._github = github
        self._change = change
        self._others = others
        self.automerge = AutoMerge(github, clone.settings.automerge, change, others)

    def open_or_update(self, proposal: Proposal, tip: str) -> Published:
        """Make the pull request describe the change, now that the branch is at `tip`."""
        github, text, pull = self._github, self._change.text, proposal.pull
        outcome = "unchanged" if tip == proposal.tip else "updated"
        if not pull:
            # Until its labels and reviewers are on, the marker says so, and a rerun adds them.
            marker = self._marker()._replace(unfinished=bool(self._settings.labels or self._settings.reviewers))
            pull = github.open_pull(proposal.branch, proposal.base, text().title, self._body(marker, PersonsWords()))
            outcome = "opened"

        found = Marker.of(pull.body)
        if found.unfinished:
            self._add_labels_and_reviewers(pull)
        self.automerge.arm_if_quiet(pull, tip)
        marker = self._marker()
        is_outdated = (found.keys, found.state) != (marker.keys, marker.state)
        if is_outdated or found.unfinished or self._change.has_new_evidence:
            title = retitle(pull.title, found, text().title)
            pull = github.edit(pull, title=title, body=self._body(marker, persons_words(pull.body)))
            outcome = "opened" if outcome == "opened" else "updated"
        return Published(outcome, proposal.branch, pull.url, pull.title, pull.body)

    def _marker(self) -> Marker:
        """Return the hidden comment by which a later run knows what the text describes."""
        moves, automerge = self._change.moves, self.automerge
        described: list[object] = [(move.name, move.old, str(move.new)) for move in moves]
        described += [commit.id for commit in self._others]
        if automerge.key:
            described += [automerge.key, automerge.notice, automerge.is_armed]
        keys = {move.name: short_key(move.key or move.new.digest) for move in moves if move.key or move.is_copy}
        return Marker(
            {**keys, **self._change.keys},
            hash_of(described)[:16],
            ini=self._ini,
            automerge=automerge.key,
            armed=automerge.is_armed,
            changes=tuple(move.change for move in moves if move.change),
        )

    def _body(self, marker: Marker, notes: PersonsWords) -> str:
        """Return the pull request's text, with a person's notes and the marker, in a length that GitHub takes."""
        text = self._change.text()
        preface = "\n\n".join(filter(None, [self.automerge.notice, _describe_other_commits(self._others)]))
        reserved = len(notes.around(preface)) + len(str(marker._replace(title=text.title))) + 10
        while True:
            own = PersonsWords(above=preface).around(text.body(reserved))
            body = f"{notes.around(own)}\n\n{marker._replace(title=text.title, lines=hash_lines(own))}"
            # The marker grows with the text, so a text that only just fits has to be made again.
            if len(body) <= _LONGEST_BODY or reserved >= _LONGEST_BODY:
                return body
            reserved += len(hash_lines(own))

    def _add_labels_and_reviewers(self, pull: Pull) -> None:
        """Add them one at a time, since GitHub refuses all of a request for one that cannot be had."""
        for label in self._settings.labels:
            if not self._github.add_label(pull, label):
                progress.warn(f"cannot create the label {label}: create it, or give the token 'issues: write'")
        for reviewer in self._settings.reviewers:
            if refusal := self._github.request_review(pull, reviewer):
                progress.warn(refusal)


def _other_commits(clone: Clone, proposal: Proposal, tip: str) -> list[Commit]:
    """Return the commits that merging `tip` would bring, besides the bot's, oldest first."""
    fork = fork_point(clone, proposal)  # which also fetches the history
    found = clone.git.log("--topo-order", "--reverse", tip, f"^{proposal.base_tip or fork or clone.git.head.id}")
    return [commit for commit in found if not is_untouched(commit.message, commit.tree)]


def _describe_other_commits(others: list[Commit]) -> str:
    if not others:
        return ""
    listed = md.bullets([f"{commit.id[:9]} {md.text(commit.subject, 100)}" for commit in others], _LISTED_COMMITS)
    return f"**This also merges {count(len(others), 'commit')}, besides pinbot's:**\n\n{listed}"


@contextmanager
def _commenting_if_blocked(github: GitHub | None, proposal: Proposal) -> Iterator[None]:
    """Turn `BranchBlocked` into a comment on the pull request, and a refusal that gives the ways out."""
    try:
        yield
    except BranchBlocked as error:
        if github and proposal.pull:
            comment = (
                "This branch holds a person's commits, and pinbot cannot put newer pins on top of them: "
                f"{md.text(error.message)}. It leaves the branch alone until you {md.text(error.help)}, or close this."
            )
            github.keep_comment(proposal.pull, comment, formats.STOPPED_MARKER.format(commit=proposal.tip))
        help = f"{error.help} on that branch, or {proposal.way_out}"
        raise Refusal(f"{proposal.branch} holds a person's commits, and {error.message}", help) from None


def _push_branch(clone: Clone, proposal: Proposal, tip: str, text: Text, preface: str) -> Published:
    """Propose without GitHub. Any server gets GitLab's push options, since a host's name does not tell GitLab."""
    branch, remote = proposal.branch, clone.remote
    body = f"{preface}\n\n{text.body(0)}".lstrip()
    published = Published("updated" if proposal.moves else "opened", branch, "", text.title, body)
    if not remote.name:
        clone.push(branch, tip, proposal.tip)
        step = f"There is no remote, so the commit is on a local branch: git merge {branch}"
        return published._replace(next_step=step)

    description = push_option_text(f"{preface}\n\n{text.body(_RESERVED)}".lstrip())
    # A branch that outlived a squash merge would seem to hold commits that still wait.
    options = ["create", f"target={proposal.base}", "remove_source_branch"]
    options += [f"title={one_line(text.title, 250)}", f"description={description}"]
    options += [f"label={label}" for label in clone.settings.labels if not proposal.moves]
    said = remote.push_with_options(branch, tip, proposal.tip, [f"merge_request.{option}" for option in options])
    if url := _REQUEST_URL.search(said):
        return published._replace(url=url[0])
    step = f"{branch} is pushed to {remote.name}, which named no merge request: open one into {proposal.base}."
    return published._replace(next_step=f"{step} {one_line(said)}".rstrip())


def push_option_text(markdown: str) -> str:
    """Return Markdown as one line, in which GitLab turns each backslash and `n` back into a line break."""
    return _MEANINGFUL.sub(md.JOINER, markdown)[:_LONGEST_OPTION].replace("\n", r"\n")
