"""Finds INI files, in a commit and in the changes that led to it."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pinbot.core.inputs.tree import SUBMODULE, SYMLINK
from pinbot.services.git.repository import Git

_NO_FILE = "000000"
_FILES_AT_ONCE = 25


class FileVersion(NamedTuple):
    """A file that a commit brought, or replaced."""

    commit: str
    tip: str  # one that has the commit
    time: int
    path: str
    blob: str
    is_deleted: bool


def local_refs(git: Git) -> dict[str, str]:
    """Return the commit of each of this clone's branches and tags."""
    listed = git.text("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/heads", "refs/tags")
    return {words[0]: words[-1] for words in map(str.split, listed.splitlines())}


def work_trees(git: Git) -> dict[Path, str]:
    """Return the HEAD of each of this clone's work trees."""
    listed = re.findall(r"worktree ([^\0]+)\0HEAD (\w+)", git.text("worktree", "list", "--porcelain", "-z"))
    return {Path(path): head for path, head in listed if head.strip("0")}


def uncommitted_files(git: Git, paths: Collection[str]) -> list[tuple[str, bytes]]:
    """Return the paths and contents of the INI files and these paths, in the index and then on disk."""
    found = [path for path in git.work_tree().files if _is_wanted(path, paths)]
    staged = [path for path in git.records("ls-files", "-z") if _is_wanted(path, paths)]
    contents = zip(staged, git.read_all([f":0:{path}" for path in staged]), strict=True)
    return [
        *((path, data or b"") for path, data in contents),
        *((path, (git.root / path).read_bytes()) for path in found),
    ]


def files_matching(git: Git, commit: str, pattern: str) -> list[str]:
    """Return a commit's files that match a regex, in any letter case, each as `COMMIT:PATH`."""
    return [name for name in git.records("grep", "-lzIiE", pattern, commit, ok=(0, 1)) if "\n" not in name]


def read_each(git: Git, names: Sequence[str]) -> Iterator[bytes | None]:
    """Yield what `Git.read_all` returns, holding only a few files at once."""
    for start in range(0, len(names), _FILES_AT_ONCE):
        yield from git.read_all(names[start : start + _FILES_AT_ONCE])


def kinds_of(git: Git, ids: Collection[str]) -> dict[str, str]:
    """Return the type of each object, such as "commit", or "missing"."""
    answers = git.text("cat-file", "--batch-check", stdin="".join(f"{id}\n" for id in ids).encode())
    return {id: answer.split()[1] for id, answer in zip(ids, answers.splitlines(), strict=True)}


def files_at(git: Git, revision: str, paths: Collection[str]) -> dict[str, str]:
    """Return a revision's INI files and these paths, each with a name that `Git.read_all` takes."""
    return {
        path: f"{revision}:{path}" if file.mode == SYMLINK else file.id
        for path, file in git.tree(revision).items()
        if _is_wanted(path, paths) and file.mode != SUBMODULE
    }


def _is_wanted(path: str, paths: Collection[str]) -> bool:
    return (path.lower().endswith(".ini") or path in paths) and "\n" not in path


def versions_before(git: Git, tips: Collection[str], paths: Collection[str]) -> list[FileVersion]:
    """Return the INI files and these paths on both sides of every change that led to the tips."""
    flags = ("--full-history", "--diff-merges=first-parent", "--no-renames", "--raw", "--no-abbrev", "--root", "-z")
    specs = [":(icase)*.ini", *(f":(literal){path}" for path in paths)]
    command = ("--no-literal-pathspecs", "log", "--no-show-signature", "--stdin", "--format=%x01%H %S %ct")
    log = git.text(*command, *flags, "--", *specs, stdin="\n".join(tips).encode())
    versions = []
    for record in log.split("\x01")[1:]:
        header, *fields = record.split("\0")
        id, tip, time = header.split()
        for change, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old, new, _ = change.strip(":\n").split()
            for mode, blob in ((old_mode, old), (new_mode, new)):
                if mode not in (_NO_FILE, SYMLINK, SUBMODULE):
                    versions.append(FileVersion(id, tip, int(time), path, blob, new_mode == _NO_FILE))
    return versions


def lineage(git: Git, commit: str, path: str, limit: int = -1) -> list[tuple[str, str]]:
    """Return the last commits that changed a file on a branch itself, oldest first, with its path in each."""
    flags = ("--follow", "--first-parent", "--diff-merges=first-parent", "--name-only", "--format=%x01%H", "-z")
    log = git.text("log", "--no-show-signature", f"--max-count={limit}", *flags, commit, "--", path)
    records = [record.split("\0") for record in log.split("\x01")[1:]]
    return [(fields[0], fields[1].strip("\n")) for fields in reversed(records) if len(fields) > 1]
