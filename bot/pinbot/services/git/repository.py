"""Git, through its plumbing: nothing here touches the work tree or the index."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from pinbot.core.inputs.tree import File, Tree
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.util.parallel import once_method, once_property
from pinbot.util.text import one_line

_TIMEOUT = 1800
# A user's config must not change what pinbot reads or commits. Their logins, proxies and signing keys still count.
_SETTINGS = (
    *("color.ui=never", "color.grep=never", "core.useReplaceRefs=false", f"diff.orderFile={os.devnull}"),
    *("grep.patternType=basic", "i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8"),
    *("log.follow=false", "log.showRoot=true", "merge.renames=true", "submodule.recurse=false"),
)
_OPTIONS = ("--literal-pathspecs", *(flag for setting in _SETTINGS for flag in ("-c", setting)))


class Commit(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    time: int
    message: str

    @property
    def subject(self) -> str:
        return one_line(self.message.partition("\n")[0])


class GitError(ServiceError):
    pass


class Git:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root)
        self.env: dict[str, str] = {}  # for every command

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: Sequence[int] = (0,),
        into: IO[bytes] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
        verb = next((arg for arg in args if arg != "-c" and "=" not in arg), "")
        try:
            done = subprocess.run(
                ["git", *_OPTIONS, *args],
                cwd=self.root,
                input=stdin,
                env={**environment, **self.env, **(env or {})},
                stdout=into or subprocess.PIPE,
                stderr=subprocess.PIPE,
                timeout=_TIMEOUT,
                umask=0o022,  # the modes of exported files reach the image
            )
        except FileNotFoundError:
            raise ServiceError("git is not installed", "install git 2.38 or newer") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {verb} timed out", "check the remote, and run again") from None
        if done.returncode not in ok:
            said = one_line((done.stderr + (done.stdout or b"")).decode(errors="replace"), 600)
            raise GitError(f"git {verb} failed: {said}", "check the repository and its remote, and run again")
        return done

    def text(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, ok: Sequence[int] = (0,)
    ) -> str:
        """Run a git command, and return its output without the last line break. `ok` has the exit codes to accept."""
        return os.fsdecode(self.run(*args, stdin=stdin, env=env, ok=ok).stdout).rstrip("\n")

    def records(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> list[str]:
        """Run a git command that ends each record with a NUL, as under -z, and return the records."""
        return [record for record in self.text(*args, stdin=stdin, ok=ok).split("\0") if record]

    def setting(self, key: str) -> str:
        return self.text("config", key, ok=(0, 1)).strip()

    def find(self, revision: str, kind: str = "commit") -> str | None:
        """Return the id of the object that a revision names, or None if this clone has none."""
        name = f"{revision}^{{{kind}}}"
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", name, ok=(0, 1, 128)) or None

    @once_method
    def has_commits(self) -> bool:
        """Whether the root is a repository, and its HEAD names a commit."""
        return (self.root / ".git").exists() and bool(self.find("HEAD"))

    @once_property
    def head(self) -> Commit:
        if not self.find("HEAD"):
            raise UsageError(f"{self.root} is not a git repository with a commit", "commit the INI first")
        return self.log("-1", "HEAD")[0]

    @once_property
    def remotes(self) -> list[str]:
        return self.text("remote").split()

    def commits(self, ids: Sequence[str]) -> list[Commit]:
        return self.log("--no-walk=unsorted", "--stdin", stdin="\n".join(ids).encode()) if ids else []

    def log(self, *args: str, stdin: bytes = b"") -> list[Commit]:
        listed = self.records("log", "-z", "--no-show-signature", "--format=%H%n%T%n%P%n%ct%n%B", *args, stdin=stdin)
        records = [record.split("\n", 4) for record in listed]
        return [Commit(id, tree, parents.split(), int(time), message) for id, tree, parents, time, message in records]

    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def is_ancestor(self, commit: str, of: str) -> bool:
        return self.run("merge-base", "--is-ancestor", commit, of, ok=(0, 1)).returncode == 0

    def merge_base(self, one: str, other: str) -> str:
        """Return two commits' common ancestor, or "" if they have none."""
        return self.text("merge-base", one, other, ok=(0, 1))

    def unmerged(self, commit: str, others: Iterable[str], *paths: str) -> dict[str, bool]:
        """Return, by id, whether each commit in `commit` and not in `others` is signed. `paths` narrow the list."""
        asked = "\n".join([commit, *(f"^{other}" for other in others)]).encode()
        listed = self.records("rev-list", "--header", "--ignore-missing", "--stdin", "--", *paths, stdin=asked)
        headers = [raw.partition("\n\n")[0] for raw in listed]
        return {header.partition("\n")[0]: "\ngpgsig" in header for header in headers}

    def tree(self, revision: str, *folders: str) -> dict[str, File]:
        """Return a revision's files by path: all, or those in the folders."""
        entries = (entry.partition("\t") for entry in self.records("ls-tree", "-rz", revision, "--", *folders))
        return {path: File(about[:6], about.rpartition(" ")[2]) for about, _, path in entries}

    def read(self, revision: str, path: str) -> bytes | None:
        return self.read_all([f"{revision}:{path}"])[0]

    def read_all(self, names: Sequence[str]) -> list[bytes | None]:
        """Return the contents of blobs, each named by id or as `REVISION:PATH`. None stands for a missing one."""
        output = self.run(
            "cat-file", "--batch", "--follow-symlinks", stdin=b"".join(os.fsencode(n) + b"\n" for n in names)
        ).stdout
        contents: list[bytes | None] = []
        start = 0
        for _ in names:
            end = output.index(b"\n", start)
            *kind, size = output[start:end].split(b" ")
            contents.append(output[end + 1 : end + 1 + int(size)] if kind[1:] == [b"blob"] and size.isdigit() else None)
            start = end + 1 + (int(size) + 1 if size.isdigit() else 0)
        return contents

    def uncommitted(self, *paths: str) -> list[str]:
        """Return the paths that differ from HEAD or are untracked."""
        listed = self.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *paths)
        return [entry[3:].rstrip("/") for entry in listed]

    def work_tree(self) -> Tree:
        """Return the names of the files in the work tree that git tracks, or would."""
        paths = self.records("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return Tree({path: File("", "") for path in paths if (self.root / path).is_file()})

    def files_holding(self, texts: Sequence[str]) -> list[str]:
        """Return the tracked files that contain any of these texts."""
        return self.records("grep", "-lzIF", "-f", "-", stdin="\n".join(texts).encode(), ok=(0, 1))

    def edit(self, revision: str, contents: Mapping[str, bytes]) -> str:
        """Return the id of a revision's tree with new contents for some of its files."""
        with self.temporary_index(revision) as env:
            for path, content in contents.items():
                mode = self.text("ls-tree", revision, "--", path)[:6]
                blob = self.text("hash-object", "-w", "--stdin", stdin=content)
                self.run("update-index", "--cacheinfo", mode, blob, path, env=env)
            return self.text("write-tree", env=env)

    def with_folder(self, tree: str, folder: str, source: str) -> str:
        """Return the id of a tree in which one folder is as the `source` has it."""
        lines = [f"0 {file.id}\t{path}\0" for path, file in self.tree(tree, folder).items()]
        lines += [f"{file.mode} {file.id}\t{path}\0" for path, file in self.tree(source, folder).items()]
        with self.temporary_index(tree) as env:
            self.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), env=env)
            return self.text("write-tree", env=env)

    def merge(self, ours: str, theirs: str) -> tuple[str, list[str]]:
        """Merge two commits, and return the tree's id and the paths that conflict."""
        done = self.run("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs, ok=(0, 1))
        tree, *conflicts = os.fsdecode(done.stdout).strip("\0").split("\0")
        return tree, conflicts

    def commit(
        self,
        tree: str,
        parents: Iterable[str],
        message: str,
        author: tuple[str, str],
        time: int = 0,
        *,
        sign: bool = False,
    ) -> str:
        """Make a commit that no ref names, and return its id. With a `time`, the same arguments give the same id."""
        env = {f"GIT_{role}_NAME": author[0] for role in ("AUTHOR", "COMMITTER")}
        env |= {f"GIT_{role}_EMAIL": author[1] for role in ("AUTHOR", "COMMITTER")}
        if time:
            env |= {f"GIT_{role}_DATE": f"@{time} +0000" for role in ("AUTHOR", "COMMITTER")}
        flags = [flag for parent in parents for flag in ("-p", parent)]
        if sign:
            flags.append("--gpg-sign")
        return self.text("commit-tree", tree, *flags, stdin=message.encode(errors="replace"), env=env)

    def move_branch(self, branch: str, new: str, old: str, *, dry_run: bool = False) -> None:
        """Move a local branch, or with no `new` delete it, if it is still at `old` and not checked out."""
        ref = f"refs/heads/{branch}"
        if f"branch {ref}" in self.text("worktree", "list", "--porcelain").splitlines():
            raise Refusal(f"{branch} is checked out, so pinbot cannot move it", "switch to another branch first")
        if not dry_run:
            self.run("update-ref", *((ref, new, old) if new else ("-d", ref, old)))

    @contextmanager
    def temporary_index(self, revision: str) -> Iterator[dict[str, str]]:
        """Yield the environment in which git has an index of that tree, and leaves the user's alone."""
        with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
            env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            self.run("read-tree", "--no-sparse-checkout", revision, env=env)
            yield env
