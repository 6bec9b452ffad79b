"""The repository's remote: fetching what history is needed, and pushing with a lease."""

from __future__ import annotations

import base64
import os
import threading

from pinbot.errors import Refusal
from pinbot.services.git.repository import Git, GitError
from pinbot.util.parallel import once_property
from pinbot.util.retry import retry
from pinbot.util.secrets import conceal

_PAUSES = (0.5, 2, 5)
_PASSING_FAULTS = (
    "error: 5",
    "error: 429",
    "HTTP 5",
    "HTTP 429",
    "Empty reply",
    "hung up",
    "onnection",
    "RPC failed",
    "transfer closed",
)


class Remote:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._authorization: dict[str, str] = {}
        self._fetching = threading.Lock()

    @once_property
    def name(self) -> str:
        remotes = self._git.text("remote").split()
        return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else ""

    @property
    def url(self) -> str:
        return self._git.setting(f"remote.{self.name}.url") if self.name else ""

    def authorize(self, server: str, token: str) -> None:
        """Use a token for one server, through the environment, where no process list or file shows it."""
        conceal(encoded := base64.b64encode(f"x-access-token:{token}".encode()).decode())
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        self._authorization = {"GIT_CONFIG_COUNT": str(first + 2)}
        # The empty value clears a header that actions/checkout left in the config.
        for index, value in enumerate(("", f"Authorization: Basic {encoded}"), first):
            self._authorization[f"GIT_CONFIG_KEY_{index}"] = f"http.{server}/.extraheader"
            self._authorization[f"GIT_CONFIG_VALUE_{index}"] = value

    def branches(self, *branches: str) -> tuple[str, dict[str, str]]:
        """The remote's default branch, and the tips of it and of those named that exist."""
        refs = [f"refs/heads/{branch}" for branch in branches if branch]
        default, tips = "", {}
        for line in self._talk("ls-remote", "--symref", self.name, "HEAD", *refs).splitlines():
            value, _, ref = line.partition("\t")
            if ref == "HEAD" and value.startswith("ref: "):
                default = value.removeprefix("ref: refs/heads/")
            elif ref == "HEAD" or ref in refs:
                tips[default if ref == "HEAD" else ref.removeprefix("refs/heads/")] = value
        return default, tips

    def fetch(self, *commits: str) -> None:
        with self._fetching:
            if wanted := [commit for commit in commits if commit and not self._git.find(commit)]:
                self._talk("fetch", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", self.name, *wanted)

    def unshallow(self) -> None:
        with self._fetching:
            if self._git.text("rev-parse", "--is-shallow-repository") == "true" and self.name:
                self._talk("fetch", "--unshallow", "--no-tags", "--no-recurse-submodules", self.name, "HEAD")

    def push(self, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
        """Move the remote's branch, or with no `new` delete it, if it is still at `old`."""
        ref, flags = f"refs/heads/{branch}", ["--dry-run"] if dry_run else []
        try:
            self._talk("push", "--no-verify", *flags, f"--force-with-lease={ref}:{old}", self.name, f"{new}:{ref}")
        except GitError as error:
            if "stale info" not in error.message and "cannot lock ref" not in error.message:
                raise
            if self.branches(branch)[1].get(branch, "") != new:  # else only the reply was lost
                raise Refusal(
                    f"someone pushed to {branch} during this run, and it is left as they made it",
                    "run again; what was built and validated is kept",
                ) from None

    def _talk(self, *args: str) -> str:
        """Run a command that reaches the remote. Each is safe to repeat, a push by its lease."""
        env = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "120", **self._authorization}
        return retry(lambda: self._git.text(*args, env=env), GitError, _PAUSES, can_help=_is_transient)


def _is_transient(error: GitError) -> bool:
    is_denied = "403" in error.message.split()
    return not is_denied and any(sign in error.message for sign in _PASSING_FAULTS)
