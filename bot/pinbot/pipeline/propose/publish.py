"""Brings the bot's branch and its pull request in line with a change, writing only what differs."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import NoReturn

from pinbot.core import formats
from pinbot.core.marker import Marker
from pinbot.errors import Refusal
from pinbot.pipeline.propose.branch import merged_tree, next_tip
from pinbot.pipeline.propose.change import Change, Obstacle, Published
from pinbot.pipeline.propose.pull import before_push, keep_pull, local_body
from pinbot.project import commits
from pinbot.project.project import Project
from pinbot.proposal.base_tip import base_tip_now, fork_point, require_newest_pins
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.services.git.remote import WorkflowRefused

_LISTED_REASONS = 100


def publish(project: Project, proposal: Proposal, change: Change) -> Published:
    change = change._replace(text=functools.cache(change.text))
    try:
        tip = _move_branch(project, proposal, change, catch_up=proposal.contents.is_caught_up)
    except WorkflowRefused:
        # If the base has changed a workflow since HEAD, no branch holds HEAD's any more.
        proposal = replace(proposal, base_tip=base_tip_now(project))
        if fork_point(project, proposal) == proposal.base_tip:
            raise
        require_newest_pins(project, proposal, [move.name for move in change.moves])
        progress.say(f"{proposal.base} has changed a workflow since this checkout, so the pins go on its tip")
        tip = _move_branch(project, proposal, change, catch_up=True)

    if project.github:
        return keep_pull(project, project.github, proposal, change, tip)
    if tip == proposal.tip:
        return leave(proposal)
    text = change.text()
    body = local_body(project, proposal, text, tip)
    return Published("updated" if proposal.moves else "opened", proposal.branch, "", text.title, body)


def leave(proposal: Proposal) -> Published:
    pull = proposal.pull
    if pull:
        return Published("unchanged", proposal.branch, pull.url, pull.title, pull.body)
    return Published("unchanged" if proposal.moves else "none", proposal.branch)


def withdraw(project: Project, proposal: Proposal, reasons: list[str]) -> Published:
    """Close what is no longer needed. A person's commits keep the branch."""
    github, pull = project.github, proposal.pull
    if proposal.has_manual_commits:
        try:
            merged_tree(project, proposal)  # if there is none, the plan could not see their changes
        except Obstacle as obstacle:
            _stop(project, proposal, obstacle)
    if not proposal.contents.stated or (proposal.has_manual_commits and not pull):
        return leave(proposal)

    if github and pull:
        listed = "\n".join(f"- {md.text(reason)}" for reason in reasons[:_LISTED_REASONS])
        marker = formats.CLOSED_MARKER.format(commit=proposal.tip)
        github.keep_comment(pull, f"This is no longer needed.\n\n{listed}", marker)
        # The marker goes in the same request, or the next run would read the closing as a decline.
        github.edit(pull, state="closed", body=Marker.without(pull.body))
    if not proposal.has_manual_commits and not (pull and commits.is_undeletable(project, proposal.branch)):
        commits.push(project, proposal.branch, "", proposal.tip)
    return Published("closed", proposal.branch, pull.url if pull else "", body="\n".join(reasons))


def _move_branch(project: Project, proposal: Proposal, change: Change, *, catch_up: bool) -> str:
    try:
        tip = next_tip(project, proposal, change, catch_up=catch_up)
    except Obstacle as obstacle:
        _stop(project, proposal, obstacle)
    before_push(project, proposal, change, tip)
    if tip != proposal.tip:
        if proposal.contents.has_leftovers:
            commits.set_aside(project, proposal.branch, proposal.tip)
        commits.push(project, proposal.branch, tip, proposal.tip)
    return tip


def _stop(project: Project, proposal: Proposal, obstacle: Obstacle) -> NoReturn:
    if project.github and proposal.pull:
        comment = (
            "This branch holds a person's commits, and pinbot cannot put newer pins on top of them: "
            f"{md.text(obstacle.problem)}. It leaves the branch alone until you {md.text(obstacle.remedy)}, "
            "or close this."
        )
        project.github.keep_comment(proposal.pull, comment, formats.STOPPED_MARKER.format(commit=proposal.tip))
    way_out = "close its pull request" if proposal.pull else "delete the branch"
    raise Refusal(
        f"{proposal.branch} holds a person's commits, and {obstacle.problem}",
        f"{obstacle.remedy} on that branch, or {way_out}",
    ) from None
