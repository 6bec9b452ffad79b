"""Searches a repository's data files for the values of build arguments, and for lists of its images and pins."""

import json
import re
from collections.abc import Iterator, Mapping
from posixpath import commonprefix
from typing import NamedTuple

from pinbot.core.data.document import DataError, Value
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.features.init.dockerfiles import image_name, stem
from pinbot.features.init.files import OwnFiles, is_auxiliary
from pinbot.features.init.notes import Notes
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few

# Hidden files and folders hold other tools' settings, and an untracked .env may hold secrets.
_DATA_FILE = re.compile(r"(?:\w[\w.-]*/){0,3}\w[\w.-]*\.(?:json|ya?ml|toml|env)")
_PLAIN_KEY = re.compile(r"[\w./ -]+")  # an INI can hold a query of these
_REPOSITORY = re.compile(r"[\w./-]+(?::\d+/[\w./-]+)?")  # its host may have a port
_PIN_LINE = re.compile(r"""["']?(?P<key>[\w./:-]+?)["']?:\s+["']?(?P<value>[\w./:@-]+)["']?""")


class DataKey(NamedTuple):
    """A key of a data file, with its value."""

    path: str
    steps: tuple[str | int, ...]  # the keys and indexes that lead to it
    value: Value

    @property
    def names(self) -> tuple[str, ...]:
        """Its steps without the indexes."""
        return tuple(step for step in self.steps if isinstance(step, str))

    def placeholder(self, *more_steps: int) -> str:
        """Return the `{file:PATH#QUERY}` by which an INI reads it."""
        query = "".join(map(_query_step, (*self.steps, *more_steps))).removeprefix(".")
        return f"{{file:{self.path}#{query}}}"


class NewImage(NamedTuple):
    name: str
    dockerfile: str
    arguments: DataKey | None = None  # its `build_args`, in a file that lists the images


class ListedPin(NamedTuple):
    file: str
    name: str  # that the file suggests for the image
    pin: Reference


class DataSearch:
    def __init__(self, files: OwnFiles) -> None:
        self._texts = files.small_texts(
            path for path in files.paths if _DATA_FILE.fullmatch(path) and not is_auxiliary(path)
        )
        self._files = DataFiles(files.read)

    def keys_named(self, argument: str) -> list[DataKey]:
        """Return the least deep keys of a build argument's name. A word such as `version` must also match in case."""
        spellings = {argument, argument.lower()} if "_" in argument else {argument}
        paths = [path for path, text in self._texts.items() if any(word in text for word in spellings)]
        documents = [DataKey(path, (), self._document_or_empty(path)) for path in paths]
        named = [key for document in documents for key in _keys_below(document) if key.steps[-1] in spellings]
        keys = [key for key in named if _is_argument_value(key.value)]
        least = min((len(key.steps) for key in keys), default=0)
        return [key for key in keys if len(key.steps) == least]

    def listed_images(self, dockerfiles: Mapping[str, str]) -> list[NewImage]:
        """Return the images of a file that has an entry for each, with its Dockerfile and perhaps its `build_args`.

        `dockerfiles` has the name of an image for each path.
        """
        known = {path: path for path in dockerfiles}
        names = list(dockerfiles.values())
        known |= {name: path for path, name in dockerfiles.items() if names.count(name) == 1}
        for path, text in self._texts.items():
            listed = list(self._images_in(path, known)) if re.search(r"(?i)build.?arg", text) else []
            is_unambiguous = len({image.name for image in listed}) == len(listed)
            if is_unambiguous and len({image.dockerfile for image in listed}) > 1:
                return listed
        return []

    def _images_in(self, path: str, known: Mapping[str, str]) -> Iterator[NewImage]:
        """Yield an image for each entry of a file that names one of the `known` Dockerfiles."""
        children = _children(self._document_or_empty(path))
        entries = {key: entry for key, entry in children if isinstance(key, str) and isinstance(entry, dict)}
        dockerfiles = {}
        for key, entry in entries.items():
            named = {known[value] for value in entry.values() if isinstance(value, str) and value in known}
            if len(named) == 1 and _PLAIN_KEY.fullmatch(key):
                dockerfiles[key] = named.pop()

        # What all the keys start with, as in `acme-ci.gpu`, is no part of a name.
        prefix = re.sub(r"[^./]*$", "", commonprefix(list(dockerfiles)))
        for key, dockerfile in dockerfiles.items():
            arguments = (
                DataKey(path, (key, field), value)
                for field, value in entries[key].items()
                if re.fullmatch(r"(?i)(?:build.?)?args", field) and isinstance(value, dict) and value
            )
            yield NewImage(image_name(key.removeprefix(prefix)), dockerfile, next(arguments, None))

    def _document_or_empty(self, path: str) -> Value:
        try:
            return self._files.document(path)
        except DataError:  # such as a template, which no recipe could read either
            return {}


