"""Reads the data files that recipes take values from, in the work tree or in a tree of git."""

import glob
import os
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.data.bake import BakeCall, Baker, Printed
from pinbot.core.data.document import DataError
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.errors import suggest
from pinbot.services.git.repository import Git
from pinbot.util import limits


def config_in_work_tree(git: Git, ini: Ini) -> Config:
    """Return what an INI says, with the files that are on disk."""

    def has(path: str) -> bool:
        """A file that only HEAD has counts, so that it is missed, and the recipes are not taken for HEAD's."""
        return bool(git.records("ls-files", "-z", "-co", "--exclude-standard", "--", f":(literal){path}")) or (
            git.has_commits() and git.read(git.head.id, path) is not None
        )

    return Config(ini, os.environ, read=partial(from_work_tree, git), baker=Baker(has, _run_bake))


def config_in_tree(
    git: Git, revision: str, ini: Ini, pins: Pins | None = None, uncommitted: Collection[str] = ()
) -> Config:
    """Return what an INI says, with a revision's files. `uncommitted` paths are read from disk."""
    read = partial(from_tree, git, revision, uncommitted=uncommitted)
    return Config(ini, os.environ, pins, read, baker_of(git, revision, uncommitted))


def baker_of(git: Git, revision: str, uncommitted: Collection[str] = ()) -> Baker:
    def has(path: str) -> bool:
        return (git.root / path).is_file() if path in uncommitted else git.read(revision, path) is not None

    return Baker(has, _run_bake)


def _run_bake(call: BakeCall, files: Mapping[str, bytes]) -> Printed:
    from pinbot.services.docker.bake import print_targets  # few projects need it loaded

    return print_targets(call, files)


def from_work_tree(git: Git, path: str) -> bytes:
    """Return a data file's content on disk, up to just over the limit on its size."""
    target = _link_target(git, path)
    if target.split("/")[0] in ("..", ".git"):
        raise DataError("is a link that leaves the repository's files", "commit the file itself")
    file = git.root / target
    if not os.path.isfile(file):
        raise _missing_file_error(path, glob.glob(os.path.join(os.path.dirname(path), "*"), root_dir=git.root))
    try:
        with file.open("rb") as opened:
            return opened.read(limits.DATA_BYTES + 1)
    except OSError as error:
        raise DataError(f"cannot be read: {str(error.strerror).lower()}", "check its permissions") from None


def from_tree(git: Git, revision: str, path: str, uncommitted: Collection[str] = ()) -> bytes:
    """Return a data file's content in a revision, or on disk if it is among the `uncommitted` paths."""
    if path in uncommitted or _link_target(git, path) in uncommitted:
        return from_work_tree(git, path)
    content = git.read(revision, path)
    if content is None:
        raise _missing_file_error(path, git.tree(revision))
    return content


def not_committed(git: Git, paths: list[str]) -> list[str]:
    """Return the paths that HEAD lacks, or else those with changes. `git status` alone would miss ignored ones."""
    if not paths:
        return []
    targets = [_link_target(git, path) for path in paths]
    committed = git.read_all([f"{git.head.id}:{path}" for path in paths])
    absent = [path for path, content in zip(paths, committed, strict=True) if content is None]
    return absent or git.uncommitted(*paths, *targets)


def _link_target(git: Git, path: str) -> str:
    """Return where the work tree's links lead a path, from the root."""
    return os.path.relpath(os.path.realpath(git.root / path), os.path.realpath(git.root))


def _missing_file_error(path: str, files: Iterable[str]) -> DataError:
    ending = os.path.splitext(path)[1]
    alike = [file for file in files if os.path.splitext(file)[1][:2] == ending[:2]]
    hint = f"; {suggest(path, alike)}" if alike else ""
    return DataError("is not a file of the repository", f"paths start at the repository's root{hint}")
