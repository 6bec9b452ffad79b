"""The repository's remote: fetching what history is needed, and pushing with a lease."""

import base64
import os
import re
import threading
from collections.abc import Sequence
from fnmatch import fnmatchcase
from subprocess import CompletedProcess

from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.services.git.repository import Git, GitError
from pinbot.util.parallel import once_property
from pinbot.util.retry import retry
from pinbot.util.secrets import conceal

_FETCH = "fetch", "--no-tags", "--no-recurse-submodules"
_PUSH = "push", "--no-verify", "--no-follow-tags"
_PAUSES = (0.5, 2, 5)
# "or updated due to timeout" is GitHub's check of the workflows in a push.
_TRANSIENT = re.compile(
    "(error:|HTTP) (5|429)|Empty reply|hung up|onnection|RPC failed|transfer closed|or updated due to timeout"
)
_MOVED = ("stale info", "cannot lock ref", "fetch first", "non-fast-forward")
_CLASH = ("exists; cannot create", "directory file conflict", "refname conflict")
_DENIED = ("error: 403", "denied", "authentication failed", "could not read")


class BranchMoved(Refusal):
    """A push found the branch somewhere else than this run had seen it."""

    def __init__(self, branch: str) -> None:
        super().__init__(
            f"someone pushed to {branch} during this run, and it is left as they made it",
            "run again; what was built and validated is kept",
        )


class WorkflowRefused(ServiceError):
    """A push carried a workflow that no branch holds, and the token may not change workflows."""


class Remote:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._authorization: dict[str, str] = {}
        self._fetching = threading.Lock()

    @once_property
    def name(self) -> str:
        remotes = self._git.remotes
        return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else ""

    @property
    def url(self) -> str:
        return self._git.setting(f"remote.{self.name}.url") if self.name else ""

    @property
    def http_server(self) -> str:
        """The remote's scheme and host, without a login. Empty unless git reaches it over HTTP."""
        found = re.match(r"(https?://)(?:[^/]*@)?([^/]+)", self.url)
        return found[1] + found[2] if found else ""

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
        """Return the default branch, and the tips of it and of those named that exist. A name may end in `*`."""
        refs = [f"refs/heads/{branch}" for branch in branches if branch]
        default, tips = "", {}
        for line in self._run("ls-remote", "--symref", self.name, "HEAD", *refs).splitlines():
            value, _, ref = line.partition("\t")
            if ref == "HEAD" and value.startswith("ref: "):
                default = value.removeprefix("ref: refs/heads/")
            elif ref == "HEAD" or any(fnmatchcase(ref, wanted) for wanted in refs):
                tips[default if ref == "HEAD" else ref.removeprefix("refs/heads/")] = value
        return default, tips

    def refs(self) -> dict[str, str]:
        """Return the commit of every branch and tag, by its full name."""
        lines = [line.split("\t") for line in self._run("ls-remote", "--heads", "--tags", self.name).splitlines()]
        return {ref.removesuffix("^{}"): value for value, ref in lines}

    def fetch(self, *commits: str) -> None:
        with self._fetching:
            if wanted := [commit for commit in commits if commit and not self._git.find(commit)]:
                self._run(*_FETCH, "--no-write-fetch-head", self.name, *wanted)

    def unshallow(self) -> None:
        with self._fetching:
            if self._git.is_shallow() and self.name:
                self._run(*_FETCH, "--unshallow", self.name, "HEAD")

    def fetch_tags(self) -> None:
        with self._fetching:
            if self.name:
                self._run(*_FETCH, "--no-prune", self.name, "refs/tags/*:refs/tags/*")

    def push(self, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
        """Move the remote's branch, or with no `new` delete it, if it is still at `old`."""
        self._push(branch, new, [f"--force-with-lease=refs/heads/{branch}:{old}"], dry_run)

    def push_with_options(self, branch: str, new: str, old: str, options: Sequence[str]) -> str:
        """Push as `push` does, and return what the server said. One that refuses the options is asked without them."""
        flags = [f"--force-with-lease=refs/heads/{branch}:{old}"]
        try:
            return self._push(branch, new, [*flags, *(f"--push-option={each}" for each in options)], dry_run=False)
        except ServiceError:
            return self._push(branch, new, flags, dry_run=False)

    def fast_forward(self, branch: str, new: str, *, dry_run: bool = False) -> None:
        """Move the remote's branch, if that takes no commit off it."""
        self._push(branch, new, [], dry_run)

    def fetch_ref(self, ref: str) -> str:
        """Fetch a ref that is no branch, and return its commit, or "" if the remote has no such ref."""
        listed = [line.partition("\t") for line in self._run("ls-remote", self.name, ref).splitlines()]
        commit = next((value for value, _, name in listed if name == ref), "")
        self.fetch(commit)
        return commit

    def put_ref(self, ref: str, commit: str) -> None:
        """Write a ref of pinbot's own that is no branch, whatever it held. With no `commit`, delete it."""
        try:
            self._run(*_PUSH, self.name, f"+{commit}:{ref}")
        except GitError as error:
            explained = _explain_refusal(error, ref, is_forced=True)
            raise explained or ServiceError(f"cannot push {ref}: {error.message}", error.help) from None

    def _push(self, branch: str, new: str, flags: list[str], dry_run: bool) -> str:
        """Push, and return the server's own messages."""
        if dry_run:
            flags = [*flags, "--dry-run"]
        try:
            done = self._call(*_PUSH, *flags, self.name, f"{new}:refs/heads/{branch}")
        except GitError as error:
            explained = _explain_refusal(error, branch, is_forced=any("--force" in flag for flag in flags))
            if explained:
                raise explained from None
            if not any(sign in error.message for sign in _MOVED):
                raise
            _, tips = self.branches(branch)
            if tips.get(branch, "") != new:  # else only the reply was lost
                raise BranchMoved(branch) from None
            return ""
        return " ".join(re.findall(r"^remote:(.*)", done.stderr.decode(errors="replace"), re.MULTILINE))

    def _run(self, *args: str) -> str:
        return os.fsdecode(self._call(*args).stdout)

    def _call(self, *args: str) -> CompletedProcess[bytes]:
        """Run a command that reaches the remote. Each is safe to repeat, a push by its lease."""
        env = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "120", **self._authorization}
        return retry(lambda: self._git.run(*args, env=env), GitError, _PAUSES, can_help=_is_transient)


