"""Proposes without GitHub: by a push whose options open a merge request on GitLab, or on a local branch."""

import re

from pinbot.pipeline.propose.change import Published, Text
from pinbot.project.clone import Clone
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.util.text import one_line

_LONGEST = 15_000  # characters of up to 4 bytes, in a packet of git's 64 kB
_RESERVED = 53_000  # of GitHub's limit, so that the text leaves room for a preface within that
_REQUEST_URL = re.compile(r"https?://[!-~]+/merge_requests/\d+")
# Where GitLab would read a quick action, a line break, or a reference to a merge request.
_MEANINGFUL = re.compile(r"^(?=/)|(?<=\\)(?=n)|(?<=!)(?=\d)", re.MULTILINE)


def push_branch(clone: Clone, proposal: Proposal, tip: str, text: Text, preface: str) -> Published:
    """Move the bot's branch to `tip`. Any server gets the options, since a host's name does not tell GitLab."""
    branch, remote = proposal.branch, clone.remote
    body = f"{preface}\n\n{text.body(0)}".lstrip()
    published = Published("updated" if proposal.moves else "opened", branch, "", text.title, body)
    if not remote.name:
        clone.push(branch, tip, proposal.tip)
        return published._replace(
            next_step=f"There is no remote, so the commit is on a local branch: git merge {branch}"
        )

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
    return _MEANINGFUL.sub(md.JOINER, markdown)[:_LONGEST].replace("\n", r"\n")
