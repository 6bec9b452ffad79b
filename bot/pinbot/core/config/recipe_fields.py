"""A recipe's values, with the axes and `{file:...}` filled in.

The INI's text is parsed first, with a mark in the place of each `{file:...}`. What a file gives goes
in last, so that nothing in it can part a list, end a quote or be expanded.
"""

import copy
import functools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from pinbot.core.config.fields import ARGUMENT_NAME, FILE_START, Fields, KeySpec, normal_path, unquote
from pinbot.core.data.document import DataError, Value, describe
from pinbot.core.data.files import DataFiles
from pinbot.core.pins.ini import Section
from pinbot.errors import Place, UsageError
from pinbot.util import limits
from pinbot.util.text import one_line

PLACEHOLDER = re.compile(r"\{(\w+)\}")

# What later steps would expand, by key.
_EXPANDED_LATER = {
    "args": r"(?i)\{image:|\{git:commit\}",
    **dict.fromkeys(("matrix", "staging", "production", "tag", "aliases"), r"[{}]"),
}


# Stands for a use while the text around it is parsed. UTF-8 cannot spell these two characters.
MARK = re.compile("\ud800([0-9]+)\ud801")

_IN_PATH = re.compile(r"[{}#]")
_IN_QUERY = re.compile(r"""[{}]|(["'`])(?>(?:\\.|(?!\1)[^\\])*)\1?""", re.DOTALL)


class FileUse(NamedTuple):
    """A `{file:PATH#QUERY}` in the INI."""

    path: str
    query: str

    def __str__(self) -> str:
        return f"{self.path}#{self.query}" if self.query else self.path


class Origin(NamedTuple):
    """Where a value of a recipe is written, if that is in a data file."""

    key: str  # of the INI: `args`, `args.linux/arm64`, `cuda`
    argument: str  # its name, if the value is or is part of one
    use: FileUse  # with the axes filled in
    value: str  # for a list, one of its items
    member: str = ""  # its key, if the query gives a mapping

    def __str__(self) -> str:
        if not self.member:
            return str(self.use)
        return f"{self.use}.{self.member}" if self.use.query else f"{self.use}#{self.member}"


class NeedsDataFile(Exception):
    """A value is in a data file, and none may be read."""


def fill(template: str, values: Mapping[str, str]) -> str:
    """Fill in the `{placeholders}` that `values` has, and leave all other braces alone."""
    return PLACEHOLDER.sub(lambda use: values.get(use[1].lower(), use[0]), template)


def axis_key(axis: str) -> str:
    """Return the INI key that lists an axis's values."""
    return "cuda" if axis in ("cuda", "cu") else f"matrix.{axis}"


def axes_in(uses: Iterable[FileUse | str]) -> set[str]:
    """Return the INI keys of the axes that these texts use as `{placeholders}`."""
    return {axis_key(name.lower()) for use in uses for name in PLACEHOLDER.findall(str(use))}


