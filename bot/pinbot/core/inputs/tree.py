"""The files of a commit, and which of them a build reads."""

from __future__ import annotations

import bisect
import posixpath
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pinbot.core.inputs.dockerfile import ContextPath
from pinbot.core.inputs.globs import Dockerignore, covering, is_glob
from pinbot.errors import Refusal

SYMLINK, SUBMODULE = "120000", "160000"


class File(NamedTuple):
    mode: str
    id: str  # git's hash of its content


class Tree:
    def __init__(self, files: Mapping[str, File]) -> None:
        self.files = files
        self._paths = sorted(files)

    def below(self, folder: str) -> list[str]:
        if folder == ".":
            return self._paths
        # "0" is the character after "/".
        return self._paths[bisect.bisect(self._paths, f"{folder}/") : bisect.bisect_left(self._paths, f"{folder}0")]

    def matching(self, pattern: str) -> list[str]:
        """The files that a path or glob names, and all that is below the folders that it names."""
        if pattern in self.files:
            return [pattern]
        parts = pattern.split("/")
        fixed = next((index for index, part in enumerate(parts) if is_glob(part)), len(parts))
        candidates = self.below("/".join(parts[:fixed]) or ".")
        return candidates if fixed == len(parts) else list(filter(covering(pattern).match, candidates))

    def context_files(self, context: str, sources: Iterable[ContextPath], ignore: Dockerignore) -> list[str]:
        """The paths, from the repository's root, that a Dockerfile's sources reach."""
        prefix = "" if context == "." else f"{context}/"
        reached: set[str] = set()
        for source in sources:
            # A source cannot climb out of the context: its ".." stops there.
            pattern = posixpath.normpath(prefix + posixpath.normpath(f"/{source.pattern}").lstrip("/"))
            paths = self._reach(pattern, context)
            kept = [path for path in paths if not ignore.ignores(path.removeprefix(prefix))]
            if not kept and not is_glob(pattern) and pattern != context:
                raise Refusal(
                    f"'{source.pattern}' is {'in .dockerignore' if paths else 'not in the repository'}",
                    f"builds see only committed files below the recipe's context, which is '{context}'",
                    source.place,
                )
            reached.update(kept)
        return sorted(reached)

    def _reach(self, pattern: str, context: str) -> list[str]:
        parts = pattern.split("/")
        above = ["/".join(parts[:depth]) for depth in range(1, len(parts))]
        paths = [path for path in above if path in self.files] or self.matching(pattern)
        # COPY follows a link that its source names or passes through, to anywhere in the context.
        if any(self.files[path].mode == SYMLINK and path.count("/") < len(parts) for path in paths):
            return self.below(context) if pattern != context else paths
        return paths
