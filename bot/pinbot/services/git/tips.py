"""Finds files by their ending, in a commit and in the changes that led to it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from pinbot.core.inputs.tree import SUBMODULE, SYMLINK
from pinbot.services.git.repository import Git

_NO_FILE = "000000"


class FileVersion(NamedTuple):
    """A file that a commit brought, or replaced."""

    commit: str
    time: int
    path: str
    blob: str


def local_refs(git: Git) -> dict[str, str]:
    """This clone's branches and tags, to what they name."""
    listed = git.text("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/heads", "refs/tags")
    return {words[0]: words[-1] for words in map(str.split, listed.splitlines())}


def kinds_of(git: Git, ids: Collection[str]) -> dict[str, str]:
    """Such as "commit", or "missing"."""
    answers = git.text("cat-file", "--batch-check", stdin="".join(f"{id}\n" for id in ids).encode())
    return {id: answer.split()[1] for id, answer in zip(ids, answers.splitlines(), strict=True)}


def files_at(git: Git, revision: str, ending: str, paths: Collection[str]) -> dict[str, str]:
    """Those with this ending or one of these paths, to a name under which `Git.read_all` finds each."""
    return {
        path: f"{revision}:{path}" if file.mode == SYMLINK else file.id
        for path, file in git.tree(revision).items()
        if (path.lower().endswith(ending) or path in paths) and file.mode != SUBMODULE and "\n" not in path
    }


def versions_before(git: Git, commit: str, ending: str, paths: Collection[str]) -> list[FileVersion]:
    """Likewise for both sides of each change up to a commit, on all branches that were merged."""
    flags = ("--full-history", "--diff-merges=first-parent", "--no-renames", "--raw", "--no-abbrev", "--root", "-z")
    specs = [f":(icase)*{ending}", *(f":(literal){path}" for path in paths)]
    log = git.text(
        *("--no-literal-pathspecs", "-c", "log.follow=false", "log", "--no-show-signature"),
        *(*flags, "--format=%x01%H %ct", commit, "--", *specs),
    )
    versions = []
    for record in log.split("\x01")[1:]:
        header, *fields = record.split("\0")
        id, time = header.split()
        for change, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old, new, _ = change.strip(":\n").split()
            for mode, blob in ((old_mode, old), (new_mode, new)):
                if mode not in (_NO_FILE, SYMLINK, SUBMODULE):
                    versions.append(FileVersion(id, int(time), path, blob))
    return versions


def lineage(git: Git, commit: str, path: str) -> list[tuple[str, str]]:
    """The commits that changed one file on a branch itself, oldest first, and its path in each."""
    flags = ("--follow", "--first-parent", "--diff-merges=first-parent", "--name-only", "--format=%x01%H", "-z")
    log = git.text("log", "--no-show-signature", *flags, commit, "--", path)
    records = [record.split("\0") for record in log.split("\x01")[1:]]
    return [(fields[0], fields[1].strip("\n")) for fields in reversed(records) if len(fields) > 1]
