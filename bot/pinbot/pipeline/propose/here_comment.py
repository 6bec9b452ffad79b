"""The one comment that shows, on a person's pull request, the evidence for the pins that `--here` put in it."""

from __future__ import annotations

from pinbot.core import formats
from pinbot.core.trailers import Move, is_made_here, moves_in, origin_in
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.propose.text import entries_for
from pinbot.project.project import Project
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.branch_contents import moves_still_made
from pinbot.report import markdown as md
from pinbot.report import pull_request

_FOOTER = "These pins are committed on this branch. `pinbot bump --here --push` keeps them and this comment up to date."
_NO_PINS = "This branch no longer has pins that pinbot committed."


def keep_evidence_comment(project: Project, proposal: Proposal, tip: str, published: Published) -> Published:
    """The comment follows from the branch's commits alone, so a rerun can write it with nothing left to move."""
    github = project.github
    pulls = [pull for pull in github.pulls(published.branch) if pull.is_open] if github else []
    if not github or not pulls:
        return published
    pull = next((pull for pull in pulls if pull.base == project.base), pulls[0])

    marker = formats.HERE_MARKER.format(ini=project.scope.ini or "-")
    moves = _pinned_on_branch(project, proposal, tip)
    if moves:
        heading = f"## {md.text(pull_request.title(moves))}"
        reserved = len(heading) + len(_FOOTER) + len(marker) + 10
        evidence = pull_request.body(entries_for(project, moves), reserved, footer=False)
        text = "\n\n".join([heading, evidence, _FOOTER])
    elif github.find_comment(pull, marker):
        text = _NO_PINS
    else:
        return published

    is_written = github.keep_comment(pull, text, marker)
    if not published.changed:
        published = published._replace(outcome="updated" if is_written else "unchanged")
    return published._replace(url=pull.url, body=text)


def _pinned_on_branch(project: Project, proposal: Proposal, tip: str) -> list[Move]:
    """For each pin, one move: from where the branch found it to where `--here` last put it."""
    fork_point(project, proposal)  # for the history that it fetches
    moves: dict[str, Move] = {}
    for commit in project.git.log("--topo-order", "--reverse", tip, f"^{proposal.base_tip}"):
        origin = origin_in(commit.message)
        if not is_made_here(commit.message) or not origin or origin.scope.ini != project.scope.ini:
            continue
        for move in moves_in(commit.message):
            first = moves.get(move.name, move)
            moves[move.name] = move._replace(old=first.old)
    return moves_still_made(project, list(moves.values()), tip)
