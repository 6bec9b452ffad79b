"""The checked-out branch, the default branch, and the base branch that a run belongs to."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pinbot.core.bases import Checkout, choose_base, is_listed
from pinbot.errors import ServiceError, UsageError
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.util.parallel import once_property


class Bases:
    def __init__(self, git: Git, listed: Sequence[str], remote: Callable[[], Remote | None]) -> None:
        """`remote` returns the remote, if there is one."""
        self.listed = listed
        self._git = git
        self._remote = remote
        self._default = ""
        self._planned_base = ""
        self._planned_branch = ""

    def follow(self, base: str, branch: str) -> None:
        """Take the base branch and branch that a plan recorded: a later job may have checked out the commit alone."""
        self._planned_base, self._planned_branch = base, branch
        if branch and self.head_branch not in ("", branch):
            help = "switch to it, or plan again"
            raise UsageError(f"the plan is for {branch}, and this is {self.head_branch}", help)

    @once_property
    def head_branch(self) -> str:
        return self._git.text("branch", "--show-current")

    @property
    def checkout(self) -> Checkout:
        head = "" if self.head_branch else self._git.head.id
        found = Checkout.of(self.head_branch, head, os.environ)
        return found._replace(branch=self._planned_branch or found.branch)

    @property
    def current(self) -> str:
        """The base branch that this run belongs to."""
        if self._planned_base:
            return self._planned_base
        if not self.listed:
            return self.default
        base = choose_base(self.checkout, self.listed)
        if not base:
            raise UsageError(
                f"this branch is none of {', '.join(self.listed)}, so its base is not known",
                "name it with --base, or put a branch's name first in 'base' under [pinbot]",
            )
        return base

    @property
    def uses_remote_default(self) -> bool:
        """Whether the base branch is whatever the remote has as its default."""
        return not self.listed and not self._planned_base

    @property
    def default(self) -> str:
        if not self._default:
            remote = self._remote()
            self._default = remote.branches()[0] if remote else self._guess_default()
        return self._default

    def read_tips(self) -> dict[str, str]:
        """Return each branch's last commit, as the remote has it now or, with no remote, as this clone does."""
        if remote := self._remote():
            self._default, tips = remote.branches("*")
            return tips
        lines = self._git.text("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
        return dict(line.split() for line in lines.splitlines())

    def note_default(self, name: str) -> None:
        """Remember the default branch that the remote has just named, so that it is not asked again."""
        self._default = name

    @once_property
    def is_checked_out(self) -> bool:
        """Whether a base branch is checked out, as is assumed when unsure."""
        branch, target = self.checkout
        if target:
            return False
        if not branch:
            return True
        if self.listed:
            return is_listed(branch, self.listed)
        try:
            default = self._default or _default_of_event() or self._default_of_remote_head() or self.default
        except ServiceError:
            return True
        return default in ("", branch)

    def _default_of_remote_head(self) -> str:
        name = Remote(self._git).name
        said = self._git.run("symbolic-ref", "-q", f"refs/remotes/{name}/HEAD", ok=(0, 1, 128)).stdout
        return os.fsdecode(said).strip().removeprefix(f"refs/remotes/{name}/")

    def _guess_default(self) -> str:
        usual = (name for name in ("main", "master") if self._git.find(f"refs/heads/{name}"))
        return self._default_of_remote_head() or next(usual, "") or self.checkout.branch


def _default_of_event() -> str:
    """Return the default branch that the Actions event names, or "" if there is no event to read."""
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    except (OSError, ValueError, KeyError, TypeError):
        return ""
