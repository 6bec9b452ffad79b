"""Opens the pull request, or brings its text up to date. What people wrote in it stays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pinbot.core.edited_text import PersonsWords, hash_lines, persons_words, retitle
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.marker import Marker, short_key
from pinbot.core.trailers import is_untouched
from pinbot.pipeline.propose.automerge import AutoMerge
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.project.project import Project
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.services.git.repository import Commit
from pinbot.util.text import count, first_few

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub
    from pinbot.services.github.replies import Pull

_LISTED_COMMITS = 20
_LONGEST_BODY = 65_536


def before_push(project: Project, proposal: Proposal, change: Change, tip: str) -> None:
    """`tip` is where the branch is about to be."""
    pull = proposal.pull
    if project.github and pull and (project.settings.automerge or Marker.of(pull.body).armed):
        automerge = AutoMerge(project, project.github, change, _other_commits(project, proposal, tip))
        automerge.before_update(pull, will_push=tip != proposal.tip)


def keep_pull(project: Project, github: GitHub, proposal: Proposal, change: Change, tip: str) -> Published:
    """`tip` is where the branch is now."""
    others = _other_commits(project, proposal, tip)
    automerge = AutoMerge(project, github, change, others)
    outcome = "unchanged" if tip == proposal.tip else "updated"

    pull = proposal.pull
    if not pull:
        # Until its labels and reviewers are on, the marker says so, and a rerun adds them.
        unfinished = bool(project.settings.labels or project.settings.reviewers)
        marker = _marker(project, change, others, automerge)._replace(unfinished=unfinished)
        body = _body(change.text(), _preface(automerge, others), marker, PersonsWords())
        pull, outcome = github.open_pull(proposal.branch, proposal.base, change.text().title, body), "opened"

    found = Marker.of(pull.body)
    if found.unfinished:
        _add_labels_and_reviewers(project, github, pull)
    automerge.after_push(pull, tip)
    marker = _marker(project, change, others, automerge)
    if found.unfinished or change.has_new_evidence or (found.keys, found.state) != (marker.keys, marker.state):
        title = retitle(pull.title, found, change.text().title)
        body = _body(change.text(), _preface(automerge, others), marker, persons_words(pull.body))
        pull = github.edit(pull, title=title, body=body)
        if outcome == "unchanged":
            outcome = "updated"
    return Published(outcome, proposal.branch, pull.url, pull.title, pull.body)


def local_body(project: Project, proposal: Proposal, text: Text, tip: str) -> str:
    """What is printed in place of a pull request, where there is no GitHub remote."""
    listing = _listing(_other_commits(project, proposal, tip))
    return "\n\n".join(filter(None, [listing, text.body(0)]))


def _other_commits(project: Project, proposal: Proposal, tip: str) -> list[Commit]:
    """Those that merging would bring, and that are not the bot's. The oldest comes first."""
    fork = fork_point(project, proposal)  # which also fetches the history
    base = proposal.base_tip or fork or project.git.head.id
    commits = project.git.log("--topo-order", "--reverse", tip, f"^{base}")
    return [commit for commit in commits if not is_untouched(commit.message, commit.tree)]


def _marker(project: Project, change: Change, others: list[Commit], automerge: AutoMerge) -> Marker:
    keys = {move.name: short_key(move.key) for move in change.moves if move.key}
    described: list[object] = [(move.name, move.old, str(move.new)) for move in change.moves]
    described += [commit.id for commit in others]
    if automerge.key:
        described += [automerge.key, automerge.notice, automerge.is_armed]
    return Marker(
        {**keys, **change.keys},
        hash_of(described)[:16],
        ini=project.scope.ini,
        automerge=automerge.key,
        armed=automerge.is_armed,
        changes=tuple(move.change for move in change.moves if move.change),
    )


def _preface(automerge: AutoMerge, others: list[Commit]) -> str:
    return "\n\n".join(filter(None, [automerge.notice, _listing(others)]))


def _body(text: Text, preface: str, marker: Marker, notes: PersonsWords) -> str:
    reserved = len(notes.around(preface)) + len(str(marker._replace(title=text.title))) + 10
    while True:
        own = PersonsWords(above=preface).around(text.body(reserved))
        body = f"{notes.around(own)}\n\n{marker._replace(title=text.title, lines=hash_lines(own))}"
        # The marker grows with the text, so a text that only just fits has to be made again.
        if len(body) <= _LONGEST_BODY or reserved >= _LONGEST_BODY:
            return body
        reserved += len(hash_lines(own))


def _listing(commits: list[Commit]) -> str:
    if not commits:
        return ""
    lines = [f"- {commit.id[:9]} {md.text(commit.subject, 100)}" for commit in commits[:_LISTED_COMMITS]]
    if len(commits) > _LISTED_COMMITS:
        lines.append(f"- and {len(commits) - _LISTED_COMMITS:,} more")
    return f"**This also merges {count(len(commits), 'commit')}, besides pinbot's:**\n\n" + "\n".join(lines)


def _add_labels_and_reviewers(project: Project, github: GitHub, pull: Pull) -> None:
    if project.settings.labels:
        left_out = github.add_labels(pull, project.settings.labels)
        if left_out:
            progress.warn(
                f"cannot create the label {first_few(left_out)}: create it, or give the token 'issues: write'"
            )
    for reviewer in project.settings.reviewers:  # one at a time: GitHub refuses them all for one that cannot review
        refusal = github.request_review(pull, reviewer)
        if refusal:
            progress.warn(refusal)
