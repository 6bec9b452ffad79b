"""Base branches: which one a run belongs to, how they rank, and the bot's branch for each."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self
from urllib.parse import quote

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.globs import Glob, is_glob

_MERGE_QUEUE = re.compile(r"gh-readonly-queue/(.+)/pr-\d+-[0-9a-f]+")


class Checkout(NamedTuple):
    """The branch that a run has checked out, and the one that it is to be merged into."""

    branch: str  # empty if HEAD is detached, and nothing tells which branch it stands for
    target: str = ""  # in CI for a pull request or a merge queue, the branch that it is to go into

    @classmethod
    def of(cls, attached: str, head: str, environ: Mapping[str, str]) -> Self:
        """Return the checkout for git's `attached` branch or, if that is "", for Actions' event at commit `head`."""
        proposed = environ.get("GITHUB_HEAD_REF", "")
        if proposed and attached in ("", proposed):
            return cls(proposed, environ.get("GITHUB_BASE_REF", ""))

        branch = attached
        is_of_event = environ.get("GITHUB_SHA", head) == head  # a workflow may check out another commit
        if not attached and is_of_event and environ.get("GITHUB_REF_TYPE") != "tag":
            branch = environ.get("GITHUB_REF_NAME", "")
        queued = _MERGE_QUEUE.fullmatch(branch)
        return cls(branch, queued[1] if queued else "")


class Scope(NamedTuple):
    """What one pull request is for: a base branch and an INI."""

    base: str  # the base branch
    ini: str  # empty for the usual one, wherever that is; else its path, percent-encoded

    @classmethod
    def of(cls, base: str, ini_path: str, *, is_usual: bool) -> Self:
        """Return the scope of a base branch and an INI. `is_usual` says that it is the INI used when none is named."""
        if is_usual:
            return cls(base, "")
        encoded = quote(ini_path, errors="surrogateescape")
        return cls(base, "%2D" if encoded == "-" else encoded)  # in a trailer, a dash stands for nothing

    def branch(self, stem: str) -> str:
        """Return the name of the bot's branch for this scope.

        It adds no slash to the stem, since git cannot have both a branch and branches below its name.
        The hash keeps `release/1.0` apart from `release-1.0`.
        """
        ini, _ = posixpath.splitext(self.ini)
        words = re.findall(r"[A-Za-z0-9_]+(?:\.[A-Za-z0-9_]+)*", f"{self.base} {ini}")
        return formats.SCOPED_BRANCH.format(branch=stem, words="-".join(words), hash=hash_of([self.base, self.ini]))


def is_merge_queue(branch: str) -> bool:
    return bool(_MERGE_QUEUE.fullmatch(branch))


def is_listed(branch: str, bases: Sequence[str]) -> bool:
    """Return whether a branch matches one of the names and globs. As in a workflow, only `**` spans a slash."""
    return bool(branch) and any(Glob(base).matches(branch) for base in bases)


def first_name(bases: Sequence[str]) -> str:
    """Return the first base branch that is not a glob, or ""."""
    return next((base for base in bases if not is_glob(base)), "")


def choose_base(checkout: Checkout, bases: Sequence[str]) -> str:
    """Return the run's base branch. A pull request's own branch does not count: a fork's may have any name."""
    branch = checkout.target or checkout.branch
    return branch if is_listed(branch, bases) else first_name(bases)


def rank_branches(branches: Iterable[str], default: str, listed: Sequence[str]) -> list[str]:
    """Order base branches by their claim to an alias: the default, then as listed, a glob's highest version first."""
    highest_first = sorted(branches, key=_version_key, reverse=True)
    ranked = [branch for branch in highest_first if branch == default]
    for pattern in listed:
        ranked += [branch for branch in highest_first if is_listed(branch, [pattern])]
    return list(dict.fromkeys(ranked))


def _version_key(branch: str) -> list[tuple[str, int]]:
    """Return a sort key under which release/1.10 is above release/1.9."""
    return [(text, int(number or -1)) for text, number in re.findall(r"([^0-9]*)([0-9]*)", branch)]
