"""Makes a tree of the files as they are on disk, and leaves the repository as it was."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pinbot.services.git.repository import Git

_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
# A split index would be written into the repository. The objects last too short a time to be worth packing.
_SETTINGS = ("-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.looseCompression=0")


@contextmanager
def captured(git: Git) -> Iterator[tuple[Git, str]]:
    """Yield the id of the tree that `git add --all` would give. `git` can read it until the block ends."""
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