class RecipeFields(Fields):
    def __init__(
        self, section: Section, keys: Mapping[str, KeySpec], environ: Mapping[str, str], files: DataFiles | None
    ) -> None:
        super().__init__(section, keys, environ)
        self._keys = keys
        self._files = files
        self.axes: Mapping[str, str] = {}
        self.axis_origins: Sequence[Origin] = ()
        self.origins: list[Origin] = []  # of all that has been read

    def of_variant(self, axes: Mapping[str, str], axis_origins: Sequence[Origin] = ()) -> Self:
        """Return a reader of the same section that fills in these axes."""
        variant = copy.copy(self)
        variant.axes, variant.axis_origins, variant.origins = axes, axis_origins, []
        return variant

    @property
    def files(self) -> DataFiles:
        if not self._files:
            raise NeedsDataFile
        return self._files

    def uses(self, key: str) -> tuple[FileUse, ...]:
        """Return a key's `{file:...}` uses, as they are written."""
        return self._marked(key)[1]

    def error(self, key: str, problem: str, help: str) -> UsageError:
        uses = dict.fromkeys(str(origin.use) for origin in self.origins if origin.key == key)
        source = f" (from {', '.join(uses)})" if uses else ""
        return super().error(key, MARK.sub("{file:...}", problem) + source, help)

    def written(self, key: str) -> str:
        return self._marked(key)[0]

    def assignments(self, key: str) -> dict[str, str]:
        """Return the `NAME=value` lines. A file's mapping, alone on a line, gives one for each of its keys."""
        pairs: dict[str, str] = {}
        for line in self._written_lines(key):
            if mark := MARK.fullmatch(line):
                pairs |= self._arguments_from_mapping(key, self._use_at(key, mark))
            else:
                name, written = self._parse_assignment(key, line)
                self._forget_origins(key, [name])
                pairs[name] = self._filled(key, written, argument=name)
        return pairs

    def rules(self, key: str) -> list[str | dict[str, str]]:
        """Return the lines of a list of rules. A file may give each rule as a mapping of axis to value, in any case."""
        rules: list[str | dict[str, str]] = []
        for line in self._written_lines(key):
            mark = MARK.fullmatch(line)
            if not mark:
                rules.append(self._filled(key, line))
                continue
            use = self._use_at(key, mark)
            for rule in _as_list(self._query(key, use)):
                if isinstance(rule, dict):
                    terms = {axis: value for axis, value in rule.items() if value is not None}
                    rules.append({axis.lower(): self._scalar(key, use, value).lower() for axis, value in terms.items()})
                else:
                    rules.append(self._scalar(key, use, rule))
        return rules

    def lines_by_axes(self, key: str) -> list[tuple[str, set[str]]]:
        """Return each line as it is written, with the keys of the axes that its files and queries use."""
        uses = self.uses(key)
        return [(line, axes_in(uses[int(index)] for index in MARK.findall(line))) for line in self._written_lines(key)]

    def _filled(self, key: str, text: str, argument: str = "") -> str:
        def value(mark: re.Match[str]) -> str:
            use = self._use_at(key, mark)
            return self._scalar(key, use, self._query(key, use), argument)

        if argument:
            used = [origin for origin in self.axis_origins if origin.key in axes_in([text])]
            self.origins += [origin._replace(key=key, argument=argument) for origin in used]
        if (declared := self._keys.get(key_stem(key))) and declared.takes_axes:
            text = fill(text, self.axes)
        return MARK.sub(value, text)

    def spread(self, key: str, item: str) -> list[str]:
        mark = MARK.fullmatch(item)
        if not mark:
            return [self._filled(key, item)]
        use = self._use_at(key, mark)
        return [self._scalar(key, use, value) for value in _as_list(self._query(key, use))]

    def _marked(self, key: str) -> tuple[str, tuple[FileUse, ...]]:
        """Return a key's value with a numbered placeholder (MARK) for each `{file:...}`, and those uses."""
        try:
            return _mark_uses(self.raw(key))
        except ValueError as error:
            raise self._plain_error(key, str(error), "close its quotes and braces") from None

    def _use_at(self, key: str, mark: re.Match[str]) -> FileUse:
        """Return the use that a mark stands for, with variables and axes filled in."""
        written = self.uses(key)[int(mark[1])]
        path, query = (fill(self._with_environment(key, part), self.axes) for part in written)
        normal = normal_path(unquote(path))
        if normal.startswith("/") or normal.split("/")[0] in (".", "..", ".git") or not normal.isprintable():
            raise self._plain_error(key, f"'{path}' is no file of the repository", "write its path from the root")
        return FileUse(normal, query)

    def _query(self, key: str, use: FileUse) -> Value:
        """Return what a use finds in its data file. A fault is reported at the INI's key."""
        try:
            self.files.document(use.path)
        except DataError as error:
            raise self._plain_error(key, f"{Place(use.path, error.line)} {error.problem}", error.help) from None
        try:
            return self.files.find(*use)
        except DataError as error:
            raise self._plain_error(key, f"{one_line(str(use))} {error.problem}", error.help) from None

    def _arguments_from_mapping(self, key: str, use: FileUse) -> dict[str, str]:
        found = _unwrapped(self._query(key, use))
        if not isinstance(found, dict):
            help = "alone on a line it must be a mapping; for one argument, write NAME={file:...}"
            raise self._plain_error(key, f"{use} is {describe(found)}", help)
        for name in found:
            if not re.fullmatch(ARGUMENT_NAME, name):
                help = "choose the arguments in the query, as in {NAME: key, OTHER: other}"
                problem = f"{use} has the key '{one_line(name, 60)}', which is no argument's name"
                raise self._plain_error(key, problem, help)
        self._forget_origins(key, found)
        return {name: self._scalar(key, use, value, name, member=name) for name, value in found.items()}

    def _scalar(self, key: str, use: FileUse, found: Value, argument: str = "", member: str = "") -> str:
        """Return a query's result as a checked value. Note its origin: the build `argument`, the mapping's `member`."""
        value = _unwrapped(found)
        origin = Origin(key, argument, use, value if isinstance(value, str) else "", member)
        if not isinstance(value, str):
            help = 'narrow it with the query, or correct the file; an empty value is written ""'
            raise self._plain_error(key, f"{origin} is {describe(value)}, not one value", help)
        if len(value) > limits.VALUE_LENGTH:
            raise self._plain_error(key, f"{origin} is longer than {limits.VALUE_LENGTH:,} characters", "shorten it")
        stem = key_stem(key)
        if stem != "args":
            value = value.strip()
        # Only an argument can have several lines.
        if re.search(r"[\0\ud800-\udfff]" if stem == "args" else r"[\0\n\ud800-\udfff]", value):
            raise self._plain_error(key, f"{origin} has a line break, or a character that is not text", "take it out")
        if stem in _EXPANDED_LATER and re.search(_EXPANDED_LATER[stem], value):
            help = "a value from a file is never expanded; write the {placeholder} in the INI"
            raise self._plain_error(key, f"{origin} is {describe(value)}", help)
        self.origins.append(origin)
        return value

    def _forget_origins(self, key: str, arguments: Collection[str]) -> None:
        """Drop the origins of arguments that a later line overrides."""
        self.origins = [each for each in self.origins if each.key != key or each.argument not in arguments]

    def _plain_error(self, key: str, problem: str, help: str) -> UsageError:
        """Return an error for a key, without naming the data files that its value came from."""
        return UsageError(f"[{self.section.title}] {key}: {problem}", help, self.place(key))


