"""The work tree as `init` sees it: the project's own files, and those that only show or test something."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.repository import Git

_SIDE_FOLDER = re.compile(
    r"tests?|testdata|testing|__tests__|fixtures?|spec|e2e|examples?|samples?|demos?|tutorials?|docs?"
    r"|vendor|external|(?:3rd|third)[_-]?party|node_modules",
    re.IGNORECASE,
)
_TEST_FILE = re.compile(r"test_.*|.*[._](?:test|spec)\.\w+")


class WorkTree:
    def __init__(self, location: Location) -> None:
        location.require_repository()
        self.git = Git(location.root)
        self.tree = self.git.work_tree()
        # A folder with an INI of its own is another project, such as a copy of pinbot.
        inis = [path for path in self.tree.files if path.endswith(f"/{USUAL_PATHS[0]}")]
        others = tuple(ini.removesuffix(USUAL_PATHS[0]) for ini in inis if ini != location.in_repository)
        self.paths = [
            path for path in sorted(self.tree.files) if path != location.in_repository and not path.startswith(others)
        ]

    def read(self, path: str) -> bytes:
        return (self.git.root / path).read_bytes()

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "surrogateescape")

    def small(self, paths: Iterable[str], most: int = 200_000) -> list[str]:
        """What people write by hand is small."""
        return [path for path in paths if (self.git.root / path).stat().st_size <= most]


def is_aside(path: str) -> bool:
    """Whether a file belongs to the tests, the examples, the docs or another project's code."""
    folder, file = posixpath.split(path)
    return any(map(_SIDE_FOLDER.fullmatch, folder.split("/"))) or bool(_TEST_FILE.fullmatch(file))
