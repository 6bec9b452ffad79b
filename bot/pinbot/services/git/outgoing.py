"""The files and commits that a push would carry."""

from __future__ import annotations

import os
from collections.abc import Sequence

from pinbot.services.git.repository import Git


def entries(git: Git, tree: str, *arguments: str) -> list[dict[str, str]]:
    """Return what `git ls-tree` lists, under the names that GitHub's API has for it."""
    lines = [line.partition("\t") for line in git.text("ls-tree", "-z", tree, *arguments).split("\0") if line]
    return [dict(zip(("mode", "type", "sha", "path"), (*about.split(), path), strict=True)) for about, _, path in lines]


def files_not_in(git: Git, commit: str, folder: str, others: Sequence[str]) -> list[str]:
    """Return a commit's files in a folder that none of the other commits has with the same contents."""

    def is_held(file: dict[str, str]) -> bool:
        asked = b"".join(os.fsencode(f"{other}:{file['path']}\n") for other in others)
        return file["sha"] in git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()

    if commit in others:
        return []
    return [file["path"] for file in entries(git, commit, "-r", "--", folder) if not is_held(file)]


def absent(git: Git, commit: str, others: Sequence[str]) -> dict[str, str]:
    """Return the header of each commit that leads to this one, and to none of the others that this clone has."""
    asked = "\n".join([commit, *(f"^{other}" for other in others)]).encode()
    listed = git.text("rev-list", "--header", "--ignore-missing", "--stdin", stdin=asked)
    headers = [raw.partition("\n\n")[0] for raw in listed.split("\0") if raw]
    return {header.partition("\n")[0]: header for header in headers}


def unsigned(git: Git, commit: str, others: Sequence[str]) -> list[str]:
    """Return those of the `absent` commits that have no signature."""
    return [found for found, header in absent(git, commit, others).items() if "\ngpgsig" not in header]


def with_folder(git: Git, tree: str, folder: str, source: str) -> str:
    """Return the id of a tree in which one folder is as the `source` has it."""
    lines = [f"0 {file['sha']}\t{file['path']}\0" for file in entries(git, tree, "-r", "--", folder)]
    lines += [f"{file['mode']} {file['sha']}\t{file['path']}\0" for file in entries(git, source, "-r", "--", folder)]
    with git.temporary_index(tree) as env:
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), env=env)
        return git.text("write-tree", env=env)
