"""The files and commits that a push would carry."""

import os
from collections.abc import Mapping, Sequence

from pinbot.services.git.repository import Git


def unmerged_commits(git: Git, commit: str, others: Sequence[str], *paths: str) -> dict[str, str]:
    """Return, by id, the header of each commit in `commit` and not in `others`. With `paths`, it must change one."""
    asked = "\n".join([commit, *(f"^{other}" for other in others)]).encode()
    listed = git.records("rev-list", "--header", "--ignore-missing", "--stdin", "--", *paths, stdin=asked)
    headers = [raw.partition("\n\n")[0] for raw in listed]
    return {header.partition("\n")[0]: header for header in headers}


def unsigned(headers: Mapping[str, str]) -> list[str]:
    """Return those of the `unmerged_commits` that have no signature."""
    return [commit for commit, header in headers.items() if "\ngpgsig" not in header]


def with_folder(git: Git, tree: str, folder: str, source: str) -> str:
    """Return the id of a tree in which one folder is as the `source` has it."""
    lines = [f"0 {file.id}\t{path}\0" for path, file in git.tree(tree, folder).items()]
    lines += [f"{file.mode} {file.id}\t{path}\0" for path, file in git.tree(source, folder).items()]
    with git.temporary_index(tree) as env:
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), env=env)
        return git.text("write-tree", env=env)
