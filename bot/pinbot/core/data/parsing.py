"""Reads a data file, in the format that its name gives."""

import json
import posixpath
import re
import tomllib
from itertools import islice
from typing import Any

import yaml

from pinbot.core.data.document import SMALLER_HELP, DataError, Value, require_within_limits, too_deep, too_many
from pinbot.util import limits
from pinbot.util.text import one_line

# tomllib has a hook for the spelling of floats, but none for integers and times. Those are put in quotes first.
_TOML_TOKEN = re.compile(
    r'''
    """(?:\\.|[^\\])*?"{3,5} | \'\'\'.*?\'{3,5} | "(?:\\.|[^"\\])*" | '[^']*' | \#[^\n]*
    | (?P<bare> (?:\d{4}-\d\d-\d\d[ ](?=\d\d:))? [\w.:+-]+ )
    ''',
    re.VERBOSE | re.DOTALL,
)
_TOML_INTEGER_OR_TIME = re.compile(r"[+-]?\d[\d_]*|0[xob]\w+|\d{4}-\d\d-\d\d|.*:.*")
_TOML_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{limits.DATA_DEPTH + 1}}}")
_ENV_LINE = re.compile(r"(?:export\s+)?([A-Za-z_][\w.-]*)\s*=(.*)")
_ENV_QUOTED = re.compile(r"""(?:"((?:\\.|[^"\\])*)"|'([^']*)')(?:\s+#.*)?""")
_PLAIN = "!plain"  # the tag that a YAML scalar gets if it has neither quotes nor a tag
_NOT_TEXT: dict[str, Value] = {"true": True, "false": False, **dict.fromkeys(("null", "Null", "NULL", "~", ""))}


def parse(path: str, data: bytes) -> Value:
    if len(data) > limits.DATA_BYTES:
        raise DataError(f"is larger than {limits.DATA_BYTES // limits.MB} MB", SMALLER_HELP)
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise DataError("is not UTF-8", "save it as UTF-8", data.count(b"\n", 0, error.start) + 1) from None
    name = posixpath.basename(path).lower()
    by_ending = {"json": _parse_json, "yaml": _parse_yaml, "yml": _parse_yaml, "toml": _parse_toml, "env": _parse_env}
    by_ending["tool-versions"] = _parse_tool_versions
    fallback = _parse_env if name.startswith(".env.") else _parse_one_line
    parser = by_ending.get(name.rpartition(".")[2], fallback) if "." in name else fallback
    try:
        document = parser(text)
    except RecursionError:
        raise too_deep() from None
    require_within_limits(document)
    return document


def _parse_json(text: str) -> Value:
    try:
        document: Value = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_mapping_with_unique_keys
        )
    except json.JSONDecodeError as error:
        raise DataError(f"is not JSON: {error.msg}", "correct it", error.lineno) from None
    return document


def _mapping_with_unique_keys(pairs: list[tuple[str, Value]]) -> Value:
    mapping: dict[str, Value] = {}
    for key, value in pairs:
        if key in mapping:
            raise _set_twice(key)
        mapping[key] = value
    return mapping


def _parse_toml(text: str) -> Value:
    def quoted(token: re.Match[str]) -> str:
        is_respelled = token["bare"] and _TOML_INTEGER_OR_TIME.fullmatch(token[0])
        return f'"{token[0]}"' if is_respelled else token[0]

    # tomllib's time and memory grow with the square of a dotted key's length.
    if _TOML_LONG_KEY.search(re.sub(r""""(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*""", "x", text)):
        raise too_deep()
    try:
        tomllib.loads(text)  # as it stands, since quotes would hide a mistake
        document: Value = tomllib.loads(_TOML_TOKEN.sub(quoted, text), parse_float=str)
    except ValueError as error:
        raise DataError(f"is not TOML: {error}", "correct it") from None
    return document


def _parse_env(text: str) -> Value:
    """Parse `NAME=value` lines. As in a shell, the last for a name holds; but `$NAME` stays as it is."""
    variables: dict[str, Value] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        assignment = _ENV_LINE.fullmatch(line)
        if not assignment:
            raise DataError("has a line that is not NAME=value", "correct it, or start it with '#'", number)
        variables[assignment[1]] = _env_value(assignment[2], number)
    return variables


def _env_value(written: str, line: int) -> str:
    if not written.lstrip().startswith(("'", '"')):
        return re.split(r"\s#", written, maxsplit=1)[0].strip()
    quoted = _ENV_QUOTED.fullmatch(written.strip())
    if not quoted:
        raise DataError("has a quote that does not end with its line", "put the whole value in one pair", line)
    return quoted[2] if quoted[1] is None else re.sub(r'\\(["\\$`])', r"\1", quoted[1])


def _parse_tool_versions(text: str) -> Value:
    """Parse asdf's `TOOL VERSION...` lines. A tool's later versions are only fallbacks."""
    tools: dict[str, Value] = {}
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if len(words) == 1:
            raise DataError("has a line that is not TOOL VERSION", "correct it, or start it with '#'", number)
        if words and words[0] in tools:
            raise _set_twice(words[0], number)
        if words:
            tools[words[0]] = words[1]
    return tools


def _parse_one_line(text: str) -> Value:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) != 1:
        help = "a file that is not named .json, .yaml, .yml, .toml, .env or .tool-versions must hold one line"
        raise DataError(f"has {len(lines):,} lines" if lines else "is empty", help)
    return lines[0]


def _parse_yaml(text: str) -> Value:
    try:
        documents: list[Value] = list(islice(yaml.load_all(text, _YamlLoader), 3))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise DataError(f"is not YAML: {one_line(str(error.problem))}", "correct it", line) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two for an escape that is no character
        raise DataError(f"is not YAML: {one_line(str(error))}", "correct it") from None
    if not documents:
        raise DataError("is empty", "add the values to it")
    if documents[1:] not in ([], [None]):  # which a last '---' leaves
        raise DataError("holds several documents", "keep one in a file")
    return documents[0]


class _YamlLoader(yaml.BaseLoader):
    """Keeps scalars' spelling, merges `<<`, refuses a key that is set twice, and stops at a limit."""

    _count = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._count_values(1)
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if not isinstance(event, yaml.AliasEvent):  # YAML lets an anchor be set again, and PyYAML does not
            self.anchors.pop(event.anchor, None)
        return super().compose_node(parent, index)

    def construct_scalar(self, node: Any) -> Any:
        return _NOT_TEXT.get(node.value, node.value) if node.tag == _PLAIN else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """Return a mapping. Its own keys override the merged ones, and the first merge overrides the rest."""
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        for key, below in node.value:
            value, line = self.construct_object(below), key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise DataError("has a key that is a list or a mapping", "put it in quotes", line)
            if key.value == "<<" and not key.style:
                for source in reversed(value if isinstance(value, list) else [value]):
                    if not isinstance(source, dict):
                        raise DataError("merges what is not a mapping", "correct the '<<'", line)
                    self._count_values(len(source) + 1)
                    merged |= source
            elif key.value in own:
                raise _set_twice(key.value, line)
            else:
                own[key.value] = value
        return merged | own

    def _count_values(self, count: int) -> None:
        self._count += count
        if self._count > limits.DATA_VALUES:
            raise too_many()


_YamlLoader.add_implicit_resolver(_PLAIN, re.compile(""), None)


def _set_twice(key: str, line: int = 0) -> DataError:
    return DataError(f"sets '{one_line(key, 60)}' twice", "keep one of them", line)
