"""The project's own files in the work tree."""

import posixpath
import re
from collections.abc import Iterable

from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.repository import Git

CI_FILE = re.compile(
    r"\.(?:github/workflows|circleci|buildkite|gitlab)/.*|\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile"
)

_HAND_WRITTEN_BYTES = 200_000
_AUXILIARY_FOLDER = re.compile(
    r"tests?|testdata|testing|__tests__|fixtures?|spec|e2e|examples?|samples?|demos?|tutorials?|docs?"
    r"|vendor|external|(?:3rd|third)[_-]?party|node_modules",
    re.IGNORECASE,
)
_TEST_FILE = re.compile(r"test_.*|.*[._](?:test|spec)\.\w+")


class OwnFiles:
    """The work tree, without the INI and without folders that have an INI of their own, such as a copy of pinbot."""

    def __init__(self, location: Location) -> None:
        location.require_repository()
        self.git = Git(location.root)
        self.tree = self.git.work_tree()
        paths = [path for path in sorted(self.tree.files) if path != location.in_repository]
        others = tuple(path.removesuffix(USUAL_PATHS[0]) for path in paths if path.endswith(f"/{USUAL_PATHS[0]}"))
        self.paths = [path for path in paths if not path.startswith(others)]

    def read(self, path: str) -> bytes:
        return (self.git.root / path).read_bytes()

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "surrogateescape")

    def small_texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the text of each file that is small enough to be written by hand."""
        return {path: self.text(path) for path in paths if (self.git.root / path).stat().st_size <= _HAND_WRITTEN_BYTES}


def is_auxiliary(path: str) -> bool:
    """Return whether a file belongs to the tests, the examples, the docs or another project's code."""
    folder, file = posixpath.split(path)
    return any(map(_AUXILIARY_FOLDER.fullmatch, folder.split("/"))) or bool(_TEST_FILE.fullmatch(file))