def key_stem(key: str) -> str:
    """Return `args` for `args.linux/arm64`."""
    return key.partition(".")[0]


def _as_list(found: Value) -> list[Value]:
    return found if isinstance(found, list) else [found]


def _unwrapped(found: Value) -> Value:
    """Return the item of a list of one, and any other value as it is."""
    return found[0] if isinstance(found, list) and len(found) == 1 else found


@functools.lru_cache(maxsize=1024)  # every variant of a recipe has the same text
def _mark_uses(text: str) -> tuple[str, tuple[FileUse, ...]]:
    """Return the text with a numbered MARK for each use, so that a query's commas split nothing, and the uses."""
    pieces: list[str] = []
    uses: list[FileUse] = []
    done = 0
    while start := FILE_START.search(text, done):
        pieces += [text[done : start.start()], f"\ud800{len(uses)}\ud801"]
        path_end = end = _find_closing_token(_IN_PATH, text, start.end())
        if text[path_end] == "#":
            end = _find_closing_token(_IN_QUERY, text, path_end + 1)
        query = text[path_end + 1 : end].replace("\n", " ")
        uses.append(FileUse(text[start.end() : path_end].strip(), query.strip()))
        done = end + 1
    return "".join([*pieces, text[done:]]), tuple(uses)


def _find_closing_token(tokens: re.Pattern[str], text: str, start: int) -> int:
    depth = 0
    for token in tokens.finditer(text, start):
        if depth == 0 and token[0] in ("}", "#"):
            return token.start()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    raise ValueError("a {file:...} does not end")
