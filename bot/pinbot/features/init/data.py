"""Searches a repository's data files for the values of build arguments, and for a list of its images."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pinbot.core.data.document import DataError, Value
from pinbot.core.data.files import DataFiles
from pinbot.features.init.dockerfiles import image_name
from pinbot.features.init.tree import WorkTree, is_aside
from pinbot.util.text import common_start

# Hidden files and folders hold other tools' settings, and an untracked .env may hold secrets.
_DATA_FILE = re.compile(r"(?:\w[\w.-]*/){0,3}\w[\w.-]*\.(?:json|ya?ml|toml|env)")
_PLAIN_KEY = re.compile(r"[\w./ -]+")  # an INI can hold a query of these

Steps = tuple[str | int, ...]


class FileValue(NamedTuple):
    """A key of a data file."""

    path: str
    steps: Steps
    value: Value

    def use(self, *more: str | int) -> str:
        return f"{{file:{self.path}#{_query((*self.steps, *more))}}}"


class ListedImage(NamedTuple):
    """An image in a file that lists them."""

    name: str
    dockerfile: str
    arguments: FileValue | None


class Data:
    def __init__(self, work: WorkTree) -> None:
        paths = [path for path in work.paths if _DATA_FILE.fullmatch(path) and not is_aside(path)]
        self._texts = {path: work.text(path) for path in work.small(paths)}
        self._files = DataFiles(work.read)

    def values_of(self, argument: str) -> list[FileValue]:
        """The keys of that name that are least deep. A word such as `version` must also match in case."""
        spellings = {argument, argument.lower()} if "_" in argument else {argument}
        paths = [path for path, text in self._texts.items() if any(each in text for each in spellings)]
        found = [
            FileValue(path, steps, value)
            for path in paths
            for steps, value in _walk(self._document(path), ())
            if steps[-1] in spellings and _is_usable(value)
        ]
        least = min((len(each.steps) for each in found), default=0)
        return [each for each in found if len(each.steps) == least]

    def keys_holding_image(self, text: str) -> list[FileValue]:
        """A number may be in a file by chance, but an image with its tag is not."""
        if not re.fullmatch(r"[\w./:-]+:[\w.-]+", text):
            return []
        paths = [path for path, whole in self._texts.items() if text in whole]
        walked = [FileValue(path, steps, value) for path in paths for steps, value in _walk(self._document(path), ())]
        return [each for each in walked if each.value == text]

    def listed_images(self, dockerfiles: Mapping[str, str]) -> list[ListedImage]:
        """From a file with an entry for each image, which names its Dockerfile and may hold its `build_args`.

        `dockerfiles` has the name of an image for each path.
        """
        known = {path: path for path in dockerfiles}
        names = list(dockerfiles.values())
        known |= {name: path for path, name in dockerfiles.items() if names.count(name) == 1}
        for path, text in self._texts.items():
            listed = list(self._listed_in(path, known)) if re.search(r"(?i)build.?arg", text) else []
            is_unambiguous = len({each.name for each in listed}) == len(listed)
            if is_unambiguous and len({each.dockerfile for each in listed}) > 1:
                return listed
        return []

    def _listed_in(self, path: str, known: Mapping[str, str]) -> Iterator[ListedImage]:
        document = self._document(path)
        entries = {key: each for key, each in _children(document) if isinstance(key, str) and isinstance(each, dict)}
        dockerfiles = {}
        for key, entry in entries.items():
            named = {known[value] for value in entry.values() if isinstance(value, str) and value in known}
            if len(named) == 1 and _PLAIN_KEY.fullmatch(key):
                dockerfiles[key] = named.pop()

        # What all the keys start with, as in `acme-ci.gpu`, is no part of a name.
        prefix = re.sub(r"[^./]*$", "", common_start(dockerfiles))
        for key, dockerfile in dockerfiles.items():
            arguments = [
                FileValue(path, (key, field), value)
                for field, value in entries[key].items()
                if re.fullmatch(r"(?i)(?:build.?)?args", field) and isinstance(value, dict) and value
            ]
            yield ListedImage(image_name(key.removeprefix(prefix)), dockerfile, next(iter(arguments), None))

    def _document(self, path: str) -> Value:
        try:
            return self._files.document(path)
        except DataError:  # such as a template, which no recipe could read either
            return {}


def _children(value: Value) -> list[tuple[str | int, Value]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def _walk(value: Value, steps: Steps) -> Iterator[tuple[Steps, Value]]:
    for step, child in _children(value):
        if isinstance(step, int) or _PLAIN_KEY.fullmatch(step):
            yield (*steps, step), child
            yield from _walk(child, (*steps, step))


def _is_usable(value: Value) -> bool:
    """One value, or a list of them. Braces are some other tool's placeholder."""
    items = value if isinstance(value, list) else [value]
    return bool(items) and all(isinstance(each, str) and re.fullmatch(r"[^{}$\n]+", each) for each in items)


def _query(steps: Steps) -> str:
    def spelled(step: str | int) -> str:
        if isinstance(step, int):
            return f"[{step}]"
        return f".{step}" if re.fullmatch(r"[A-Za-z_]\w*", step, re.ASCII) else f".{json.dumps(step)}"

    return "".join(map(spelled, steps)).removeprefix(".")
