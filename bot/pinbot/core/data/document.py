"""What a data file holds, whatever its format.

A scalar is text, spelled as in the file, so that `3.10` does not become 3.1. Only `true` and `false`
are booleans, and a null is None.
"""

from typing import TypeAlias

from pinbot.util import limits
from pinbot.util.text import first_few, one_line

Value: TypeAlias = "str | bool | list[Value] | dict[str, Value] | None"

_SHOWN = 12
SMALLER_HELP = "move what the images need into a file of its own"


class DataError(Exception):
    """A fault in a data file or a query. The reader of the INI adds the file's name, and the line that uses it."""

    def __init__(self, problem: str, help: str, line: int = 0) -> None:
        super().__init__(problem)
        self.problem = problem
        self.help = help
        self.line = line


def too_deep() -> DataError:
    return DataError(f"is nested more than {limits.DATA_DEPTH} deep", SMALLER_HELP)


def too_many() -> DataError:
    return DataError(f"holds more than {limits.DATA_VALUES:,} values, each repeat counted", SMALLER_HELP)


def require_within_limits(value: object) -> None:
    """Refuse a value that is too deep or too large. A part that is shared, as by an alias, counts each time."""
    level, seen = [value], 1
    for _ in range(limits.DATA_DEPTH + 1):
        below: list[object] = []
        for each in level:
            if isinstance(each, list | dict):
                below += each.values() if isinstance(each, dict) else each
            if seen + len(below) > limits.DATA_VALUES:
                raise too_many()
        if not below:
            return
        level, seen = below, seen + len(below)
    raise too_deep()


def spelled(scalar: object) -> str:
    """Return a scalar as text, with booleans in lower case."""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def describe(value: Value) -> str:
    """Return a value in words for a message, such as "a mapping with the keys a, b"."""
    if isinstance(value, dict):
        return f"a mapping with the keys {_short_list(list(value))}" if value else "an empty mapping"
    if not isinstance(value, list):
        return "null" if value is None else f"the value '{one_line(spelled(value), 60)}'"
    if not value:
        return "an empty list"
    mappings = [each for each in value if isinstance(each, dict)]
    if mappings:
        return f"a list of mappings with the keys {_short_list([key for each in mappings for key in each])}"
    if any(isinstance(each, list) for each in value):
        return "a list of lists"
    return f"a list of {_short_list(['null' if each is None else spelled(each) for each in value])}"


def _short_list(texts: list[str]) -> str:
    """Return the first few distinct texts, shortened and joined for a message."""
    distinct = list(dict.fromkeys(texts))
    return first_few([one_line(text, 60) for text in distinct[:_SHOWN]] + distinct[_SHOWN:], _SHOWN)
