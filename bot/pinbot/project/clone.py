"""The git clone and its remote: branches, access, and the bot's commits."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pinbot.core import formats
from pinbot.core.bases import Scope
from pinbot.core.oci.reference import Reference
from pinbot.core.provenance import Provenance
from pinbot.errors import Refusal, UsageError
from pinbot.project.bases import Bases
from pinbot.project.history import History
from pinbot.project.pin_files import TrackedIni
from pinbot.report import progress
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Commit
from pinbot.services.github.address import Address, address_of, find_token
from pinbot.services.github.client import GitHub
from pinbot.services.github.rules import Rule, branch_rules
from pinbot.util.parallel import once_method, once_property
from pinbot.util.text import clean

_BOT = "github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"


class Clone:
    """Asks git and GitHub nothing until it is needed. With no remote, it pushes to local branches."""

    def __init__(self, ini: TrackedIni, history: History, base_branches: Sequence[str]) -> None:
        self.ini = ini
        self.git = ini.git
        self.settings = ini.config.settings
        self.history = history
        self.bases = Bases(self.git, base_branches, lambda: self.remote if self.remote.name else None)

    @property
    def base(self) -> str:
        """The branch that this run proposes against. With none listed, the remote is asked for its default."""
        return self.bases.current

    @property
    def scope(self) -> Scope:
        """The base branch and the INI, which together have one bot branch and pull request."""
        ini = self.ini.location.in_repository
        return Scope.of(self.base, ini, is_usual=ini == self.ini.location.usual_path)

    @property
    def branch(self) -> str:
        """The branch that is checked out, or that a detached HEAD in Actions stands for. Else empty."""
        return self.bases.checkout.branch

    @property
    def is_on_base(self) -> bool:
        """Whether a base branch is checked out, as is assumed when unsure. Never in CI for a pull request."""
        return self.bases.is_checked_out

    @once_property
    def address(self) -> Address | None:
        """The repository on GitHub that the remote names, if it names one."""
        return address_of(Remote(self.git).url)

    @once_property
    def token(self) -> str:
        return find_token(self.address) if self.address else ""

    @once_property
    def remote(self) -> Remote:
        remote = Remote(self.git)
        server = self.address.server if self.address else remote.http_server
        if server and (token := os.environ.get("PINBOT_PUSH_TOKEN") or self.token):
            remote.authorize(server, token)
        return remote

    @once_property
    def github(self) -> GitHub | None:
        return self._github_with(self.token)

    @once_property
    def pusher(self) -> GitHub | None:
        """GitHub, as the token that git pushes with sees it."""
        token = os.environ.get("PINBOT_PUSH_TOKEN", "").strip()
        return self._github_with(token) if token else self.github

    def go_offline(self) -> None:
        """Go on as a clone with no remote, whose own branches are all that is known."""
        self.github, self.remote.name = None, ""

    def _github_with(self, token: str) -> GitHub | None:
        return GitHub(self.address, token) if self.address else None

    @once_method
    def rules(self, branch: str) -> list[Rule]:
        """Return the rules that GitHub shows for a branch."""
        return branch_rules(self.pusher, branch).rules if self.pusher else []

    @once_property
    def author(self) -> tuple[str, str]:
        """The name and email address for the bot's commits."""
        own = self.git.setting("user.name"), self.git.setting("user.email")
        return self.settings.author or (own if all(own) else _BOT)

    @once_property
    def logs(self) -> Path:
        """The folder for the logs of builds and checks."""
        return Path(self.git.text("rev-parse", "--absolute-git-dir"), "pinbot", "logs")

    @once_property
    def provenance(self) -> Provenance:
        """Who runs this process, where and how. It has no time."""
        user = self.git.setting("user.name") or os.environ.get("USER", "")
        return Provenance.of_process(os.environ, user, os.uname().nodename, sys.argv[1:])

    def commit(self, tree: str, parents: Sequence[str], text: str, trailers: Sequence[str] = (), time: int = 0) -> str:
        """Make a commit that a later run knows for the bot's, as long as nobody amends it."""
        trailers = [*trailers, f"{formats.TREE_TRAILER}: {tree}"]
        return self.git.commit(tree, parents, self.commit_message(text, trailers), self.author, time)

    def commit_message(self, text: str, trailers: Sequence[str] = ()) -> str:
        """Return a commit message with its trailers, signed off if the settings ask for that."""
        if self.settings.signoff:
            trailers = [*trailers, "Signed-off-by: {} <{}>".format(*self.author)]
        return "\n".join([clean(text).strip(), "", *trailers, ""])

    def merge_commit(self, tree: str, branch: str, tip: str, head: str) -> str:
        """Merge HEAD into the bot's branch. The commit is the same each time, so an image can name it first."""
        time = max(parent.time for parent in self.git.commits([tip, head]))
        return self.commit(tree, [tip, head], f"Merge {head[:9]} into {branch}", time=time)

    def push(self, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
        """Move a branch, or with no `new` delete it, unless someone else has moved it from `old`."""
        if self.remote.name:
            self.remote.push(branch, new, old, dry_run=dry_run)
        else:
            self.git.move_branch(branch, new, old, dry_run=dry_run)

    def fetch_tip(self, branch: str) -> Commit | None:
        """Return a branch's last commit as the remote has it now, or None if it has no such branch."""
        tip = self.remote.branches(branch)[1].get(branch, "")
        self.remote.fetch(tip)
        return self.git.commits([tip])[0] if tip else None

    def set_aside(self, branch: str, tip: str) -> None:
        """Keep a person's commits on a branch of their own, before the bot's is made anew."""
        kept = formats.KEPT_BRANCH.format(branch=branch, commit=tip)
        self.push(kept, tip, "")
        progress.say(f"a person's commits that were on {branch} are kept on {kept}")

    def merge(self, ours: str, theirs: str) -> tuple[str, list[str]]:
        """Merge two commits as git does, but pins by name. Return the tree, and the paths that conflict.

        git takes changes on neighbouring lines for a conflict. So the pins that one side alone has moved are moved in
        both sides and in their ancestor, and git merges what is left.
        """
        git = self.git
        tree, conflicts = git.merge(ours, theirs)
        if not conflicts:
            return tree, []
        commits = git.merge_base(ours, theirs), ours, theirs
        try:
            moves = _pins_moved_on_one_side(*(self.ini.pin_files(commit).pins.references() for commit in commits))
            ancestor, *sides = (self._tree_with_pins(commit, moves) for commit in commits)
        except (UsageError, Refusal):  # a side's pins cannot be read or edited
            return tree, conflicts
        root = git.commit(ancestor, [], "The ancestor", self.author)
        return git.merge(*(git.commit(side, [root], "A side", self.author) for side in sides))

    def _tree_with_pins(self, commit: str, moves: dict[str, Reference]) -> str:
        files = self.ini.pin_files(commit)
        missing = {
            name: pin for name, pin in moves.items() if name in files.pins.names and files.pins.reference(name) != pin
        }
        return self.git.edit(commit, files.edits(missing))


def _pins_moved_on_one_side(
    before: dict[str, Reference], ours: dict[str, Reference], theirs: dict[str, Reference]
) -> dict[str, Reference]:
    by_us = {name: pin for name, pin in ours.items() if pin != before.get(name) == theirs.get(name)}
    by_them = {name: pin for name, pin in theirs.items() if pin != before.get(name) == ours.get(name)}
    return by_us | by_them