def _is_transient(error: GitError) -> bool:
    return "403" not in error.message.split() and bool(_TRANSIENT.search(error.message))


def _explain_refusal(error: GitError, branch: str, *, is_forced: bool) -> PinbotError | None:
    """Return an error with a remedy for a refused push, or None if git's message is not a known one."""
    said, message = error.message.lower(), f"cannot push {branch}: {error.message}"
    if "added to a merge queue" in said:
        return Refusal(
            f"the pull request of {branch} is in a merge queue, and GitHub takes no push to it meanwhile",
            "run again once it has merged or left the queue; what was built and validated is kept",
        )
    if "workflow" in said and ("refusing to allow" in said or "due to timeout" in said):
        return WorkflowRefused(
            message,
            "use an App's token with 'workflows: write'. This one may push only workflows that a branch holds "
            "unchanged, so none can have a copy of a pin: read the pin there with 'pinbot get'",
        )
    if any(sign in said for sign in _CLASH):
        help = "git cannot have both a branch and branches below its name: rename the other, or set 'branch'"
    elif "verified signatures" in said:
        help = "use an App's token or the job's own, for which GitHub signs, or a key that GitHub knows as the author's"
    elif "protected branch" in said or "repository rule" in said:
        may = "create and force-push" if is_forced else "push to"
        help = f"let the bot {may} {branch} in the repository's rules"
    elif any(sign in said for sign in _DENIED):
        help = "use a token that is still valid and has 'contents: write'"
    else:
        return None
    return ServiceError(message, help)
