"""Has GitHub make a commit, which it signs for an App's token or the job's own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pinbot.services.github import replies
from pinbot.services.github.api import Api
from pinbot.services.github.permissions import probe_file


def signed_commit(github: Api, entries: Sequence[Mapping[str, str]], parents: Sequence[str], message: str) -> str:
    """A commit that no ref names yet. Empty if GitHub does not sign for this token.

    `entries` are those at the top of its tree. They and the parents must be on GitHub.
    """

    def create() -> str:
        tree = replies.field(github.send("POST", "/git/trees", tree=list(entries)), "sha", str)
        # To name an author or a committer is to go without the signature.
        made = github.send("POST", "/git/commits", tree=tree, parents=list(parents), message=message)
        is_signed = replies.field(replies.field(made, "verification", dict), "verified", bool)
        return replies.field(made, "sha", str) if is_signed else ""

    return github.call("have the commit signed", "contents: write", create)


def signs_commits(github: Api) -> bool:
    """Whether it does so for this token. To find out leaves a commit that no ref names."""
    return bool(signed_commit(github, [probe_file("pinbot-checking-access")], [], "pinbot: checking access"))
