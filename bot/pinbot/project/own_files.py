"""The project's own files in the work tree, and the images that its scripts pull."""

import posixpath
import re
from collections.abc import Iterable

from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.repository import Git
from pinbot.util.parallel import once_property

CI_FILE = re.compile(
    r"\.(?:github/workflows|circleci|buildkite|gitlab)/.*|\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile"
)
PUSH_COMMAND = re.compile(r"(?:docker|podman|manifest|image) push|imagetools create|--push\b|push: *(?:true|\$)")
SCRIPT_WORD = re.compile(r"""[^\s"',=]+""")

_HAND_WRITTEN_BYTES = 200_000
_SCRIPT = re.compile(r"[\w./-]+\.(?:sh|bash|mk|groovy)|(?:[\w./-]+/)?Makefile")
_BUILD_COMMAND = re.compile(r"(?:docker|podman|buildx) build\b")
_VARIABLE_TAG = re.compile(r"(?P<repository>.+):\$[{(]?(?P<key>\w+)[})]?")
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

    @once_property
    def scripts(self) -> dict[str, str]:
        """The text of each script and CI file, without its comments."""
        paths = [path for path in self.paths if _SCRIPT.fullmatch(path) or CI_FILE.fullmatch(path)]
        texts = self.small_texts(path for path in paths if path.isprintable() and not is_auxiliary(path))
        return {path: re.sub(r"(?<!\S)#.*", "", text) for path, text in texts.items()}

    @once_property
    def pulling_scripts(self) -> dict[str, str]:
        """The scripts that neither build nor push images, and so take their tags from elsewhere."""
        scripts = self.scripts.items()
        return {
            path: text for path, text in scripts if not PUSH_COMMAND.search(text) and not _BUILD_COMMAND.search(text)
        }

    def repositories_tagged_by(self, variable: str) -> list[Reference | None]:
        """Return each repository that a script pulls as `REPOSITORY:$variable`; None where a variable hides it."""
        uses = [use for use in self._variable_tags if use["key"] == variable]
        return list(dict.fromkeys(parse_repository(use["repository"]) for use in uses))

    @once_property
    def _variable_tags(self) -> list[re.Match[str]]:
        words = dict.fromkeys(word for text in self.pulling_scripts.values() for word in SCRIPT_WORD.findall(text))
        return [use for word in words if (use := _VARIABLE_TAG.fullmatch(word))]


def is_auxiliary(path: str) -> bool:
    """Return whether a file belongs to the tests, the examples, the docs or another project's code."""
    folder, file = posixpath.split(path)
    return any(map(_AUXILIARY_FOLDER.fullmatch, folder.split("/"))) or bool(_TEST_FILE.fullmatch(file))


def parse_repository(text: str) -> Reference | None:
    """Return the repository that a script's word names, or None if it is no name, as with a variable in it."""
    try:
        return Reference(Reference.parse(f"{text}:tag").name)
    except UsageError:
        return None
