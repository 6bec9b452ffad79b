"""The files of a commit, and the folders that they imply."""

import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pinbot.core.inputs.globs import Glob, is_glob
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property

SYMLINK, SUBMODULE, FOLDER = "120000", "160000", "040000"

LINKS_IN_A_ROW = 40


class File(NamedTuple):
    mode: str  # empty for one that git does not track
    id: str  # git's hash of its content


class Resolved(NamedTuple):
    path: str
    links: list[str]  # those on the way


class Tree:
    """A commit's files. Paths start at the repository's root, which is "."."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self.files = files
        self._paths = sorted(files)

    def mode(self, path: str) -> str:
        if path in self.files:
            return self.files[path].mode
        return FOLDER if path in self._children else ""

    def exists(self, path: str) -> bool:
        return path in self.files or path in self._children

    def is_file(self, path: str) -> bool:
        return path in self.files and self.mode(path) != SUBMODULE

    def submodule_holding(self, path: str) -> str | None:
        """Return the submodule that is, or holds, a path."""
        return next((outer for outer in {path, *folders_above([path])} if self.mode(outer) == SUBMODULE), None)

    def below(self, folder: str) -> list[str]:
        return _paths_below(self._paths, folder)

    def entries_below(self, folder: str) -> list[str]:
        """Return the files below a folder, and the folders that a checkout has there: an untracked file makes none."""
        return self.below(folder) + _paths_below(self._tracked_folders, folder)

    def matching(self, pattern: str) -> list[str]:
        """Return the files that a path or glob names, and all that is below the folders that it names."""
        if pattern in self.files:
            return [pattern]
        named = [path for path, is_match in self.search(".", pattern) if is_match]
        return sorted(file for path in named for file in ([path] if path in self.files else self.below(path)))

    def search(self, start: str, pattern: str) -> Iterator[tuple[str, bool]]:
        """Yield what a path or glob names, with True; and with False, links and submodules that it may lead into.

        Nothing is listed below a folder that it names.
        """
        parts = pattern.split("/")
        for depth, part in enumerate(parts):
            if is_glob(part):
                yield from self._search_glob(start, Glob("/".join(parts[depth:])))
                return
            start = join(start, part)
            if self.mode(start) in (SYMLINK, SUBMODULE) and depth + 1 < len(parts):
                yield start, False
                return
            if not self.exists(start):
                return
        yield start, True

    def resolve(self, root: str, path: str, read_link: Callable[[str], str]) -> Resolved:
        """Follow the symbolic links in a path below `root`. As in a build, none leads out of `root`."""
        here = root
        links: list[str] = []
        remaining = path.split("/")[::-1]
        while remaining and len(links) <= LINKS_IN_A_ROW:
            part = remaining.pop()
            if part == "..":
                here = here if here == root else parent_of(here)
            elif self.mode(join(here, part)) == SYMLINK:
                links.append(join(here, part))
                target = read_link(links[-1])
                here = root if target.startswith("/") else here
                remaining += target.split("/")[::-1]
            else:
                here = join(here, part)
        return Resolved(here, links)

    def _search_glob(self, start: str, glob: Glob) -> Iterator[tuple[str, bool]]:
        pending = [(start, glob.start)]
        while pending:
            folder, outer = pending.pop()
            for name in self._children.get(folder, ()):
                path, state = join(folder, name), glob.feed(outer, name)
                if glob.matched(state):
                    yield path, True
                    continue
                inner = glob.feed(state, "/")
                if inner.is_alive and path in self._children:
                    pending.append((path, inner))
                elif inner.is_alive and self.mode(path) in (SYMLINK, SUBMODULE):
                    yield path, False

    @once_property
    def _children(self) -> dict[str, list[str]]:
        """The names of each folder's entries."""
        paths = [*self._paths, *folders_above(self._paths)]
        return {".": [], **grouped((parent_of(path), path.rpartition("/")[2]) for path in paths)}

    @once_property
    def _tracked_folders(self) -> list[str]:
        return sorted(folders_above(path for path in self._paths if self.files[path].mode))


def join(folder: str, path: str) -> str:
    if path in ("", "."):
        return folder
    return path if folder == "." else f"{folder}/{path}"


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or "."


def relative(path: str, folder: str) -> str:
    """Return a path relative to a folder above it."""
    return path if folder == "." else path[len(folder) + 1 :]


def folders_above(paths: Iterable[str]) -> set[str]:
    """Return every folder that holds one of these paths, however deep, but the root."""
    folders = {"."}
    for path in paths:
        folder = parent_of(path)
        while folder not in folders:
            folders.add(folder)
            folder = parent_of(folder)
    return folders - {"."}


def _paths_below(paths: list[str], folder: str) -> list[str]:
    if folder == ".":
        return paths
    # "0" is the character after "/".
    return paths[bisect.bisect(paths, f"{folder}/") : bisect.bisect_left(paths, f"{folder}0")]
