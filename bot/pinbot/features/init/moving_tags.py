"""Finds the moving tags that a repository's scripts publish, and the tags by which they pull others' images."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.features.init.dockerfiles import CI_FILE
from pinbot.features.init.tree import WorkTree, is_aside
from pinbot.util.parallel import once_property

_SCRIPT = re.compile(r"[\w./-]+\.(?:sh|bash|mk|groovy)|(?:[\w./-]+/)?Makefile")
_PUSH = re.compile(r"(?:docker|podman|manifest|image) push|imagetools create|--push\b|push: *(?:true|\$)")
_BUILD = re.compile(r"(?:docker|podman|buildx) build\b")
_MOVING = r"(?P<tag>latest|main|master|nightly|stable|edge)(?![\w.@/-])"
_WORDS = re.compile(r"""[^\s"',=]+""")
_REFERENCE = re.compile(rf"(?P<repository>.+):{_MOVING}")
_BY_BRANCH = re.compile(r"\S:\$\{{0,2} *(?:BRANCH|BRANCH_NAME|GITHUB_REF_NAME|github\.ref_name)\b")
_SETTING = re.compile(rf"""(?i:tags?|value) *[=:] *["']?(?:\$\{{\w+:?-)?{_MOVING}""")
_TAG_KEY = re.compile(
    r"^[ \t]*(?:export +)?(?P<key>(?:[A-Z0-9]+_)*(?:IMAGE|DOCKER|CONTAINER)_(?:[A-Z0-9]+_)*TAG) *(?:\??=|:) *"
    r"""["']?(?:\$\{\w+:?-)?(?P<tag>\w[\w.-]{0,127})\}?["']?[ \t\r]*$""",
    re.MULTILINE,
)
_VARIABLE_TAG = re.compile(r"(?P<repository>.+):\$[{(]?(?P<key>\w+)[})]?")


class PushedTag(NamedTuple):
    file: str
    tag: str
    repository: Reference | None  # None where a variable hides it


class BareTag(NamedTuple):
    """As in `IMAGE_TAG=main`."""

    file: str
    key: str
    tag: str
    repositories: list[Reference | None]  # those that it is written after; None where a variable hides one

    @property
    def place(self) -> str:
        return f"{self.file}#{self.key}"


class Scripts:
    def __init__(self, work: WorkTree) -> None:
        paths = [path for path in work.paths if _SCRIPT.fullmatch(path) or CI_FILE.fullmatch(path)]
        texts = {path: work.text(path) for path in work.small(paths) if path.isprintable() and not is_aside(path)}
        self._texts = {path: re.sub(r"(?<!\S)#.*", "", text) for path, text in texts.items()}

    def published(self) -> list[PushedTag]:
        pushing = [path for path, text in self._texts.items() if _PUSH.search(text)]
        return list(dict.fromkeys(each for path in pushing for each in self._published_by(path)))

    def bare_tags(self) -> list[BareTag]:
        found = {}
        for path, text in self._pulling.items():
            for key, tag in _TAG_KEY.findall(text):
                found[path, key] = BareTag(path, key, tag, self.repositories_with(key))
        return list(found.values())

    def repositories_with(self, key: str) -> list[Reference | None]:
        """Those whose tag is this variable."""
        return list(dict.fromkeys(_repository(use["repository"]) for use in self._variable_tags if use["key"] == key))

    @once_property
    def _pulling(self) -> dict[str, str]:
        """A script that builds or pushes images sets its own tags."""
        return {path: text for path, text in self._texts.items() if not _PUSH.search(text) and not _BUILD.search(text)}

    @once_property
    def _variable_tags(self) -> list[re.Match[str]]:
        words = dict.fromkeys(word for text in self._pulling.values() for word in _WORDS.findall(text))
        return [use for word in words if (use := _VARIABLE_TAG.fullmatch(word))]

    def _published_by(self, path: str) -> Iterator[PushedTag]:
        for line in self._texts[path].splitlines():
            if re.search(r"\b(?:pull|run) +(?!docker\b)|cache-from|\b(?:image|container):", line):
                continue
            for word in _WORDS.findall(line):
                if reference := _REFERENCE.fullmatch(word):
                    yield PushedTag(path, reference["tag"], _repository(reference["repository"]))
            if setting := _SETTING.search(line):
                yield PushedTag(path, setting["tag"], None)
            if _BY_BRANCH.search(line):
                yield PushedTag(path, "main", None)


def _repository(text: str) -> Reference | None:
    try:
        return Reference(Reference.parse(f"{text}:tag").name)
    except UsageError:
        return None
