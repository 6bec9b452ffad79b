"""Which base branch a run belongs to."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pinbot.core.inputs.globs import Glob, is_glob

_MERGE_QUEUE = re.compile(r"gh-readonly-queue/(.+)/pr-\d+-[0-9a-f]+")


class Checkout(NamedTuple):
    branch: str  # empty if HEAD is detached, and nothing tells which branch it stands for
    target: str = ""  # in CI for a pull request or a merge queue, the branch that it is to go into

    @classmethod
    def of(cls, attached: str, head: str, environ: Mapping[str, str]) -> Checkout:
        """`attached` is the branch that git has checked out. Actions' variables fill in for a detached HEAD."""
        proposed = environ.get("GITHUB_HEAD_REF", "")
        if proposed and attached in ("", proposed):
            return cls(proposed, environ.get("GITHUB_BASE_REF", ""))

        branch = attached
        is_of_event = environ.get("GITHUB_SHA", head) == head  # a workflow may check out another commit
        if not attached and is_of_event and environ.get("GITHUB_REF_TYPE") != "tag":
            branch = environ.get("GITHUB_REF_NAME", "")
        queued = _MERGE_QUEUE.fullmatch(branch)
        return cls(branch, queued[1] if queued else "")


def is_merge_queue(branch: str) -> bool:
    return bool(_MERGE_QUEUE.fullmatch(branch))


def is_listed(branch: str, bases: Sequence[str]) -> bool:
    """As in a workflow's `branches`: `*` stops at a slash, and `**` does not."""
    return bool(branch) and any(Glob(base).matches(branch) for base in bases)


def first_name(bases: Sequence[str]) -> str:
    """The first entry that is not a glob, if there is one."""
    return next((base for base in bases if not is_glob(base)), "")


def choose_base(checkout: Checkout, bases: Sequence[str]) -> str:
    """A pull request's own branch does not count: one from a fork may have any name."""
    branch = checkout.target or checkout.branch
    return branch if is_listed(branch, bases) else first_name(bases)