def pins_in_yaml(files: OwnFiles, dockerfiles: Mapping[str, str], notes: Notes) -> dict[str, ListedPin]:
    """Return the pin of each image that has one in a YAML list of pins. `dockerfiles` has each image's path."""
    paths = [path for path in files.paths if re.fullmatch(r"[\w./-]+\.ya?ml", path) and not is_auxiliary(path)]
    base_images = {word for path in dockerfiles.values() for word in _REPOSITORY.findall(files.text(path))}
    listed = [entry for path, text in files.small_texts(paths).items() for entry in _parse_pin_list(path, text)]
    own = [entry for entry in listed if entry.pin.name not in base_images]

    fitting = {name: [entry for entry in own if stem(entry.name) == stem(name)] for name in dockerfiles}
    found = {name: entries[0] for name, entries in fitting.items() if len(entries) == 1}
    unmatched = grouped((entry.file, str(entry.pin)) for entry in own if entry not in found.values())
    for file, pins in unmatched.items():
        advice = f"give its recipe an axis, write them as its pins, and add 'copies: {file}' under [pinbot]"
        notes.unsure(file, f"no Dockerfile has the name of {first_few(pins)}; if they are variants of one, {advice}")
    return found


def _parse_pin_list(path: str, text: str) -> list[ListedPin]:
    """Return a file's pins, or none unless each line is `REPOSITORY: TAG` or `NAME: REFERENCE`."""
    found = []
    for line in (line.partition("#")[0].rstrip() for line in text.splitlines()):
        if line in ("", "---"):
            continue
        match = _PIN_LINE.fullmatch(line)
        if not match:
            return []
        key, value = match["key"], match["value"]
        try:
            pin = Reference.parse(f"{key}:{value}" if "/" in key else value)
        except UsageError:
            return []
        if "/" not in pin.name or not (pin.digest or re.search(r"\d", pin.tag)):
            return []
        found.append(ListedPin(path, image_name(key.rpartition("/")[2]), pin))
    return found


def _children(value: Value) -> list[tuple[str | int, Value]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def _keys_below(parent: DataKey) -> Iterator[DataKey]:
    for step, value in _children(parent.value):
        if isinstance(step, int) or _PLAIN_KEY.fullmatch(step):
            key = DataKey(parent.path, (*parent.steps, step), value)
            yield key
            yield from _keys_below(key)


def _is_argument_value(value: Value) -> bool:
    """Whether it is one line of text, or a list of such. Braces are some other tool's placeholder."""
    items = value if isinstance(value, list) else [value]
    return bool(items) and all(isinstance(item, str) and re.fullmatch(r"[^{}$\n]+", item) for item in items)


def _query_step(step: str | int) -> str:
    """Return a key or an index as JMESPath spells it."""
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if re.fullmatch(r"[A-Za-z_]\w*", step, re.ASCII) else f".{json.dumps(step)}"
