"""The files and commits that a push would carry."""

import os
from collections.abc import Sequence

from pinbot.services.git.repository import Git


def files_not_in(git: Git, commit: str, folder: str, others: Sequence[str]) -> list[str]:
    """Return a commit's files in a folder that none of the other commits has with the same contents."""

    def is_held(path: str, blob: str) -> bool:
        asked = b"".join(os.fsencode(f"{other}:{path}\n") for other in others)
        return blob in git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()

    if commit in others:
        return []
    return [path for path, file in git.tree(commit, folder).items() if not is_held(path, file.id)]


def unmerged_commits(git: Git, commit: str, others: Sequence[str]) -> dict[str, str]:
    """Return, by id, the header of each commit in the history of `commit` and in that of none of the `others`."""
    asked = "\n".join([commit, *(f"^{other}" for other in others)]).encode()
    listed = git.records("rev-list", "--header", "--ignore-missing", "--stdin", stdin=asked)
    headers = [raw.partition("\n\n")[0] for raw in listed]
    return {header.partition("\n")[0]: header for header in headers}


def unsigned(git: Git, commit: str, others: Sequence[str]) -> list[str]:
    """Return those of the `unmerged_commits` commits that have no signature."""
    return [found for found, header in unmerged_commits(git, commit, others).items() if "\ngpgsig" not in header]


def with_folder(git: Git, tree: str, folder: str, source: str) -> str:
    """Return the id of a tree in which one folder is as the `source` has it."""
    lines = [f"0 {file.id}\t{path}\0" for path, file in git.tree(tree, folder).items()]
    lines += [f"{file.mode} {file.id}\t{path}\0" for path, file in git.tree(source, folder).items()]
    with git.temporary_index(tree) as env:
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), env=env)
        return git.text("write-tree", env=env)
