"""The user's checkout: capturing its files as a tree, and moving its branch on by one commit."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pinbot.core import formats
from pinbot.errors import Refusal
from pinbot.services.git.repository import Git, GitError

_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
# A split index would be written into the repository. The objects last too short a time to be worth packing.
_SETTINGS = ("-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.looseCompression=0")


@contextmanager
def captured(git: Git) -> Iterator[tuple[Git, str]]:
    """Yield the id of the tree that `git add --all` would give. `git` can read it until the block ends.

    The repository stays as it was.
    """
    paths = git.text("rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "index")
    objects, index = map(Path, paths.splitlines())
    with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
        new_objects, new_index = Path(folder, "objects"), Path(folder, "index")
        (new_objects / "info").mkdir(parents=True)
        (new_objects / "info" / "alternates").write_text(f"{objects}\n")
        if index.exists():
            shutil.copy2(index, new_index)  # with it, git reads only the files that changed
        scratch = Git(git.root)
        scratch.env = git.env | {"GIT_OBJECT_DIRECTORY": str(new_objects), "GIT_INDEX_FILE": str(new_index)}
        scratch.run(*_SETTINGS, "add", "--all")
        tree = scratch.text(*_SETTINGS, "write-tree")

        git.env[_ALTERNATES] = str(new_objects)
        try:
            yield scratch, tree
        finally:
            del git.env[_ALTERNATES]


def advance(git: Git, commit: str) -> None:
    """Fast-forward the checkout to a child of HEAD. A ref notes it meanwhile, so that `resume` can finish."""
    git.run("update-ref", formats.PENDING_REF, commit)
    _move_head(git, commit)


def resume(git: Git) -> None:
    """Finish an `advance` that a killed run left half done, if there is one."""
    commit = git.find(formats.PENDING_REF)
    if not commit:
        return
    if git.find(f"{commit}^") == git.find("HEAD"):
        _move_head(git, commit)
    else:
        git.run("update-ref", "-d", formats.PENDING_REF)


def is_merging(git: Git) -> bool:
    return any(git.find(name) for name in ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"))


def changed_paths(git: Git, commit: str) -> list[str]:
    """Return the paths that a commit changes from its first parent."""
    return git.records("diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit)


def _move_head(git: Git, commit: str) -> None:
    parent = git.text("rev-parse", f"{commit}^")
    _stage_what_is_written(git, commit)
    git.run("update-index", "-q", "--refresh", ok=(0, 1))
    try:
        # As in a fast-forward: only the files that differ are written, and never over a change.
        git.run("read-tree", "-m", "-u", parent, commit)
    except GitError as error:
        if "index.lock" in error.message:
            raise
        git.run("update-ref", "-d", formats.PENDING_REF)
        help = "commit or stash that change, and run again; what was built and validated is kept"
        raise Refusal(f"the pins cannot be written to the work tree: {error.message}", help) from None
    git.run("update-ref", "-m", "pinbot: commit the pins", "HEAD", commit, parent)
    git.run("update-ref", "-d", formats.PENDING_REF)


def _stage_what_is_written(git: Git, commit: str) -> None:
    """Stage the commit's files that a killed run has written. They would look like a person's changes."""
    for path in changed_paths(git, commit):
        if not os.path.isfile(git.root / path):
            continue
        if git.text("hash-object", "--", path) == git.text("rev-parse", f"{commit}:{path}"):
            git.run("update-index", "--", path)
