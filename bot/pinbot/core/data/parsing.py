"""Reads a data file, in the format that its name gives."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from collections.abc import Callable

from pinbot.core.data.document import DataError, Value, require_within_limits, set_twice, too_deep, too_large
from pinbot.core.data.yaml_file import parse_yaml
from pinbot.util import limits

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


def parse(path: str, data: bytes) -> Value:
    if len(data) > limits.DATA_BYTES:
        raise too_large()
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise DataError("is not UTF-8", "save it as UTF-8", data.count(b"\n", 0, error.start) + 1) from None
    try:
        document = _parser_for(path)(text)
    except RecursionError:
        raise too_deep() from None
    require_within_limits(document)
    return document


def _parser_for(path: str) -> Callable[[str], Value]:
    name = posixpath.basename(path).lower()
    by_ending = {"json": _json, "yaml": parse_yaml, "yml": parse_yaml, "toml": _toml, "env": _env}
    _, dot, ending = name.rpartition(".")
    if dot and ending in by_ending:
        return by_ending[ending]
    return _env if name.startswith(".env.") else _one_line


def _json(text: str) -> Value:
    try:
        document: Value = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_mapping
        )
    except json.JSONDecodeError as error:
        raise DataError(f"is not JSON: {error.msg}", "correct it", error.lineno) from None
    return document


def _mapping(pairs: list[tuple[str, Value]]) -> Value:
    mapping: dict[str, Value] = {}
    for key, value in pairs:
        if key in mapping:
            raise set_twice(key)
        mapping[key] = value
    return mapping


def _toml(text: str) -> Value:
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


def _env(text: str) -> Value:
    """As in a shell, the last line for a name holds. But `$NAME` stays as it is."""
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


def _one_line(text: str) -> Value:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) != 1:
        help = "a file that is not named .json, .yaml, .yml, .toml or .env must hold one line"
        raise DataError(f"has {len(lines):,} lines" if lines else "is empty", help)
    return lines[0]
