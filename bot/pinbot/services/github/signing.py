"""Has GitHub make a commit, which it signs for an App's token or the job's own."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.services.github import replies
from pinbot.services.github.api import Api
from pinbot.services.github.permissions import probe_tree


def signed_commit(github: Api, tree: str, parents: Sequence[str], message: str) -> str:
    """Have GitHub make and sign a commit that no ref names. Return its id, or "" if GitHub will not sign."""

    def create() -> str:
        # To name an author or a committer is to go without the signature.
        made = github.send("POST", "/git/commits", tree=tree, parents=list(parents), message=message)
        is_signed = replies.field(replies.field(made, "verification", dict), "verified", bool)
        return replies.field(made, "sha", str) if is_signed else ""

    return github.call("have the commit signed", "contents: write", create)


def signs_commits(github: Api) -> bool:
    """Whether GitHub signs the commits that it makes for this token. Finding out leaves one that no ref names."""
    tree = github.call("have a commit signed", "contents: write", lambda: probe_tree(github))
    return bool(signed_commit(github, tree, [], "pinbot: checking access"))
